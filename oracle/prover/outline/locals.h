#pragma once

#include <functional>

#include "passproof/ir/module.h"

namespace passproof::oracle::prover {

/// Declares each variable as late as it can be, if what it held before that is never read. The
/// loops around that place then need not carry it.
void sinkVariables(ir::Module& module);

/// Does to the variables that `keeps` picks, of those with no first value, what inlining does: each
/// call site has its own, which holds what the last call left in it. That is one of the things
/// that it may hold, so this is only for `before`.
void keepBetweenCalls(ir::Inst& entry, const std::function<bool(ir::Inst* type)>& keeps);

} // namespace passproof::oracle::prover
