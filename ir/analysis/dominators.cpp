#include "passproof/ir/analysis/dominators.h"

#include <unordered_set>

#include "passproof/ir/analysis/structure.h"
#include "passproof/ir/control.h"

namespace passproof::ir {

std::vector<Inst*> reachableBlocks(const Inst& func) {
  // Every edge but a back edge leads onward in this order, so one sweep is enough.
  std::vector<Inst*> blocks;
  std::unordered_set<const Inst*> reached{func.firstChild()};
  for (Inst* block : structuredOrder(func)) {
    if (!reached.contains(block)) continue;
    blocks.push_back(block);
    for (const Inst* next : successors(*block)) reached.insert(next);
  }
  return blocks;
}

Dominators::Dominators(const Inst& func) : order_(reachableBlocks(func)), nodes_(order_.size()) {
  for (std::uint32_t index = 0; index < order_.size(); ++index) index_[order_[index]] = index;
  findImmediateDominators();
  numberTree();
}

/// Structured control flow is reducible, so back edges add nothing and one sweep settles it.
void Dominators::findImmediateDominators() {
  const auto commonDominator = [&](std::uint32_t left, std::uint32_t right) {
    while (left != right) {
      std::uint32_t& later = left > right ? left : right;
      later = nodes_[later].immediate;
    }
    return left;
  };
  std::vector<bool> entered(order_.size());
  for (std::uint32_t from = 0; from < order_.size(); ++from) {
    for (const Inst* next : successors(*order_[from])) {
      const auto to = index_.find(next);
      if (to == index_.end() || to->second <= from) continue;
      std::uint32_t& immediate = nodes_[to->second].immediate;
      immediate = entered[to->second] ? commonDominator(immediate, from) : from;
      entered[to->second] = true;
    }
  }
}

void Dominators::numberTree() {
  for (std::size_t index = order_.size(); index-- > 1;) {
    nodes_[nodes_[index].immediate].size += nodes_[index].size;
  }
  std::vector<std::uint32_t> numbered(order_.size(), 1);
  for (std::size_t index = 1; index < order_.size(); ++index) {
    Node& node = nodes_[index];
    nodes_[node.immediate].children.push_back(order_[index]);
    node.enter = nodes_[node.immediate].enter + numbered[node.immediate];
    numbered[node.immediate] += node.size;
  }
}

Inst* Dominators::immediate(const Inst* block) const {
  const std::uint32_t index = index_.at(block);
  return index == 0 ? nullptr : order_[nodes_[index].immediate];
}

const std::vector<Inst*>& Dominators::children(const Inst* block) const {
  return nodes_[index_.at(block)].children;
}

bool Dominators::dominates(const Inst* dominator, const Inst* block) const {
  const auto outer = index_.find(dominator);
  const auto inner = index_.find(block);
  if (outer == index_.end() || inner == index_.end()) return false;
  const Node& node = nodes_[outer->second];
  const std::uint32_t enter = nodes_[inner->second].enter;
  return enter >= node.enter && enter < node.enter + node.size;
}

} // namespace passproof::ir
