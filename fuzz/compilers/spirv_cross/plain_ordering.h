#pragma once

#include "passproof/fuzz/languages/program.h"

namespace passproof::fuzz::cross {

/// A valid binary, less all that it says about the order of accesses: it has no memory barriers,
/// all scopes and semantics are the weakest, and atomic loads and stores are spelt as GLSL's are.
/// One invocation computes the same, so two such modules differ only in more than spelling.
Program withPlainOrdering(const Program& binary);

} // namespace passproof::fuzz::cross
