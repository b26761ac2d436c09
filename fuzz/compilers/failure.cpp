#include "passproof/fuzz/compilers/failure.h"

#include <sys/resource.h>

#include <csignal>

#include <fmt/format.h>

#include "passproof/fuzz/compilers/crash_report.h"
#include "passproof/fuzz/support/text.h"
#include "passproof/ir/error.h"

namespace passproof::fuzz {
namespace {

/// A shell passes on the signal that ended its last command as 128 and its number.
Ending seenThroughShell(Ending ending) {
  const int signal = ending.exitCode - 128;
  for (const int deadly :
       {SIGILL, SIGTRAP, SIGABRT, SIGBUS, SIGFPE, SIGKILL, SIGSEGV, SIGXFSZ, SIGSYS}) {
    if (signal != deadly || ending.excess) continue;
    ending = {.signal = signal};
    if (signal == SIGXFSZ) ending.excess = Excess::Output;
  }
  return ending;
}

} // namespace

Failure failureFrom(std::string pass, const Ending& ending, const Limits& limits, std::string log,
                    std::string_view given) {
  rlimit inherited{};
  if (ending.signal == SIGXFSZ && getrlimit(RLIMIT_FSIZE, &inherited) == 0 &&
      inherited.rlim_max < limits.outputBytes) {
    throw ir::Error("the compiler was stopped by this shell's `ulimit -f`; raise it");
  }
  std::string report = reportOfCrash(log, given);
  // With these, a shell or the loader says that no compiler ever ran.
  if (report.empty() && (ending.exitCode == 126 || ending.exitCode == 127)) {
    throw ir::Error("the compiler could not be started: it " + ending.describe(limits) + "\n" +
                    log);
  }
  // Writing a sanitizer's report can itself pass the time limit.
  const bool hung =
      (ending.excess == Excess::Cpu || ending.excess == Excess::Blocked) && report.empty();
  const bool ranOut =
      (ending.excess == Excess::Memory || ending.excess == Excess::Output) && report.empty();
  if (report.empty()) report = "it " + ending.describe(limits);
  return {.pass = std::move(pass),
          .judgement = {.verdict = hung ? oracle::Verdict::Hang : oracle::Verdict::Crash,
                        .reason = ending.wasKilledFromOutside() ? oracle::Reason::Killed
                                                                : oracle::Reason::None,
                        .detail = std::move(report)},
          .log = std::move(log),
          .cause = {.kind = ranOut ? Cause::Kind::Exhausted : Cause::Kind::Died}};
}

std::optional<Failure> failureOfTool(std::string pass, const Captured& run, const Limits& limits,
                                     std::string_view given) {
  const Ending ending = seenThroughShell(run.ending);
  if (ending.succeeded()) {
    if (!run.output.empty()) return std::nullopt;
    return Failure{std::move(pass),
                   oracle::because(oracle::Verdict::Rejected, oracle::Reason::NoOutput), run.log};
  }
  if (ending.exitCode == 0 || ending.excess || !reportOfCrash(run.log, given).empty()) {
    return failureFrom(std::move(pass), ending, limits, run.log, given);
  }
  std::string_view complaint = lineFrom(run.log, "error");
  if (complaint.empty()) complaint = lineFrom(trim(run.log), "");
  return Failure{
      .pass = std::move(pass),
      .judgement = {.verdict = oracle::Verdict::Rejected,
                    .reason = oracle::Reason::Declined,
                    .detail = fmt::format("it {}{}{}", ending.describe(limits),
                                          complaint.empty() ? "" : ": ", complaint.substr(0, 500))},
      .log = run.log};
}

} // namespace passproof::fuzz
