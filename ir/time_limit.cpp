#include "passproof/ir/time_limit.h"

#include <algorithm>
#include <ctime>

namespace passproof::ir {
namespace {

thread_local double secondsCharged = 0;
/// The value of `secondsSpent` at which the tightest limit runs out.
thread_local double endOfTime = kNoTimeLimit;

double secondsSpent() {
  timespec own{};
  clock_gettime(CLOCK_THREAD_CPUTIME_ID, &own);
  return secondsCharged + static_cast<double>(own.tv_sec) +
         (1e-9 * static_cast<double>(own.tv_nsec));
}

} // namespace

TimeLimit::TimeLimit(double cpuSeconds) : outerEnd_(endOfTime) {
  if (cpuSeconds == kNoTimeLimit) return;
  endOfTime = std::min(endOfTime, secondsSpent() + cpuSeconds);
  if (outerEnd_ != kNoTimeLimit) return;
  watch_.emplace([] {
    if (secondsLeft() == 0) throw OutOfTime();
  });
}

TimeLimit::~TimeLimit() {
  endOfTime = outerEnd_;
}

double TimeLimit::secondsLeft() {
  return endOfTime == kNoTimeLimit ? kNoTimeLimit : std::max(endOfTime - secondsSpent(), 0.0);
}

void TimeLimit::charge(double seconds) {
  secondsCharged += seconds;
}

} // namespace passproof::ir
