#include "passproof/fuzz/check/pipeline.h"

#include <algorithm>
#include <memory>

#include "passproof/fuzz/process/interrupt.h"
#include "passproof/fuzz/text.h"

namespace passproof::fuzz {
namespace {

using oracle::Judgement;
using oracle::Verdict;

Judgement unsupported(std::string reason, std::string detail) {
  return {
      .verdict = Verdict::Unsupported, .reason = std::move(reason), .detail = std::move(detail)};
}

/// A module that later ones are compared with, and the steps that have changed it since.
struct Baseline {
  const Program* program = nullptr;
  /// Null if there is nothing to compare with.
  std::shared_ptr<ir::Module> module;
  std::vector<std::size_t> steps;
};

/// A snapshot that only the linked validator has seen, and the valid one before it.
struct Unconfirmed {
  const Program* program;
  std::string binary;
  Baseline lastValid;
};

class PipelineJudge {
public:
  PipelineJudge(const Program& input, Reading first, Reader& reader, oracle::Oracle& oracle)
      : reader_(&reader), oracle_(&oracle), lastValid_{.program = &input},
        noBaseline_(std::move(first.problem)), fromIr_(input.format == Format::Ir) {
    lastRead_.program = &input;
    if (first.module) lastRead_.module = std::make_shared<ir::Module>(std::move(*first.module));
    first_ = lastRead_;
  }

  Result judge(const Compilation& compilation) && {
    result_.plannedSteps = compilation.plannedSteps;
    for (const Snapshot& snapshot : compilation.snapshots) {
      throwIfInterrupted();
      addSnapshot(snapshot);
      if (hasFault()) break;
    }
    if (!hasFault() && compilation.failure) addFailure(*compilation.failure);
    confirmValidity(hasFault() || compilation.failure);
    if (!hasFault()) testEndToEnd();
    if (!hasFault()) adoptWeakestStep();
    return std::move(result_);
  }

private:
  [[nodiscard]] bool hasFault() const { return oracle::isFault(result_.verdict()); }

  void addSnapshot(const Snapshot& snapshot) {
    const bool changed = snapshot.state != Snapshot::State::Unchanged;
    result_.steps.push_back({.pass = snapshot.pass, .changed = changed});
    if (!changed) return;
    for (Baseline* baseline : {&lastRead_, &lastValid_}) {
      baseline->steps.push_back(result_.steps.size() - 1);
    }
    if (snapshot.changesMeaning) {
      lastRead_.module.reset();
      noBaseline_ = unsupported("changes-meaning",
                                snapshot.pass + " is meant to change behaviour or the interface");
    }
    if (snapshot.state == Snapshot::State::Missing) {
      result_.steps.back().judgement =
          unsupported("missing-snapshot", "the compiler could not print the module");
    } else {
      addProgram(snapshot.program);
    }
  }

  void addProgram(const Program& program) {
    // SPIR-V made from IR is the emitter's, which must keep every float as it was.
    Reading reading = reader_->skimNext(program, {.strictFloats = fromIr_});
    if (reading.problem.verdict == Verdict::Invalid) {
      blame(lastValid_, &program, std::move(reading.problem));
      return;
    }
    if (reading.provisional) unconfirmed_.push_back({&program, reading.binary, lastValid_});
    if (reading.valid) lastValid_ = {.program = &program};
    if (reading.module) {
      addModule(program, std::make_shared<ir::Module>(std::move(*reading.module)));
    } else if (reading.problem.verdict == Verdict::Error) {
      result_.steps.back().judgement = unsupported("unreadable-snapshot", reading.problem.detail);
    } else {
      result_.steps.back().judgement = std::move(reading.problem);
    }
  }

  void addModule(const Program& program, const std::shared_ptr<ir::Module>& module) {
    if (!lastRead_.module) {
      result_.steps.back().judgement = noBaseline_;
      first_ = lastRead_ = {.program = &program, .module = module};
      return;
    }
    if (fromIr_ && program.format != Format::Ir) {
      dropExports(*first_.module);
      dropExports(*lastRead_.module);
    }
    const Judgement judgement = oracle_->compare(*lastRead_.module, *module);
    if (oracle::isFault(judgement.verdict)) {
      blame(lastRead_, &program, judgement);
      return;
    }
    for (const std::size_t index : lastRead_.steps) {
      result_.steps[index].judgement = judgement;
      result_.steps[index].bridged = lastRead_.steps.size() > 1;
      first_.steps.push_back(index);
    }
    lastRead_ = {.program = &program, .module = module};
  }

  void addFailure(const Failure& failure) {
    // A snapshot that could not be validated may be what brought this pass down.
    lastValid_.steps.push_back(result_.steps.size());
    result_.steps.push_back({.pass = failure.pass, .judgement = failure.judgement});
    result_.log = failure.log;
    if (oracle::isFault(failure.judgement.verdict)) blame(lastValid_, nullptr, failure.judgement);
  }

  /// A process for each snapshot would cost more than all else. So the real validator sees the last
  /// one, and the others only if something is amiss, which an invalid one may have caused.
  void confirmValidity(bool isAmiss) {
    if (unconfirmed_.empty() || (!isAmiss && !reader_->confirm(unconfirmed_.back().binary))) return;
    for (const Unconfirmed& snapshot : unconfirmed_) {
      std::optional<Judgement> invalid = reader_->confirm(snapshot.binary);
      if (!invalid) continue;
      result_.steps.resize(snapshot.lastValid.steps.back() + 1);
      result_.log.clear();
      blame(snapshot.lastValid, snapshot.program, std::move(*invalid));
      return;
    }
  }

  /// Differences too small to be a fault in any one step can add up to one.
  void testEndToEnd() {
    if (first_.steps.size() < 2 || !lastRead_.module) return;
    const Judgement judgement = oracle_->test(*first_.module, *lastRead_.module);
    if (!oracle::isFault(judgement.verdict)) return;
    result_.steps.push_back({.pass = "end-to-end", .changed = true});
    result_.plannedSteps = result_.steps.size();
    blame(first_, lastRead_.program, judgement);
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

  void adoptWeakestStep() {
    const auto weakest = std::max_element(result_.steps.begin(), result_.steps.end(),
                                          [](const Step& one, const Step& other) {
                                            return one.judgement.verdict < other.judgement.verdict;
                                          });
    if (weakest == result_.steps.end()) return;
    result_.judgement = weakest->judgement;
    if (result_.verdict() <= Verdict::Proved) return;
    result_.pass = weakest->pass;
    result_.step = weakest - result_.steps.begin();
  }

  Reader* reader_;
  oracle::Oracle* oracle_;
  Baseline first_;
  Baseline lastRead_;
  Baseline lastValid_;
  std::vector<Unconfirmed> unconfirmed_;
  /// The verdict of a step whose module has nothing to be compared with.
  Judgement noBaseline_;
  bool fromIr_;
  Result result_;
};

} // namespace

Result judgePipeline(const Program& input, Reading first, const Compilation& compilation,
                     Reader& reader, oracle::Oracle& oracle) {
  Result result = PipelineJudge(input, std::move(first), reader, oracle).judge(compilation);
  result.validator = reader.validator();
  if (oracle::isFault(result.verdict())) result.original = input;
  return result;
}

} // namespace passproof::fuzz
