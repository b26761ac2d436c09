#include "passproof/oracle/interpreter/checkpoint.h"

#include <algorithm>
#include <bit>

#include "passproof/oracle/interpreter/steps.h"

namespace passproof::oracle {
namespace {

constexpr unsigned kMostWidenings = 16;
constexpr std::uint64_t kStepsForEachRound = 1U << 18U;

bool repeatsBeyondCells(const InvocationState& state, const Checkpoint& old) {
  const Observation& seen = state.observation();
  return old.step == state.next && old.meetings == state.meetings && old.stack == state.stack &&
         old.memory == seen.memory.written() && old.texels == seen.texels;
}

/// Makes unknown what has changed, or was unknown. Returns whether anything is so for the first
/// time.
bool widen(const std::vector<Cell>& old, std::vector<Cell>& cells) {
  bool isWider = old.size() != cells.size();
  for (std::size_t index = 0; index < std::min(old.size(), cells.size()); ++index) {
    const Cell was = old[index];
    Cell& cell = cells[index];
    if (!was.isUnknown() && was == cell) continue;
    // A counter that steps by two keeps its lowest bit.
    const auto same = static_cast<std::uint32_t>(was.settledBits() & cell.settledBits() &
                                                 ~(was.bits ^ cell.bits));
    const auto settled =
        static_cast<std::uint32_t>(ir::lowMask(static_cast<unsigned>(std::countr_one(same))));
    isWider = isWider || !was.isUnknown() || settled != was.settledBits();
    cell = Cell::unknown(cell.bits, settled);
  }
  return isWider;
}

/// Runs to the watched loop's header. False if that was not the only way to go.
bool runRound(InvocationState& state) {
  const std::uint64_t trips = state.trips[*state.watchedLoop];
  state.shared.settings.maxSteps = state.fuel.steps + kStepsForEachRound;
  runSteps(state);
  return state.pause == Pause::Yields && !state.observation().undecided &&
         state.trips[*state.watchedLoop] == trips + 1;
}

} // namespace

void takeCheckpoint(InvocationState& state) {
  const Observation& observation = state.observation();
  Checkpoint& checkpoint = state.checkpoint;
  checkpoint.step = state.next;
  checkpoint.meetings = state.meetings;
  checkpoint.stack = state.stack;
  checkpoint.cells = state.cells;
  checkpoint.workgroup = state.shared.workgroup.cells;
  checkpoint.memory = observation.memory.written();
  checkpoint.texels = observation.texels;
  checkpoint.hint = Checkpoint::kNoHint;
  checkpoint.buffers.resize(observation.bufferCount);
  for (std::size_t index = 0; index < checkpoint.buffers.size(); ++index) {
    checkpoint.buffers[index] = observation.regions[index].words;
  }
}

bool repeatsCheckpoint(InvocationState& state) {
  Checkpoint& old = state.checkpoint;
  if (old.step != state.next || old.meetings != state.meetings) return false;
  if (old.cells.size() != state.cells.size()) return false;
  if (old.hint != Checkpoint::kNoHint && old.cells[old.hint] != state.cells[old.hint]) return false;
  if (const auto differing = std::ranges::mismatch(old.cells, state.cells).in1;
      differing != old.cells.end()) {
    old.hint = static_cast<std::size_t>(differing - old.cells.begin());
    return false;
  }
  for (std::size_t index = 0; index < old.buffers.size(); ++index) {
    if (old.buffers[index] != state.observation().regions[index].words) return false;
  }
  return old.workgroup == state.shared.workgroup.cells && repeatsBeyondCells(state, old);
}

bool neverLeavesLoop(InvocationState& state) {
  if (state.observation().undecided) return false;
  state.watchedLoop = lowHalf(
      static_cast<std::uint64_t>(std::ranges::max_element(state.trips) - state.trips.begin()));
  bool isOnCourse = runRound(state);
  for (unsigned round = 0; isOnCourse && round < kMostWidenings; ++round) {
    takeCheckpoint(state);
    const Checkpoint& old = state.checkpoint;
    isOnCourse = runRound(state) && repeatsBeyondCells(state, old);
    bool isWider = widen(old.cells, state.cells);
    isWider |= widen(old.workgroup, state.shared.workgroup.cells);
    for (std::size_t index = 0; index < old.buffers.size(); ++index) {
      isWider |= widen(old.buffers[index], state.observation().regions[index].words);
    }
    if (isOnCourse && !isWider) return true;
  }
  state.observation().undecided = false;
  return false;
}

} // namespace passproof::oracle
