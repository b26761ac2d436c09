#pragma once

#include <cstdint>
#include <span>

#include "passproof/passes/pass.h"

namespace passproof::fuzz {

/// The whole of an engine target's `LLVMFuzzerTestOneInput`. The bytes choose passes, among the
/// built-in ones and `ownPasses`, and a program. The passes run in this process, and the oracle
/// tests each step. On a fault it prints the program, the passes and the input, and aborts.
int fuzzOneInput(std::span<const std::uint8_t> bytes, std::span<const passes::Pass> ownPasses = {});

} // namespace passproof::fuzz
