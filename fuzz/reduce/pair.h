#pragma once

#include "passproof/fuzz/reduce/reduce.h"

namespace passproof::fuzz {

/// Whether it is a wrong result of a pair of shaders.
bool canReduceAsPair(const Result& fault);

/// Shrinks two modules together, with no compiler. An edit is kept if the two then differ in no
/// more instructions, and on the fault's input still part at the same one and differ in the same
/// output.
Reduction reducePair(Checker& checker, const Result& fault, const ReduceOptions& options);

} // namespace passproof::fuzz
