#include "passproof/ir/analysis/structure.h"

#include <algorithm>
#include <unordered_set>
#include <utility>

#include "passproof/ir/control.h"
#include "passproof/ir/limits.h"
#include "passproof/ir/text.h"
#include "passproof/ir/watch.h"

namespace passproof::ir {
namespace {

[[noreturn]] void unstructured(const Inst& terminator, const Inst& block, const char* problem) {
  throw NotStructured("control flow is not structured: " + printOperand(block) + " " + problem +
                          ", at " + describe(terminator),
                      terminator.position());
}

/// A block on the stack of the depth-first search. The search takes `pending` from the back, so a
/// merge block finishes first and comes last in the reversed order.
struct Frame {
  Inst* block;
  std::vector<Inst*> pending;
  /// A loop's header waits for the rest, or the back edge would put it after the continue block.
  Inst* header = nullptr;
};

Frame frameFor(Inst* block, std::unordered_set<const Inst*>& seen) {
  Frame frame{block, successors(*block)};
  const Inst* terminator = terminatorOf(*block);
  if (terminator == nullptr) return frame;
  if (terminator->is(Op::Loop)) {
    if (seen.insert(terminator->operand(0)).second) frame.header = terminator->operand(0);
    frame.pending.push_back(continueOf(*terminator));
  }
  if (Inst* merge = mergeOf(*terminator)) frame.pending.push_back(merge);
  return frame;
}

} // namespace

std::vector<Inst*> structuredOrder(const Inst& func) {
  std::vector<Inst*> order;
  std::unordered_set<const Inst*> seen{func.firstChild()};
  std::vector<Frame> stack;
  if (func.firstChild() != nullptr) stack.push_back(frameFor(func.firstChild(), seen));
  while (!stack.empty()) {
    Frame& top = stack.back();
    if (!top.pending.empty()) {
      Inst* next = top.pending.back();
      top.pending.pop_back();
      if (seen.insert(next).second) stack.push_back(frameFor(next, seen));
    } else if (top.header != nullptr) {
      stack.push_back(frameFor(std::exchange(top.header, nullptr), seen));
    } else {
      order.push_back(top.block);
      stack.pop_back();
    }
  }
  std::reverse(order.begin(), order.end());
  return order;
}

bool Construct::isInside(const Construct& outer) const {
  const Construct* construct = this;
  while (construct != nullptr && construct != &outer) construct = construct->parent;
  return construct != nullptr;
}

Structure::Structure(const Inst& func) : order_(structuredOrder(func)) {
  if (order_.empty()) return;
  for (std::size_t index = 0; index < order_.size(); ++index) blocks_[order_[index]].index = index;
  blocks_[order_.front()].construct = open(Construct::Kind::Function, nullptr, nullptr);
  for (const Inst* block : order_) visit(*block);
}

const Construct* Structure::open(Construct::Kind kind, Inst* terminator, const Construct* parent) {
  std::size_t depth = 0;
  for (const Construct* outer = parent; outer != nullptr; outer = outer->parent) ++depth;
  if (depth > kDeepestControlFlow) {
    throw PastLimit(kDeepestControlFlow, "levels of nested control flow", terminator->position());
  }
  return constructs_.emplace_back(std::make_unique<Construct>(Construct{kind, terminator, parent}))
      .get();
}

void Structure::claim(const Inst& terminator, const Inst* block, const Construct* in,
                      const Construct* owner) {
  BlockInfo& info = blocks_.at(block);
  if (info.construct != nullptr) {
    unstructured(terminator, *block,
                 "has a role in this construct, but is already part of another");
  }
  info.construct = in;
  info.owner = owner;
}

void Structure::visit(const Inst& block) {
  Watch::count();
  Inst* terminator = terminatorOf(block);
  if (terminator == nullptr) return;
  const Construct* construct = blocks_.at(&block).construct;
  if (const Inst* merge = mergeOf(*terminator)) {
    const Construct* outer = construct;
    const auto kind = terminator->is(Op::If)     ? Construct::Kind::If
                      : terminator->is(Op::Loop) ? Construct::Kind::Loop
                                                 : Construct::Kind::Switch;
    construct = open(kind, terminator, outer);
    claim(*terminator, merge, outer, construct);
  }
  if (terminator->is(Op::Loop)) {
    claim(*terminator, terminator->operand(0), construct, construct);
    claim(*terminator, continueOf(*terminator),
          open(Construct::Kind::Continue, terminator, construct), construct);
    return;
  }
  for (const Inst* target : successors(block)) followEdge(*terminator, construct, target);
  if (terminator->is(Op::Return)) {
    for (; construct != nullptr; construct = construct->parent) {
      if (construct->kind != Construct::Kind::Continue) continue;
      unstructured(*terminator, block, "returns from a loop's continue construct");
    }
  }
}

void Structure::followEdge(const Inst& terminator, const Construct* from, const Inst* target) {
  BlockInfo& info = blocks_.at(target);
  if (info.owner == nullptr) {
    if (info.construct == nullptr) info.construct = from;
    if (info.construct != from) unstructured(terminator, *target, "is in another construct");
    if (info.index <= blocks_.at(terminator.parent()).index) {
      unstructured(terminator, *target, "starts a cycle but is no loop's header");
    }
    return;
  }

  bool fromOwnContinue = false;
  for (; from != info.owner; from = from->parent) {
    if (from == nullptr) unstructured(terminator, *target, "is entered from outside its construct");
    if (from->kind != Construct::Kind::Continue) continue;
    if (from->parent != info.owner) {
      unstructured(terminator, *target,
                   "cannot be reached from an inner loop's continue construct");
    }
    fromOwnContinue = true;
  }
  const Inst& opener = *info.owner->terminator;
  if (target == mergeOf(opener)) return;
  if (target == continueOf(opener)) {
    if (fromOwnContinue) unstructured(terminator, *target, "is entered again from after itself");
    return;
  }
  if (!fromOwnContinue) unstructured(terminator, *target, "has a back edge that skips `continue`");
  if (info.hasBackEdge) unstructured(terminator, *target, "has two back edges");
  info.hasBackEdge = true;
}

const Construct* Structure::constructOf(const Inst* block) const {
  const auto info = blocks_.find(block);
  return info != blocks_.end() ? info->second.construct : nullptr;
}

const Construct* Structure::ownerOf(const Inst* block) const {
  const auto info = blocks_.find(block);
  return info != blocks_.end() ? info->second.owner : nullptr;
}

std::vector<Inst*> Structure::blocksOf(const Construct& construct) const {
  if (construct.kind == Construct::Kind::Function) return order_;
  // A construct's blocks are all together in the order.
  const std::size_t first = construct.kind == Construct::Kind::Continue
                                ? blocks_.at(continueOf(*construct.terminator)).index
                                : blocks_.at(construct.terminator->parent()).index + 1;
  const std::size_t end = blocks_.at(mergeOf(*construct.terminator)).index;
  const auto blocks = std::span(order_).subspan(first, end - first);
  return {blocks.begin(), blocks.end()};
}

} // namespace passproof::ir
