#include <unistd.h>

#include <algorithm>
#include <random>

#include <fmt/core.h>

#include "passproof/cli/commands.h"
#include "passproof/cli/session.h"
#include "passproof/fuzz/campaign/jobs.h"
#include "passproof/fuzz/findings/history.h"
#include "passproof/fuzz/process/interrupt.h"
#include "passproof/fuzz/report/terminal.h"
#include "passproof/fuzz/text.h"

namespace passproof::cli {
namespace {

/// On a terminal, one line that is redrawn. In a log, a line now and then.
class Progress {
public:
  Progress() = default;
  Progress(const Progress&) = delete;
  Progress& operator=(const Progress&) = delete;
  ~Progress() { erase(); }

  void update(const Session& session) {
    const double seconds = session.seconds();
    if (seconds < due_) return;
    due_ = seconds + (onTerminal_ ? 0.2 : std::clamp(seconds / 4, 2.0, 60.0));
    const std::string line = fmt::format(
        "{:.0f} s: {}, {}; steps: {}", seconds, fuzz::counted(session.tally().programs, "program"),
        fuzz::counted(session.faultCount(), "fault"), fuzz::describe(session.tally().verdicts));
    erase();
    // A line that wrapped could not be erased, so wrapping is off while it is drawn.
    fmt::print(stderr, "{}", onTerminal_ ? "\x1b[?7l" + line + "\x1b[?7h" : line + "\n");
  }

  void erase() const {
    if (onTerminal_) std::fputs("\r\x1b[K", stderr);
  }

private:
  bool onTerminal_ = isatty(STDERR_FILENO) != 0;
  double due_ = 0;
};

/// A step that changed nothing shows nothing, unless all the rest of its program is in order too.
bool wasChecked(const fuzz::Result& result, const fuzz::Policy& policy) {
  return policy.exitCode(result) == 0 ||
         std::any_of(result.steps.begin(), result.steps.end(), [&](const fuzz::Step& step) {
           return step.changed && policy.exitCode(step.judgement.verdict) == 0;
         });
}

fuzz::Summary campaignSummary(Session& session, std::uint64_t seed) {
  fuzz::Summary summary = session.summary();
  summary.seed = seed;
  summary.compiler = session.checker().compilerFor(fuzz::Format::Ir).info();
  return summary;
}

/// Runs until a limit or Ctrl-C. Says whether anything could be checked.
bool runCampaign(const FuzzOptions& options, std::uint64_t seed, Session& session) {
  fuzz::CampaignHistory history(options.out);
  bool checkedAny = false;
  Progress progress;
  const auto check = [&](fuzz::Checker& checker, std::uint64_t own) -> std::optional<fuzz::Result> {
    const std::uint64_t index = options.shard.place(own);
    if (options.count && index >= *options.count) return std::nullopt;
    if (options.seconds && session.seconds() >= *options.seconds) return std::nullopt;
    return fuzz::checkGenerated(checker, fuzz::programSeed(seed, index));
  };
  const auto tick = [&] {
    progress.update(session);
    if (history.isDue(session.seconds())) history.update(campaignSummary(session, seed));
  };
  const auto take = [&](const fuzz::Result& result, std::uint64_t) {
    checkedAny = checkedAny || wasChecked(result, options.policy);
    if (const auto recorded = session.record(result); recorded && recorded->fault) {
      progress.erase();
      session.print(*recorded);
    }
    tick();
    return !options.maxFindings || session.faultCount() < *options.maxFindings;
  };
  try {
    fuzz::runJobs(session.checker(), options.jobs, {.check = check, .take = take, .tick = tick});
  } catch (const fuzz::Interrupted&) {
    progress.erase();
    fmt::print(stderr, "interrupted\n");
  }
  history.update(campaignSummary(session, seed));
  return checkedAny;
}

} // namespace

int fuzzCommand(const FuzzOptions& options) {
  Session session(options, {.rationsTime = true, .plannedSeconds = options.seconds});
  const std::uint64_t seed = options.seed ? *options.seed : std::random_device()();
  const fuzz::CompilerInfo compiler = session.checker().compilerFor(fuzz::Format::Ir).info();
  fmt::print(stderr, "fuzzing {} {} from seed {}{}\n", compiler.name,
             fuzz::printable(compiler.version), seed,
             options.count || options.seconds ? "" : "; Ctrl-C ends it");
  const bool checkedAny = runCampaign(options, seed, session);
  session.print(campaignSummary(session, seed));
  if (session.faultCount() != 0) return 1;
  return checkedAny ? 0 : 3;
}

} // namespace passproof::cli
