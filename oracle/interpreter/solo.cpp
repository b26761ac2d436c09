#include "passproof/oracle/interpreter/solo.h"

#include "passproof/oracle/interpreter/named_values.h"
#include "passproof/oracle/interpreter/ports.h"

namespace passproof::oracle {
namespace {

/// Of one variable or buffer, over all barriers. What comes later is still compared at the end.
constexpr std::size_t kMostWordsSeen = 1U << 14U;

/// The new values do not depend on which variable it is, as no name for that outlives every pass.
void shareWorkgroup(const Code& code, SharedState& shared, Invocation& invocation) {
  const std::uint64_t round = shared.others.hashAt(invocation.meetings());
  auto seen = shared.observation->sharedSeen.begin();
  for (const SharedCells& variable : code.shared) {
    Cell* cells = shared.workgroup.at(variable.at);
    std::vector<Cell>& words = (seen++)->words;
    const bool isKept = words.size() < kMostWordsSeen;
    if (!isKept && shared.others.seed == 0) continue;
    for (std::size_t index = 0; index < variable.leaves.size(); ++index) {
      const Type& type = *variable.leaves[index].type;
      const bool isOutput = variable.isRead[index] || shared.settings.nearestFloats;
      const Cell shown = isOutput ? cells[index] : Cell::unknown(cells[index].bits);
      if (isKept) appendScalar(words, type.width, shown, shared.observation->intervals);
      if (shared.others.seed != 0)
        cells[index] = leftByOthers(type, Choice::scramble(round + index));
    }
    invocation.fuel().spend(variable.leaves.size() / 4);
  }
}

/// The others put back the first contents, with the lowest bit flipped at every other meeting.
void shareBuffers(const Others& others, Observation& observation, Invocation& invocation) {
  for (std::size_t index = 0; index < observation.buffersSeen.size(); ++index) {
    Region& buffer = observation.regions[index];
    if (!buffer.isOutput) continue;
    std::vector<Cell>& seen = observation.buffersSeen[index].words;
    if (seen.size() < kMostWordsSeen)
      seen.insert(seen.end(), buffer.words.begin(), buffer.words.end());
    invocation.fuel().spend(buffer.words.size() / 4);
    if (!others.writeBuffers) continue;
    const auto first = others.input->find(buffer.key);
    for (std::size_t word = 0; word < buffer.words.size(); ++word) {
      const std::uint32_t bits = first != others.input->end() ? first->second[word] : 0;
      buffer.words[word] = {bits ^ (invocation.meetings() & 1U)};
    }
  }
}

void passBarrier(const Code& code, SharedState& shared, Invocation& invocation) {
  const std::uint64_t covered = invocation.covered();
  if ((covered & ir::kCoversWorkgroup) != 0) shareWorkgroup(code, shared, invocation);
  if ((covered & ir::kCoversStorage) != 0) {
    shareBuffers(shared.others, *shared.observation, invocation);
  }
}

void reportEnd(const Program& program, Invocation& invocation, Observation& observation) {
  observation.status = invocation.ending().status;
  observation.cause = invocation.ending().cause;
  observation.place = invocation.ending().place;
  observation.steps = invocation.fuel().steps;
  observation.iterations = invocation.fuel().iterations;
  observation.longestLoop = invocation.fuel().longestLoop;
  observation.discarded = invocation.isDiscarded();
  if (observation.finished() && !observation.discarded) {
    storeResults(program, invocation.cells().data(), observation);
  }
}

} // namespace

void runSolo(const Program& program, SharedState& shared, Invocation& invocation) {
  while (true) {
    switch (invocation.resume()) {
    case Pause::Barrier: passBarrier(program.code(), shared, invocation); break;
    case Pause::Collective:
      evaluateNamed(invocation.waitsAt(), invocation.cells().data(), shared);
      break;
    case Pause::Finished:
    case Pause::Faulted: reportEnd(program, invocation, *shared.observation); return;
    }
  }
}

} // namespace passproof::oracle
