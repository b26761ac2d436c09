#include "passproof/oracle/tester/tester.h"

#include <algorithm>
#include <exception>

#include "passproof/oracle/launch_keys.h"
#include "passproof/oracle/tester/shrink.h"

namespace passproof::oracle {
namespace {

// All limits count steps, never time, so that verdicts repeat.
constexpr std::uint64_t kUsualFuel = 1U << 16U;
constexpr std::uint64_t kLeastFuel = 1U << 12U;
constexpr std::uint64_t kMostFuel = 1U << 24U;
/// For each input asked for: until `before` has ended once, and from then on.
constexpr std::uint64_t kStepsToFindARun = 1U << 19U;
constexpr std::uint64_t kStepsForEachInput = 1U << 16U;
/// Another input often ends where more fuel would not help.
constexpr unsigned kDryRunsBeforeMoreFuel = 12;
/// Once there is a fault, only a more telling one is looked for, and not for long.
constexpr std::uint64_t kStepsAfterAFault = 1U << 22U;
constexpr unsigned kBestRank = 3;
constexpr unsigned kWaysToComplete = 4;
/// A whole workgroup takes many more steps than one invocation.
constexpr std::uint64_t kCrowdFactor = 4;
constexpr std::uint64_t kLongestBufferOfAll = 1U << 20U;
constexpr std::size_t kMostInputsKept = 256;

/// Learns how much fuel `before` needs. Where an input sets a loop's count, most would use it all.
class FuelGauge {
public:
  [[nodiscard]] std::uint64_t fuel() const {
    if (firstRun_ == 0) {
      const unsigned raises = dryRuns_ - std::min(dryRuns_, kDryRunsBeforeMoreFuel);
      return std::min(kUsualFuel << std::min(4 * raises, 16U), kMostFuel);
    }
    return (dryRuns_ < 4 ? kUsualFuel : kLeastFuel) + 8 * firstRun_;
  }
  void record(const Observation& before) {
    if (before.status == Observation::Status::OutOfFuel) ++dryRuns_;
    if (before.finished() && firstRun_ == 0) firstRun_ = before.mostSteps;
  }

private:
  std::uint64_t firstRun_ = 0;
  unsigned dryRuns_ = 0;
};

bool hasSpecValues(const Input& input) {
  return !specValuesOf(input).empty();
}

bool hasSpecialisedTypes(Trial& trial) {
  return std::ranges::any_of(trial.before().interfaceFor({}).ports, [&](const Port& port) {
    return trial.before().shapesTypes(port.key);
  });
}

} // namespace

InputSource& Tester::source() {
  return source_ ? *source_ : source_.emplace(trial_);
}

Crowds& Tester::crowds() {
  return crowds_ ? *crowds_ : crowds_.emplace(trial_);
}

void Tester::test(std::uint32_t count) {
  search(source().isEmpty() ? std::min(count, 1U) : count, false);
  if (count > 1) testVaried(1 + count / 32);
}

void Tester::testVaried(std::uint32_t count) {
  if (!worst_ && crowds().mayMatter()) search(count, true);
}

void Tester::search(std::uint32_t count, bool isVaried) {
  FuelGauge gauge;
  std::exception_ptr refusal;
  Input input;
  std::uint64_t deadline = trial_.stepsTaken() + std::max(count, 64U) * kStepsToFindARun;
  bool isTame = true;
  std::uint32_t done = 0;
  for (std::uint64_t tries = 0;
       done < count &&
       tries < (isVaried ? 2 * std::uint64_t{count} : 4 * std::uint64_t{std::max(count, 8U)});
       ++tries) {
    try {
      source().next(input, isTame);
      if (isVaried) {
        crowds().vary(input, source());
      } else if (crowds().areNeeded(input)) {
        crowds().gather(input, source());
      }
      const Outcome outcome = attempt(input, gauge.fuel(), tries % 8 == 3);
      gauge.record(trial_.seenBefore());
      // After a miss, every other input is tame, so that some are defined.
      const bool isMiss = outcome == Outcome::Freed || outcome == Outcome::OutOfFuel ||
                          outcome == Outcome::TooSlow ||
                          (outcome == Outcome::Undecided && evidence_.agreed == 0);
      isTame = isMiss && (!isTame || (evidence_.ended == 0 && tries < 4));
      if (!isMiss) ++done;
    } catch (const ir::Unsupported&) {
      if (worst_) return;
      // A spec constant can ask for a type that is empty or too large, also by its default, and a
      // crowd for too much memory.
      isTame = !isTame;
      if (isVaried) continue;
      if (!hasSpecValues(input) && !hasSpecialisedTypes(trial_)) throw;
      if (!hasSpecValues(input) && !refusal) refusal = std::current_exception();
    }
    if (evidence_.agreed != 0 || evidence_.undecided != 0) {
      deadline =
          std::min(deadline, trial_.stepsTaken() + std::max(count, 16U) * kStepsForEachInput *
                                                       (isCrowded(input) ? kCrowdFactor : 1));
    }
    if (worst_) deadline = std::min(deadline, trial_.stepsTaken() + kStepsAfterAFault);
    if (trial_.stepsTaken() > deadline || (worst_ && worst_->rank == kBestRank)) break;
  }
  if (refusal && !worst_ && evidence_.ended == 0) std::rethrow_exception(refusal);
}

void Tester::runUntilLongEnough(Input& input, std::uint64_t fuel, std::uint64_t mostWords) {
  const Observation& before = trial_.runBefore(input, fuel);
  while (!before.finished() && source().lengthen(input, before, mostWords)) {
    if (input.contains(kAliasKey)) trial_.fit(input);
    trial_.runBefore(input, fuel);
  }
}

Outcome Tester::attempt(Input& input, std::uint64_t fuel, bool isTight) {
  runUntilLongEnough(input, fuel);
  if (crowds().placeAliases(input, trial_.seenBefore())) runUntilLongEnough(input, fuel);
  if (isTight && trial_.seenBefore().finished() && tighten(input)) trial_.runBefore(input, fuel);
  return conclude(input, fuel);
}

Outcome Tester::testLong(Input& input) try {
  trial_.fit(input);
  runUntilLongEnough(input, kMostFuel, kLongestBufferOfAll);
  return conclude(input, kMostFuel);
} catch (const ir::Unsupported&) {
  // A spec constant has made a type too large.
  return Outcome::OutOfFuel;
}

/// Cuts each buffer to what `before` accessed, so that any further access is out of range.
bool Tester::tighten(Input& input) {
  if (input.contains(kAliasKey)) return false;
  bool isCut = false;
  for (const Region& region : trial_.seenBefore().regions) {
    const auto found = input.find(region.key);
    // Push constants always cover the whole block.
    if (region.kind != Region::Kind::Buffer || found == input.end() || region.key == "push")
      continue;
    const Port& port = *trial_.before().interfaceFor(input).find(region.key);
    std::uint64_t length = std::max<std::uint64_t>(region.wordsUsed, 1);
    if (length > port.words && port.elementWords != 0) {
      length += (port.elementWords - (length - port.words) % port.elementWords) % port.elementWords;
    }
    if (found->second.size() <= length) continue;
    found->second.resize(length);
    isCut = true;
  }
  return isCut;
}

void Tester::replay(const std::vector<Input>& inputs) {
  for (Input input : inputs) {
    if (worst_ && worst_->rank == kBestRank) return;
    try {
      trial_.fit(input, true);
      if (!trial_.runBefore(input, kMostFuel).finished()) {
        trial_.fit(input);
        trial_.runBefore(input, kMostFuel);
      }
      if (crowds().areNeeded(input)) {
        crowds().surround(input);
        runUntilLongEnough(input, kMostFuel);
      }
      if (conclude(input, kMostFuel) == Outcome::Agrees && keepsAgreeing_ && tighten(input)) {
        trial_.runBefore(input, kMostFuel);
        conclude(input, kMostFuel);
      }
    } catch (const ir::Error&) {
      continue;
    }
  }
}

void Tester::complete(const std::vector<Input>& inputs) {
  for (const Input& given : inputs) {
    for (unsigned way = 0; way < kWaysToComplete && !worst_; ++way) {
      try {
        Input input;
        source().next(input, true);
        std::erase_if(input, [](const auto& entry) { return entry.first.starts_with("spec."); });
        for (const auto& [key, words] : given) input[key] = words;
        trial_.fit(input);
        if (crowds().areNeeded(input)) crowds().surround(input);
        attempt(input, kMostFuel, false);
      } catch (const ir::Unsupported&) {
        break;
      }
    }
  }
}

Outcome Tester::conclude(const Input& input, std::uint64_t fuel) {
  const Outcome outcome = trial_.runAfter(input);
  const Observation& before = trial_.seenBefore();
  if (firstConflict_.empty()) firstConflict_ = before.conflict;
  if (before.finished()) {
    countOutputs(before);
  } else if (!firstFailure_) {
    firstFailure_ = {.cause = before.cause, .place = before.place};
  }
  switch (outcome) {
  case Outcome::Agrees:
    ++evidence_.agreed;
    if (!before.leftImage) ++evidence_.agreedWithinImages;
    evidence_.mostRounds = std::max(evidence_.mostRounds, before.longestLoop);
    if (keepsAgreeing_ && agreeing_.size() < kMostInputsKept) agreeing_.push_back(input);
    break;
  case Outcome::TooSlow: ++evidence_.tooSlow; break;
  case Outcome::Freed: ++evidence_.freed; break;
  case Outcome::OutOfFuel: ++evidence_.outOfFuel; break;
  case Outcome::Undecided:
    ++evidence_.undecided;
    if (keepsAgreeing_ && before.dependsOnSchedule && leftToSchedule_.size() < kMostInputsKept)
      leftToSchedule_.push_back(input);
    break;
  case Outcome::Mismatch:
  case Outcome::NewUb: {
    const unsigned rank =
        (outcome == Outcome::Mismatch ? 2 : 0) + (trial_.needsNegativeRemainder() ? 0 : 1);
    if (worst_ && rank <= worst_->rank) break;
    Judgement fault = trial_.describeFault(input, outcome);
    const auto [shown, isMadeUpFor] = confirm(input, fuel);
    if (isMadeUpFor) crowds().needAlways();
    if (!shown) {
      if (!isMadeUpFor) ++evidence_.unconfirmed;
      return Outcome::Freed;
    }
    if (*shown != input) fault = trial_.describeFault(*shown, trial_.run(*shown, fuel));
    worst_ = {std::move(fault), rank, fuel};
    break;
  }
  }
  return outcome;
}

/// The words that a program leaves alone do not make up for writing nothing but undefined ones.
void Tester::countOutputs(const Observation& before) {
  std::uint32_t undefined = 0;
  bool definesResult = false;
  for (const Region& region : before.regions) {
    if (!region.isOutput) continue;
    const bool isResult = region.kind != Region::Kind::Buffer;
    for (const Cell word : region.words) {
      const std::uint64_t bits = word.doubt != 0 ? word.undefinedBits(32) : 0;
      if (bits != 0 && !word.isAnyNan()) ++undefined;
      if (isResult && bits != UINT32_MAX) definesResult = true;
    }
  }
  ++evidence_.ended;
  if (undefined == 0 || before.storedDefinedBits || definesResult) ++evidence_.defined;
  evidence_.undefinedOutputs = std::max(evidence_.undefinedOutputs, undefined);
  evidence_.fewestRounds = std::min(evidence_.fewestRounds, before.longestLoop);
}

Judgement Tester::fault(bool shrinks) {
  if (!shrinks) return worst_->judgement;
  const Input input = shrink(trial_, worst_->judgement.counterexample->input, worst_->fuel);
  if (confirmAsItIs(input, worst_->fuel).shown != input) return worst_->judgement;
  const Outcome outcome = trial_.run(input, worst_->fuel);
  // Other spec constants make the code afresh, and undefined bits may then take other values.
  return isFault(outcome) ? trial_.describeFault(input, outcome) : worst_->judgement;
}

std::string Tester::firstFailure() const {
  return firstFailure_ ? firstFailure_->explain() : std::string();
}

} // namespace passproof::oracle
