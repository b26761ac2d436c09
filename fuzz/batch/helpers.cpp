#include "passproof/fuzz/batch/helpers.h"

#include <fcntl.h>
#include <sys/prctl.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cstdlib>

#include <fmt/core.h>

#include "passproof/fuzz/batch/transport.h"
#include "passproof/fuzz/text.h"
#include "passproof/fuzz/worker/protocol.h"
#include "passproof/ir/error.h"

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
    helper->send(encode({Message::Kind::Add, scratch_.path()}));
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
  helper->send(encode({Message::Kind::Run, subject.path + '\0' + subject.afterPath}));
  for (std::string unread; helper->read(unread);) {
    if (const std::optional<Message> answer = takeMessage(unread)) {
      Result result = unpackResult(answer->text);
      // One that ran out of time may have left the validator or Z3 at work, and is ended.
      const std::lock_guard lock(mutex_);
      if (!result.ranOutOfTime()) idle_.push_back(std::move(helper));
      return result;
    }
  }
  const Ending& ending = helper->ending();
  if (mayRepeat && ending.wasKilledFromOutside()) return ask(subject, false);
  if (ending.excess) {
    return unchecked(subject, Verdict::Unsupported, oracle::Reason::TooCostly,
                     "checking it " + ending.describe(limits_));
  }
  const std::string cause = causeOfCrash(helper->log());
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
    while (const std::optional<Message> request = takeMessage(unread)) {
      if (request->kind == Message::Kind::Add) {
        setenv("TMPDIR", request->text.c_str(), 1);
        continue;
      }
      const std::vector<std::string> paths = split(request->text, '\0');
      const Result result =
          checkWhateverHappens(checker, {.path = paths.at(0), .afterPath = paths.at(1)});
      writeAll(answers, encode({Message::Kind::Done, packResult(result)}), "an answer");
    }
  }
}

} // namespace passproof::fuzz
