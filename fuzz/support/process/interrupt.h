#pragma once

#include <functional>
#include <optional>
#include <stdexcept>

#include "passproof/ir/watch.h"

namespace passproof::fuzz {

class Interrupted : public std::runtime_error {
public:
  Interrupted() : std::runtime_error("interrupted") {}
};

/// No signal came, but the result is no longer wanted; see `AbandonWhen`.
class Abandoned : public Interrupted {};

/// From now on Ctrl-C and SIGTERM do not end this process, but wait for `throwIfInterrupted`.
void deferInterrupts();
[[nodiscard]] bool interruptsAreDeferred();

/// SIGINT or SIGTERM, if one is waiting; otherwise 0.
int pendingInterrupt();

/// Throws `Interrupted` if a deferred signal has arrived, and `Abandoned` under `AbandonWhen`.
void throwIfInterrupted();

/// While it lives, `throwIfInterrupted` also stops this thread once `condition` holds.
class AbandonWhen {
public:
  explicit AbandonWhen(std::function<bool()> condition);
  AbandonWhen(const AbandonWhen&) = delete;
  AbandonWhen& operator=(const AbandonWhen&) = delete;
  ~AbandonWhen();

  /// Whether this condition holds, or that of one around it.
  [[nodiscard]] bool holds() const;

private:
  std::function<bool()> condition_;
  const AbandonWhen* outer_;
};

/// What `work` gives, or nothing if it was abandoned because `condition` came to hold.
template <typename Work>
auto unlessAbandoned(std::function<bool()> condition, const Work& work)
    -> std::optional<decltype(work())> {
  const AbandonWhen abandon(std::move(condition));
  try {
    throwIfInterrupted();
    return work();
  } catch (const Abandoned&) {
    return std::nullopt;
  }
}

/// While it lives, the readers and the oracle call `throwIfInterrupted` as they work. They do not
/// otherwise, since a finding must still be read, printed and saved after Ctrl-C.
class Interruptible {
public:
  Interruptible();

private:
  std::optional<ir::Watch> watch_;
};

} // namespace passproof::fuzz
