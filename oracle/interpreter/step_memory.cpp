#include "passproof/oracle/interpreter/step_memory.h"

#include <algorithm>

#include "passproof/oracle/interpreter/effects.h"
#include "passproof/oracle/interpreter/faults.h"
#include "passproof/oracle/interpreter/step_cells.h"

namespace passproof::oracle {
namespace {

constexpr Cell kOutOfRange = Cell::undefined(0);

} // namespace

bool indexPointer(InvocationState& state, const Step& step) {
  const Cell base = state.cells[step.a];
  const Cell position = state.cells[step.b];
  Cell& result = state.cells[step.to];
  result = kOutOfRange;
  if (base.doubt != 0) return true;
  if (!steerBy(state, position, "an undefined index")) return false;
  const std::int64_t at = ir::signExtend(position.bits, step.width);
  bool isInRange = at >= 0 && at <= INT32_MAX;
  const std::uint64_t offset = static_cast<std::uint64_t>(isInRange ? at : 0) * step.c;
  std::uint64_t start = base.bits;
  if (step.action == Action::Index) {
    isInRange = isInRange && at < step.d;
  } else if (step.action == Action::IndexUnsized) {
    isInRange = isInRange && at < highHalf(base.bits);
    start = lowHalf(base.bits);
  } else if (isInRange) {
    Region& buffer = state.observation().regions[highHalf(base.bits)];
    const std::uint64_t words = (lowHalf(base.bits) + offset + step.c + 3) / 4;
    buffer.wordsWanted = std::max(buffer.wordsWanted, words);
    isInRange = words <= buffer.words.size();
  }
  if (isInRange) result = {start + offset};
  return isInRange || state.settings().role == Role::After || trap(state, "an index out of range");
}

bool accessLocal(InvocationState& state, const Step& step) {
  Cell* cells = state.cells.data();
  const Cell pointer = cells[step.a];
  const std::uint32_t at = lowHalf(pointer.bits);
  if (pointer.doubt != 0) return trap(state, kBadAccess);
  if (std::uint64_t{at} + step.c > state.cells.size() ||
      (step.action == Action::Unbox && highHalf(pointer.bits) != step.c)) {
    refuseWrongType();
  }
  if (step.action == Action::Store) {
    copyCells(state, cells + at, cells + step.b, step.c);
  } else {
    copyCells(state, cells + step.to, cells + at, step.c);
  }
  return true;
}

bool accessBuffer(InvocationState& state, const Step& step) {
  if (state.isDiscarded && step.action == Action::Write) return true;
  const Cell pointer = state.cells[step.a];
  if (pointer.doubt != 0) return trap(state, kBadAccess);
  Region& buffer = state.observation().regions[highHalf(pointer.bits)];
  const std::uint64_t offset = std::uint64_t{lowHalf(pointer.bits)} + step.b;
  const std::uint64_t bytes = 4 * buffer.words.size();
  if (step.action == Action::BufferLength) {
    state.cells[step.to] = {offset < bytes ? (bytes - offset) / step.c : 0};
    return true;
  }
  const std::uint64_t end = offset + bytesOfScalar(step.width);
  if (end > bytes) {
    buffer.wordsWanted = std::max(buffer.wordsWanted, (end + 3) / 4);
    return trap(state, kBadAccess);
  }
  Cell& value = state.cells[step.c];
  if (step.action == Action::Read) {
    value = fetchScalar(buffer.words.data(), offset, step.width);
  } else if (!buffer.isOutput) {
    return trap(state, "a store to a readonly buffer");
  } else {
    depositScalar(buffer.words.data(), offset, step.width, value, state.observation().intervals);
    if (value.undefinedBits(step.width) != ir::lowMask(step.width)) {
      state.observation().storedDefinedBits = true;
    }
  }
  if (step.flags != 0 && !state.isDiscarded) recordVolatile(state, step, buffer, offset);
  return true;
}

} // namespace passproof::oracle
