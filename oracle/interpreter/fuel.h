#pragma once

#include <cstdint>

#include "passproof/ir/watch.h"

namespace passproof::oracle {

/// The work that one invocation has done. `RunSettings` has the limits.
struct Fuel {
  static constexpr std::uint64_t kStepsBetweenPolls = 1U << 14U;

  std::uint64_t steps = 0;
  /// How often a loop header was entered: in all, and at most in one run of one loop.
  std::uint64_t iterations = 0;
  std::uint64_t longestLoop = 0;
  /// The count of steps at which to poll the watches next.
  std::uint64_t pollAt = kStepsBetweenPolls;

  void pollIfDue() {
    if (steps < pollAt) return;
    pollAt = steps + kStepsBetweenPolls;
    ir::Watch::poll();
  }

  /// Counts the work of a step that moves many cells.
  void spend(std::uint64_t moreSteps) {
    steps += moreSteps;
    pollIfDue();
  }
};

} // namespace passproof::oracle
