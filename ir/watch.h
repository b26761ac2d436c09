#pragma once

#include <cstdint>
#include <functional>

// How long work is stopped from outside. It lives in this layer because the readers need it too.

namespace passproof::ir {

/// While it lives, this thread's readers, verifier, interpreter and prover call `check` about a
/// hundred times a second. To stop them, `check` throws. What it throws must not be an `Error`,
/// which they would take for a property of the module.
class Watch {
public:
  explicit Watch(std::function<void()> check);
  Watch(const Watch&) = delete;
  Watch& operator=(const Watch&) = delete;
  ~Watch();

  /// Whether this thread has any.
  static bool isSet();
  /// Calls each check of this thread, the outermost first, unless they have only just passed.
  static void poll();
  /// The same for inner loops. A unit of work takes a microsecond or less.
  static void count(std::uint64_t work = 1) {
    if (!__builtin_sub_overflow(workUntilPoll_, work, &workUntilPoll_)) return;
    workUntilPoll_ = kWorkBetweenPolls;
    poll();
  }

private:
  static constexpr std::uint64_t kWorkBetweenPolls = 1024;
  static inline constinit thread_local std::uint64_t workUntilPoll_ = kWorkBetweenPolls;

  void checkWithOuter() const;

  std::function<void()> check_;
  const Watch* outer_;
};

} // namespace passproof::ir
