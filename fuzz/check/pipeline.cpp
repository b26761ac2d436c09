#include "passproof/fuzz/check/pipeline.h"

#include <algorithm>
#include <memory>
#include <set>
#include <span>

#include "passproof/fuzz/check/execution.h"
#include "passproof/fuzz/check/intents.h"
#include "passproof/fuzz/check/sides.h"
#include "passproof/fuzz/support/process/interrupt.h"
#include "passproof/fuzz/support/text.h"
#include "passproof/ir/clone.h"

namespace passproof::fuzz {
namespace {

using oracle::Judgement;
using oracle::Verdict;

Judgement unsupported(oracle::Reason reason, std::string detail) {
  return {.verdict = Verdict::Unsupported, .reason = reason, .detail = std::move(detail)};
}

/// A module that later ones are compared with, and the steps that have changed it since.
struct Baseline {
  const Program* program = nullptr;
  /// Null if there is nothing to compare with.
  std::shared_ptr<ir::Module> module;
  std::shared_ptr<const SnapshotFacts> facts;
  std::uint32_t inputsRun = 0;
  std::vector<std::size_t> steps;
  /// Whether it is proved to refine the module before it.
  bool followsProof = false;

  [[nodiscard]] Side side() const { return {module.get(), facts.get(), inputsRun}; }
};

Baseline baselineOf(const Program& program, Reading& reading) {
  if (!reading.module) return {.program = &program};
  return {&program, std::make_shared<ir::Module>(std::move(*reading.module)), reading.facts};
}

/// A comparison that was cut short, to leave time for the steps after it.
struct Postponed {
  Baseline before;
  Baseline after;
};

/// A mistyped snapshot in a dump that no readable one has followed yet.
struct Breach {
  const Program* program;
  Judgement judgement;
  Baseline lastValid;
};

class PipelineJudge {
public:
  PipelineJudge(const Program& input, Reading first, Reader& reader, oracle::Oracle& oracle,
                std::optional<Expectation> expected)
      : input_(&input), reader_(&reader), oracle_(&oracle), expected_(std::move(expected)),
        first_(baselineOf(input, first)), lastRead_(first_), lastValid_{.program = &input},
        lastAsExpected_(lastValid_), lastBinary_(std::move(first.binary)),
        noBaseline_(std::move(first.problem)), fromIr_(input.format == Format::Ir),
        fromSpirv_(isSpirv(input.format)) {}

  Result judge(const Compilation& compilation) && {
    result_.plannedSteps = compilation.plannedSteps;
    const std::span<const Snapshot> snapshots = begin(compilation);
    changesLeft_ = std::ranges::count(snapshots, Snapshot::State::Changed, &Snapshot::state);
    for (const Snapshot& snapshot : snapshots) {
      throwIfInterrupted();
      addSnapshot(snapshot);
      if (hasFault()) break;
    }
    if (!hasFault() && compilation.failure) addFailure(*compilation.failure);
    if (!hasFault() && compilation.execute) addExecution(compilation);
    if (!hasFault() || result_.pass.ends_with(kEmitStep)) addNote(compilation.note);
    if (breach_) blameEarlier(breach_->lastValid, breach_->program, breach_->judgement);
    excuseWhatWasAskedFor();
    if (!hasFault()) testEndToEnd();
    resumePostponed();
    if (!hasFault()) adoptWeakestStep();
    if (hasFault()) noteLaterPasses(snapshots, compilation.failure);
    return std::move(result_);
  }

private:
  [[nodiscard]] bool hasFault() const { return oracle::isFault(result_.verdict()); }

