#pragma once

#include "passproof/fuzz/compilers/compilation.h"
#include "passproof/fuzz/support/process/child.h"

// How the end of a compiler's process becomes a verdict.

namespace passproof::fuzz {

/// The `crash` or `hang` of a compiler whose process ended so, having written `log`. It may have
/// quoted `given` there.
Failure failureFrom(std::string pass, const Ending& ending, const Limits& limits, std::string log,
                    std::string_view given = {});

/// The same for a tool that turns a program down with any status but 0, which is then `rejected`.
/// So is one that writes nothing, so `run.output` must be its module. Unset if it succeeded. It may
/// be a script.
std::optional<Failure> failureOfTool(std::string pass, const Captured& run, const Limits& limits,
                                     std::string_view given);

} // namespace passproof::fuzz
