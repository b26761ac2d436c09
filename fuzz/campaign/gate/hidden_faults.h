#pragma once

#include <optional>

#include "passproof/fuzz/check/checker.h"
#include "passproof/fuzz/languages/shape/rewrite.h"

// Checks that look past an old fault, for the new ones that it could hide.

namespace passproof::fuzz {

/// A check ends at its first fault. This checks the later passes,
/// as a pipeline of their own that starts from what the guilty pass wrote. Unset if no step
/// follows, if that pass left no valid module, or if the compiler cannot start from a snapshot.
std::optional<Result> checkLaterSteps(Checker& checker, const Result& fault);

/// The result of the guilty pass on what it was given, less the operations that `rewrite` is about.
/// Unset unless that is a fault too.
std::optional<Result> faultBehind(Checker& checker, const Result& fault, const Rewrite& rewrite);

} // namespace passproof::fuzz
