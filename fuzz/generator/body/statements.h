#pragma once

#include <cstdint>

#include "passproof/fuzz/generator/body/body.h"
#include "passproof/fuzz/generator/body/flow.h"

// Chooses the kind of each statement.

namespace passproof::fuzz::generator {

/// At the top level of a function. Nested statements count too.
void writeStatements(Body& body, std::uint32_t count);
/// A few statements in a scope of their own.
void nestedStatements(Body& body, Flow& flow, std::uint32_t most);

} // namespace passproof::fuzz::generator
