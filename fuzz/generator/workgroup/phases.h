#pragma once

#include "passproof/fuzz/generator/body/body.h"

// A phase is a statement that the whole workgroup reaches together, and so may hold barriers. The
// branches and loops around phases test only values that are the same in all invocations. Any other
// statement touches only the invocation's own memory, and does not leave the phase that it is in.

namespace passproof::fuzz::generator {

/// Writes the part of `main` in which the invocations work together. Afterwards no barrier may
/// follow.
void writePhases(Body& body, std::uint32_t count);

} // namespace passproof::fuzz::generator
