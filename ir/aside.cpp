#include "passproof/ir/aside.h"

#include <pthread.h>

#include <atomic>
#include <chrono>
#include <ctime>
#include <future>
#include <memory>
#include <system_error>
#include <thread>

#include "passproof/ir/time_limit.h"

namespace passproof::ir {
namespace {

std::atomic<unsigned> abandonedThreads = 0;

/// 0 if the clock's thread has ended.
double secondsOn(clockid_t clock) {
  timespec time{};
  clock_gettime(clock, &time);
  return static_cast<double>(time.tv_sec) + (1e-9 * static_cast<double>(time.tv_nsec));
}

/// What the two threads share.
struct Errand {
  explicit Errand(std::function<void()> work) : task(std::move(work)) {}
  Errand(const Errand&) = delete;
  Errand& operator=(const Errand&) = delete;
  ~Errand() {
    // Freeing what the work owns is still part of it.
    task = {};
    if (isAbandoned) --abandonedThreads;
  }

  std::packaged_task<void()> task;
  double cpuSeconds = 0;
  bool isAbandoned = false;
};

} // namespace

void runAside(std::function<void()> work, const std::function<void()>& cancel) {
  if (!Watch::isSet()) {
    work();
    return;
  }
  Watch::poll();
  const auto errand = std::make_shared<Errand>(std::move(work));
  std::future<void> done = errand->task.get_future();
  std::thread thread;
  try {
    thread = std::thread([errand] {
      errand->task();
      errand->cpuSeconds = secondsOn(CLOCK_THREAD_CPUTIME_ID);
    });
  } catch (const std::system_error&) {
    // Under a tight `ulimit` there may be no room for a thread.
    errand->task();
    done.get();
    return;
  }
  clockid_t clock{};
  const bool hasClock = pthread_getcpuclockid(thread.native_handle(), &clock) == 0;
  double charged = 0;
  const auto chargeUpTo = [&charged](double seconds) {
    if (seconds <= charged) return;
    TimeLimit::charge(seconds - charged);
    charged = seconds;
  };
  try {
    while (done.wait_for(std::chrono::milliseconds(20)) != std::future_status::ready) {
      if (hasClock) chargeUpTo(secondsOn(clock));
      Watch::poll();
    }
  } catch (...) {
    errand->isAbandoned = true;
    ++abandonedThreads;
    thread.detach();
    if (cancel) cancel();
    throw;
  }
  thread.join();
  chargeUpTo(errand->cpuSeconds);
  done.get();
}

bool hasAbandonedWork() {
  return abandonedThreads != 0;
}

} // namespace passproof::ir