  /// Gives the snapshots that are steps. A front end's has nothing to be compared with but our own
  /// module or expected words, and without those it is where checking starts.
  std::span<const Snapshot> begin(const Compilation& compilation) {
    const std::span<const Snapshot> all = compilation.snapshots;
    const bool hasFrontEnd = !all.empty() && all[0].pass == kFrontEndStep;
    // SPIR-V made from IR is the emitter's, which must keep every float as it was.
    strictFloats_ = compilation.keepsFloats.value_or(fromIr_);
    prepareReader(*reader_, *input_, compilation, first_.module.get());
    chooseInputs({});
    if (!hasFrontEnd || fromIr_ || expected_) return all;
    Reading reading = reader_->readNext(all[0].program, "");
    if (!reading.valid) return all;
    std::optional<Judgement> held;
    if (reading.facts) held = reading.facts->holdToComments(*input_, *reading.module);
    if (held && oracle::isFault(held->verdict)) {
      lastValid_.steps.push_back(0);
      result_.steps.push_back({.pass = all[0].pass, .changed = true});
      blame(lastValid_, &all[0].program, *held);
      return {};
    }
    first_ = lastRead_ = baselineOf(all[0].program, reading);
    lastValid_ = {.program = first_.program};
    noBaseline_ = std::move(reading.problem);
    chooseInputs(first_);
    result_.plannedSteps -= std::min<std::size_t>(result_.plannedSteps, 1);
    result_.note =
        held ? held->detail : "the front end was not checked; --input and --expect can do that";
    return all.subspan(1);
  }

  void chooseInputs(const Baseline& start) {
    std::vector<oracle::Input> inputs;
    if (start.facts) inputs = start.facts->inputsToTry(*input_, *start.module);
    if (expected_) inputs.insert(inputs.begin(), expected_->input);
    oracle_->alsoTry(std::move(inputs));
  }

  void addSnapshot(const Snapshot& snapshot) {
    const bool changed = snapshot.state != Snapshot::State::Unchanged;
    result_.steps.push_back({.pass = snapshot.pass, .changed = changed});
    if (!changed) return;
    for (Baseline* baseline : {&lastRead_, &lastValid_, &lastAsExpected_}) {
      baseline->steps.push_back(result_.steps.size() - 1);
    }
    keepsInterface_ = keepsInterface_ && snapshot.keepsInterface;
    intent_ |= snapshot.intent;
    if (snapshot.intent.relaxesFloats) expected_.reset();
    if (snapshot.changesMeaning) {
      lastRead_.module.reset();
      expected_.reset();
      if (contains(snapshot.pass, "=")) askedFor_ = snapshot.pass;
      noBaseline_ = unsupported(oracle::Reason::ChangesMeaning,
                                snapshot.pass + " is meant to change behaviour or the interface");
    }
    if (snapshot.state == Snapshot::State::Missing) {
      leaveUnvalidated(oracle::because(Verdict::Unsupported, oracle::Reason::MissingSnapshot));
      return;
    }
    --changesLeft_;
    try {
      if (ir::TimeLimit::secondsLeft() == 0) throw ir::OutOfTime();
      addProgram(snapshot.program);
    } catch (const ir::OutOfTime&) {
      leaveUnvalidated(oracle::outOfTimeBefore("its module had been validated and compared"));
      // This snapshot may have mended it.
      breach_.reset();
    }
  }

  /// The newest step's module may be invalid, so no later comparison can vouch for that step.
  void leaveUnvalidated(Judgement why) {
    result_.steps.back().judgement = std::move(why);
    unvalidated_.insert(result_.steps.size() - 1);
  }

  void addProgram(const Program& program) {
    Reading reading = reader_->readSnapshot(program, strictFloats_);
    if (reading.module) breach_.reset();
    if (reading.problem.reason == oracle::Reason::Mistyped) {
      result_.steps.back().judgement = unsupported(oracle::Reason::Import, reading.problem.detail);
      if (!breach_) breach_ = {&program, std::move(reading.problem), lastValid_};
      return;
    }
    if (reading.problem.verdict == Verdict::Invalid) {
      blame(lastValid_, &program, std::move(reading.problem));
      return;
    }
    if (reading.valid) {
      holdToInterface(program, std::move(reading.binary));
      if (hasFault()) return;
      lastValid_ = {.program = &program};
    }
    if (reading.module) {
      addModule(baselineOf(program, reading));
      return;
    }
    Judgement problem =
        reading.problem.verdict == Verdict::Error
            ? unsupported(oracle::Reason::UnreadableSnapshot, reading.problem.detail)
            : std::move(reading.problem);
    // A dump has no validator. What is wrong with it shows in the SPIR-V, or not at all.
    if (reading.valid || roleOf(program.format) == FormatRole::Dump) {
      result_.steps.back().judgement = std::move(problem);
    } else {
      leaveUnvalidated(std::move(problem));
    }
  }

