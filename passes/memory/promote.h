#pragma once

#include "passproof/ir/module.h"

namespace passproof::passes {

/// Whether this is a `var` that is only ever loaded and stored whole, and never as `volatile`.
bool isPromotable(const ir::Inst& inst);

/// Erases promotable variables. Each load becomes the value last stored, which travels through
/// block parameters where paths meet. The function's unreachable blocks must have been pruned.
void promoteVariables(ir::Inst* func, ir::InstSpan variables);

} // namespace passproof::passes
