#include <algorithm>
#include <cstdlib>
#include <set>

#include <fmt/core.h>

#include "passproof/cli/campaign.h"
#include "passproof/cli/test_cases.h"
#include "passproof/fuzz/campaign/gate/corpus.h"
#include "passproof/fuzz/campaign/gate/rules.h"
#include "passproof/fuzz/campaign/jobs.h"
#include "passproof/fuzz/report/markdown.h"
#include "passproof/fuzz/support/files/files.h"
#include "passproof/fuzz/support/files/installation.h"
#include "passproof/fuzz/support/process/interrupt.h"
#include "passproof/fuzz/support/text.h"

namespace passproof::cli {
namespace {

using CaseStatus = fuzz::TestCase::Status;
using Origin = fuzz::GateRules::Origin;

/// A proof costs as much as testing several programs, and most faults fall to tests.
constexpr std::uint64_t kProgramsForEachProved = 10;

const fuzz::GateTraits& gateTraitsOf(const GateOptions& options) {
  return fuzz::adapterNamed(options.settings.compiler.name).gate;
}

std::vector<std::string> corpusOf(const GateOptions& options) {
  const std::string& compiler = options.settings.compiler.name;
  std::vector<std::string> paths = options.corpus;
  if (paths.empty() && !options.noCorpus) {
    paths = {fuzz::requireData("corpus")};
    const std::string_view more = gateTraitsOf(options).moreCorpus;
    if (!more.empty()) paths.push_back(fuzz::requireData(more));
  }
  std::vector<std::string> cases;
  for (const std::string& path : paths) {
    const fuzz::Corpus more = fuzz::corpusAt(path, compiler);
    cases.insert(cases.end(), more.cases.begin(), more.cases.end());
    if (more.sourcesPassedOver == 0 || options.corpus.empty()) continue;
    fmt::print(stderr,
               "warning: {} in {} passed over, since it holds modules too; --corpus takes a source "
               "by its own name\n",
               fuzz::counted(more.sourcesPassedOver, "source file"), fuzz::printable(path));
  }
  return cases;
}

/// The list is not there until the first update has gone well.
GateOptions withoutAbsentList(GateOptions options) {
  if (options.updatesKnown && !fuzz::isThere(options.known)) options.known.clear();
  return options;
}

class Gate {
public:
  explicit Gate(const GateOptions& options)
      : options_(withoutAbsentList(options)), report_("gate", options.reports),
        campaign_(options_, {.examinesAll = options.updatesKnown}, options.seed),
        rules_(campaign_.session().checker(), options.policy,
               campaign_.session().triage().baseline()) {}

  void run() {
    corpus_ = corpusOf(options_);
    const std::uint64_t count = options_.count.value_or(gateTraitsOf(options_).programs);
    proved_ = options_.policy.requireProof
                  ? count
                  : (count + kProgramsForEachProved - 1) / kProgramsForEachProved;
    campaign_.say(fmt::format("gating on {} and {}", fuzz::counted(corpus_.size(), "corpus case"),
                              fuzz::counted(count, "generated program")));
    runSuite(options_.corpus.empty() ? Origin::OwnCorpus : Origin::UsersCorpus, corpus_.size());
    runSuite(Origin::Generated, count);
    for (const std::string& reason : rules_.shortcomings()) fail(reason);
    warnOfLostPasses(count);
  }

  void noteInterruption() { report_.addInterruption(); }

  int finish() {
    if (!campaign_.checkedAny()) fail("nothing could be checked");
    if (const std::uint64_t worse = rules_.worseThanBaseline(); worse != 0) {
      campaign_.say(fmt::format("the gate fails: {} can be checked with the baseline, but not with "
                                "this build",
                                fuzz::counted(worse, "program")));
    }
    addKnownCases();
    warnOfIdlePasses();
    const char* const inActions = std::getenv("GITHUB_ACTIONS");
    if (inActions != nullptr && std::string_view(inActions) == "true") {
      std::FILE* const stream = options_.json ? stderr : stdout;
      fmt::print(stream, "{}", fuzz::annotationsOf(report_.cases()));
      std::fflush(stream);
    }
    const int code = campaign_.finish();
    report_.write();
    return fuzz::graverExitCode(code, codeBesidesFaults());
  }

  /// Takes the exit code of the run, and gives that of the update.
  int updateKnown(const std::string& list, int code) {
    const fuzz::Triage& triage = campaign_.session().triage();
    // A run that shows too little of the compiler cannot say that a fault is gone.
    if (codeBesidesFaults() != 0 || triage.regressions() != 0) {
      campaign_.say(
          fmt::format("{} is left as it was, since no list would let this run pass", list));
      return triage.regressions() != 0 ? code : codeBesidesFaults();
    }
    const auto added = triage.newFaults().examples();
    fuzz::updateKnown(list, triage.known(), added, fuzz::scribeFor(options_.settings));
    campaign_.say(fmt::format("added {} to {}", fuzz::counted(added.size(), "finding"), list));
    return 0;
  }

private:
  [[nodiscard]] int codeBesidesFaults() const {
    if (rules_.worseThanBaseline() != 0) return 1;
    if (hadError_) return 2;
    return fallsShort_ ? 3 : 0;
  }

  void fail(const std::string& reason) {
    fallsShort_ = true;
    report_.add(
        {.suite = "gate", .name = "checked", .status = CaseStatus::Failed, .message = reason});
    campaign_.say("the gate fails: " + reason);
  }

