#include "passproof/fuzz/reduce/defined_inputs.h"

#include <algorithm>

#include "passproof/oracle/launch_keys.h"
#include "passproof/oracle/tester/crowds.h"
#include "passproof/oracle/tester/inputs.h"

namespace passproof::fuzz {
namespace {

bool definesAllOutputs(const oracle::Observation& run) {
  const auto isUndefined = [](oracle::Cell word) {
    return word.doubt != 0 && word.undefinedBits(32) != 0 && !word.isAnyNan();
  };
  return std::none_of(run.regions.begin(), run.regions.end(), [&](const oracle::Region& region) {
    return region.isOutput && std::any_of(region.words.begin(), region.words.end(), isUndefined);
  });
}

bool endsWithoutRace(const oracle::Observation& run) {
  return run.finished() && run.conflict.empty();
}

oracle::Input filledWith(oracle::Input input, std::uint32_t word) {
  for (auto& [key, words] : input) {
    const bool picksWorkgroup = key == oracle::kFirstGroupKey && oracle::isCrowded(input);
    if (key.starts_with("spec.") || oracle::isLaunchKey(key) || picksWorkgroup) continue;
    std::ranges::fill(words, word);
  }
  return input;
}

} // namespace

DefinedInputs::DefinedInputs(const ir::Module& module, const oracle::Judgement& fault) {
  for (const ir::Inst* entry : module.roots()) {
    try {
      addSamples(*entry, fault);
    } catch (const ir::Error&) {
      continue;
    }
  }
}

void DefinedInputs::addSamples(const ir::Inst& entry, const oracle::Judgement& fault) {
  constexpr unsigned kTries = 16;
  constexpr unsigned kCrowdedTries = 4;
  constexpr std::uint64_t kSampleFuel = 1U << 18U;
  constexpr std::uint64_t kCounterexampleFuel = 1U << 24U;
  oracle::Trial trial(entry, entry);
  oracle::InputSource source(trial);
  oracle::Crowds crowds(trial);
  const auto sample = [&](oracle::Input input, std::uint64_t fuel) {
    trial.fit(input);
    const oracle::Observation& run = trial.runBefore(input, fuel);
    while (!run.finished() && source.lengthen(input, run)) trial.runBefore(input, fuel);
    if (!endsWithoutRace(run)) return;
    // Folding a branch can make a loop run longer, but a candidate that never ends must be cheap.
    samples_.push_back({entry.name(), std::move(input), (4 * run.mostSteps) + 4096,
                        definesAllOutputs(run), run.metNegativeRemainder});
  };
  if (fault.counterexample && fault.entry == entry.name()) {
    sample(fault.counterexample->input, kCounterexampleFuel);
  }
  oracle::Input input;
  for (unsigned tries = 0; tries < (source.isEmpty() ? 1 : kTries); ++tries) {
    source.next(input, tries % 4 == 0);
    if (crowds.areNeeded(input)) crowds.gather(input, source);
    sample(input, kSampleFuel);
  }
  // These show a divisor, a shift or an index that has lost its guard.
  sample(filledWith(input, 0), kSampleFuel);
  sample(filledWith(input, UINT32_MAX), kSampleFuel);
  // Invocations that never wait for each other can come to race too, and so can aliased buffers.
  for (unsigned tries = 0; tries < kCrowdedTries && crowds.mayMatter(); ++tries) {
    source.next(input, tries == 0);
    crowds.vary(input, source);
    sample(input, kSampleFuel);
  }
}

std::vector<oracle::Input> DefinedInputs::inputsOf(const std::string& entry) const {
  std::vector<oracle::Input> inputs;
  for (const Sample& sample : samples_) {
    if (sample.entry == entry) inputs.push_back(sample.input);
  }
  return inputs;
}

bool DefinedInputs::holdFor(const ir::Module& module) const try {
  oracle::Observation run;
  for (const ir::Inst* entry : module.roots()) {
    std::optional<oracle::Interpreter> interpreter;
    for (const Sample& sample : samples_) {
      if (sample.entry != entry->name()) continue;
      if (!interpreter) interpreter.emplace(*entry);
      interpreter->run(sample.input, {.maxSteps = sample.fuel}, run);
      if (!endsWithoutRace(run) || (sample.definesAllOutputs && !definesAllOutputs(run)))
        return false;
      if (run.metNegativeRemainder && !sample.metNegativeRemainder) return false;
    }
  }
  return true;
} catch (const ir::Error&) {
  return false;
}

} // namespace passproof::fuzz
