#pragma once

#include <string>

#include "passproof/fuzz/generator/byte_source.h"

namespace passproof::fuzz {

/// A Slang compute shader that takes a derivative of a function with loops, branches, composites
/// and calls. It is written as source, since the IR has no derivatives. Its numbers are small and
/// whole, so most of its results are exact.
std::string generateDifferentiable(ByteSource& source);

} // namespace passproof::fuzz
