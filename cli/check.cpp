#include <cstdio>

#include "passproof/cli/commands.h"
#include "passproof/cli/session.h"
#include "passproof/fuzz/campaign/jobs.h"
#include "passproof/fuzz/process/interrupt.h"

namespace passproof::cli {
namespace {

bool isPair(const CheckOptions& options) {
  const fuzz::CompilerChoice& choice = options.settings.compiler;
  return options.paths.size() == 2 && !options.each && choice.name.empty() && choice.exe.empty() &&
         choice.passes.empty() && choice.flags.empty();
}

} // namespace

int checkCommand(const CheckOptions& options) {
  Session session(options);
  const auto report = [&](const fuzz::Result& result) {
    session.print(result);
    const std::optional<fuzz::Recorded> recorded = session.record(result);
    if (!recorded || !recorded->finding.known) return options.policy.exitCode(result);
    std::fputs("note: that fault is not new\n", stderr);
    return 0;
  };
  if (isPair(options)) {
    if (!options.baselineExe.empty()) {
      throw fuzz::UsageError("--baseline-exe needs passes to run; for two files add --each");
    }
    return report(session.checker().comparePair(options.paths[0], options.paths[1]));
  }
  if (options.paths.size() == 1) return report(session.checker().checkFile(options.paths[0]));

  int code = 0;
  try {
    const auto check = [&](fuzz::Checker& checker,
                           std::uint64_t index) -> std::optional<fuzz::Result> {
      if (index >= options.paths.size()) return std::nullopt;
      return checker.checkFile(options.paths[index]);
    };
    const auto take = [&](const fuzz::Result& result, std::uint64_t) {
      code = fuzz::graverExitCode(code, report(result));
      return true;
    };
    fuzz::runJobs(session.checker(), options.jobs, {.check = check, .take = take});
  } catch (const fuzz::Interrupted&) {
    session.print(session.summary());
    throw;
  }
  session.print(session.summary());
  return code;
}

} // namespace passproof::cli
