#pragma once

#include "passproof/fuzz/compilers/compilation.h"
#include "passproof/fuzz/languages/reading.h"

namespace passproof::fuzz {

/// Runs the compiler's output on inputs where `last` is defined, and holds `last` to what it gives.
/// It is `unsupported` if the output cannot be run.
oracle::Judgement judgeExecution(Side last, const Compilation& compilation);

} // namespace passproof::fuzz
