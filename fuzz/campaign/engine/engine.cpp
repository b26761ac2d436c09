#include "passproof/fuzz/campaign/engine/engine.h"

#include <algorithm>
#include <cstdio>
#include <cstdlib>

#include <fmt/core.h>

#include "passproof/fuzz/check/screen.h"
#include "passproof/fuzz/findings/cause_line.h"
#include "passproof/fuzz/report/terminal.h"
#include "passproof/fuzz/support/heap.h"
#include "passproof/fuzz/support/text.h"

namespace passproof::fuzz {
namespace {

using oracle::Verdict;

/// Tells libFuzzer to keep an input out of its corpus.
constexpr int kDiscard = -1;

/// Most wrong programs are wrong on most inputs, and an engine comes back to a program with small
/// changes. So most programs are tested on this many, and the rest on as many as `check` tries.
constexpr std::uint32_t kFewInputs = 7;
constexpr std::size_t kProgramsForEachThorough = 16;

/// A larger program is worth its cost only for an edge that no other has run.
constexpr std::uint32_t kLargestCounted = 100;

/// ClusterFuzz recognises the last line, and groups by it.
[[noreturn]] void stopOn(const Sample& sample, const Result& result, const std::string& line) {
  fmt::print(stderr, "{}\npasses: {}\n{}ASSERTION FAILED: {}\n", asText(sample.written()).bytes,
             join(sample.passes, ","), describe(result), withHash(line));
  std::abort();
}

/// Whether the compiler was run on it, and its work judged.
bool wasChecked(const Result& result) {
  return !result.steps.empty();
}

Result notRun(Verdict verdict, const char* note, std::string detail) {
  return {.judgement = {.verdict = verdict, .detail = std::move(detail)}, .note = note};
}

} // namespace

std::string fromEnvironment(const char* name, std::string_view otherwise) {
  const char* value = std::getenv(name);
  return std::string(value != nullptr ? value : otherwise);
}

Target::Target(TargetOptions options)
    : compiler_(options.compiler.get()),
      toolchain_{.compiler = std::move(options.compiler), .lowerer = std::move(options.lowerer)},
      named_(split(options.passes, ',')),
      mutator_([this](EngineInput& input) { sampleOf(input, *compiler_, named_, shaders_); },
               shaders_),
      reportsEveryHit_(!fromEnvironment(kEveryHitVariable).empty()),
      quickOracle_({.prove = false, .inputs = kFewInputs, .shrinks = false}),
      fullOracle_({.prove = false}) {
  // passproof tells known faults from new ones itself.
  if (const std::string spool = fromEnvironment(kSpoolVariable); spool.empty()) {
    skipped_.emplace(compiler_->info());
  } else {
    spool_.emplace(spool);
  }
  const auto say = [](const std::string& text) { fmt::print(stderr, "{}\n", printable(text)); };
  if (const std::string warning = compiler_->warning(); !warning.empty()) say(warning);
  shaders_ = indexOf(shadersUnder(fromEnvironment(kShadersVariable), toolchain_.tools, say,
                                  compiler_->traits().format));
}

Target::~Target() {
  if (!spool_)
    std::fprintf(stderr, "the passes took %.0f%% of the time\n", 100 * coverage_.observedShare());
}

int Target::run(std::string_view bytes) {
  const int outcome = spool_ ? runForDriver(bytes) : runAlone(bytes);
  coverage_.publish();
  return outcome;
}

int Target::runAlone(std::string_view bytes) {
  const std::optional<Task> task = decode(bytes);
  if (!task) {
    fmt::print(stderr, "not checked: it mutates a shader that ${} lacks\n", kShadersVariable);
    return kDiscard;
  }
  const Result result = check(*task);
  if (!wasChecked(result)) {
    // An `error` is a fault of the generator or of lowering, which would waste a whole campaign.
    const std::string line = "the generated program " + result.note;
    if (result.verdict() == Verdict::Error) stopOn(task->sample, result, line);
    fmt::print(stderr, "not checked: {}\n", line);
    return kDiscard;
  }
  if (!oracle::isFault(result.verdict())) return 0;
  const std::optional<std::string> line = skipped_->lineIfNew(result, task->sample.passes);
  if (!line) return kDiscard;
  stopOn(task->sample, result, *line);
}

int Target::runForDriver(std::string_view bytes) {
  if (!spool_->begin(bytes)) return kDiscard;
  const std::optional<Task> task = decode(bytes);
  spool_->noteDecoded();
  const Result result = task ? check(*task) : Result();
  const bool isFault = oracle::isFault(result.verdict());
  if (result.verdict() == Verdict::Error || (isFault && isWorthReporting(result))) {
    spool_->accuse();
  } else {
    spool_->acquit(result.steps);
  }
  return isFault || !wasChecked(result) ? kDiscard : 0;
}

/// The driver could not keep up with every hit of a common fault.
bool Target::isWorthReporting(const Result& fault) {
  const std::uint64_t hits = ++hits_[verdictAndPass(fault.verdict(), fault.pass)];
  return reportsEveryHit_ || hits <= 4 || (hits % 16 == 0 && !spool_->isBackedUp());
}

/// Unset if it mutates a shader that is not at hand.
std::optional<Target::Task> Target::decode(std::string_view bytes) try {
  const HeapChoice heap(Heap::Quick);
  EngineInput input = parseInput(bytes);
  Task task{.sample = sampleOf(input, *compiler_, named_, shaders_),
            .isMutant = !input.shader.empty() && compiler_->traits().format == Format::Spirv,
            .isThorough = std::hash<std::string_view>()(bytes) % kProgramsForEachThorough == 0};
  coverage_.countUpTo(kSampleSizes.at(input.size) <= kLargestCounted ? 2 : 1);
  mutator_.noteLatest(bytes, std::move(input));
  if (skipped_ && skipped_->leavesOutAny()) {
    PassList steps = compiler_->stepsOf(task.sample.passes);
    const auto isLeftOut = [&](const std::string& pass) { return skipped_->leavesOut(pass); };
    if (std::erase_if(steps, isLeftOut) != 0) task.sample.passes = std::move(steps);
  }
  return task;
} catch (const UsageError&) {
  return std::nullopt;
}

/// The result has no steps if the compiler was not run.
Result Target::check(const Task& task) {
  const HeapChoice heap(Heap::Quick);
  Sample sample = task.sample;
  if (std::optional<Result> refusal = prepare(sample, task.isMutant)) return std::move(*refusal);
  std::optional<std::vector<Step>> steps =
      screen(toolchain_, *compiler_, sample, task.isThorough ? fullOracle_ : quickOracle_,
             [this](const std::function<void()>& work) { coverage_.observe(work); });
  if (steps && !compiler_->givesCoverage()) countChanges(*steps);
  if (steps) return {.steps = std::move(*steps), .note = "has no pass left to run"};
  // The passes have been through all this under the sanitizers already.
  Result result = fuzz::check(toolchain_, sample.written(), sample.passes,
                              {.name = "the program", .oracle = &fullOracle_, .isPatient = false});
  return wasChecked(result) ? result
                            : notRun(result.verdict(), "is invalid", result.judgement.detail);
}

/// Puts it in the form that the compiler takes. Gives a result if the compiler is not to run on it.
std::optional<Result> Target::prepare(Sample& sample, bool isMutant) {
  if (compiler_->traits().format == Format::Spirv && sample.program.format == Format::Ir) {
    const Compilation lowering = lowerToSpirv(toolchain_, sample.program);
    if (const std::optional<Failure>& failure = lowering.failure) {
      const bool isOurs = oracle::isFault(failure->judgement.verdict);
      return notRun(isOurs ? Verdict::Error : Verdict::Unsupported, "could not be lowered",
                    failure->pass + ": " + failure->judgement.detail);
    }
    sample.program = lowering.output({});
  }
  // A mutant of a user's shader need not be valid.
  if (isMutant && !Reader(toolchain_.tools, {}).readFirst(sample.program, "").valid) {
    return notRun(Verdict::Unsupported, "is invalid", "");
  }
  if (skipped_ && skipped_->hasFailures() && skipped_->wouldFail(sample.written(), sample.passes)) {
    return notRun(Verdict::Unsupported, "has a known fault", "");
  }
  return std::nullopt;
}

/// Which pass found work after which. For a library with no coverage, it is the only guidance.
void Target::countChanges(const std::vector<Step>& steps) {
  std::string previous;
  for (const Step& step : steps) {
    if (step.changed) coverage_.countFeature(std::exchange(previous, step.pass) + step.pass);
  }
}

} // namespace passproof::fuzz
