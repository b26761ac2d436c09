#include <algorithm>
#include <unordered_set>

#include "passproof/ir/analysis/dominators.h"
#include "passproof/ir/clone.h"
#include "passproof/ir/control.h"
#include "passproof/passes/analysis/call_graph.h"
#include "passproof/passes/control/returns.h"
#include "passproof/passes/pass.h"

namespace passproof::passes {
namespace {

using ir::Inst;
using ir::Op;

/// Counted after the callee's own calls are inlined, so no call grows by more than this.
constexpr std::size_t kMaxCalleeSize = 150;

/// The last one that can run; null if there is none.
Inst* findReturn(const Inst& func) {
  Inst* found = nullptr;
  for (const Inst* block : ir::reachableBlocks(func)) {
    if (block->lastChild()->is(Op::Return)) found = block->lastChild();
  }
  return found;
}

bool isWorthInlining(const Inst& func) {
  return func.decoration(Op::NoInline) == nullptr &&
         ir::descendants(func).size() <= kMaxCalleeSize && findReturn(func) != nullptr;
}

/// Copies the callee's blocks to where the call stands, and returns the copy of its `return`.
Inst* copyBlocks(Inst* call, Inst* callee, ir::Cloner& cloner) {
  Inst* block = call->parent();
  Inst* rest = ir::splitBlock(call);
  const std::vector<Inst*> copies =
      cloner.cloneAll(callee->children().toVector(), ir::before(rest));
  ir::Builder(ir::atEnd(block)).br(copies.front());
  Inst* exit = cloner.mapped(findReturn(*callee));
  ir::Builder(ir::after(exit)).br(rest);
  return exit;
}

void inlineCall(Inst* call) {
  Inst* callee = call->operand(0);
  mergeReturns(callee);
  ir::pruneUnreachable(callee);

  ir::Module& module = call->module();
  ir::Cloner cloner(module);
  std::size_t index = 1;
  for (const Inst* param : callee->params()) cloner.map(param, call->operand(index++));
  const Inst* entry = callee->firstChild();
  Inst* exit = entry->next() == nullptr
                   ? cloner.cloneAll(entry->body().toVector(), ir::before(call)).back()
                   : copyBlocks(call, callee, cloner);
  if (exit->operandCount() == 1) module.replaceUses(call, exit->operand(0));
  module.eraseAll({call, exit});
}

} // namespace

/// Replaces calls of small functions by copies of their bodies, with arguments for parameters. The
/// callee first gets a single `return`, which becomes the way on to the rest of the caller. Its
/// variables stay fresh for each call, because `var` is fresh each time that it runs.
///
/// Callees are finished before their callers, so recursion is never followed. Only calls by name
/// are taken: `specialize` is what makes calls of generics so. `dce` removes the leftover callees.
Changed inlineCalls(ir::Module& module) {
  Changed changed = Changed::No;
  std::unordered_set<const Inst*> inlinable;
  const CallGraph calls(module);
  for (const Inst* func : calls.calleesFirst()) {
    for (const Inst* block : ir::reachableBlocks(*func)) {
      // Backwards, so that splitting the block moves each instruction only once.
      std::vector<Inst*> insts = block->body().toVector();
      std::ranges::reverse(insts);
      for (Inst* inst : insts) {
        if (!inst->is(Op::Call) || !inlinable.contains(inst->operand(0))) continue;
        inlineCall(inst);
        changed = Changed::Yes;
      }
    }
    if (isWorthInlining(*func)) inlinable.insert(func);
  }
  return changed;
}

} // namespace passproof::passes
