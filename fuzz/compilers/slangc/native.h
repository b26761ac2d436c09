#pragma once

#include <string>
#include <vector>

#include "passproof/fuzz/compilers/compiler.h"

namespace passproof::fuzz {

/// Builds the C++ that slangc wrote with `g++`, and runs the first invocation on each input, under
/// the limits. `entry` is that of a snapshot of it. Throws `ir::Unsupported` if it cannot.
Execution runAsCpp(const std::string& text, const ir::Inst& entry,
                   const std::vector<oracle::Input>& inputs, const Limits& limits);

} // namespace passproof::fuzz
