#include "passproof/oracle/interpreter/shared_state.h"

#include <utility>

#include "passproof/oracle/interpreter/ports.h"
#include "passproof/oracle/interpreter/program.h"

namespace passproof::oracle {
namespace {

/// Everything is as in a new observation, except that the lists keep their memory.
void reset(Observation& observation) {
  Observation fresh = {.regions = std::move(observation.regions),
                       .sharedSeen = std::move(observation.sharedSeen),
                       .buffersSeen = std::move(observation.buffersSeen),
                       .intervals = std::move(observation.intervals),
                       .decisions = std::move(observation.decisions)};
  fresh.intervals.clear();
  fresh.decisions.clear();
  observation = std::move(fresh);
}

} // namespace

void SharedState::start(const Program& program, const Input& input, const RunSettings& runSettings,
                        Observation& runObservation) {
  settings = runSettings;
  observation = &runObservation;
  reset(runObservation);
  loadBuffers(program.interface(), input, runObservation);
  workgroup.start(program.code().workgroup);
  textures.reset();
  others = othersOf(input);
}

} // namespace passproof::oracle
