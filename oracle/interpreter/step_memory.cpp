// The steps that use a pointer.

#include "passproof/oracle/interpreter/step_memory.h"

#include <algorithm>

#include "passproof/oracle/interpreter/effects.h"
#include "passproof/oracle/interpreter/faults.h"
#include "passproof/oracle/interpreter/shared_scalar.h"
#include "passproof/oracle/interpreter/step_cells.h"

namespace passproof::oracle {
namespace {

constexpr Cell kOutOfRange = Cell::undefined(0);

bool isInRange(InvocationState& state, const Step& step, Cell base, std::uint64_t index) {
  const std::int64_t at = ir::signExtend(index, step.width);
  if (at < 0 || at > INT32_MAX) return false;
  if (step.action == Action::Index) return at < step.d;
  if (step.action == Action::IndexUnsized) return at < highHalf(base.bits);
  const std::uint32_t region = highHalf(base.bits);
  Region& buffer =
      state.observation()
          .regions[state.shared.buffers[region].isAlias ? *state.shared.aliases.region : region];
  const std::uint64_t words =
      (lowHalf(base.bits) + static_cast<std::uint64_t>(at + 1) * step.c + 3) / 4;
  buffer.wordsWanted = std::max(buffer.wordsWanted, words);
  return words <= buffer.words.size();
}

/// What was loaded through a pointer that could have been another.
void blur(const InvocationState& state, Cell pointer, Cell* cells, std::uint32_t count) {
  if (pointer.doubt == 0) return;
  for (Cell& cell : std::span(cells, count))
    cell = state.settings().isCompared ? Cell::unknown(cell.bits) : Cell::undefined(cell.bits);
}

} // namespace

bool isUsable(InvocationState& state, Cell pointer, bool writes) {
  if (pointer.doubt == 0) return true;
  if (!pointer.isUnknown() || state.watchedLoop) return trap(state, kBadAccess);
  if (writes && !state.settings().isCompared) return trap(state, "a store at an undefined index");
  if (writes) state.observation().undecided = true;
  return true;
}

/// An address that is out of range is harmless until it is used.
bool indexPointer(InvocationState& state, const Step& step) {
  const Cell base = state.cells[step.a];
  const Cell position = state.cells[step.b];
  Cell& result = state.cells[step.to];
  result = kOutOfRange;
  if (base.doubt != 0 && !base.isUnknown()) return true;

  // In `before`, undefined bits may be any: the pointer is valid only if it is for all of them.
  const std::uint64_t open =
      state.settings().role == Role::Before ? position.undefinedBits(step.width) : 0;
  if (open == 0) steerBy(state, position, "an undefined index");
  if (!isInRange(state, step, base, position.bits | open)) return true;
  const std::uint64_t start = step.action == Action::IndexUnsized ? lowHalf(base.bits) : base.bits;
  const std::uint64_t bits = start + position.bits * step.c;
  result = open != 0 || base.doubt != 0 ? Cell::unknown(bits) : Cell{bits};
  return true;
}

bool accessLocal(InvocationState& state, const Step& step) {
  Cell* cells = state.cells.data();
  const Cell pointer = cells[step.a];
  const std::uint32_t at = lowHalf(pointer.bits);
  if (!isUsable(state, pointer, step.action == Action::Store)) return false;
  if (std::uint64_t{at} + step.c > state.cells.size() ||
      (step.action == Action::Unbox && highHalf(pointer.bits) != step.c)) {
    refuseWrongType();
  }
  if (step.action == Action::Store) {
    copyCells(state, cells + at, cells + step.b, step.c);
  } else {
    copyCells(state, cells + step.to, cells + at, step.c);
    blur(state, pointer, cells + step.to, step.c);
  }
  return true;
}

bool accessBuffer(InvocationState& state, const Step& step) {
  const bool writes = step.action == Action::Write;
  if (state.isDiscarded && writes) return true;
  const Cell pointer = state.cells[step.a];
  if (!isUsable(state, pointer, writes)) return false;
  const std::uint32_t region = highHalf(pointer.bits);
  const std::uint64_t offset = std::uint64_t{lowHalf(pointer.bits)} + step.b;
  if (step.action == Action::BufferLength) {
    const std::uint64_t bytes = 4 * state.observation().regions[region].words.size();
    state.cells[step.to] = {offset < bytes ? (bytes - offset) / step.c : 0};
    return true;
  }
  std::optional<SharedScalar> scalar =
      SharedScalar::inBuffer(state, region, offset, step.width, writes);
  if (!scalar) return false;
  if (pointer.doubt != 0) {
    // It could have been further on, so no input may cut the buffer short here.
    Region& buffer =
        state.observation()
            .regions[state.shared.buffers[region].isAlias ? *state.shared.aliases.region : region];
    buffer.wordsUsed = buffer.words.size();
  }
  Cell& value = state.cells[step.c];
  if (writes) {
    scalar->store(static_cast<Sharing>(step.d), value);
  } else {
    value = scalar->load(static_cast<Sharing>(step.d));
    blur(state, pointer, &value, 1);
  }
  if (step.flags != 0 && !state.isDiscarded) {
    Cell place{offset};
    blur(state, pointer, &place, 1);
    recordVolatile(state, step, region, place);
  }
  return true;
}

bool accessWorkgroup(InvocationState& state, const Step& step) {
  WorkgroupMemory& memory = state.shared.workgroup;
  Cell* cells = state.cells.data();
  const Cell pointer = cells[step.a];
  if (!isUsable(state, pointer, step.action != Action::LoadShared)) return false;
  const std::uint32_t first = lowHalf(pointer.bits);
  if (std::uint64_t{first} + step.c > memory.cells.size()) refuseWrongType();
  if (step.action == Action::FillShared) {
    if (!memory.isFilled) copyCells(state, memory.cells.data() + first, cells + step.b, step.c);
    return true;
  }
  for (std::uint32_t index = 0; index < step.c; ++index) {
    SharedScalar scalar = SharedScalar::inWorkgroup(state, first + index);
    if (step.action == Action::StoreShared) {
      scalar.store(static_cast<Sharing>(step.d), cells[step.b + index]);
    } else {
      cells[step.to + index] = scalar.load(static_cast<Sharing>(step.d));
    }
  }
  if (step.action == Action::LoadShared) blur(state, pointer, cells + step.to, step.c);
  state.fuel.spend(step.c / 4);
  return true;
}

} // namespace passproof::oracle
