#include <algorithm>
#include <optional>

#include "passproof/ir/analysis/dominators.h"
#include "passproof/ir/control.h"
#include "passproof/ir/types.h"
#include "passproof/ir/walk.h"
#include "passproof/passes/analysis/constant_flow.h"
#include "passproof/passes/control/exits.h"
#include "passproof/passes/pass.h"

namespace passproof::passes {
namespace {

using ir::Inst;
using ir::Op;

/// Each round can clear the way for another, about one for each level of nesting. A limit keeps the
/// pass linear on a long chain of such steps.
constexpr int kMaxRounds = 8;

/// Where an arm of an `if` or `switch` ends up when it does nothing on the way.
struct Jump {
  Inst* target;
  std::vector<Inst*> arguments;
};

/// Removes constructs that decide nothing. That only ever makes edges less deeply nested, so what
/// was found out beforehand stays safe to use.
class ConstructFolder {
public:
  explicit ConstructFolder(const Inst& func)
      : structure_(func), nested_(nestedTargets(structure_)), order_(ir::reachableBlocks(func)),
        reachable_(order_.begin(), order_.end()) {}

  Changed run() {
    Changed changed = Changed::No;
    for (Inst* block : order_) {
      Inst* terminator = ir::terminatorOf(*block);
      if (terminator->is(Op::Loop)) {
        changed |= changedIf(foldLoop(terminator));
      } else if (terminator->is(Op::If) || terminator->is(Op::Switch)) {
        changed |= changedIf(foldChoice(terminator) || foldEmptyArms(terminator) ||
                             skipEmptyArms(terminator));
      }
    }
    return changed;
  }

private:
  /// A loop that cannot repeat is plain code, unless a nested construct breaks or continues it.
  bool foldLoop(Inst* loop) {
    Inst* header = loop->operand(0);
    const bool repeats = std::ranges::any_of(ir::predecessors(*header), [&](const Inst* source) {
      return source != loop->parent() && reachable_.contains(source);
    });
    if (repeats || nested_.contains(ir::mergeOf(*loop))) return false;
    if (nested_.contains(ir::continueOf(*loop))) return false;
    const std::vector<Inst*> arguments = ir::argumentsOf(*loop);
    reopen(loop->parent()).br(header, arguments);
    return true;
  }

  bool foldChoice(Inst* choice) {
    Inst* target = chosenTarget(*choice, *choice->operand(0));
    if (target == nullptr) return false;
    Inst* merge = ir::mergeOf(*choice);
    if (!nested_.contains(merge)) {
      reopen(choice->parent()).br(target);
      return true;
    }
    const bool runsOnceAlready = choice->is(Op::Switch) && ir::casesOf(*choice).empty();
    if (!runsOnceAlready) runOnce(reopen(choice->parent()), target, merge);
    return !runsOnceAlready;
  }

  /// Nothing if the arm does work, or stays inside its construct.
  [[nodiscard]] std::optional<Jump> jumpOf(Inst* arm) const {
    if (structure_.ownerOf(arm) != nullptr) return Jump{arm, {}};
    const Inst* only = arm->firstChild();
    if (!only->is(Op::Br) || structure_.ownerOf(only->operand(0)) == nullptr) return std::nullopt;
    return Jump{only->operand(0), ir::argumentsOf(*only)};
  }

  /// When all arms go to one block, at most its arguments depend on the choice.
  bool foldEmptyArms(Inst* choice) {
    std::vector<Jump> jumps;
    for (Inst* arm : ir::successors(*choice->parent())) {
      const auto jump = jumpOf(arm);
      if (!jump || (!jumps.empty() && jump->target != jumps.front().target)) return false;
      jumps.push_back(*jump);
    }
    std::vector<Inst*> arguments = jumps.front().arguments;
    for (const Jump& jump : jumps) {
      for (std::size_t index = 0; index < arguments.size(); ++index) {
        const bool canSelect = choice->is(Op::If) && ir::bitWidth(arguments[index]->type()) != 0;
        if (jump.arguments[index] != arguments[index] && !canSelect) return false;
      }
    }
    for (std::size_t index = 0; index < arguments.size(); ++index) {
      Inst* otherwise = jumps.back().arguments[index];
      if (otherwise == arguments[index]) continue;
      arguments[index] =
          ir::Builder(ir::before(choice)).select(choice->operand(0), arguments[index], otherwise);
    }
    reopen(choice->parent()).br(jumps.front().target, arguments);
    return true;
  }

