#include "passproof/oracle/run.h"

#include "passproof/oracle/interpreter/interpreter.h"

namespace passproof::oracle {

RunResult run(const ir::Inst& entry, const Input& input) {
  // About a second's work, and more than the tester gives any input.
  constexpr std::uint64_t kFuel = 1U << 28U;
  Interpreter interpreter(entry);
  Observation observation;
  interpreter.run(input, {.nearestFloats = true, .maxSteps = kFuel}, observation);
  if (!observation.conflict.empty())
    return {.status = RunResult::Status::UndefinedBehaviour, .detail = observation.conflict};
  if (observation.finished()) return {.output = observation.output()};
  const bool traps = observation.status == Observation::Status::UndefinedBehaviour;
  return {.status = traps ? RunResult::Status::UndefinedBehaviour : RunResult::Status::OutOfFuel,
          .detail = observation.explain()};
}

} // namespace passproof::oracle
