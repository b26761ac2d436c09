#include "passproof/oracle/interpreter/interpreter.h"

#include <algorithm>
#include <array>
#include <utility>

#include "passproof/ir/watch.h"
#include "passproof/oracle/interpreter/crowd/scheduler.h"

namespace passproof::oracle {

namespace {

bool haveSameOutputs(const Observation& one, const Observation& other) {
  return one.status == other.status && one.output() == other.output();
}

} // namespace

struct Interpreter::Instance {
  Instance(const ir::Inst& entry, SpecValues values, std::span<const ir::Inst* const> probes)
      : program(entry, std::move(values), probes) {}

  void run(const Input& input, const RunSettings& settings, Observation& observation,
           const Races::Reads* distrusted = nullptr, std::optional<std::uint64_t> garbling = {}) {
    shared.start(program, input, settings, observation);
    if (distrusted != nullptr) shared.races.distrust(*distrusted);
    shared.garbling = garbling;
    scheduler.run(input);
  }

  /// Whether an output changes when the reads that raced give something else.
  bool showsRacyReads(const Input& input, const RunSettings& settings, Observation& observation) {
    const Races::Reads reads = shared.races.racyReads();
    // A read that is early finds an undefined value, which would blur even a product with zero.
    Observation defined;
    run(input, settings, defined, &reads, 0);
    observation.steps += defined.steps;
    Observation garbled;
    return std::ranges::any_of(std::array{std::uint64_t{1}, ~std::uint64_t{0}},
                               [&](std::uint64_t garbling) {
                                 run(input, settings, garbled, &reads, garbling);
                                 observation.steps += garbled.steps;
                                 return garbled.status != Observation::Status::OutOfFuel &&
                                        !haveSameOutputs(defined, garbled);
                               });
  }

  /// Whether the run has no race once atomics order accesses, as they do in this one schedule.
  bool isOrderedByAtomics(const Input& input, const RunSettings& settings) {
    Observation trusting;
    shared.start(program, input, settings, trusting, true);
    scheduler.run(input);
    return trusting.conflict.empty() && shared.races.readRace().empty();
  }

  Program program;
  SharedState shared;
  Scheduler scheduler{program, shared};
};

Interpreter::Interpreter(const ir::Inst& entry, std::vector<const ir::Inst*> probes)
    : entry_(entry), probes_(std::move(probes)) {}
Interpreter::~Interpreter() = default;

const Interface& Interpreter::interfaceFor(const Input& input) {
  SpecValues values = specValuesOf(input);
  if (instance_ == nullptr || !instance_->program.adopt(values)) {
    instance_ = std::make_unique<Instance>(entry_, std::move(values), probes_);
  }
  return instance_->program.interface();
}

bool Interpreter::shapesTypes(const std::string& key) const {
  if (instance_ == nullptr) return false;
  const std::vector<std::uint32_t>& ids = instance_->program.statics().specsRead();
  return std::any_of(ids.begin(), ids.end(),
                     [&](std::uint32_t id) { return key == "spec." + std::to_string(id); });
}

void Interpreter::run(const Input& input, const RunSettings& settings, Observation& observation) {
  ir::Watch::poll();
  interfaceFor(input);
  instance_->run(input, settings, observation);
  if (!instance_->shared.hasRivals) return;

  const Races& races = instance_->shared.races;
  const bool isWary = settings.isCompared && settings.role == Role::Before;
  if (isWary && races.mayHandOver() && !(races.writeRace().empty() && races.readRace().empty())) {
    if (observation.conflict.empty()) observation.conflict = races.readRace();
    if (!instance_->isOrderedByAtomics(input, settings)) return;
    observation.conflict.clear();
    observation.undecided = true;
    return;
  }
  if (!observation.conflict.empty()) return;
  if (std::string race = races.readRace(); !race.empty()) {
    // Optimisers read ahead of the test that guards a load, and that is harmless if nothing comes
    // of it.
    const bool mayBeHarmless = settings.role == Role::After && observation.finished();
    if (!mayBeHarmless || instance_->showsRacyReads(input, settings, observation))
      observation.conflict = std::move(race);
  } else if (isWary && !races.contendedAtomics().empty()) {
    // Only at the end is it known which atomics another schedule could have given another result.
    const Races::Reads atomics = races.contendedAtomics();
    instance_->run(input, settings, observation, &atomics);
  }
}

} // namespace passproof::oracle