  bool skipEmptyArms(Inst* choice) {
    bool skipped = false;
    for (Inst* arm : ir::successors(*choice->parent())) {
      const auto jump = jumpOf(arm);
      if (!jump || jump->target == arm || !jump->arguments.empty()) continue;
      // Another arm may fall through to this one, and a loop can have only one back edge.
      if (arm->users().size() != 1) continue;
      ir::redirectEdges(choice, arm, jump->target);
      skipped = true;
    }
    return skipped;
  }

  const ir::Structure structure_;
  const std::unordered_set<const Inst*> nested_;
  const std::vector<Inst*> order_;
  const std::unordered_set<const Inst*> reachable_;
};

/// The one value, other than the parameter itself, that these edges pass; null if there are more.
Inst* onlyArgument(const Inst* param, std::size_t fromEnd, ir::InstSpan edges) {
  Inst* only = nullptr;
  for (const Inst* edge : edges) {
    Inst* argument = edge->operand(edge->operandCount() - fromEnd);
    if (argument == param || argument == only) continue;
    if (only != nullptr) return nullptr;
    only = argument;
  }
  return only;
}

Changed removeTrivialParams(const Inst& block, const std::unordered_set<const Inst*>& reachable) {
  const std::vector<Inst*> params = block.params().toVector();
  if (params.empty()) return Changed::No;
  std::vector<Inst*> edges;
  for (const Inst* source : ir::predecessors(block)) {
    if (reachable.contains(source)) edges.push_back(ir::terminatorOf(*source));
  }
  if (edges.empty()) return Changed::No;
  for (std::size_t index = 0; index < params.size(); ++index) {
    Inst* only = onlyArgument(params[index], params.size() - index, edges);
    if (only != nullptr) block.module().replaceUses(params[index], only);
  }
  Changed changed = Changed::No;
  for (Inst* param : params) {
    if (param->isUsed()) continue;
    ir::eraseBlockParam(param);
    changed = Changed::Yes;
  }
  return changed;
}

/// Appends each block that only this one leads to, and that no construct names.
Changed absorbSuccessors(Inst* block) {
  Changed changed = Changed::No;
  for (Inst* edge = block->lastChild(); edge->is(Op::Br); edge = block->lastChild()) {
    Inst* next = edge->operand(0);
    const bool hasOtherUse = (*next->uses().begin())->next() != nullptr;
    if (hasOtherUse || !next->params().empty()) break;
    for (Inst* inst : next->children().toVector()) inst->moveTo(ir::atEnd(block));
    block->module().eraseAll({edge, next});
    changed = Changed::Yes;
  }
  return changed;
}

Changed tidyBlocks(const Inst& func) {
  Changed changed = Changed::No;
  const std::vector<Inst*> blocks = ir::reachableBlocks(func);
  const std::unordered_set<const Inst*> reachable(blocks.begin(), blocks.end());
  for (const Inst* block : blocks) changed |= removeTrivialParams(*block, reachable);
  for (Inst* block : ir::snapshot(blocks)) changed |= absorbSuccessors(block);
  return changed;
}

Changed simplifyFunction(Inst* func) {
  Changed changed = changedIf(ir::pruneUnreachable(func));
  changed |= tidyBlocks(*func);
  for (int round = 0; round < kMaxRounds && ConstructFolder(*func).run() == Changed::Yes; ++round) {
    ir::pruneUnreachable(func);
    changed = Changed::Yes;
    tidyBlocks(*func);
  }
  return changed;
}

} // namespace

/// Removes control flow that decides nothing: branches on constants, arms that are empty, loops
/// that cannot repeat, parameters that always get one value, and edges between blocks that always
/// run together. A construct stays, as one that runs once, while a nested edge needs its merge
/// block.
Changed simplifyControlFlow(ir::Module& module) {
  Changed changed = Changed::No;
  for (Inst* func : module.funcs()) changed |= simplifyFunction(func);
  return changed;
}

} // namespace passproof::passes
