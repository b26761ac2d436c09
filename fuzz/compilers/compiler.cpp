#include "passproof/fuzz/compilers/compiler.h"

#include <sys/resource.h>

#include <csignal>

#include "passproof/fuzz/process/child.h"
#include "passproof/ir/error.h"

namespace passproof::fuzz {
namespace {} // namespace

Compilation compilePatiently(Compiler& compiler, const Program& program, const PassList& passes,
                             const Limits& limits) {
  Compilation first = compiler.compile(program, passes, limits);
  if (first.failure && first.failure->judgement.reason == oracle::Reason::Killed) {
    first = compiler.compile(program, passes, limits);
  }
  if (!first.failure || first.failure->judgement.verdict != oracle::Verdict::Hang) return first;
  Limits longer = limits;
  longer.cpuSeconds *= 4;
  return compiler.compile(program, passes, longer);
}

Failure failureFrom(std::string pass, const Ending& ending, const Limits& limits, std::string log,
                    std::string_view given) {
  rlimit inherited{};
  if (ending.signal == SIGXFSZ && getrlimit(RLIMIT_FSIZE, &inherited) == 0 &&
      inherited.rlim_max < limits.outputBytes) {
    throw ir::Error("the compiler was stopped by this shell's `ulimit -f`; raise it");
  }
  std::string cause = causeOfCrash(log, given);
  // With these, a shell or the loader says that no compiler ever ran.
  if (cause.empty() && (ending.exitCode == 126 || ending.exitCode == 127)) {
    throw ir::Error("the compiler could not be started: it " + ending.describe(limits) + "\n" +
                    log);
  }
  // Writing a sanitizer's report can itself pass the time limit.
  const bool hung =
      (ending.excess == Excess::Cpu || ending.excess == Excess::Blocked) && cause.empty();
  if (cause.empty()) cause = "it " + ending.describe(limits);
  return {.pass = std::move(pass),
          .judgement = {.verdict = hung ? oracle::Verdict::Hang : oracle::Verdict::Crash,
                        .reason = ending.wasKilledFromOutside() ? oracle::Reason::Killed
                                                                : oracle::Reason::None,
                        .detail = std::move(cause)},
          .log = std::move(log)};
}

} // namespace passproof::fuzz
