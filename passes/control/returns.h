#pragma once

#include "passproof/ir/module.h"

namespace passproof::passes {

/// Unless a function already returns at most once, outside every construct, makes it so: its body
/// runs once, and each `return` becomes a break that passes its value. Returns whether it did.
bool mergeReturns(ir::Inst* func);

} // namespace passproof::passes
