#include <algorithm>
#include <cstdlib>
#include <filesystem>

#include <fmt/core.h>

#include "passproof/cli/campaign.h"
#include "passproof/fuzz/campaign/jobs.h"
#include "passproof/fuzz/gate/ci_report.h"
#include "passproof/fuzz/gate/corpus.h"
#include "passproof/fuzz/process/files.h"
#include "passproof/fuzz/process/installation.h"
#include "passproof/fuzz/process/interrupt.h"
#include "passproof/fuzz/report/terminal.h"
#include "passproof/fuzz/text.h"

namespace passproof::cli {
namespace {

using CaseStatus = fuzz::GateCase::Status;

// Sized for about a minute on two cores. A run of spirv-opt has more steps, and costs more.
constexpr std::uint64_t kBuiltinPrograms = 1000;
constexpr std::uint64_t kOtherPrograms = 200;
/// A proof costs as much as testing several programs, and most faults fall to tests.
constexpr std::uint64_t kProgramsForEachProved = 10;

std::vector<std::string> corpusOf(const GateOptions& options) {
  std::vector<std::string> paths = options.corpus;
  if (paths.empty() && !options.noCorpus) {
    const bool isBuiltin = options.settings.compiler.name == fuzz::Builtin::kName;
    paths = {fuzz::requireData("corpus")};
    if (isBuiltin) paths.push_back(fuzz::requireData("pass-cases"));
  }
  std::vector<std::string> cases;
  for (const std::string& path : paths) {
    const std::vector<std::string> more = fuzz::corpusCases(path, options.settings.compiler.name);
    cases.insert(cases.end(), more.begin(), more.end());
  }
  return cases;
}

class Gate {
public:
  explicit Gate(const GateOptions& options)
      : options_(&options), campaign_(options, {}, options.seed) {}

  void run() {
    const std::vector<std::string> corpus = corpusOf(*options_);
    const bool isBuiltin = options_->settings.compiler.name == fuzz::Builtin::kName;
    const std::uint64_t count =
        options_->count.value_or(isBuiltin ? kBuiltinPrograms : kOtherPrograms);
    const std::uint64_t proved =
        options_->policy.requireProof
            ? count
            : (count + kProgramsForEachProved - 1) / kProgramsForEachProved;
    campaign_.say(fmt::format("gating on {} and {}", fuzz::counted(corpus.size(), "corpus case"),
                              fuzz::counted(count, "generated program")));
    fuzz::Checker& prover = campaign_.session().checker();
    runSuite(kCorpus, prover, 0, corpus.size(), [&](fuzz::Checker& checker, std::uint64_t index) {
      return fuzz::replayCase(checker, corpus[index]);
    });
    const auto generated = [&](fuzz::Checker& checker, std::uint64_t index) {
      return fuzz::checkGenerated(checker, fuzz::programSeed(options_->seed, index));
    };
    runSuite(kGenerated, prover, 0, proved, generated);
    fuzz::CheckSettings testing = prover.settings();
    testing.oracle.prove = false;
    fuzz::Checker tester(std::move(testing));
    runSuite(kGenerated, tester, proved, count, generated);
  }

  void noteInterruption() {
    cases_.push_back({.suite = "gate",
                      .name = "finished",
                      .status = CaseStatus::Error,
                      .message = "the gate was interrupted"});
  }

  int finish() {
    addKnownCases();
    if (!campaign_.checkedAny()) {
      constexpr const char* kMessage = "nothing could be checked";
      cases_.push_back(
          {.suite = "gate", .name = "checked", .status = CaseStatus::Failed, .message = kMessage});
      campaign_.say(fmt::format("the gate fails: {}", kMessage));
    }
    warnOfIdlePasses();
    const char* const inActions = std::getenv("GITHUB_ACTIONS");
    if (inActions != nullptr && std::string_view(inActions) == "true") {
      std::FILE* const stream = options_->json ? stderr : stdout;
      fmt::print(stream, "{}", fuzz::annotationsOf(cases_));
      std::fflush(stream);
    }
    const int code = campaign_.finish();
    if (!options_->junit.empty()) fuzz::writeFile(options_->junit, fuzz::junitOf(cases_));
    return fuzz::graverExitCode(code, hadError_ ? 2 : 0);
  }

  /// Says whether every new fault is now on the list.
  bool updateKnown() {
    Session& session = campaign_.session();
    std::vector<std::string> added;
    for (const fuzz::Finding& finding : session.summary().findings) {
      if (!finding.known && !finding.path.empty()) added.push_back(finding.path);
    }
    fuzz::updateKnown(options_->known, session.known(), added, options_->settings);
    campaign_.say(
        fmt::format("added {} to {}", fuzz::counted(added.size(), "finding"), options_->known));
    return added.size() == session.newFaultCount();
  }

private:
  static constexpr const char* kCorpus = "corpus";
  static constexpr const char* kGenerated = "generated";