  /// Throws `ir::Error` for a file that cannot be read.
  fuzz::Trial trialOf(fuzz::Checker& checker, Origin origin, std::uint64_t index) const {
    if (origin != Origin::Generated) return fuzz::corpusTrial(checker, corpus_[index]);
    return fuzz::generatedTrial(checker, fuzz::programSeed(options_.seed, index));
  }

  fuzz::Result check(fuzz::Checker& checker, Origin origin, std::uint64_t index) const {
    if (origin != Origin::Generated) return fuzz::checkCorpusCase(checker, corpus_[index]);
    return fuzz::checkGenerated(checker, fuzz::programSeed(options_.seed, index), index < proved_);
  }

  void runSuite(Origin origin, std::uint64_t count) {
    if (campaign_.hasFoundEnough()) return;
    const auto checkOne = [&](fuzz::Checker& own, std::uint64_t index) {
      return index < count ? std::optional(check(own, origin, index)) : std::nullopt;
    };
    const auto takeOne = [&](const fuzz::Result& result, std::uint64_t index) {
      take(result, origin, index);
      return !campaign_.hasFoundEnough();
    };
    fuzz::runJobs(campaign_.session().checker(), options_.jobs,
                  {.check = checkOne, .take = takeOne, .tick = [&] { campaign_.tick(); }});
  }

  void take(const fuzz::Result& result, Origin origin, std::uint64_t index) {
    using Standing = fuzz::GateRules::Standing;
    const Settled settled = campaign_.take(result);
    const fuzz::Result& decisive = settled.later ? *settled.later : result;
    const bool isGenerated = origin == Origin::Generated;
    fuzz::TestCase one =
        testCaseOf(isGenerated ? "generated" : "corpus", result, settled, options_.settings);
    if (!isGenerated) one.file = result.file;
    const Standing standing = rules_.add(origin, decisive, settled.exitCode, [this, origin, index] {
      return trialOf(campaign_.session().checker(), origin, index);
    });
    hadError_ = hadError_ || settled.exitCode == 2;
    if (standing != Standing::Tolerated) one.status = CaseStatus::Failed;
    if (standing == Standing::WorseThanBaseline) {
      one.message = "worse than the baseline: " + one.message;
      // A broken compiler fails every program alike.
      one.repeats = rules_.worseThanBaseline() > 1;
    }
    if (settled.exitCode == 2 || (standing != Standing::Tolerated && !one.repeats)) {
      campaign_.print(decisive);
    }
    report_.add(std::move(one));
  }

  /// The CTest gate of passproof_add_passes fails on these words.
  void warnOfIdlePasses() {
    // Few programs may all miss a pass by chance, which matters only if it was asked for.
    constexpr std::uint64_t kTellingPrograms = 100;
    const fuzz::PassList& named = options_.settings.compiler.passes;
    const bool allHaveWork = gateTraitsOf(options_).allPassesHaveWork;
    if (campaign_.session().newFaultCount() != 0) return;
    for (const auto& [name, pass] : campaign_.session().tally().passes) {
      const bool matters = named.empty() ? allHaveWork && pass.programsGiven >= kTellingPrograms
                                         : std::ranges::find(named, name) != named.end();
      if (!matters || pass.programsChanged != 0) continue;
      campaign_.say(fmt::format("warning: {} changed none of {}, so it is untested", name,
                                fuzz::counted(pass.programsGiven, "program")));
    }
  }

  /// A campaign leaves out the passes that a build lacks, which is right for an older release.
  void warnOfLostPasses(std::uint64_t count) {
    fuzz::BaselineCompiler* const baseline = campaign_.session().triage().baseline();
    if (baseline == nullptr || !gateTraitsOf(options_).skipsMissingPasses) return;
    const auto passesOf = [&](fuzz::Checker& checker) {
      std::set<std::string> names;
      for (std::uint64_t index = 0; index < count; ++index) {
        const fuzz::PassList passes =
            checker.compilerFor(fuzz::Format::Ir)
                .choose(options_.settings.compiler.passes,
                        {.seed = fuzz::programSeed(options_.seed, index)});
        names.insert(passes.begin(), passes.end());
      }
      return names;
    };
    const std::set<std::string> own = passesOf(campaign_.session().checker());
    for (const std::string& pass : passesOf(baseline->checker())) {
      if (own.contains(pass)) continue;
      campaign_.say(fmt::format("warning: this build lacks {}, which the baseline has", pass));
    }
  }

  void addKnownCases() {
    for (const fuzz::KnownFault& known : campaign_.session().triage().known()) {
      if (known.presence != fuzz::Presence::Gone) continue;
      report_.add({.suite = "known",
                   .name = known.finding.id,
                   .status = CaseStatus::Gone,
                   .message = fmt::format("the known fault {} is gone", known.finding.id),
                   .detail = fmt::format("{} no longer shows its fault; `passproof gate "
                                         "--update-known` takes it off the list",
                                         known.finding.path)});
    }
  }

  GateOptions options_;
  TestReport report_;
  Campaign campaign_;
  fuzz::GateRules rules_;
  std::vector<std::string> corpus_;
  /// How many of the generated programs get proofs.
  std::uint64_t proved_ = 0;
  bool hadError_ = false;
  bool fallsShort_ = false;
};

} // namespace

int gateCommand(GateOptions options) {
  std::string& compiler = options.settings.compiler.name;
  if (compiler.empty()) compiler = fuzz::usualCompilerFor(fuzz::Format::Ir).name;
  if (options.updatesKnown && (fuzz::namesFinding(options.known) || options.known == "-")) {
    throw fuzz::UsageError("--update-known writes a list, but --known names no file for one");
  }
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
  return options.updatesKnown ? gate.updateKnown(options.known, code) : code;
}

} // namespace passproof::cli
