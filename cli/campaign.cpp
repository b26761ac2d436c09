#include "passproof/cli/campaign.h"

#include <unistd.h>

#include <algorithm>

#include <fmt/core.h>

#include "passproof/fuzz/report/terminal.h"
#include "passproof/fuzz/support/process/interrupt.h"
#include "passproof/fuzz/support/text.h"

namespace passproof::cli {
namespace {

/// A step that changed nothing shows nothing, unless all the rest of its program is in order too.
bool wasChecked(const fuzz::Result& result, const fuzz::Policy& policy) {
  return policy.exitCode(result) == 0 || oracle::isFault(result.verdict()) ||
         std::any_of(result.steps.begin(), result.steps.end(), [&](const fuzz::Step& step) {
           return step.changed && policy.exitCode(step.judgement.verdict) == 0;
         });
}

} // namespace

StatusLine::StatusLine(std::uint64_t total)
    : total_(total), onTerminal_(isatty(STDERR_FILENO) != 0) {}

void StatusLine::update(const Session& session) {
  const double seconds = session.seconds();
  const fuzz::Tally& tally = session.tally();
  if (seconds < due_ || tally.programs == 0) return;
  due_ = seconds + (onTerminal_ ? 0.2 : std::clamp(seconds / 4, 2.0, 60.0));
  const std::string line = fmt::format(
      "{:.0f} s: {} ({:.1f}/s), {}; steps: {}", seconds,
      total_ == 0 ? fuzz::counted(tally.programs, "program")
                  : fmt::format("{} of {} files", tally.programs, total_),
      static_cast<double>(tally.programs) / seconds,
      fuzz::counted(session.newFaultCount(), "new fault"), fuzz::describe(tally.verdicts));
  erase();
  // A line that wrapped could not be erased, so wrapping is off while it is drawn.
  fmt::print(stderr, "{}", onTerminal_ ? "\x1b[?7l" + line + "\x1b[?7h" : line + "\n");
}

void StatusLine::erase() const {
  if (onTerminal_) std::fputs("\r\x1b[K", stderr);
}

Campaign::Campaign(const CampaignOptions& options, fuzz::FindingsOptions pace, std::uint64_t seed)
    : options_(&options), seed_(seed), session_(options, std::move(pace)), history_(options.out) {}

bool Campaign::hasFoundEnough() const {
  return options_->maxFindings && session_.newFaultCount() >= *options_->maxFindings;
}

Settled Campaign::take(const fuzz::Result& result) {
  Settled settled = session_.record(result);
  checkedAny_ = checkedAny_ || wasChecked(result, options_->policy);
  const std::optional<fuzz::Recorded>& recorded = settled.recorded;
  if (recorded && recorded->fault && !recorded->finding.known) {
    status_.erase();
    session_.print(*recorded);
  }
  tick();
  return settled;
}

void Campaign::tick() {
  status_.update(session_);
  if (history_.isDue(session_.seconds())) history_.update(summary());
}

void Campaign::print(const fuzz::Result& result) const {
  status_.erase();
  session_.print(result);
}

void Campaign::say(const std::string& text) const {
  status_.erase();
  fmt::print(stderr, "{}\n", fuzz::printable(text));
}

fuzz::Summary Campaign::summary() {
  fuzz::Summary summary = session_.summary();
  summary.seed = seed_;
  try {
    summary.compiler = session_.checker().compilerFor(fuzz::Format::Ir).info();
  } catch (const fuzz::Interrupted&) { // NOLINT(bugprone-empty-catch): it is too late to start one.
  }
  return summary;
}

int Campaign::finish() {
  status_.erase();
  const fuzz::Summary last = summary();
  history_.update(last);
  session_.print(last);
  if (session_.newFaultCount() != 0) return 1;
  return checkedAny_ ? 0 : 3;
}

} // namespace passproof::cli