  void holdToInterface(const Program& program, std::string binary) {
    const std::string earlier = std::exchange(lastBinary_, std::move(binary));
    if (!std::exchange(keepsInterface_, true) || earlier.empty() || lastBinary_.empty()) return;
    if (std::optional<std::string> loss = lostInterfaceVariable(earlier, lastBinary_)) {
      blame(lastValid_, &program,
            {.verdict = Verdict::Invalid,
             .reason = oracle::Reason::InterfaceChanged,
             .detail = std::move(*loss)});
    }
  }

  /// Checking then starts afresh, as earlier modules are no measure for later ones.
  void addIntendedModule(Baseline next, const std::optional<Judgement>& held) {
    const ir::Module before = asIntendedBefore(*lastRead_.module, intent_);
    const ir::Module after = asIntendedAfter(*next.module, intent_);
    const Judgement judgement = oracle_->compare(before, after);
    if (oracle::isFault(judgement.verdict)) return blame(lastRead_, next.program, judgement);
    settle(lastRead_.steps, held ? withExpectedWords(judgement, *held) : judgement);
    intent_ = {};
    first_ = lastRead_ = std::move(next);
  }

  std::optional<Judgement> holdToExpected(const Baseline& next) {
    if (!expected_) return std::nullopt;
    Judgement held = holdTo(*expected_, next.side());
    if (held.verdict == Verdict::Mismatch) blame(lastAsExpected_, next.program, held);
    if (held.verdict == Verdict::Tested) lastAsExpected_ = {.program = next.program};
    return held;
  }

  void addModule(Baseline next) {
    const Program& program = *next.program;
    const std::optional<Judgement> held = holdToExpected(next);
    if (hasFault()) return;
    if (lastRead_.module && intent_.any()) return addIntendedModule(std::move(next), held);
    if (!lastRead_.module) {
      intent_ = {};
      result_.steps.back().judgement = noBaseline_;
      if (held) settle(lastRead_.steps, *held);
      first_ = lastRead_ = std::move(next);
      chooseInputs(first_);
      return;
    }
    if (fromIr_ && program.format != Format::Ir) {
      for (Baseline* baseline : {&first_, &lastRead_}) {
        // A postponed comparison needs its modules as they were.
        if (!postponed_.empty()) {
          baseline->module = std::make_shared<ir::Module>(ir::cloneModule(*baseline->module));
        }
        dropExports(*baseline->module);
      }
    }
    const Judgement judgement = compareWithinShare(next);
    if (judgement.ranOutOfTime()) postponed_.push_back({lastRead_, next});
    if (oracle::isFault(judgement.verdict)) {
      blame(lastRead_, &program, judgement);
      return;
    }
    settle(lastRead_.steps, held ? withExpectedWords(judgement, *held) : judgement);
    first_.steps.insert(first_.steps.end(), lastRead_.steps.begin(), lastRead_.steps.end());
    next.followsProof = judgement.verdict == Verdict::Proved;
    if (judgement.verdict <= Verdict::Tested) next.inputsRun = judgement.inputsTried;
    lastRead_ = std::move(next);
  }

  /// A fault that one run would show in a late step must not be lost to a slow step before it. So
  /// at first, tests leave half of the time that there is. Proofs share a quarter of the whole, and
  /// once that is gone each gets only enough for an easy one.
  Judgement compareWithinShare(const Baseline& next) {
    const double left = ir::TimeLimit::secondsLeft();
    const double least = left / (8.0 * static_cast<double>(changesLeft_ + 1));
    const double proofSeconds =
        left == ir::kNoTimeLimit ? left : std::max(left - (0.75 * secondsAtStart_), least);
    const ir::TimeLimit share(changesLeft_ == 0 ? ir::kNoTimeLimit : left / 2);
    return fromSpirv_ ? oracle_->compareStep(*lastRead_.module, *next.module,
                                             lastRead_.followsProof, proofSeconds)
                      : compareSides(*oracle_, lastRead_.side(), next.side(), proofSeconds);
  }

