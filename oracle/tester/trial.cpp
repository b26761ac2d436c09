#include "passproof/oracle/tester/trial.h"

#include <algorithm>
#include <array>

#include <fmt/core.h>

#include "passproof/oracle/causes.h"
#include "passproof/oracle/tester/agreement.h"
#include "passproof/oracle/tester/builtins.h"
#include "passproof/oracle/tester/evaluations.h"

namespace passproof::oracle {
namespace {

using Status = Observation::Status;

constexpr std::uint64_t kLoopRatio = 1000;
/// However little `before` loops, `after` gets this many rounds to end in.
constexpr std::uint64_t kLeastRounds = 1U << 16U;
constexpr std::uint64_t kAfterFuel = 1U << 26U;

constexpr std::array<Choice, 8> kOtherChoices = {{{~std::uint64_t{0}},
                                                  {1},
                                                  {2},
                                                  {0x8000000080008080},
                                                  {0x3F8000003F803C00},
                                                  {1, true},
                                                  {2, true},
                                                  {3, true}}};

const Region* findRegion(const std::vector<Region>& regions, const std::string& key) {
  for (const Region& region : regions) {
    if (region.key == key) return &region;
  }
  return nullptr;
}

/// What a buffer holds after a program that does not declare it.
std::vector<Cell> untouched(const Input& input, const Region& region) {
  std::vector<Cell> cells(region.words.size());
  const auto given = input.find(region.key);
  for (std::size_t index = 0; given != input.end() && index < cells.size(); ++index) {
    cells[index].bits = given->second[index];
  }
  return cells;
}

/// The branch at which two runs part, if it is one that undefined bits steered.
const ir::Inst* partingBranch(const std::vector<Decision>& left,
                              const std::vector<Decision>& right) {
  for (std::size_t index = 0; index < std::min(left.size(), right.size()); ++index) {
    if (left[index].branch != right[index].branch) break;
    if (left[index].target != right[index].target) return left[index].branch;
  }
  return nullptr;
}

std::vector<std::string> writableKeys(const Interface& interface) {
  std::vector<std::string> keys;
  for (const Port& port : interface.ports) {
    if (port.writable) keys.push_back(port.key);
  }
  return keys;
}

bool isSeenAtBarriers(const std::string& key) {
  return key.starts_with("shared.") || key.starts_with("seen.");
}

std::string placeNamed(const std::string& key) {
  if (key == kResultKey) return "the result";
  if (key == kEffectsKey) return "the list of effects";
  if (isSeenAtBarriers(key)) return key + " (its contents at each barrier)";
  return key.front() <= '9' || key == "push" ? "buffer " + key : key;
}

std::string wordAsText(const Output& output, const std::string& key, std::size_t index) {
  const auto found = output.find(key);
  if (found == output.end() || index >= found->second.size()) return "missing";
  const Word word = found->second[index];
  if (word.undefined == 0) return std::to_string(word.bits);
  if (word.undefined == UINT32_MAX) return "undefined";
  return fmt::format("{:#x} with bits {:#x} undefined", word.bits, word.undefined);
}

} // namespace

void Trial::fit(Input& input) {
  for (Interpreter* side : {&before_, &after_}) {
    for (const Port& port : side->interfaceFor(input).ports) {
      if (port.kind == Port::Kind::Spec) continue;
      std::vector<std::uint32_t>& words = input[port.key];
      if (words.size() < port.words) words.resize(port.words);
    }
  }
  settleBuiltins(input, before_.interfaceFor(input).workgroupSize);
  fitOthers(input);
}

void Trial::fitOthers(Input& input) {
  const auto others = input.find(kOthersKey);
  if (others == input.end()) return;
  const Interface& before = before_.interfaceFor(input);
  const Interface& after = after_.interfaceFor(input);
  others->second.resize(2);
  if (matchShared(before, after).size() != after.shared.size()) others->second[0] = 0;
  if (writableKeys(before) != writableKeys(after)) others->second[1] = 0;
}

const Observation& Trial::runBefore(const Input& input, std::uint64_t fuel) {
  before_.run(input, {.maxSteps = fuel}, seenBefore_);
  stepsTaken_ += seenBefore_.steps;
  return seenBefore_;
}

Outcome Trial::runAfter(const Input& input) {
  if (seenBefore_.status == Status::UndefinedBehaviour) return Outcome::Freed;
  if (!seenBefore_.finished()) return Outcome::OutOfFuel;
  if (seenBefore_.undecided) return Outcome::Undecided;
  Outcome outcome = runChoice(input, {});
  const std::vector<FloatEvaluation> evaluations =
      otherEvaluations(seenBefore_.floats, seenAfter_.floats, after_.entry().module());
  const bool isOpen = seenAfter_.dependsOnChoice || outputDependsOnChoice_;
  if (outcome == Outcome::Agrees && isOpen) outcome = tryOtherChoices(input);
  if (outcome != Outcome::Agrees) return outcome;
  for (const FloatEvaluation& evaluation : evaluations) {
    if (const Outcome other = runChoice(input, {.floats = evaluation}); isFault(other))
      return other;
  }
  return outcome;
}

Outcome Trial::runChoice(const Input& input, Choice choice) {
  // The last term is for a pass that turns a long copy, or recursion, into a loop.
  const std::uint64_t rounds =
      std::max({kLeastRounds, kLoopRatio * (seenBefore_.iterations + 1), 4 * seenBefore_.steps});
  const RunSettings settings = {.role = Role::After,
                                .choice = choice,
                                .maxSteps = kAfterFuel + 4 * seenBefore_.steps,
                                .maxIterations = rounds,
                                .effectsBefore = seenBefore_.regions.back().words};
  after_.run(input, settings, seenAfter_);
  stepsTaken_ += seenAfter_.steps;
  outputDependsOnChoice_ = false;
  if (seenAfter_.undecided) return Outcome::Undecided;
  if (seenAfter_.finished()) return differs(input) ? Outcome::Mismatch : Outcome::Agrees;
  const bool isDiscarded =
      seenAfter_.status == Status::OutOfFuel && seenAfter_.iterations <= rounds;
  return isDiscarded ? Outcome::OutOfFuel : Outcome::NewUb;
}

Outcome Trial::tryOtherChoices(const Input& input) {
  const std::vector<Decision> decisions = seenAfter_.decisions;
  const ir::Inst* parting = nullptr;
  for (const Choice choice : kOtherChoices) {
    const Outcome outcome = runChoice(input, choice);
    if (isFault(outcome)) return outcome;
    if (parting == nullptr && !seenAfter_.undecided) {
      parting = partingBranch(decisions, seenAfter_.decisions);
    }
  }
  if (parting == nullptr) return Outcome::Agrees;
  seenAfter_.status = Status::UndefinedBehaviour;
  seenAfter_.cause = kUndefinedBranch;
  seenAfter_.place = parting;
  return Outcome::NewUb;
}

bool Trial::differs(const Input& input) {
  if (seenBefore_.discarded != seenAfter_.discarded) {
    difference_ = {.key = kDiscardedKey};
    return true;
  }
  for (const Region& region : seenBefore_.regions) {
    if (differs(input, region)) return true;
  }
  for (const Region& region : seenAfter_.regions) {
    if (region.kind == Region::Kind::Buffer &&
        findRegion(seenBefore_.regions, region.key) == nullptr &&
        differs(region.key, untouched(input, region), region.words)) {
      return true;
    }
  }
  return addressedMemoryDiffers() || (input.contains(kOthersKey) && barriersSawDifferently(input));
}

bool Trial::addressedMemoryDiffers() {
  for (const Observation* side : {&seenBefore_, &seenAfter_}) {
    for (const auto& [address, word] : side->memory.written()) {
      if (!differs(seenBefore_.memory.wordAt(address), seenAfter_.memory.wordAt(address))) continue;
      difference_ = {kMemoryKey, address};
      return true;
    }
  }
  return false;
}

bool Trial::differs(const Input& input, const Region& region) {
  const Region* other = findRegion(seenAfter_.regions, region.key);
  if (region.kind == Region::Kind::Stage) return stageOutputDiffers(region, other);
  if (other != nullptr) return differs(region.key, region.words, other->words);
  return differs(region.key, region.words, untouched(input, region));
}

/// A word that a program does not declare is undefined.
bool Trial::stageOutputDiffers(const Region& before, const Region* after) {
  const std::size_t common =
      std::min(before.words.size(), after != nullptr ? after->words.size() : 0);
  if (common != 0 && differs(before.key, std::span(before.words).first(common),
                             std::span(after->words).first(common))) {
    return true;
  }
  for (std::size_t index = common; index < before.words.size(); ++index) {
    const Cell word = before.words[index];
    if (word.isUnknown() || word.undefinedBits(32) == UINT32_MAX) continue;
    difference_ = {before.key, index};
    return true;
  }
  return false;
}

/// The lists of effects are equal by now, so both sides met the same barriers.
bool Trial::barriersSawDifferently(const Input& input) {
  for (const Region& seen : seenBefore_.buffersSeen) {
    const Region* other = findRegion(seenAfter_.buffersSeen, seen.key);
    const bool areAlike = other != nullptr && other->words.size() == seen.words.size();
    if (areAlike && differs(seen.key, seen.words, other->words)) return true;
  }
  for (const SharedPair& pair :
       matchShared(before_.interfaceFor(input), after_.interfaceFor(input))) {
    const Region& seen = seenBefore_.sharedSeen[pair.before];
    const Region& other = seenAfter_.sharedSeen[pair.after];
    if (!pair.isCertain || !differs(seen.key, seen.words, other.words)) continue;
    difference_.otherKey = other.key;
    return true;
  }
  return false;
}

bool Trial::differs(const std::string& key, std::span<const Cell> before,
                    std::span<const Cell> after) {
  const std::size_t common = std::min(before.size(), after.size());
  std::size_t index = 0;
  for (; index < common; ++index) {
    const bool isSame = before[index] == after[index] && before[index].doubt == 0;
    if (!isSame && differs(before[index], after[index])) break;
  }
  if (index == before.size() && index == after.size()) return false;
  difference_ = {key, index};
  return true;
}

bool Trial::differs(Cell before, Cell after) {
  const Agreement agreement = agreementOf({before, seenBefore_}, {after, seenAfter_});
  if (agreement == Agreement::DependsOnChoice) outputDependsOnChoice_ = true;
  return agreement == Agreement::Differs;
}

std::string Trial::describeDifference(const Counterexample& example) const {
  const auto& [key, word, otherKey] = difference_;
  if (key == kMemoryKey) {
    return fmt::format("the word at address {:#x} is {} before and {} after", word,
                       seenBefore_.memory.wordAt(word).bits, seenAfter_.memory.wordAt(word).bits);
  }
  if (key == kDiscardedKey) {
    return fmt::format("the fragment is discarded {}, but not {}",
                       seenBefore_.discarded ? "before" : "after",
                       seenBefore_.discarded ? "after" : "before");
  }
  return fmt::format("word {} of {} is {} before and {} after", word, placeNamed(key),
                     wordAsText(example.before, key, word),
                     wordAsText(example.after, otherKey.empty() ? key : otherKey, word));
}

Judgement Trial::describeFault(const Input& input, Outcome outcome) const {
  Counterexample example = {input, seenBefore_.output(input), seenAfter_.output(input)};
  for (Output* output : {&example.before, &example.after}) {
    std::erase_if(*output, [&](const auto& entry) {
      const bool isShown = outcome == Outcome::Mismatch &&
                           (entry.first == difference_.key || entry.first == difference_.otherKey);
      return isSeenAtBarriers(entry.first) && !isShown;
    });
  }
  Judgement judgement;
  if (outcome == Outcome::Mismatch) {
    // A buffer that only one program can write is shown for both.
    const auto given = input.find(difference_.key);
    for (Output* output : {&example.before, &example.after}) {
      if (given == input.end() || given->first.starts_with("builtin.")) continue;
      if (output->contains(given->first)) continue;
      std::vector<Word>& words = (*output)[given->first];
      for (const std::uint32_t bits : given->second) words.push_back({bits});
    }
    judgement.verdict = Verdict::Mismatch;
    judgement.detail = describeDifference(example);
  } else {
    Observation ending = {.cause = seenAfter_.cause, .place = seenAfter_.place};
    if (seenAfter_.status == Status::Repeats) ending.cause = "does not end: it repeats a state";
    if (seenAfter_.status == Status::OutOfFuel) {
      ending.cause = "does not end: it loops over 1,000 times as often";
    }
    judgement.verdict = Verdict::NewUb;
    judgement.detail = example.afterUb = ending.explain();
  }
  judgement.detail += remarkOn(seenAfter_.floats.evaluation);
  if (needsNegativeRemainder()) {
    judgement.detail += "; this run takes srem or smod of a negative operand, which Vulkan "
                        "defines only with maintenance8";
  }
  judgement.counterexample = std::move(example);
  return judgement;
}

} // namespace passproof::oracle
