#pragma once

#include <chrono>
#include <cstdint>
#include <optional>

#include "passproof/fuzz/support/process/limits.h"

namespace passproof::fuzz {

enum class Excess : std::uint8_t { Cpu, Blocked, Memory, Output };

struct Usage {
  double cpuSeconds = 0;
  std::uint64_t residentBytes = 0;
  bool runnable = false;
};

Usage usageOfMainThread();

/// Holds a process group to its limits, and charges its time to this thread's `ir::TimeLimit`. It
/// samples the group only once a task has lasted a whole period, so short tasks cost nothing.
class Meter {
public:
  static constexpr std::chrono::milliseconds kPeriod{50};

  Meter(int group, const Limits& limits) : group_(group), limits_(limits) {}

  [[nodiscard]] const Limits& limits() const { return limits_; }
  /// Counts time afresh.
  void restartClock();
  void countOutput(std::uint64_t bytes) { outputBytes_ += bytes; }
  /// To be called at least once a period while waiting for the group.
  std::optional<Excess> check();

private:
  using Clock = std::chrono::steady_clock;

  int group_;
  Limits limits_;
  Clock::time_point lastSample_ = Clock::now();
  std::optional<double> cpuAtStart_;
  std::optional<double> cpuCharged_;
  std::chrono::duration<double> blocked_{0};
  std::uint64_t outputBytes_ = 0;
};

} // namespace passproof::fuzz
