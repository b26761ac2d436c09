#include "passproof/fuzz/reduce/reduce.h"

#include <algorithm>
#include <bit>
#include <chrono>
#include <unordered_set>

#include "passproof/fuzz/check/symptom.h"
#include "passproof/fuzz/languages/form.h"
#include "passproof/fuzz/reduce/probe.h"
#include "passproof/fuzz/support/process/interrupt.h"
#include "passproof/fuzz/support/text.h"
#include "passproof/ir/error.h"

namespace passproof::fuzz {
namespace {

using Care = Probe::Care;

/// A program and the passes to run on it.
struct Start {
  Program program;
  PassList passes;
};

/// Most faults show on the snapshot before the guilty pass. One that depends on what earlier passes
/// left in memory, or on a pass with no name of its own, needs more.
std::vector<Start> startsOf(Checker& checker, const Result& fault) {
  std::vector<Start> starts;
  const Compiler& compiler = checker.compilerFor(fault.original->format);
  if (!compiler.traits().choosesPasses) {
    if (auto alone = compiler.standingAlone(*fault.original)) starts.push_back({*alone});
    starts.push_back({asCompilerInput(checker, *fault.original)});
    return starts;
  }
  if (fault.before) {
    const Program before = asCompilerInput(checker, *fault.before);
    starts.push_back({before, split(fault.pass, ',')});
    starts.push_back({before, fault.passes});
  }
  PassList steps;
  for (const Step& step : fault.steps) steps.push_back(step.pass);
  const Program original = asCompilerInput(checker, *fault.original);
  if (!steps.empty()) starts.push_back({original, std::move(steps)});
  starts.push_back({original, fault.passes});
  return starts;
}

std::unique_ptr<Form> makeForm(const Program& program, bool keepsMeaning = false) {
  return languageOf(program.format).edits(program, keepsMeaning);
}

class Reducer {
public:
  Reducer(Checker& checker, const Result& fault, const ReduceOptions& options,
          std::uint64_t mostCandidates = UINT64_MAX)
      : checker_(&checker), options_(&options), mostCandidates_(mostCandidates),
        outcome_{.fault = fault} {}

  Reduction run() && {
    try {
      const Interruptible interruptible;
      outcome_.flaky = !rerun();
      if (!outcome_.flaky) shrinkAndConfirm();
    } catch (const Interrupted&) {
      // A quick run's verdict is sound, but for its guess at a hang.
      if (best_ && !runsAway()) outcome_.fault = *best_;
    }
    return std::move(outcome_);
  }

private:
  [[nodiscard]] bool runsAway() const { return kindOf(outcome_.fault) == FaultKind::Runaway; }
  [[nodiscard]] bool hasTime() const {
    const std::chrono::duration<double> spent = std::chrono::steady_clock::now() - began_;
    return outcome_.candidates < mostCandidates_ &&
           (!options_->seconds || spent.count() < *options_->seconds);
  }
  [[nodiscard]] const Start& current() const { return history_.back(); }

  bool rerun() {
    for (const Start& start : startsOf(*checker_, outcome_.fault)) {
      probe_.emplace(*checker_, outcome_.fault, start.program);
      outcome_.watchedBehaviour = probe_->watchesBehaviour();
      // A hang has been run twice already.
      if (!runsAway()) {
        std::optional<Result> again = probe_->run(start.program, start.passes, Care::Full);
        if (!again) continue;
        outcome_.fault = std::move(*again);
      }
      if (attempt(start)) return true;
      probe_->distrustLinkedTools();
      rejected_.clear();
      if (attempt(start)) return true;
      if (runsAway()) continue;
      care_ = Care::Full;
      return attempt(start);
    }
    return false;
  }

  void shrinkAndConfirm() {
    shrink();
    if (care_ == Care::Quick && runsAway() && !hasTime()) return;
    if (!confirm(current())) {
      // The quick runs strayed, or the fault comes and goes.
      care_ = Care::Full;
      rejected_.clear();
      returnToLastConfirmed();
      shrink();
      outcome_.flaky = !confirm(current());
    }
    outcome_.finished = !outcome_.flaky && stalled_;
  }

  bool confirm(const Start& start) {
    std::optional<Result> result = probe_->run(start.program, start.passes, Care::Full);
    if (!result) return false;
    outcome_.fault = *result;
    best_ = std::move(result);
    return true;
  }

  void returnToLastConfirmed() {
    std::size_t good = 0;
    best_.reset();
    for (std::size_t bad = history_.size() - 1; good + 1 < bad && hasTime();) {
      const std::size_t middle = (good + bad) / 2;
      (confirm(history_[middle]) ? good : bad) = middle;
    }
    history_.resize(good + 1);
    form_ = makeForm(current().program, blamesFrontEnd(outcome_.fault));
  }

  void shrink() {
    // Dead code can crash a pass as well as live code, so at the last it may be left in.
    const bool needsOutput = kindOf(outcome_.fault) == FaultKind::WrongResult;
    stalled_ = false;
    for (bool sweeps = true; hasTime() && !stalled_;) {
      const std::size_t steps = history_.size();
      shrinkPasses();
      for (std::size_t index = 0; index < form_->transformationCount(); ++index) {
        applyTransformation(index, sweeps);
      }
      applyHelpfulPasses();
      const bool progressed = history_.size() != steps;
      stalled_ = !progressed && (needsOutput || !sweeps) && hasTime();
      sweeps = progressed;
    }
  }

