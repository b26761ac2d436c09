#include "passproof/ir/spirv/out/branches.h"

#include <algorithm>
#include <unordered_set>

#include "passproof/ir/control.h"
#include "passproof/ir/spirv/out/reach.h"

namespace passproof::ir::spirv {
namespace {

using Kind = Construct::Kind;

constexpr std::string_view kExitPass = "eliminate-multilevel-break";

/// Whether `target` is the merge block of `from`, the merge or continue block of the innermost
/// loop, or the merge block of the innermost switch inside that loop.
bool isSingleLevel(const Construct& from, const Construct& owner) {
  if (&from == &owner) return true;
  if (owner.kind == Kind::If) return false;
  for (const Construct* inner = &from; inner != &owner; inner = inner->parent) {
    if (inner->kind == Kind::Loop || inner->kind == owner.kind) return false;
  }
  return true;
}

/// The innermost continue construct around `from`, or null.
const Construct* continueAround(const Construct* from) {
  while (from != nullptr && from->kind != Kind::Continue) from = from->parent;
  return from;
}

using BlockMap = std::unordered_map<const Inst*, Inst*>;

/// For each case of a switch, by its first block, the case that it falls into.
std::optional<BlockMap> fallThroughs(const Structure& structure, const Inst& switchInst) {
  const Construct& construct = *structure.ownerOf(mergeOf(switchInst));
  BlockMap caseOf;
  for (Inst* target : successors(*switchInst.parent())) caseOf.emplace(target, target);

  BlockMap next;
  std::unordered_set<const Inst*> entered;
  for (const Inst* block : structure.blocksOf(construct)) {
    // Nested constructs come back only through their merge blocks.
    if (structure.constructOf(block) != &construct) continue;
    Inst* own = caseOf.at(block);
    const Inst& terminator = *terminatorOf(*block);
    Inst* target = terminator.is(Op::Br) ? terminator.operand(0) : mergeOf(terminator);
    if (target == nullptr || structure.constructOf(target) != &construct) continue;
    Inst* other = caseOf.emplace(target, own).first->second;
    if (other == own) continue;
    if (other != target || !entered.insert(target).second) return std::nullopt;
    next.emplace(own, target);
  }
  return next;
}

} // namespace

std::optional<ShortBranch> shortBranchOf(const Structure& structure, const Inst& ifInst) {
  Inst* merge = mergeOf(ifInst);
  if (ifInst.operand(1) == ifInst.operand(2)) return std::nullopt;
  const auto isExit = [&](const Inst* block) {
    return block != merge && structure.ownerOf(block) != nullptr;
  };
  const auto edgeTo = [&](Inst* block) {
    const Inst& first = *block->firstChild();
    const bool passesOn = !isExit(block) && first.is(Op::Br) && isExit(first.operand(0)) &&
                          predecessors(*block).size() == 1;
    return passesOn ? Edge{first.operand(0), argumentsOf(first), block} : Edge{block};
  };
  ShortBranch branch{edgeTo(ifInst.operand(1)), edgeTo(ifInst.operand(2))};
  for (Edge* edge : {&branch.ifTrue, &branch.ifFalse}) {
    // A phi cannot tell two edges from one block apart.
    if (edge->via == merge && branch.ifTrue.target == branch.ifFalse.target) *edge = Edge{merge};
    if (edge->target != merge && !isExit(edge->target)) return std::nullopt;
  }
  if (branch.ifTrue.target == branch.ifFalse.target) return std::nullopt;
  return branch;
}

void checkExits(const Structure& structure, const Construct& from, const Inst& terminator,
                InstSpan targets) {
  // In SPIR-V, every path through a continue construct reaches the block with the back edge.
  const Construct* latch = continueAround(&from);
  if (latch != nullptr) {
    const auto goesTo = [&](const Inst* block) {
      return std::find(targets.begin(), targets.end(), block) != targets.end();
    };
    const bool goesBack = goesTo(latch->terminator->operand(0));
    if (goesBack ? latch != &from : targets.empty() || goesTo(mergeOf(*latch->terminator))) {
      cannotEmit("a way out of a continue construct before its end", terminator, kExitPass);
    }
    if (goesBack) return;
  }
  for (const Inst* target : targets) {
    const Construct* owner = structure.ownerOf(target);
    if (owner != nullptr && from.isInside(*owner) && !isSingleLevel(from, *owner)) {
      cannotEmit("a branch out of several constructs", terminator, kExitPass);
    }
  }
}

std::optional<std::vector<Case>> orderedCases(const Structure& structure, const Inst& switchInst) {
  const std::optional<BlockMap> next = fallThroughs(structure, switchInst);
  if (!next) return std::nullopt;
  std::vector<Case> cases = casesOf(switchInst);
  if (next->empty()) return cases;

  std::unordered_set<const Inst*> entered;
  for (const auto& step : *next) entered.insert(step.second);
  std::unordered_map<const Inst*, std::size_t> rank;
  for (const Inst* target : successors(*switchInst.parent())) {
    if (entered.contains(target)) continue;
    while (target != nullptr) {
      rank.emplace(target, rank.size());
      target = next->contains(target) ? next->at(target) : nullptr;
    }
  }
  std::sort(cases.begin(), cases.end(), [&](const Case& left, const Case& right) {
    return std::pair(rank.at(left.target), left.value->bits()) <
           std::pair(rank.at(right.target), right.value->bits());
  });
  return cases;
}

} // namespace passproof::ir::spirv
