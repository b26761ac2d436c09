#pragma once

#include <vector>

#include "passproof/ir/builder.h"

// Reading and editing control flow. Operands of the terminators:
//   br      target, arguments...
//   if      condition, then, else, merge
//   loop    header, merge, continue, arguments...
//   switch  value, merge, default, (literal, target)...
// Only `br` and `loop` pass arguments, so `if` and `switch` go to blocks without parameters.

namespace passproof::ir {

/// Null while a block is unfinished.
Inst* terminatorOf(const Inst& block);
/// Null unless this is an `if`, `loop` or `switch`.
Inst* mergeOf(const Inst& terminator);
Inst* continueOf(const Inst& loop);
std::vector<Case> casesOf(const Inst& switchInst);
/// The arguments that a `br` or `loop` passes; empty for other terminators.
std::vector<Inst*> argumentsOf(const Inst& terminator);
void setArguments(Inst* terminator, InstSpan arguments);

/// Whether control can go to the block in this slot, as opposed to it naming a merge or continue.
bool isEdge(const Use& use);
/// Each once, in operand order.
std::vector<Inst*> successors(const Inst& block);
/// Each once, unreachable ones included.
std::vector<Inst*> predecessors(const Inst& block);

/// Makes the edges from `terminator` to `from` go to `to`. Merge and continue slots stay.
void redirectEdges(Inst* terminator, const Inst* from, Inst* to);
/// Puts a new block on the edges from an `if` or `switch` to `target`, and returns it.
Inst* splitEdge(Inst* terminator, Inst* target);
/// Moves `first` and all after it into a new block, which it returns. The old one is unfinished.
Inst* splitBlock(Inst* first);
/// Erases an unused block parameter, and its argument in each predecessor.
void eraseBlockParam(Inst* param);

/// Erases blocks that cannot run. One that a live construct names is emptied instead: a merge to
/// `unreachable`, a continue block to a bare back edge. Returns whether anything changed.
bool pruneUnreachable(Inst* func);

} // namespace passproof::ir
