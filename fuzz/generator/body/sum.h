#pragma once

#include <cstddef>

#include "passproof/fuzz/generator/body/body.h"

// A value that is still unused when its scope ends is folded into a running sum, and the sum goes
// into the function's result (for `main`, an output). So nearly all work reaches an output.

namespace passproof::fuzz::generator {

/// Folds a part of any value into the sum. If `thorough`, each field of a struct.
void absorb(Body& body, Inst* value, bool thorough = false);
void absorbWord(Body& body, Inst* word);
/// The pool's unused values, from the one at `first` on.
void absorbUnused(Body& body, std::size_t first);
/// Absorbs the slots, variables and unused values that came after `mark`, and forgets them.
void closeScope(Body& body, const Body::Mark& mark);

} // namespace passproof::fuzz::generator
