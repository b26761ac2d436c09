#pragma once

#include "passproof/fuzz/generator/body/body.h"

// The statements that only programs for Slang have.

namespace passproof::fuzz::generator {

/// Hints, and work that tells this function and its specialisations from others. A program that is
/// not for Slang gets none.
void beginSlangFunction(Body& body);
/// Counts the call, and may return early.
void beginMaker(Body& body);
/// Returns whether it wrote a statement.
bool slangStatement(Body& body, bool nests);

} // namespace passproof::fuzz::generator
