#pragma once

#include <cstdint>
#include <functional>
#include <optional>

#include "passproof/fuzz/check/checker.h"

namespace passproof::fuzz {

/// Numbered programs to check, and what to do with their results.
struct Work {
  /// Runs on any thread, with that thread's checker. Gives nothing once there is no more to do.
  std::function<std::optional<Result>(Checker&, std::uint64_t index)> check;
  /// Runs on the caller's thread, in order of index. False ends the run.
  std::function<bool(const Result&, std::uint64_t index)> take;
  /// If set, runs on the caller's thread several times a second while it waits.
  std::function<void()> tick;
};

/// Does `work` with up to `jobs` programs at once. One job uses `checker`, and several each make
/// their own like it. Results are taken in the same order whatever `jobs` is, and only a bounded
/// number wait their turn. After Ctrl-C, those that were finished are taken before it throws.
void runJobs(Checker& checker, std::uint32_t jobs, const Work& work);

/// How many cores this process may run on.
std::uint32_t availableCores();

} // namespace passproof::fuzz
