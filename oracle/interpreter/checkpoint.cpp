#include "passproof/oracle/interpreter/checkpoint.h"

#include <algorithm>

namespace passproof::oracle {
namespace {

bool repeatsCellsBetween(const Cell* cells, std::size_t from, std::size_t to, Checkpoint& old) {
  const Cell* differing = std::mismatch(cells + from, cells + to, old.cells.data() + from).first;
  if (differing == cells + to) return true;
  old.hint = static_cast<std::size_t>(differing - cells);
  return false;
}

/// The cells that stand for workgroup memory are left out, as they are refreshed before each use.
bool repeatsCells(InvocationState& state) {
  Checkpoint& old = state.checkpoint;
  const std::vector<Cell>& cells = state.cells;
  std::size_t from = 0;
  for (const CellRange variable : state.code.workgroup) {
    if (!repeatsCellsBetween(cells.data(), from, variable.at, old)) return false;
    from = variable.at + variable.count;
  }
  return repeatsCellsBetween(cells.data(), from, cells.size(), old);
}

bool repeatsSharedState(const SharedState& shared, const Checkpoint& old) {
  for (std::size_t index = 0; index < old.buffers.size(); ++index) {
    if (old.buffers[index] != shared.observation->regions[index].words) return false;
  }
  return old.workgroup == shared.workgroup.cells() &&
         old.memory == shared.observation->memory.written();
}

} // namespace

void takeCheckpoint(InvocationState& state) {
  const Observation& observation = state.observation();
  Checkpoint& checkpoint = state.checkpoint;
  checkpoint.step = state.next;
  checkpoint.meetings = state.meetings;
  checkpoint.stack = state.stack;
  checkpoint.cells = state.cells;
  checkpoint.workgroup = state.shared.workgroup.cells();
  checkpoint.memory = observation.memory.written();
  checkpoint.hint = Checkpoint::kNoHint;
  // The last region is the list of effects, which nothing reads.
  checkpoint.buffers.resize(observation.regions.size() - 1);
  for (std::size_t index = 0; index < checkpoint.buffers.size(); ++index) {
    checkpoint.buffers[index] = observation.regions[index].words;
  }
}

bool repeatsCheckpoint(InvocationState& state) {
  const Checkpoint& old = state.checkpoint;
  if (old.step != state.next || old.meetings != state.meetings) return false;
  if (old.cells.size() != state.cells.size()) return false;
  if (old.hint != Checkpoint::kNoHint && old.cells[old.hint] != state.cells[old.hint]) return false;
  return repeatsCells(state) && old.stack == state.stack && repeatsSharedState(state.shared, old);
}

} // namespace passproof::oracle
