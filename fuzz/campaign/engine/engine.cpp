#include "passproof/fuzz/campaign/engine/engine.h"

#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <map>
#include <optional>

#include <fmt/core.h>

#include "passproof/fuzz/campaign/driver/input.h"
#include "passproof/fuzz/campaign/driver/spool.h"
#include "passproof/fuzz/campaign/engine/coverage.h"
#include "passproof/fuzz/campaign/engine/libfuzzer.h"
#include "passproof/fuzz/campaign/engine/skipped_faults.h"
#include "passproof/fuzz/findings/cause_line.h"
#include "passproof/fuzz/report/terminal.h"
#include "passproof/fuzz/support/text.h"

namespace passproof::fuzz {
namespace {

/// Tells libFuzzer to keep an input out of its corpus.
constexpr int kDiscard = -1;

class Target {
public:
  explicit Target(TargetOptions options)
      : compiler_(options.compiler.get()),
        toolchain_{.compiler = std::move(options.compiler), .lowerer = std::move(options.lowerer)},
        named_(split(options.passes, ',')), spool_(fromEnvironment(kSpoolVariable)),
        reportsEveryHit_(!fromEnvironment(kEveryHitVariable).empty()) {
    // passproof tells known faults from new ones itself.
    if (spool_.empty()) skipped_.emplace(compiler_->info());
    const auto say = [](const std::string& text) { fmt::print(stderr, "{}\n", printable(text)); };
    if (const std::string warning = compiler_->warning(); !warning.empty()) say(warning);
    if (takesSpirv())
      shaders_ = shadersUnder(fromEnvironment(kShadersVariable), toolchain_.tools, say);
  }

  int run(std::string_view bytes) { return spool_.empty() ? runAlone(bytes) : runForDriver(bytes); }

private:
  [[nodiscard]] bool takesSpirv() const { return compiler_->traits().format == Format::Spirv; }

  int runAlone(std::string_view bytes) {
    const EngineTrial trial = decode(bytes);
    const Result result = check(trial);
    if (!wasChecked(result)) return giveUpOn(trial, result);
    if (!oracle::isFault(result.verdict())) return 0;
    const Uncovered uncovered;
    const std::optional<std::string> line = skipped_->lineIfNew(result, trial.passes);
    if (!line) return kDiscard;
    stop(trial, result, *line);
  }

  /// ClusterFuzz recognises the last line, and groups by it.
  [[noreturn]] static void stop(const EngineTrial& trial, const Result& result,
                                const std::string& line) {
    fmt::print(stderr, "{}\npasses: {}\n{}ASSERTION FAILED: {}\n", asText(trial.program).bytes,
               join(trial.passes, ","), describe(result), line);
    std::abort();
  }

  /// Whether the compiler was run on it, and its work judged.
  static bool wasChecked(const Result& result) { return !result.steps.empty(); }

  /// An `error` is a fault of the generator or of lowering, which would waste a whole campaign.
  static int giveUpOn(const EngineTrial& trial, const Result& result) {
    const std::string line = "the generated program " + result.note;
    if (result.verdict() == oracle::Verdict::Error) stop(trial, result, line);
    fmt::print(stderr, "not checked: {}\n", line);
    return kDiscard;
  }

  int runForDriver(std::string_view bytes) {
    SpoolEntry entry(spool_, bytes);
    if (!entry.isFresh()) return kDiscard;
    const EngineTrial trial = decode(bytes);
    entry.describe(trial.program, trial.passes);
    const Result result = check(trial);
    if (result.verdict() == oracle::Verdict::Error) return kDiscard;
    const bool isFault = oracle::isFault(result.verdict());
    if (!isFault || !isWorthReporting(result)) entry.acquit(result);
    return isFault || !wasChecked(result) ? kDiscard : 0;
  }

  /// The driver could not keep up with every hit of a common fault.
  bool isWorthReporting(const Result& fault) {
    const std::uint64_t hits = ++hits_[verdictAndPass(fault.verdict(), fault.pass)];
    return reportsEveryHit_ || hits <= 4 || hits % 16 == 0;
  }

