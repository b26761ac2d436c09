#pragma once

#include "passproof/oracle/tester/trial.h"

namespace passproof::oracle {

/// Simplifies an input that shows a fault: default spec constants, short buffers, zero-filled
/// outputs and small words. A `new-ub` may become a `mismatch`, but never the reverse.
Input shrink(Trial& trial, Input input, std::uint64_t fuel);

} // namespace passproof::oracle
