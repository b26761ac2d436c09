#include "passproof/fuzz/support/process/interrupt.h"

#include <atomic>
#include <csignal>
#include <utility>

namespace passproof::fuzz {
namespace {

std::atomic<bool> areDeferred = false;
thread_local const AbandonWhen* innermostCondition = nullptr;

} // namespace

// A blocked signal stays pending, so no handler is needed, and none that a library installs can
// swallow it.
void deferInterrupts() {
  sigset_t signals;
  sigemptyset(&signals);
  sigaddset(&signals, SIGINT);
  sigaddset(&signals, SIGTERM);
  // So a limit on the size of files fails a write, as a full disk does.
  sigaddset(&signals, SIGXFSZ);
  pthread_sigmask(SIG_BLOCK, &signals, nullptr);
  areDeferred = true;
}

bool interruptsAreDeferred() {
  return areDeferred;
}

int pendingInterrupt() {
  sigset_t pending;
  sigpending(&pending);
  for (const int signal : {SIGINT, SIGTERM}) {
    if (sigismember(&pending, signal) == 1) return signal;
  }
  return 0;
}

void throwIfInterrupted() {
  if (pendingInterrupt() != 0) throw Interrupted();
  if (innermostCondition != nullptr && innermostCondition->holds()) throw Abandoned();
}

AbandonWhen::AbandonWhen(std::function<bool()> condition)
    : condition_(std::move(condition)), outer_(std::exchange(innermostCondition, this)) {}

AbandonWhen::~AbandonWhen() {
  innermostCondition = outer_;
}

bool AbandonWhen::holds() const {
  return condition_() || (outer_ != nullptr && outer_->holds());
}

Interruptible::Interruptible() {
  // An engine's target has nothing to watch for, and should start no threads.
  if (areDeferred || innermostCondition != nullptr) watch_.emplace(throwIfInterrupted);
}

} // namespace passproof::fuzz