  /// They all come before any fault so far, so a fault in one of them is the first.
  void resumePostponed() {
    for (const Postponed& pair : postponed_) {
      const double left = ir::TimeLimit::secondsLeft();
      if (left == 0) return;
      Judgement judgement;
      try {
        const ir::TimeLimit share(&pair == &postponed_.back() ? left : left / 2);
        judgement = compareSides(*oracle_, pair.before.side(), pair.after.side());
      } catch (const ir::OutOfTime&) {
        continue;
      }
      if (oracle::isFault(judgement.verdict)) {
        blameEarlier(pair.before, pair.after.program, std::move(judgement));
        return;
      }
      const Verdict earlier = result_.steps[pair.before.steps.back()].judgement.verdict;
      if (!judgement.ranOutOfTime() || judgement.verdict < earlier) {
        settle(pair.before.steps, judgement);
      }
    }
  }

  void settle(const std::vector<std::size_t>& steps, const Judgement& judgement) {
    for (const std::size_t index : steps) {
      result_.steps[index].bridged = steps.size() > 1;
      if (unvalidated_.contains(index)) continue;
      result_.steps[index].judgement = judgement;
    }
  }

  void addNote(const std::string& note) {
    result_.note += result_.note.empty() || note.empty() ? note : "; " + note;
  }

  void addExecution(const Compilation& compilation) {
    lastRead_.steps.push_back(result_.steps.size());
    result_.steps.push_back(
        {.pass = std::string(kEmitStep), .judgement = noBaseline_, .changed = true});
    if (!lastRead_.module) return;
    const Judgement judgement = judgeExecution(lastRead_.side(), compilation);
    if (oracle::isFault(judgement.verdict)) return blame(lastRead_, nullptr, judgement);
    if (judgement.verdict != Verdict::Unsupported) return settle(lastRead_.steps, judgement);
    result_.steps.pop_back();
    lastRead_.steps.pop_back();
    addNote("the emitted text was not checked: " + judgement.detail);
  }

  void addFailure(const Failure& failure) {
    // A snapshot that could not be validated may be what brought this pass down.
    lastValid_.steps.push_back(result_.steps.size());
    result_.steps.push_back({.pass = failure.pass, .judgement = failure.judgement});
    result_.log = failure.log;
    result_.cause = failure.cause;
    if (oracle::isFault(failure.judgement.verdict)) blame(lastValid_, nullptr, failure.judgement);
  }

  /// A layout or a default that the user chose may break the rules that the first module set.
  void excuseWhatWasAskedFor() {
    if (askedFor_.empty() || result_.verdict() != Verdict::Invalid) return;
    result_.judgement = result_.steps.back().judgement = unsupported(
        oracle::Reason::ChangesMeaning, "after " + askedFor_ + ", " + result_.judgement.detail);
  }

  /// Differences too small to be a fault in any one step can add up to one.
  void testEndToEnd() {
    if (first_.steps.size() < (fromSpirv_ ? 1U : 2U) || !lastRead_.module) return;
    const auto isProved = [this](std::size_t index) {
      return result_.steps[index].judgement.verdict == Verdict::Proved;
    };
    Judgement judgement;
    try {
      judgement = fromSpirv_ && std::ranges::all_of(first_.steps, isProved)
                      ? oracle_->testBriefly(*first_.module, *lastRead_.module)
                      : testSides(*oracle_, first_.side(), lastRead_.side());
    } catch (const ir::OutOfTime&) {
      judgement = oracle::outOfTimeBefore("the tests had finished");
    }
    const bool isFault = oracle::isFault(judgement.verdict);
    if (!isFault && !judgement.ranOutOfTime()) return;
    if (isFault && !fromSpirv_) keepStepsInDoubt(first_.steps);
    result_.steps.push_back({.pass = "end-to-end", .judgement = judgement, .changed = true});
    result_.plannedSteps = result_.steps.size();
    if (isFault) blame(first_, lastRead_.program, judgement);
  }

  /// Where some step could not be judged, those that passed without any doubt are no suspects.
  void keepStepsInDoubt(std::vector<std::size_t>& suspects) const {
    const auto wasUndecided = [this](std::size_t index) {
      const Verdict verdict = result_.steps[index].judgement.verdict;
      return verdict == Verdict::Unsupported || verdict == Verdict::Undecided;
    };
    if (std::ranges::none_of(suspects, wasUndecided)) return;
    std::erase_if(suspects, [this](std::size_t index) {
      const Judgement& judgement = result_.steps[index].judgement;
      return judgement.verdict <= Verdict::Proved || judgement.reason == oracle::Reason::NoProve;
    });
  }

