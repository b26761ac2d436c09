#include "passproof/passes/analysis/effects.h"

#include <algorithm>

#include "passproof/ir/analysis/dominators.h"
#include "passproof/ir/types.h"
#include "passproof/passes/analysis/aliases.h"

namespace passproof::passes {
namespace {

using ir::Inst;
using ir::Op;

/// Also those of every operation on the outside, where other invocations may get their turn.
constexpr Effects kUnknownEffects{.reads = kAllSpaces, .writes = kAllSpaces, .isVolatile = true};

/// Whether one of an instruction's pointers may lead to a local of some caller.
bool reachesCallerLocals(const Inst& inst) {
  return std::ranges::any_of(inst.operands(), [](Inst* operand) {
    return isLocalPointer(*operand) && !rootOf(operand)->is(Op::Var);
  });
}

} // namespace

Purity::Purity(const CallGraph& calls) {
  for (const Inst* func : calls.calleesFirst()) summaries_.emplace(func, summarize(*func));
}

Effects Purity::effectsOf(const Inst& inst) const {
  if (inst.is(Op::Load) || inst.is(Op::Store)) {
    const Spaces space = spaceBit(ir::spaceOf(inst.operand(0)->type()));
    return {.reads = inst.is(Op::Load) ? space : 0,
            .writes = inst.is(Op::Store) ? space : 0,
            .isVolatile = inst.has(ir::Volatile)};
  }
  if (inst.is(Op::Call)) {
    // A recursive callee has no summary yet.
    const auto summary = summaries_.find(knownCallee(inst));
    return summary != summaries_.end() ? summary->second : kUnknownEffects;
  }
  const bool isInert = inst.has(ir::Pure) || inst.is(Op::Var) || inst.is(Op::Param) ||
                       ir::info(inst.op()).typing == ir::Typing::Control;
  return isInert ? Effects{} : kUnknownEffects;
}

Effects Purity::summarize(const Inst& func) const {
  Effects summary;
  for (const Inst* block : ir::reachableBlocks(func)) {
    for (const Inst* inst : block->body()) {
      const Effects effects = effectsOf(*inst);
      summary.isVolatile |= effects.isVolatile;
      if (effects.reads == 0 && effects.writes == 0) continue;
      // What a function does to its own variables cannot be seen from outside.
      const Spaces seen = reachesCallerLocals(*inst) ? kAllSpaces : ~spaceBit(ir::Space::Function);
      summary.reads |= effects.reads & seen;
      summary.writes |= effects.writes & seen;
    }
  }
  return summary;
}

} // namespace passproof::passes