  [[nodiscard]] EngineTrial decode(std::string_view bytes) const {
    const Uncovered uncovered;
    const PassList names = compiler_->choose(named_, {.bytes = orderBytesOf(bytes)});
    const PassList steps = skipped_ && skipped_->leavesOutAny() ? compiler_->stepsOf(names) : names;
    const PassList safe = withoutKnownFailures(steps);
    return {.passes = safe == steps ? names : safe,
            .program = programOfInput(*compiler_, bytes, names, shaders_)};
  }

  [[nodiscard]] PassList withoutKnownFailures(PassList passes) const {
    std::erase_if(passes,
                  [&](const std::string& pass) { return skipped_ && skipped_->leavesOut(pass); });
    return passes;
  }

  static Result notRun(oracle::Verdict verdict, const char* note, std::string detail) {
    return {.judgement = {.verdict = verdict, .detail = std::move(detail)}, .note = note};
  }

  /// Only the compiler's own run is covered: not lowering, nor the validator beside it. The result
  /// has no steps if the compiler was not run.
  Result check(const EngineTrial& trial) {
    using oracle::Verdict;
    std::optional<Uncovered> uncovered(std::in_place);
    Program input = trial.program;
    if (takesSpirv() && input.format == Format::Ir) {
      const Compilation lowering = lowerToSpirv(toolchain_, input);
      if (const std::optional<Failure>& failure = lowering.failure) {
        const bool isOurs = oracle::isFault(failure->judgement.verdict);
        return notRun(isOurs ? Verdict::Error : Verdict::Unsupported, "could not be lowered",
                      failure->pass + ": " + failure->judgement.detail);
      }
      input = lowering.output(trial.program);
    }
    bool isKnown = false;
    const auto admits = [&](const Reading& /*first*/) {
      isKnown = skipped_ && skipped_->wouldFail(input, trial.passes);
      if (!isKnown) uncovered.reset();
      return !isKnown;
    };
    const auto isWorthJudging = [&](const Compilation& compilation) {
      if (!compiler_->givesCoverage()) countChanges(compilation);
      uncovered.emplace();
      return true;
    };
    Result result = fuzz::check(toolchain_, input, trial.passes,
                                {.name = "the program",
                                 .oracle = &oracle_,
                                 .isPatient = false,
                                 .admits = admits,
                                 .isWorthJudging = isWorthJudging});
    if (wasChecked(result)) return result;
    if (isKnown) return notRun(Verdict::Unsupported, "has a known fault", "");
    // A mutant of a user's shader need not be valid.
    const bool isOurs = shaders_.empty() && result.verdict() == Verdict::Error;
    return notRun(isOurs ? Verdict::Error : Verdict::Unsupported, "is invalid",
                  result.judgement.detail);
  }

  /// Which pass found work after which. For a library with no coverage, it is the only guidance.
  static void countChanges(const Compilation& compilation) {
    std::string previous;
    for (const Snapshot& snapshot : compilation.snapshots) {
      if (snapshot.state != Snapshot::State::Changed) continue;
      countFeature(previous + snapshot.pass);
      previous = snapshot.pass;
    }
  }

  LinkedCompiler* compiler_;
  Toolchain toolchain_;
  PassList named_;
  std::vector<Shader> shaders_;
  /// Empty unless passproof runs the engine.
  std::string spool_;
  bool reportsEveryHit_;
  /// Unset if passproof runs the engine.
  std::optional<SkippedFaults> skipped_;
  std::map<std::string, std::uint64_t> hits_;

  oracle::Oracle oracle_{{.prove = false}};
};

} // namespace

std::string fromEnvironment(const char* name, std::string_view otherwise) {
  const char* value = std::getenv(name);
  return std::string(value != nullptr ? value : otherwise);
}

int fuzzOneInput(std::span<const std::uint8_t> bytes, TargetOptions (*options)()) {
  // An engine passes nothing from one input to the next.
  static Target target = [options] {
    const Uncovered uncovered;
    return Target(options());
  }();
  const int outcome = target.run({reinterpret_cast<const char*>(bytes.data()), bytes.size()});
  publishCoverage();
  return outcome;
}

std::size_t mutateInput(std::uint8_t* data, std::size_t size, std::size_t room, unsigned seed) {
  const auto mutant = redrawn({reinterpret_cast<const char*>(data), size}, room, seed);
  if (!mutant) return LLVMFuzzerMutate(data, size, room);
  return mutant->copy(reinterpret_cast<char*>(data), room);
}

} // namespace passproof::fuzz
