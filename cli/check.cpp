#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <filesystem>
#include <set>

#include <fmt/core.h>

#include "passproof/cli/campaign.h"
#include "passproof/cli/test_cases.h"
#include "passproof/fuzz/campaign/batch/helpers.h"
#include "passproof/fuzz/campaign/jobs.h"
#include "passproof/fuzz/report/terminal.h"
#include "passproof/fuzz/support/process/interrupt.h"
#include "passproof/fuzz/support/text.h"

namespace passproof::cli {
namespace {

bool isPair(const CheckOptions& options) {
  const fuzz::CompilerChoice& choice = options.settings.compiler;
  return options.paths.size() == 2 && !options.each && choice.name.empty() && choice.exe.empty() &&
         choice.passes.empty() && choice.flags.empty();
}

void requireSensiblePaths(const CheckOptions& options) {
  const std::vector<std::string>& paths = options.paths;
  if (std::ranges::count(paths, "-") + (options.known == "-" ? 1 : 0) > 1) {
    throw fuzz::UsageError("standard input can be read only once, so only one file may be `-`");
  }
  if (options.reports.junit == "-" && options.json) {
    throw fuzz::UsageError("with --json the JUnit XML cannot go to standard output too");
  }
  if (!isPair(options)) return;
  if (!options.baselineExe.empty()) {
    throw fuzz::UsageError("--baseline-exe needs passes to run; for two files add --each");
  }
  if (fuzz::isFolder(paths[0]) != fuzz::isFolder(paths[1])) {
    const bool first = fuzz::isFolder(paths[0]);
    throw fuzz::UsageError(
        fmt::format("{} is a folder and {} is not; compare two folders or two files, or add "
                    "--each to run passes on both",
                    paths[first ? 0 : 1], paths[first ? 1 : 0]));
  }
}

/// Counts and saves a result that has been printed, and gives its exit code.
int settle(Session& session, TestReport& report, const fuzz::Result& result) {
  const Settled settled = session.record(result);
  const std::optional<fuzz::Recorded>& recorded = settled.recorded;
  if (recorded && (recorded->finding.known || settled.later)) {
    fmt::print(stderr, "note: that fault is not new{}\n", settled.later ? ", but behind it:" : "");
  }
  if (settled.later) session.print(*settled.later);
  if (recorded && !recorded->finding.known && !recorded->finding.path.empty()) {
    fmt::print(stderr, "note: its finding is {}\n", fuzz::printable(recorded->finding.path));
  }
  fuzz::TestCase one = testCaseOf("check", result, settled, session.checker().settings());
  if (settled.exitCode == 3) one.status = fuzz::TestCase::Status::Failed;
  one.file = result.afterFile.empty() ? result.file : result.afterFile;
  const std::string start = std::filesystem::path(one.file).filename().string() + ":";
  if (const auto& example = result.judgement.counterexample;
      example && example->explanation.where.starts_with(start)) {
    one.line = static_cast<unsigned>(
        std::strtoul(example->explanation.where.c_str() + start.size(), nullptr, 10));
  }
  report.add(std::move(one));
  return settled.exitCode;
}

/// Standard input, and what a shell's `<(...)` names, mean something else to another process.
bool isOnlyOurs(const std::string& path) {
  return path == "-" || path == "/dev/stdin" || path.starts_with("/dev/fd/") ||
         path.starts_with("/proc/self/");
}

class BatchCheck {
public:
  BatchCheck(const CheckOptions& options, Session& session, TestReport& report)
      : options_(&options), session_(&session), report_(&report),
        helpers_(options.helperCommand, options.settings),
        batch_(isPair(options) ? fuzz::batchOfPairs(options.paths[0], options.paths[1], options.out)
                               : fuzz::batchOfPaths(options.paths, options.settings.compiler.name,
                                                    options.out)),
        isBrief_(!options.json && std::ranges::any_of(options.paths, fuzz::isFolder)),
        status_(batch_.subjects.size()) {}

