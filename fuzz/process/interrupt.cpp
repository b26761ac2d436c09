#include "passproof/fuzz/process/interrupt.h"

#include <csignal>

namespace passproof::fuzz {

// A blocked signal stays pending, so no handler or flag is needed, and none that a library installs
// can swallow it.
void deferInterrupts() {
  sigset_t signals;
  sigemptyset(&signals);
  sigaddset(&signals, SIGINT);
  sigaddset(&signals, SIGTERM);
  // So a limit on the size of files fails a write, as a full disk does.
  sigaddset(&signals, SIGXFSZ);
  pthread_sigmask(SIG_BLOCK, &signals, nullptr);
}

void throwIfInterrupted() {
  sigset_t pending;
  sigpending(&pending);
  if (sigismember(&pending, SIGINT) == 1 || sigismember(&pending, SIGTERM) == 1) {
    throw Interrupted();
  }
}

} // namespace passproof::fuzz
