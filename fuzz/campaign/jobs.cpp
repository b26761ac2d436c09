#include "passproof/fuzz/campaign/jobs.h"

#include <sched.h>

#include <atomic>
#include <condition_variable>
#include <deque>
#include <exception>
#include <mutex>
#include <thread>

#include "passproof/fuzz/support/process/interrupt.h"

namespace passproof::fuzz {
namespace {

/// One program can take as long as hundreds of others, and the other jobs should not idle
/// meanwhile.
constexpr std::size_t kWaitingForEachJob = 512;

class JobPool {
public:
  struct Slot {
    bool done = false;
    std::optional<Result> result;
    std::exception_ptr error;
  };

  JobPool(const Work& work, std::uint32_t jobs)
      : work_(&work), capacity_(kWaitingForEachJob * jobs) {}
  JobPool(const JobPool&) = delete;
  JobPool& operator=(const JobPool&) = delete;
  ~JobPool() {
    {
      const std::lock_guard lock(mutex_);
      closed_ = true;
    }
    isLeft_ = true;
    hasRoom_.notify_all();
    for (std::thread& thread : threads_) thread.join();
  }

  void addJob(const CheckSettings& settings) {
    threads_.emplace_back([this, checker = Checker(settings)]() mutable { serve(checker); });
  }

  /// The next in order; nothing once all that were started have been given.
  std::optional<Slot> next() {
    using namespace std::chrono_literals;
    std::unique_lock lock(mutex_);
    const auto isReady = [this] { return slots_.empty() ? closed_ : slots_.front().done; };
    while (!hasResult_.wait_for(lock, 200ms, isReady)) {
      lock.unlock();
      if (work_->tick) work_->tick();
      lock.lock();
    }
    if (slots_.empty()) return std::nullopt;
    Slot slot = std::move(slots_.front());
    slots_.pop_front();
    ++given_;
    hasRoom_.notify_one();
    return slot;
  }

private:
  void serve(Checker& checker) {
    const AbandonWhen unwanted([this] { return isLeft_.load(); });
    std::unique_lock lock(mutex_);
    while (true) {
      hasRoom_.wait(lock, [this] { return closed_ || slots_.size() < capacity_; });
      if (closed_) return;
      const std::uint64_t index = given_ + slots_.size();
      slots_.emplace_back();
      lock.unlock();
      Slot slot{.done = true};
      try {
        throwIfInterrupted();
        slot.result = work_->check(checker, index);
      } catch (...) {
        slot.error = std::current_exception();
      }
      lock.lock();
      closed_ = closed_ || !slot.result;
      slots_[index - given_] = std::move(slot);
      hasResult_.notify_one();
    }
  }

  const Work* work_;
  std::size_t capacity_;
  std::mutex mutex_;
  std::condition_variable hasRoom_;
  std::condition_variable hasResult_;
  /// For the programs from number `given_` on that have been started.
  std::deque<Slot> slots_;
  std::uint64_t given_ = 0;
  bool closed_ = false;
  /// No more results will be taken, so those in hand need not be finished.
  std::atomic<bool> isLeft_ = false;
  std::vector<std::thread> threads_;
};

void runAlone(Checker& checker, const Work& work) {
  for (std::uint64_t index = 0;; ++index) {
    throwIfInterrupted();
    const std::optional<Result> result = work.check(checker, index);
    if (!result || !work.take(*result, index)) return;
  }
}

} // namespace

void runJobs(Checker& checker, std::uint32_t jobs, const Work& work) {
  if (jobs <= 1) {
    runAlone(checker, work);
    return;
  }
  JobPool pool(work, jobs);
  for (std::uint32_t job = 0; job < jobs; ++job) pool.addJob(checker.settings());
  bool interrupted = false;
  for (std::uint64_t index = 0; const std::optional<JobPool::Slot> slot = pool.next(); ++index) {
    try {
      if (slot->error) std::rethrow_exception(slot->error);
      if (slot->result && !work.take(*slot->result, index)) return;
    } catch (const Interrupted&) {
      interrupted = true;
    }
  }
  if (interrupted) throw Interrupted();
}

std::uint32_t availableCores() {
  cpu_set_t cores;
  return sched_getaffinity(0, sizeof cores, &cores) == 0 ? CPU_COUNT(&cores) : 1;
}

} // namespace passproof::fuzz
