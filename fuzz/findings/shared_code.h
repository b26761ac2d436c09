#pragma once

#include "passproof/fuzz/check/checker.h"

namespace passproof::fuzz {

/// Takes reduced faults of two passes. Passes share code, and then one of them goes wrong on the
/// other's program in just the same way.
bool shareTheMistake(Checker& checker, const Result& one, const Result& other);

} // namespace passproof::fuzz
