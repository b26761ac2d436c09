#pragma once

#include <optional>
#include <vector>

#include "passproof/fuzz/check/check.h"
#include "passproof/fuzz/compilers/linked.h"

namespace passproof::fuzz {

/// Runs a sample's passes in this process, then verifies the last module and tests it against the
/// first. It takes the sample's program to be valid. That is much quicker than `check`, but blames
/// nothing: where anything is amiss it gives no steps, and `check` must say what.
///
/// `compiler` is that of `toolchain`, and the sample is in the form that it takes.
std::optional<std::vector<Step>> screen(Toolchain& toolchain, LinkedCompiler& compiler,
                                        const Sample& sample, oracle::Oracle& oracle,
                                        const Observer& observer);

} // namespace passproof::fuzz
