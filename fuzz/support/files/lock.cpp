#include "passproof/fuzz/support/files/lock.h"

#include <poll.h>
#include <sys/file.h>

#include <cerrno>

#include "passproof/fuzz/support/process/interrupt.h"

namespace passproof::fuzz {

bool waitForLock(const Descriptor& file) {
  constexpr int kMilliseconds = 5;
  // A holder that is at work lets go within moments. One that does not is waited for only once,
  // however many findings there still are to save.
  constexpr int kWaitsOnceStopped = 40;
  thread_local int waitsSinceStop = 0;
  while (flock(file.number(), LOCK_EX | LOCK_NB) != 0) {
    if (errno != EWOULDBLOCK && errno != EINTR) return false;
    try {
      throwIfInterrupted();
    } catch (const Interrupted&) {
      if (++waitsSinceStop > kWaitsOnceStopped) return false;
    }
    poll(nullptr, 0, kMilliseconds);
  }
  waitsSinceStop = 0;
  return true;
}

} // namespace passproof::fuzz