  /// Puts the fault on the newest step, and names every pass since `baseline`.
  void blame(const Baseline& baseline, const Program* after, Judgement fault) {
    PassList suspects;
    for (const std::size_t index : baseline.steps) suspects.push_back(result_.steps[index].pass);
    result_.pass = join(suspects, ",");
    result_.step = result_.steps.size() - 1;
    result_.steps.back().judgement = fault;
    result_.steps.back().bridged = suspects.size() > 1;
    result_.judgement = std::move(fault);
    result_.before = *baseline.program;
    if (after != nullptr) result_.after = *after;
  }

  /// The same for the step that ends `baseline`, and forgets what came after it.
  void blameEarlier(const Baseline& baseline, const Program* after, Judgement fault) {
    result_.steps.resize(baseline.steps.back() + 1);
    result_.log.clear();
    result_.cause = {};
    blame(baseline, after, std::move(fault));
  }

  void noteLaterPasses(std::span<const Snapshot> snapshots, const std::optional<Failure>& failure) {
    const std::size_t next = *result_.step + 1;
    if (next > snapshots.size()) return;
    for (const Snapshot& later : snapshots.subspan(next)) result_.laterPasses.push_back(later.pass);
    if (failure) result_.laterPasses.push_back(failure->pass);
  }

  void adoptWeakestStep() {
    const auto weakest = std::max_element(
        result_.steps.begin(), result_.steps.end(), [](const Step& one, const Step& other) {
          return std::pair(one.judgement.verdict, one.judgement.ranOutOfTime()) <
                 std::pair(other.judgement.verdict, other.judgement.ranOutOfTime());
        });
    if (weakest == result_.steps.end()) return;
    result_.judgement = weakest->judgement;
    if (result_.verdict() <= Verdict::Proved) return;
    result_.pass = weakest->pass;
    result_.step = weakest - result_.steps.begin();
  }

  const Program* input_;
  Reader* reader_;
  oracle::Oracle* oracle_;
  std::optional<Expectation> expected_;
  Baseline first_;
  Baseline lastRead_;
  Baseline lastValid_;
  Baseline lastAsExpected_;
  std::vector<Postponed> postponed_;
  std::set<std::size_t> unvalidated_;
  /// The changed snapshots after the one in hand.
  std::size_t changesLeft_ = 0;
  double secondsAtStart_ = ir::TimeLimit::secondsLeft();
  std::optional<Breach> breach_;
  /// Of `lastValid_`, if that is SPIR-V, and whether all steps since had to keep its interface.
  std::string lastBinary_;
  bool keepsInterface_ = true;
  /// Of the steps since `lastRead_`.
  Intent intent_;
  /// The verdict of a step whose module has nothing to be compared with.
  Judgement noBaseline_;
  /// A pass that changed the meaning as its argument told it to.
  std::string askedFor_;
  bool fromIr_;
  /// Its proved steps are tested together, not one by one, as a real shader is slow to run.
  bool fromSpirv_;
  bool strictFloats_ = false;
  Result result_;
};

} // namespace

void prepareReader(Reader& reader, const Program& input, const Compilation& compilation,
                   const ir::Module* first) {
  std::vector<const Program*> programs;
  programs.reserve(compilation.snapshots.size());
  for (const Snapshot& snapshot : compilation.snapshots) programs.push_back(&snapshot.program);
  reader.prepareFor(input, programs, compilation.flags, first);
}

Result judgePipeline(const Program& input, Reading first, const Compilation& compilation,
                     Reader& reader, oracle::Oracle& oracle,
                     const std::optional<Expectation>& expected) {
  const Interruptible interruptible;
  std::optional<Expectation> narrowed = expected;
  if (narrowed && !needsItsCompiler(input.format)) {
    if (auto obstacle = holdInputTo(*narrowed, first)) {
      return {.validator = reader.validator(), .judgement = std::move(*obstacle)};
    }
  }
  Result result = PipelineJudge(input, std::move(first), reader, oracle, std::move(narrowed))
                      .judge(compilation);
  result.validator = reader.validator();
  if (oracle::isFault(result.verdict())) result.original = input;
  return result;
}

} // namespace passproof::fuzz
