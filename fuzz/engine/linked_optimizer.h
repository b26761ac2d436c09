#pragma once

#include "passproof/fuzz/compilers/compiler.h"

namespace passproof::fuzz {

/// Runs the linked spirv-opt on a binary, in this process. Throws `UsageError` for an unknown pass.
Compilation optimiseHere(const Program& program, const PassList& passes);

} // namespace passproof::fuzz
