// The machine's steps that move cells about: copies, pointers, buffers and existentials.

#include <algorithm>

#include "passproof/ir/constants.h"
#include "passproof/oracle/interpreter/machine.h"

namespace passproof::oracle {
namespace {

constexpr Cell kOutOfRange = Cell::undefined(0);
constexpr const char* kBadAccess = "an access out of range";
constexpr std::uint32_t kBoxHeader = 2;

} // namespace

void Machine::copyCells(std::uint32_t to, const Cell* from, std::uint32_t count) {
  Cell* cells = code_.cells.data() + to;
  for (std::uint32_t index = 0; index < count; ++index) cells[index] = from[index];
  countSteps(count / 4);
}

void Machine::undefine(const Step& step) {
  const std::uint64_t mask = ir::lowMask(step.width);
  for (std::uint32_t index = 0; index < step.c; ++index) {
    const std::uint64_t bits = settings_.choice.valueFor(joinHalves(step.d, step.b + index)) & mask;
    code_.cells[step.to + index] = Cell::undefined(step.a != 0 ? kArbitraryExistential : bits);
  }
  countSteps(step.c / 4);
}

void Machine::choose(const Step& step) {
  const Cell condition = code_.cells[step.a];
  copyCells(step.to, &code_.cells[condition.bits != 0 ? step.b : step.c], step.d);
  if (condition.doubt == 0) return;
  for (std::uint32_t index = 0; index < step.d; ++index) {
    Cell& result = code_.cells[step.to + index];
    if (condition.isLoose()) {
      const bool isMoot = code_.cells[step.b + index] == code_.cells[step.c + index];
      if (!isMoot) result = Cell::unknown(result.bits);
    } else if (result.isLoose() && settings_.role == Role::After) {
      observation_->dependsOnChoice = true;
    } else {
      result = Cell::undefined(result.bits);
    }
  }
}

bool Machine::index(const Step& step) {
  const Cell base = code_.cells[step.a];
  const Cell position = code_.cells[step.b];
  Cell& result = code_.cells[step.to];
  result = kOutOfRange;
  if (base.doubt != 0) return true;
  if (!steerBy(position, "an undefined index")) return false;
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
    Region& buffer = observation_->regions[highHalf(base.bits)];
    const std::uint64_t words = (lowHalf(base.bits) + offset + step.c + 3) / 4;
    buffer.wordsWanted = std::max(buffer.wordsWanted, words);
    isInRange = words <= buffer.words.size();
  }
  if (isInRange) result = {start + offset};
  return isInRange || settings_.role == Role::After || trap("an index out of range");
}

bool Machine::accessLocal(const Step& step) {
  const Cell pointer = code_.cells[step.a];
  const std::uint32_t at = lowHalf(pointer.bits);
  if (pointer.doubt != 0) return trap(kBadAccess);
  if (std::uint64_t{at} + step.c > code_.cells.size() ||
      (step.action == Action::Unbox && highHalf(pointer.bits) != step.c)) {
    throw ir::Unsupported("a value whose type at run time is not the one declared");
  }
  if (step.action == Action::Store) {
    copyCells(at, code_.cells.data() + step.b, step.c);
  } else {
    copyCells(step.to, code_.cells.data() + at, step.c);
  }
  return true;
}

bool Machine::accessBuffer(const Step& step) {
  if (observation_->discarded && step.action == Action::Write) return true;
  const Cell pointer = code_.cells[step.a];
  if (pointer.doubt != 0) return trap(kBadAccess);
  Region& buffer = observation_->regions[highHalf(pointer.bits)];
  const std::uint64_t offset = std::uint64_t{lowHalf(pointer.bits)} + step.b;
  const std::uint64_t bytes = 4 * buffer.words.size();
  if (step.action == Action::BufferLength) {
    code_.cells[step.to] = {offset < bytes ? (bytes - offset) / step.c : 0};
    return true;
  }
  const std::uint64_t end = offset + bytesOfScalar(step.width);
  if (end > bytes) {
    buffer.wordsWanted = std::max(buffer.wordsWanted, (end + 3) / 4);
    return trap(kBadAccess);
  }
  Cell& value = code_.cells[step.c];
  if (step.action == Action::Read) {
    value = fetchScalar(buffer.words.data(), offset, step.width);
  } else if (!buffer.isOutput) {
    return trap("a store to a readonly buffer");
  } else {
    depositScalar(buffer.words.data(), offset, step.width, value, observation_->intervals);
    if (value.undefinedBits(step.width) != ir::lowMask(step.width)) {
      observation_->storedDefinedBits = true;
    }
  }
  if (step.flags != 0 && !observation_->discarded) recordVolatile(step, buffer, offset);
  return true;
}

bool Machine::wrap(const Step& step) {
  if (!hasFuel()) return false;
  const Cell* cells = code_.cells.data();
  const Cell existential = {heap_.size() + 1};
  heap_.push_back(cells[step.b]);
  heap_.push_back({joinHalves(step.d, step.c)});
  heap_.insert(heap_.end(), cells + step.a, cells + step.a + step.c);
  code_.cells[step.to] = existential;
  return true;
}

const Cell* Machine::boxOf(Cell existential) const {
  const bool exists = existential.bits != 0 && existential.bits < heap_.size();
  return exists ? &heap_[existential.bits - 1] : nullptr;
}

bool Machine::unwrap(const Step& step) {
  const Cell existential = code_.cells[step.a];
  if (!steerBy(existential, "use of an undefined existential")) return false;
  const Cell* box = boxOf(existential);
  if (box == nullptr) return trap("use of an empty or undefined existential");
  if (highHalf(box[1].bits) != step.c) {
    throw ir::Unsupported("a value whose type at run time is not the one declared");
  }
  copyCells(step.to, box + kBoxHeader, step.c);
  return true;
}

Cell Machine::idOfTable(Cell table) const {
  const Static* value = statics_.byIndex(lowHalf(table.bits));
  if (value == nullptr) {
    return {table.doubt != 0 ? lowHalf(settings_.choice.valueFor(0)) : 0, table.doubt};
  }
  const bool isTopLevel = value->is(ir::Op::Table) && value->environment == nullptr;
  const ir::Inst* id = isTopLevel ? value->definition->decoration(ir::Op::SequentialId) : nullptr;
  if (id == nullptr) throw ir::Unsupported("packing a table that has no `seq_id`");
  return {ir::knownBits(*id->operand(0)), table.doubt};
}

Cell Machine::tableWithId(const Step& step) {
  const Cell id = code_.cells[step.a];
  const Static* table = statics_.tableWithId(*statics_.byIndex(step.d), id.bits);
  const std::uint64_t index = table != nullptr ? table->index : 0;
  if (id.doubt == 0) return {index};
  return id.isLoose() ? Cell::unknown(index) : Cell::undefined(index);
}

Cell Machine::hasValue(Cell existential) const {
  if (existential.bits == kArbitraryExistential) {
    return {settings_.choice.valueFor(0) & 1U, existential.doubt};
  }
  return {existential.bits != 0 ? 1U : 0U, existential.doubt};
}

} // namespace passproof::oracle
