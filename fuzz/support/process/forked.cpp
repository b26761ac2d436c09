#include "passproof/fuzz/support/process/forked.h"

#include <poll.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/wait.h>

#include <cerrno>
#include <chrono>
#include <csignal>
#include <cstdio>
#include <cstring>

#include <fmt/core.h>

#include "passproof/fuzz/support/files/files.h"
#include "passproof/fuzz/support/process/interrupt.h"
#include "passproof/ir/error.h"

namespace passproof::fuzz {
namespace {

/// Follows a whole answer. The exit status cannot tell, since the work may call `exit(0)`.
constexpr std::string_view kEndOfAnswer = "\nend of answer\n";

// NOLINTNEXTLINE(bugprone-exception-escape): one must end the copy, and not unwind into its caller.
[[noreturn]] void workAndExit(const std::function<std::string()>& work, const Descriptor& answer,
                              pid_t parent) noexcept {
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  if (getppid() != parent) _exit(1);
  const rlimit noCore{.rlim_cur = 0, .rlim_max = 0};
  setrlimit(RLIMIT_CORE, &noCore);
  dup2(STDERR_FILENO, STDOUT_FILENO);
  writeAll(answer, work().append(kEndOfAnswer), "an answer");
  _exit(0);
}

/// Gives the wait status; unset if the time ran out first.
std::optional<int> awaitCopy(pid_t copy, double seconds, bool heedsInterrupts) {
  const auto deadline = std::chrono::steady_clock::now() + std::chrono::duration<double>(seconds);
  int status = 0;
  while (waitpid(copy, &status, WNOHANG) == 0) {
    if (heedsInterrupts) throwIfInterrupted();
    if (std::chrono::steady_clock::now() > deadline) return std::nullopt;
    poll(nullptr, 0, 2);
  }
  return status;
}

/// A process that is stuck in the kernel cannot be reaped, so this does not wait long.
void killCopy(pid_t copy) {
  kill(copy, SIGKILL);
  awaitCopy(copy, 0.5, false);
}

std::optional<std::string> answerIn(const Descriptor& file) {
  std::string answer(std::max<off_t>(lseek(file.number(), 0, SEEK_END), 0), '\0');
  if (pread(file.number(), answer.data(), answer.size(), 0) != std::ssize(answer) ||
      !answer.ends_with(kEndOfAnswer)) {
    return std::nullopt;
  }
  answer.resize(answer.size() - kEndOfAnswer.size());
  return answer;
}

} // namespace

Forked runForked(const std::function<std::string()>& work, double seconds) {
  const Descriptor answer(memfd_create("answer", MFD_CLOEXEC));
  const pid_t parent = getpid();
  // Or the copy could write what is buffered a second time.
  std::fflush(nullptr);
  const pid_t copy = answer.isOpen() ? fork() : -1;
  if (copy < 0) throw ir::Error(fmt::format("cannot start a process: {}", std::strerror(errno)));
  if (copy == 0) workAndExit(work, answer, parent);
  std::optional<int> status;
  try {
    status = awaitCopy(copy, seconds, true);
  } catch (const Interrupted&) {
    killCopy(copy);
    throw;
  }
  if (!status) {
    killCopy(copy);
    return {.ending = {.excess = Excess::Blocked}};
  }
  return {.answer = answerIn(answer),
          .ending = {.signal = WIFSIGNALED(*status) ? WTERMSIG(*status) : 0,
                     .exitCode = WIFEXITED(*status) ? WEXITSTATUS(*status) : 0}};
}

} // namespace passproof::fuzz
