#include "passproof/fuzz/support/process/backstop.h"

#include <poll.h>
#include <sys/signalfd.h>
#include <unistd.h>

#include <csignal>
#include <string_view>
#include <system_error>
#include <thread>

#include "passproof/fuzz/support/files/descriptor.h"
#include "passproof/fuzz/support/files/leftovers.h"
#include "passproof/fuzz/support/process/family.h"
#include "passproof/fuzz/support/process/interrupt.h"
#include "passproof/fuzz/support/process/meter.h"

namespace passproof::fuzz {
namespace {

constexpr double kSecondsToSumUp = 0.7;

sigset_t interruptSignals() {
  sigset_t signals;
  sigemptyset(&signals);
  sigaddset(&signals, SIGINT);
  sigaddset(&signals, SIGTERM);
  return signals;
}

/// The time that a busy machine keeps the main thread waiting does not count. Otherwise load alone
/// would cost a run its summary.
void letMainThreadSumUp() {
  constexpr int kMilliseconds = 20;
  const double cpuAtStart = usageOfMainThread().cpuSeconds;
  double blocked = 0;
  for (Usage usage{.cpuSeconds = cpuAtStart};
       usage.cpuSeconds - cpuAtStart + blocked < kSecondsToSumUp;) {
    poll(nullptr, 0, kMilliseconds);
    usage = usageOfMainThread();
    if (!usage.runnable) blocked += kMilliseconds / 1000.0;
  }
}

void leaveNothingBehind() {
  // A child could still be filling a scratch folder.
  for (const int id : ownDescendants()) kill(id, SIGKILL);
  removeLeftovers();
}

[[noreturn]] void dieOfPendingSignal() {
  const int signal = pendingInterrupt();
  // Another thread may be here too, and then the signal has gone to that one.
  if (signal == 0) pause();
  std::signal(signal, SIG_DFL);
  sigset_t signals;
  sigemptyset(&signals);
  sigaddset(&signals, signal);
  pthread_sigmask(SIG_UNBLOCK, &signals, nullptr);
  // The first process of a container cannot die of its own signal.
  _exit(128 + signal);
}

[[noreturn]] void standGuard(const Descriptor& notice) {
  // The signal is never read, so it stays pending for `throwIfInterrupted`.
  pollfd watched{.fd = notice.number(), .events = POLLIN, .revents = 0};
  while (poll(&watched, 1, -1) != 1) {
  }
  if (!interruptsAreDeferred()) {
    leaveNothingBehind();
    dieOfPendingSignal();
  }
  letMainThreadSumUp();
  leaveNothingBehind();
  // A full pipe may be the very thing that the command is waiting for.
  constexpr std::string_view kMessage = "passproof: interrupted\n";
  watched = {.fd = STDERR_FILENO, .events = POLLOUT, .revents = 0};
  if (poll(&watched, 1, 0) == 1 && watched.revents == POLLOUT) {
    [[maybe_unused]] const ssize_t written = write(STDERR_FILENO, kMessage.data(), kMessage.size());
  }
  _exit(130);
}

} // namespace

void startBackstop() {
  const sigset_t signals = interruptSignals();
  Descriptor notice(signalfd(-1, &signals, SFD_CLOEXEC));
  // With a standard stream closed, this would be taken for it.
  if (notice.number() <= STDERR_FILENO) return;
  sigset_t former;
  pthread_sigmask(SIG_BLOCK, &signals, &former);
  // Whatever started this process with the signal blocked does not want it to die of that.
  if (sigismember(&former, SIGINT) == 1 || sigismember(&former, SIGTERM) == 1) deferInterrupts();
  try {
    std::thread([held = std::move(notice)] { standGuard(held); }).detach();
  } catch (const std::system_error&) {
    // Under a tight `ulimit` there may be no room for a thread. Signals then work as usual.
    pthread_sigmask(SIG_SETMASK, &former, nullptr);
  }
}

void dieIfNotDeferred() {
  if (!interruptsAreDeferred()) dieOfPendingSignal();
}

} // namespace passproof::fuzz