  int run() {
    const std::uint64_t jobs = std::min<std::uint64_t>(options_->jobs, batch_.subjects.size());
    try {
      fuzz::runJobs(
          session_->checker(), static_cast<std::uint32_t>(jobs),
          {.check = [this](fuzz::Checker& own, std::uint64_t index) { return check(own, index); },
           .take = [this](const fuzz::Result& result, std::uint64_t) { return take(result); },
           .tick = [this] { status_.update(*session_); }});
    } catch (const fuzz::Interrupted&) {
      sumUp();
      throw;
    }
    sumUp();
    return code_;
  }

private:
  std::optional<fuzz::Result> check(fuzz::Checker& checker, std::uint64_t index) {
    if (index >= batch_.subjects.size()) return std::nullopt;
    const fuzz::Subject& subject = batch_.subjects[index];
    if (subject.verdict || isOnlyOurs(subject.path) ||
        std::ranges::any_of(options_->settings.inputFiles, isOnlyOurs))
      return fuzz::checkSubject(checker, subject);
    return helpers_.check(subject);
  }

  bool take(const fuzz::Result& result) {
    const oracle::Verdict verdict = result.verdict();
    // Once the command line has worked for one file, the next one's trouble is that file's own.
    if (!hasWorked_ && result.judgement.reason == oracle::Reason::Usage) {
      throw fuzz::UsageError(result.judgement.detail);
    }
    hasWorked_ = hasWorked_ || verdict != oracle::Verdict::Error;
    if (result.compiler) compilers_.insert(fuzz::describe(*result.compiler));
    status_.erase();
    if (isBrief_ && verdict <= oracle::Verdict::Rejected) {
      fuzz::writeFile("-", fuzz::describeBriefly(result));
    } else {
      session_->print(result);
    }
    code_ = fuzz::graverExitCode(code_, settle(*session_, *report_, result));
    status_.update(*session_);
    return true;
  }

  void sumUp() {
    status_.erase();
    fuzz::Summary summary = session_->summary();
    summary.passedOver = batch_.passedOver;
    session_->print(summary);
    if (batch_.sourcesPassedOver != 0) {
      report_->warn(fmt::format("passed over {}, since the folder holds modules too; to check "
                                "source, name its files",
                                fuzz::counted(batch_.sourcesPassedOver, "source file")));
    }
    if (!isBrief_) return;
    for (const std::string& compiler : compilers_) {
      fuzz::writeFile("-", fuzz::printable("compiler: " + compiler + "\n"));
    }
  }

  const CheckOptions* options_;
  Session* session_;
  TestReport* report_;
  fuzz::Helpers helpers_;
  fuzz::Batch batch_;
  /// A line for each file, but for faults and errors.
  bool isBrief_;
  /// Such a line has no room to name one.
  std::set<std::string> compilers_;
  StatusLine status_;
  bool hasWorked_ = false;
  int code_ = 0;
};

int checkPaths(const CheckOptions& options, TestReport& report) {
  Session session(options);
  const std::vector<std::string>& paths = options.paths;
  if (fuzz::isFolder(paths[0]) || (paths.size() > 1 && !isPair(options))) {
    return BatchCheck(options, session, report).run();
  }
  const fuzz::Result result = isPair(options) ? session.checker().comparePair(paths[0], paths[1])
                                              : session.checker().checkFile(paths[0]);
  session.print(result);
  return settle(session, report, result);
}

} // namespace

int checkCommand(CheckOptions options) {
  options.settings.needsEachSpec =
      !fuzz::isFolder(options.paths[0]) && (options.paths.size() == 1 || isPair(options));
  if (options.isHelper) {
    fuzz::Checker checker(options.settings);
    fuzz::serveAsHelper(checker);
    return 0;
  }
  requireSensiblePaths(options);
  TestReport report("check", options.reports);
  try {
    const int code = checkPaths(options, report);
    report.write();
    return code;
  } catch (const fuzz::Interrupted&) {
    report.addInterruption();
    report.write();
    throw;
  }
}

} // namespace passproof::cli