  void runSuite(const std::string& suite, fuzz::Checker& checker, std::uint64_t first,
                std::uint64_t last,
                const std::function<fuzz::Result(fuzz::Checker&, std::uint64_t)>& checkOne) {
    if (campaign_.hasFoundEnough()) return;
    const auto check = [&](fuzz::Checker& own, std::uint64_t index) {
      return first + index < last ? std::optional(checkOne(own, first + index)) : std::nullopt;
    };
    const auto take = [&](const fuzz::Result& result, std::uint64_t) {
      cases_.push_back(caseOf(suite, result));
      return !campaign_.hasFoundEnough();
    };
    fuzz::runJobs(checker, options_->jobs,
                  {.check = check, .take = take, .tick = [&] { campaign_.tick(); }});
  }

  fuzz::GateCase caseOf(const std::string& suite, const fuzz::Result& result) {
    const std::optional<fuzz::Recorded> recorded = campaign_.take(result);
    fuzz::GateCase one{.suite = suite, .name = result.file};
    const int code = options_->policy.exitCode(result);
    if (code == 0) return one;
    one.status = CaseStatus::Skipped;
    one.message = fuzz::headline(result);
    one.detail = fuzz::describe(result);
    if (suite == kCorpus) one.file = result.file;
    if (code == 2) {
      one.status = CaseStatus::Error;
      hadError_ = true;
      campaign_.session().print(result);
    } else if (recorded && recorded->finding.known) {
      one.message = "not new: " + one.message;
    } else if (recorded) {
      one.status = CaseStatus::Failed;
      one.repeats = !recorded->fault;
      if (!recorded->finding.path.empty()) {
        one.detail +=
            "  repeat it: " + fuzz::commandFor("repro", recorded->finding, options_->settings);
      }
    }
    return one;
  }

  /// The CTest gate of passproof_add_passes fails on these words.
  void warnOfIdlePasses() {
    // Few programs may all miss a pass by chance, which matters only if it was asked for.
    constexpr std::uint64_t kTellingPrograms = 100;
    const fuzz::PassList& named = options_->settings.compiler.passes;
    if (options_->settings.compiler.name != fuzz::Builtin::kName) return;
    if (campaign_.session().newFaultCount() != 0) return;
    for (const auto& [name, pass] : campaign_.session().tally().passes) {
      const bool matters = named.empty() ? pass.programsGiven >= kTellingPrograms
                                         : std::ranges::find(named, name) != named.end();
      if (!matters || pass.programsChanged != 0) continue;
      campaign_.say(fmt::format("warning: {} changed none of {}, so it is untested", name,
                                fuzz::counted(pass.programsGiven, "program")));
    }
  }

  void addKnownCases() {
    for (const fuzz::KnownFault& known : campaign_.session().known()) {
      if (known.presence != fuzz::Presence::Gone) continue;
      cases_.push_back({.suite = "known",
                        .name = known.finding.id,
                        .status = CaseStatus::Gone,
                        .message = fmt::format("the known fault {} is gone", known.finding.id),
                        .detail = fmt::format("{} no longer shows its fault; `passproof gate "
                                              "--update-known` takes it off the list",
                                              known.finding.path)});
    }
  }

  const GateOptions* options_;
  Campaign campaign_;
  std::vector<fuzz::GateCase> cases_;
  bool hadError_ = false;
};

} // namespace

int gateCommand(GateOptions options) {
  if (options.settings.compiler.name.empty()) options.settings.compiler.name = fuzz::Builtin::kName;
  if (options.updatesKnown && std::filesystem::is_directory(options.known)) {
    throw fuzz::UsageError("--update-known writes a list, but --known names a folder");
  }
  if (options.updatesKnown && !std::filesystem::exists(options.known)) {
    fuzz::updateKnown(options.known, {}, {}, options.settings);
  }
  // Better now than after minutes of work.
  if (!options.junit.empty()) fuzz::writeFile(options.junit, "");
  Gate gate(options);
  try {
    gate.run();
  } catch (const fuzz::Interrupted&) {
    // Half a gate must not pass.
    gate.noteInterruption();
    gate.finish();
    throw;
  }
  const int code = gate.finish();
  return options.updatesKnown && gate.updateKnown() && code == 1 ? 0 : code;
}

} // namespace passproof::cli
