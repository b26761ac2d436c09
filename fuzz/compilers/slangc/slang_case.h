#pragma once

#include "passproof/fuzz/compilers/adapter.h"

namespace passproof::fuzz {

/// The program as a test for Slang's own runner, which fails for as long as the fault is there, and
/// the commands that show the fault.
Recipe reproduceInSlang(const Result& fault);

} // namespace passproof::fuzz
