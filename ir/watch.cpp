#include "passproof/ir/watch.h"

#include <chrono>
#include <utility>

namespace passproof::ir {
namespace {

/// A check may cost a system call.
constexpr std::chrono::milliseconds kTimeBetweenChecks{10};

// Passing these to every function that may take long would change nearly every signature.
thread_local const Watch* innermostWatch = nullptr;
thread_local std::chrono::steady_clock::time_point nextCheck;

} // namespace

Watch::Watch(std::function<void()> check)
    : check_(std::move(check)), outer_(std::exchange(innermostWatch, this)) {}

Watch::~Watch() {
  innermostWatch = outer_;
}

bool Watch::isSet() {
  return innermostWatch != nullptr;
}

void Watch::poll() {
  if (innermostWatch == nullptr) return;
  const auto now = std::chrono::steady_clock::now();
  if (now < nextCheck) return;
  innermostWatch->checkWithOuter();
  nextCheck = now + kTimeBetweenChecks;
}

void Watch::checkWithOuter() const {
  if (outer_ != nullptr) outer_->checkWithOuter();
  check_();
}

} // namespace passproof::ir
