#include "passproof/oracle/interpreter/emitter.h"

#include <algorithm>

namespace passproof::oracle {
namespace {

constexpr std::uint64_t kMaxCells = 1U << 23U;
constexpr std::size_t kMaxSteps = 1U << 22U;

} // namespace

Slot retyped(Slot value, const Type& type) {
  if (value.type->leafCount != type.leafCount) {
    throw ir::Unsupported("a value whose type at run time is not the one declared");
  }
  value.type = &type;
  return value;
}

std::uint32_t Emitter::emit(Step step) {
  if (code_.steps.size() >= kMaxSteps && step.action < Action::Trap) {
    throw ir::Unsupported("code that takes over 4 million steps");
  }
  code_.steps.push_back(step);
  code_.origins.push_back(origin_);
  return nextStep() - 1;
}

std::uint32_t Emitter::allocate(std::uint64_t count) {
  // One spare cell, so that even a value without leaves has a valid place.
  const std::size_t at = code_.firstBits.size();
  if (at + count > kMaxCells) throw ir::Unsupported("values that take over 8 million scalars");
  if (count <= 1) {
    code_.firstBits.push_back(0);
  } else {
    code_.firstBits.resize(at + count);
  }
  return lowHalf(at);
}

Slot Emitter::constant(const Type& type, std::uint64_t bits) {
  const std::uint32_t at = allocate(1);
  code_.firstBits[at] = bits;
  return {.at = at, .isConstant = true, .type = &type};
}

void Emitter::preset(std::uint32_t to, const Slot& constant) {
  const auto first = code_.firstBits.begin();
  std::copy_n(first + constant.at, constant.type->leafCount, first + to);
}

/// Two moves in a row are one step.
bool Emitter::joinMove(std::uint32_t to, std::uint32_t from) {
  if (nextStep() <= latestLabel_ || code_.steps.back().action != Action::Move) return false;
  Step& pair = code_.steps.back();
  pair.action = Action::MoveTwo;
  pair.b = to;
  pair.c = from;
  return true;
}

void Emitter::copy(std::uint32_t to, const Slot& value) {
  const std::uint32_t count = value.type->leafCount;
  if (count == 0 || to == value.at || (count == 1 && joinMove(to, value.at))) return;
  emit({.action = count == 1 ? Action::Move : Action::Copy, .to = to, .a = value.at, .c = count});
}

Slot Emitter::copyOf(const Slot& value) {
  const Slot result = fresh(*value.type);
  copy(result.at, value);
  return result;
}

} // namespace passproof::oracle
