#pragma once

#include <limits>
#include <optional>
#include <stdexcept>

#include "passproof/ir/watch.h"

namespace passproof::ir {

inline constexpr double kNoTimeLimit = std::numeric_limits<double>::infinity();

class OutOfTime : public std::runtime_error {
public:
  OutOfTime() : std::runtime_error("the time limit ran out") {}
};

/// While it lives, this thread's work throws `OutOfTime` once it has taken `cpuSeconds`. Limits
/// nest, and the one that runs out first holds.
class TimeLimit {
public:
  explicit TimeLimit(double cpuSeconds);
  TimeLimit(const TimeLimit&) = delete;
  TimeLimit& operator=(const TimeLimit&) = delete;
  ~TimeLimit();

  /// Under all of this thread's limits. It is never negative, and `kNoTimeLimit` if there is none.
  static double secondsLeft();
  /// Counts time that another thread or a process has spent on this thread's work.
  static void charge(double seconds);

private:
  double outerEnd_;
  std::optional<Watch> watch_;
};

} // namespace passproof::ir
