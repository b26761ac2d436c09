#include "passproof/fuzz/campaign/batch/helpers.h"

#include <fcntl.h>
#include <sys/prctl.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cstdlib>

#include <fmt/core.h>

#include "passproof/fuzz/check/wire_types.h"
#include "passproof/fuzz/compilers/crash_report.h"
#include "passproof/fuzz/support/text.h"
#include "passproof/ir/error.h"

namespace passproof::fuzz {

/// What a helper is asked. Its answer is a `Result`.
struct HelperTask {
  Subject subject;
  /// For its temporary files.
  std::string scratch;
};

} // namespace passproof::fuzz

PASSPROOF_WIRE(passproof::fuzz::Subject, path, afterPath, verdict)
PASSPROOF_WIRE(passproof::fuzz::HelperTask, subject, scratch)

namespace passproof::fuzz {
namespace {

using oracle::Verdict;

Result unchecked(const Subject& subject, Verdict verdict, oracle::Reason reason,
                 std::string_view cause) {
  return {.file = subject.path,
          .afterFile = subject.afterPath,
          .judgement = {.verdict = verdict,
                        .reason = reason,
                        .detail = fmt::format("{}: {}", subject.path, cause)}};
}

Result checkWhateverHappens(Checker& checker, const Subject& subject) try {
  return checkSubject(checker, subject);
} catch (const UsageError& error) {
  return unchecked(subject, Verdict::Error, oracle::Reason::Usage, error.what());
} catch (const std::exception& error) {
  return unchecked(subject, Verdict::Error, oracle::Reason::None, error.what());
}

/// Enough for the compiler, which counts as a part of it, to reach its own limits in any pass.
Limits limitsOfHelper(const CheckSettings& settings) {
  const Limits compiler = settings.overriding({});
  return {.cpuSeconds = std::max({600.0, 60 * compiler.cpuSeconds, 2 * settings.timeLimit()}),
          .memoryMegabytes = std::max<std::uint64_t>(4096, compiler.memoryMegabytes + 2048)};
}

} // namespace

Helpers::Helpers(std::vector<std::string> command, const CheckSettings& settings)
    : command_(std::move(command)), limits_(limitsOfHelper(settings)) {}

std::unique_ptr<Child> Helpers::takeIdle() {
  std::unique_ptr<Child> helper;
  const std::lock_guard lock(mutex_);
  if (idle_.empty()) {
    helper = std::make_unique<Child>(command_, limits_);

  } else {
    helper = std::move(idle_.back());
    idle_.pop_back();
  }
  return helper;
}

Result Helpers::check(const Subject& subject) try {
  return ask(subject, true);
} catch (const ir::Error& error) {
  return unchecked(subject, Verdict::Error, oracle::Reason::None, error.what());
}

Result Helpers::ask(const Subject& subject, bool mayRepeat) {
  std::unique_ptr<Child> helper = takeIdle();
  helper->beginTask(limits_);
  helper->send(wire::encode(HelperTask{subject, scratch_.path()}));
  for (std::string unread; helper->read(unread);) {
    if (std::optional<Result> result = wire::take<Result>(unread)) {
      // One that ran out of time may have left the validator or Z3 at work, and is ended.
      const std::lock_guard lock(mutex_);
      if (!result->ranOutOfTime()) idle_.push_back(std::move(helper));
      return std::move(*result);
    }
  }
  const Ending& ending = helper->ending();
  if (mayRepeat && ending.wasKilledFromOutside()) return ask(subject, false);
  if (ending.excess) {
    return unchecked(subject, Verdict::Unsupported, oracle::Reason::TooCostly,
                     "checking it " + ending.describe(limits_));
  }
  const std::string cause = reportOfCrash(helper->log());
  Result result =
      unchecked(subject, Verdict::Error, oracle::Reason::Internal,
                fmt::format("passproof itself {} while checking it; please report this{}{}",
                            ending.describe(limits_), cause.empty() ? "" : ": ", cause));
  result.log = helper->log();
  return result;
}

void serveAsHelper(Checker& checker) {
  // It was started as /proc/self/exe, which `top` would show as `exe`.
  prctl(PR_SET_NAME, "passproof");
  // Whatever a library prints goes to the log.
  const Descriptor answers(fcntl(STDOUT_FILENO, F_DUPFD_CLOEXEC, 0));
  dup2(STDERR_FILENO, STDOUT_FILENO);
  std::string unread;
  std::array<char, 4096> buffer{};
  for (ssize_t count = 0; (count = read(STDIN_FILENO, buffer.data(), buffer.size())) > 0;) {
    unread.append(buffer.data(), count);
    while (const std::optional<HelperTask> task = wire::take<HelperTask>(unread)) {
      setenv("TMPDIR", task->scratch.c_str(), 1);
      writeAll(answers, wire::encode(checkWhateverHappens(checker, task->subject)), "an answer");
    }
  }
}

} // namespace passproof::fuzz
