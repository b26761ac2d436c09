#pragma once

#include <cstdint>

#include "passproof/fuzz/generator/body/body.h"

// How a function ends.

namespace passproof::fuzz::generator {

/// Returns from here, with the sum in the result, or else in memory.
void leaveFunction(Body& body);
/// Ends the function, and returns its cost.
std::uint32_t finishFunction(Body& body);

} // namespace passproof::fuzz::generator
