#include "passproof/oracle/statics/partings.h"

#include <algorithm>
#include <unordered_set>

#include "passproof/ir/analysis/structure.h"
#include "passproof/ir/control.h"
#include "passproof/ir/watch.h"

namespace passproof::oracle {
namespace {

using ir::Inst;
using ir::Op;

/// One for each value of the selector, with two for all those that take a default.
std::vector<const Inst*> entrancesOf(const Inst& branch) {
  if (branch.is(Op::If)) return {branch.operand(1), branch.operand(2)};
  std::vector<const Inst*> entrances(2, branch.operand(2));
  for (const ir::Case& arm : ir::casesOf(branch)) entrances.push_back(arm.target);
  return entrances;
}

void addSharedBlocks(const ir::Structure& structure, const Inst& branch, Partings& partings) {
  const ir::Construct* construct = structure.ownerOf(ir::mergeOf(branch));
  std::unordered_map<const Inst*, unsigned> ways;
  for (const Inst* entrance : entrancesOf(branch)) {
    std::unordered_set<const Inst*> seen;
    for (std::vector<const Inst*> pending = {entrance}; !pending.empty();) {
      ir::Watch::count();
      const Inst* block = pending.back();
      pending.pop_back();
      const ir::Construct* around = structure.constructOf(block);
      if (around == nullptr || !around->isInside(*construct) || !seen.insert(block).second)
        continue;
      if (++ways[block] > 2) continue;
      if (ways[block] == 2) partings[block].push_back(&branch);
      for (const Inst* next : ir::successors(*block)) pending.push_back(next);
    }
  }
}

/// Whether two edges lead to a block that no construct names for that.
bool hasEarlyJoin(const Inst& func) {
  std::unordered_set<const Inst*> named;
  std::unordered_map<const Inst*, unsigned> edges;
  for (const Inst* block : func.children()) {
    const Inst& end = *ir::terminatorOf(*block);
    if (end.is(Op::Switch)) return true;
    if (end.is(Op::Br)) ++edges[end.operand(0)];
    if (end.is(Op::Loop)) named.insert({end.operand(0), end.operand(1), end.operand(2)});
    if (!end.is(Op::If)) continue;
    named.insert(ir::mergeOf(end));
    for (const Inst* arm : entrancesOf(end)) ++edges[arm];
  }
  return std::ranges::any_of(
      edges, [&named](const auto& edge) { return edge.second > 1 && !named.contains(edge.first); });
}

} // namespace

Partings partingsOf(const Inst& func) {
  if (!hasEarlyJoin(func)) return {};
  const ir::Structure structure(func);
  Partings partings;
  for (const Inst* block : structure.order()) {
    const Inst& end = *ir::terminatorOf(*block);
    if ((end.is(Op::If) || end.is(Op::Switch)) && !end.operand(0)->is(Op::Const) &&
        structure.ownerOf(ir::mergeOf(end)) != nullptr)
      addSharedBlocks(structure, end, partings);
  }
  return partings;
}

} // namespace passproof::oracle
