#include "passproof/oracle/tester/trial.h"

#include <algorithm>
#include <array>

#include <fmt/core.h>

#include "passproof/ir/outside/contracts.h"
#include "passproof/oracle/causes.h"
#include "passproof/oracle/launch_keys.h"
#include "passproof/oracle/tester/builtins.h"
#include "passproof/oracle/tester/comparison.h"
#include "passproof/oracle/tester/evaluations.h"

namespace passproof::oracle {
namespace {

using Status = Observation::Status;

constexpr std::uint64_t kLoopRatio = 1000;
/// However little `before` loops, `after` gets this many rounds to end in.
constexpr std::uint64_t kLeastRounds = 1U << 16U;
constexpr std::uint64_t kAfterFuel = 1U << 26U;
constexpr std::uint64_t kSpoiledFuel = 1U << 18U;

constexpr std::array<Choice, 8> kOtherChoices = {{{~std::uint64_t{0}},
                                                  {1},
                                                  {2},
                                                  {0x8000000080008080},
                                                  {0x3F8000003F803C00},
                                                  {1, true},
                                                  {2, true},
                                                  {3, true}}};

/// The branch at which two runs part, if it is one that undefined bits steered.
const ir::Inst* partingBranch(const std::vector<Decision>& left,
                              const std::vector<Decision>& right) {
  for (std::size_t index = 0; index < std::min(left.size(), right.size()); ++index) {
    if (left[index].branch != right[index].branch) break;
    if (left[index].target != right[index].target) return left[index].branch;
  }
  return nullptr;
}

/// Gives the buffers that are one piece of memory the words of the longest.
void joinAliases(Input& input) {
  const auto listed = input.find(kAliasKey);
  if (listed == input.end()) return;
  std::vector<std::vector<std::uint32_t>*> buffers;
  for (const std::uint32_t binding : listed->second) {
    if (const auto buffer = input.find(keyOfBinding(binding)); buffer != input.end())
      buffers.push_back(&buffer->second);
  }
  if (buffers.empty()) return;
  const std::vector<std::uint32_t> words =
      **std::ranges::max_element(buffers, {}, [](const auto* buffer) { return buffer->size(); });
  for (std::vector<std::uint32_t>* buffer : buffers) *buffer = words;
}

/// Nothing if `after` is given the same.
std::optional<Input> inputOfAfter(const Input& input) {
  const std::string_view prefix = kAfterPrefix;
  std::optional<Input> own;
  for (auto entry = input.lower_bound(kAfterPrefix);
       entry != input.end() && entry->first.starts_with(prefix); ++entry) {
    if (!own) own = input;
    (*own)[entry->first.substr(prefix.size())] = entry->second;
  }
  return own;
}

} // namespace

void Trial::fit(Input& input, bool keepsShortBuffers) {
  const bool isDispatch = input.contains(kDispatchKey);
  for (Interpreter* side : {&before_, &after_}) {
    for (const Port& port : side->interfaceFor(input).ports) {
      if (port.kind == Port::Kind::Spec && port.type->width == 1 && input.contains(port.key)) {
        // An application must give a boolean as 0 or 1.
        for (std::uint32_t& word : input[port.key]) word = word != 0 ? 1 : 0;
      }
      if (port.kind == Port::Kind::Spec || (isDispatch && port.kind == Port::Kind::Builtin))
        continue;
      std::vector<std::uint32_t>& words = input[port.key];
      const bool mayBeShort =
          keepsShortBuffers && port.kind == Port::Kind::Buffer && !words.empty();
      if (words.size() < port.words && !mayBeShort) words.resize(port.words);
    }
  }
  const Interface& interface = before_.interfaceFor(input);
  settleBuiltins(input, interface.workgroupSize,
                 interface.contracts.at(ir::outside::kShadingSubject) == ir::outside::kPerSample);
  joinAliases(input);
}

const Observation& Trial::runBefore(const Input& input, std::uint64_t fuel) {
  before_.run(input,
              {.maxSteps = fuel,
               .isCompared = true,
               .blendsSamples = blendsSamples_,
               .tracesProbes = tracesProbes_},
              seenBefore_);
  stepsTaken_ += seenBefore_.steps;
  return seenBefore_;
}

Outcome Trial::runAfter(const Input& input) {
  isBlurred_ = false;
  if (seenBefore_.status == Status::UndefinedBehaviour || !seenBefore_.conflict.empty())
    return Outcome::Freed;
  if (!seenBefore_.finished()) return Outcome::OutOfFuel;
  if (seenBefore_.undecided) return Outcome::Undecided;

  Outcome outcome = runChoice(input, {});
  const bool isBlurred = isBlurred_;
  const std::vector<FloatEvaluation> evaluations =
      otherEvaluations(seenBefore_.floats, seenAfter_.floats, after_.entry().module());
  const bool hasOtherSchedule = seenAfter_.dependsOnSchedule;
  if (outcome == Outcome::Agrees && (seenAfter_.dependsOnChoice || outputDependsOnChoice_))
    outcome = tryOtherChoices(input);
  if (outcome != Outcome::Agrees) return outcome;
  for (const Schedule schedule : {Schedule::Reversed, Schedule::Lockstep}) {
    if (!hasOtherSchedule) break;
    if (const Outcome other = runChoice(input, {}, schedule); isFault(other)) return other;
  }
  for (const FloatEvaluation& evaluation : evaluations) {
    if (const Outcome other = runChoice(input, {.floats = evaluation}); isFault(other))
      return other;
  }
  isBlurred_ = isBlurred;
  return outcome;
}

Outcome Trial::runChoice(const Input& input, Choice choice, Schedule schedule) {
  // The last term is for a pass that turns a long copy, or recursion, into a loop.
  const std::uint64_t rounds = std::max(
      {kLeastRounds, kLoopRatio * (seenBefore_.iterations + 1), 4 * seenBefore_.mostSteps});
  const RunSettings settings = {.role = Role::After,
                                .choice = choice,
                                .maxSteps = (spoiled_ ? kSpoiledFuel : kAfterFuel) +
                                            4 * seenBefore_.mostSteps,
                                .maxIterations = rounds,
                                .isCompared = true,
                                .before = &seenBefore_,
                                .schedule = schedule,
                                .blendsSamples = blendsSamples_,
                                .spoiled = spoiled_,
                                .spoilage = spoilage_,
                                .tracesProbes = tracesProbes_};
  const std::optional<Input> own = inputOfAfter(input);
  after_.run(own ? *own : input, settings, seenAfter_);
  stepsTaken_ += seenAfter_.steps;

  outputDependsOnChoice_ = false;
  return seenAfter_.undecided ? Outcome::Undecided : judge(input);
}

bool Trial::seemsFaulty(const Input& input) {
  runChoice(input, {});
  return isFault(judge(input));
}

Outcome Trial::judge(const Input& input) {
  if (seenAfter_.conflict.empty() && seenAfter_.finished())
    seenAfter_.conflict = overreachOf(seenBefore_, seenAfter_);
  if (!seenAfter_.conflict.empty()) return Outcome::NewUb;
  if (!seenAfter_.finished())
    return seenAfter_.status == Status::OutOfFuel ? Outcome::TooSlow : Outcome::NewUb;
  const Comparison comparison(input, seenBefore_, seenAfter_);
  outputDependsOnChoice_ = comparison.dependsOnChoice();
  isBlurred_ = comparison.isBlurred();
  return comparison.differs() ? Outcome::Mismatch : Outcome::Agrees;
}

bool Trial::showsSpoiled(const Input& input, std::uint32_t probe, unsigned way) {
  spoiled_ = probe;
  spoilage_ = way;
  const Outcome outcome = runChoice(input, {});
  spoiled_.reset();
  return isFault(outcome) || outcome == Outcome::TooSlow;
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

Judgement Trial::describeFault(const Input& input, Outcome outcome) const {
  Counterexample example = {input, seenBefore_.output(), seenAfter_.output()};
  Judgement judgement;
  if (outcome == Outcome::Mismatch) {
    judgement.verdict = Verdict::Mismatch;
    judgement.detail = Comparison(input, seenBefore_, seenAfter_).describe(example);
  } else {
    Observation ending = {.cause = seenAfter_.cause, .place = seenAfter_.place};
    if (seenAfter_.status == Status::Repeats) ending.cause = "does not end: it repeats a state";
    if (seenAfter_.status == Status::NeverLeaves)
      ending.cause = "does not end: it never leaves a loop";
    judgement.verdict = Verdict::NewUb;
    judgement.detail = example.afterUb =
        seenAfter_.conflict.empty() ? ending.explain() : seenAfter_.conflict;
    example.after.clear();
  }
  if (inputOfAfter(input)) judgement.detail += "; the two interpolate an input differently";
  judgement.detail += remarkOn(seenAfter_.floats.evaluation);
  if (needsNegativeRemainder()) {
    judgement.detail += "; this run takes srem or smod of a negative operand, which Vulkan "
                        "defines only with maintenance8";
  }
  judgement.counterexample = std::move(example);
  return judgement;
}

} // namespace passproof::oracle