  void shrinkPasses() {
    for (std::size_t index = 0; current().passes.size() > 1 && index < current().passes.size();) {
      Start shorter = current();
      const std::string dropped = shorter.passes[index];
      shorter.passes.erase(shorter.passes.begin() + static_cast<std::ptrdiff_t>(index));
      if (!hasTime()) return;
      if (attempt(shorter)) continue;
      if (index == 0) {
        shorter.program = probe_->transform(shorter.program, {dropped}).value_or(shorter.program);
        if (attempt(shorter)) continue;
      }
      ++index;
    }
  }

  /// Tries long runs of edits first, and shorter ones where those fail.
  void applyTransformation(std::size_t transformation, bool sweeps) {
    EditRange range{.transformation = transformation, .sweeps = sweeps};
    if (form_->worksInBulk(transformation)) {
      range.count = std::bit_ceil(form_->editCount(transformation));
    }
    for (; range.count != 0; range.count /= 2) {
      for (range.first = 0; range.first < form_->editCount(transformation) && hasTime();) {
        if (!attemptEdits(range)) range.first += range.count;
      }
    }
  }

  bool attemptEdits(const EditRange& range) {
    Candidate candidate;
    try {
      candidate = form_->edited(range);
    } catch (const ir::Error&) {
      return false;
    } catch (const std::out_of_range&) {
      // One edit of several can spoil the module for the next.
      return false;
    }
    return candidate.size < form_->size() &&
           attempt({std::move(candidate.program), current().passes});
  }

  void applyHelpfulPasses() {
    for (PassList passes : checker_->compilerFor(current().program.format).helpfulPasses()) {
      std::erase(passes, outcome_.fault.pass);
      if (passes.empty() || !hasTime()) continue;
      const std::optional<Program> output = probe_->transform(current().program, passes);
      const std::size_t count = output ? lengthOf(*output) : 0;
      if (count != 0 && makeForm(*output)->size() < form_->size()) {
        attempt({*output, current().passes});
      }
    }
  }

  bool attempt(const Start& start) {
    throwIfInterrupted();
    const std::size_t key = std::hash<std::string>()(start.program.bytes + join(start.passes, ",") +
                                                     (care_ == Care::Full ? "full" : "quick"));
    if (rejected_.contains(key)) return false;
    ++outcome_.candidates;
    std::optional<Result> result = probe_->run(start.program, start.passes, care_);
    if (!result) {
      rejected_.insert(key);
      return false;
    }
    best_ = std::move(result);
    history_.push_back(start);
    form_ = makeForm(start.program, blamesFrontEnd(outcome_.fault));
    if (options_->onProgress) options_->onProgress(form_->size().instructions);
    return true;
  }

  Checker* checker_;
  const ReduceOptions* options_;
  std::uint64_t mostCandidates_;
  std::chrono::steady_clock::time_point began_ = std::chrono::steady_clock::now();
  Reduction outcome_;
  std::optional<Probe> probe_;
  Care care_ = Care::Quick;
  /// Each candidate that showed the fault, and the result of the latest.
  std::vector<Start> history_;
  std::optional<Result> best_;
  std::unique_ptr<Form> form_;
  std::unordered_set<std::size_t> rejected_;
  bool stalled_ = false;
};

/// Whether the fault of a program that a compiler of source was given as IR can be seen from its
/// source alone. A hang could, but takes too long to confirm once more.
bool goesOnAsSource(Checker& checker, const Result& fault) {
  return fault.original->format == Format::Ir &&
         needsItsCompiler(checker.compilerFor(Format::Ir).traits().format) &&
         !blamesFrontEnd(fault) && kindOf(fault) != FaultKind::Runaway;
}

/// Coarse edits of IR seldom make a program that the compiler turns down, so they go first. The
/// source offers far fewer fine edits, and those also reach what only the printer put in.
Reduction reduceIrThenSource(Checker& checker, const Result& fault, ReduceOptions options) {
  const auto began = std::chrono::steady_clock::now();
  const std::optional<double> seconds = options.seconds;
  if (seconds) options.seconds = *seconds / 2;
  constexpr std::uint64_t kCoarseCandidates = 250;
  Reduction first = Reducer(checker, fault, options, kCoarseCandidates).run();
  if (first.flaky) return first;
  const std::chrono::duration<double> spent = std::chrono::steady_clock::now() - began;
  if (seconds) options.seconds = std::max(*seconds - spent.count(), 0.0);
  Result printed = first.fault;
  printed.original =
      inLanguageOf(checker.compilerFor(Format::Ir).traits().format, *printed.original);
  Reduction second = Reducer(checker, printed, options).run();
  if (second.flaky) return first;
  second.candidates += first.candidates;
  return second;
}

} // namespace

Reduction reduce(Checker& checker, const Result& fault, const ReduceOptions& options) {
  PASSPROOF_ASSERT(oracle::isFault(fault.verdict()) && fault.original);
  Reduction reduction = goesOnAsSource(checker, fault) ? reduceIrThenSource(checker, fault, options)
                                                       : Reducer(checker, fault, options).run();
  reduction.fault.file = fault.file;
  return reduction;
}

} // namespace passproof::fuzz
