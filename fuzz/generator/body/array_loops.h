#pragma once

#include "passproof/fuzz/generator/body/body.h"

// Passes that unroll, peel, fuse or split loops work out trip counts and dependences. They give up
// on a loop with exits, calls or a running sum, so these have only a counter and array accesses.

namespace passproof::fuzz::generator {

/// One loop, or two in a row that count alike.
void arrayLoopsStatement(Body& body);

} // namespace passproof::fuzz::generator
