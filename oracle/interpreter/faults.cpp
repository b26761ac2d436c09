#include "passproof/oracle/interpreter/faults.h"

namespace passproof::oracle {
namespace {

using Status = Observation::Status;

/// For the existentials, intervals and effects of one run, together.
constexpr std::size_t kMaxRecords = 1U << 22U;

} // namespace

bool stop(InvocationState& state, Status status, const char* cause) {
  state.ending = {status, cause, state.place()};
  return pauseAt(state, Pause::Faulted);
}

bool trap(InvocationState& state, const char* cause) {
  return stop(state, Status::UndefinedBehaviour, cause);
}

bool trap(InvocationState& state, TrapCause cause) {
  switch (cause) {
  case TrapCause::Unreachable: return trap(state, "reaching `unreachable`");
  case TrapCause::MissingValue:
    return trap(state, "use of a table, type or function that does not exist");
  case TrapCause::WrongType: return trap(state, "a value without the type that is assumed of it");
  case TrapCause::SmallPayload: return trap(state, "a payload too small for its value");
  }
  return false;
}

void refuse(const InvocationState& state, const Step& step) {
  const Observation refusal = {.cause = state.code.refusals[step.a].what(), .place = state.place()};
  throw ir::Unsupported(refusal.explain(), refusal.place->position());
}

void refuseWrongType() {
  throw ir::Unsupported("a value whose type at run time is not the one declared");
}

bool steerBy(InvocationState& state, Cell value, const char* cause) {
  if (value.doubt == 0) return true;
  if (value.isLoose()) {
    state.observation().undecided = true;
    return true;
  }
  state.observation().dependsOnChoice = true;
  return state.settings().role == Role::After || trap(state, cause);
}

bool hasFuel(InvocationState& state) {
  Fuel& fuel = state.fuel;
  fuel.pollIfDue();
  if (fuel.steps > state.settings().maxSteps) {
    return stop(state, Status::OutOfFuel, "running out of fuel");
  }
  const Observation& seen = state.observation();
  if (state.heap.size() + seen.intervals.size() + state.effects.size() > kMaxRecords) {
    return stop(state, Status::OutOfFuel, "running out of memory");
  }
  return true;
}

} // namespace passproof::oracle
