#pragma once

#include "passproof/passes/pass.h"

namespace passproof::passes {

/// Makes each direct call that passes `unsize %array` call a copy of its callee that takes the
/// array itself, one copy for each set of lengths.
Changed specializeOnLengths(ir::Module& module);

} // namespace passproof::passes
