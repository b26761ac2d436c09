#include "passproof/oracle/interpreter/step_atomic.h"

#include <optional>

#include "passproof/oracle/interpreter/effects.h"
#include "passproof/oracle/interpreter/lanes.h"
#include "passproof/oracle/statics/integers.h"

namespace passproof::oracle {
namespace {

using ir::Op;
using ir::outside::AtomicKind;

/// `op` of the old value and an argument.
Cell combine(InvocationState& state, const NamedStep& named, Op op, const TypedCells& argument,
             std::uint32_t source) {
  const auto width = static_cast<std::uint8_t>(named.result.type->width);
  const Step update = {.action = actionOf(op),
                       .width = width,
                       .resultWidth = op == Op::Eq ? std::uint8_t{1} : width,
                       .flags = isIntegerOp(op) ? ir::Flags{0} : ir::kVulkanFloat,
                       .a = named.result.at,
                       .b = argument.at};
  return Lane(update, state.cells.data(), source, state.settings(), state.observation()).evaluate();
}

// These give what is to be stored, or nothing if the operands are not those of that atomic.

std::optional<Cell> updated(InvocationState& state, const NamedStep& named, Op op,
                            std::uint32_t source) {
  const bool fits =
      named.operands.size() == 2 && isIntegerOp(op) == named.result.type->is(Op::IntType);
  if (!fits) return std::nullopt;
  return combine(state, named, op, named.operands[1], source);
}

std::optional<Cell> exchanged(const InvocationState& state, const NamedStep& named) {
  if (named.operands.size() != 2) return std::nullopt;
  return state.cells[named.operands[1].at];
}

std::optional<Cell> exchangedIfEqual(InvocationState& state, const NamedStep& named,
                                     std::uint32_t source) {
  if (named.operands.size() != 3) return std::nullopt;
  const Cell isEqual = combine(state, named, Op::Eq, named.operands[2], source);
  const Cell chosen = state.cells[isEqual.bits != 0 ? named.operands[1].at : named.result.at];
  return isEqual.doubt != 0 ? Cell::unknown(chosen.bits) : chosen;
}

std::optional<Cell> valueToStore(InvocationState& state, const NamedStep& named, std::uint32_t to) {
  switch (*named.atomic) {
  case AtomicKind::Add: return updated(state, named, Op::Add, to);
  case AtomicKind::Sub: return updated(state, named, Op::Sub, to);
  case AtomicKind::SMin: return updated(state, named, Op::SMin, to);
  case AtomicKind::UMin: return updated(state, named, Op::UMin, to);
  case AtomicKind::SMax: return updated(state, named, Op::SMax, to);
  case AtomicKind::UMax: return updated(state, named, Op::UMax, to);
  case AtomicKind::And: return updated(state, named, Op::And, to);
  case AtomicKind::Or: return updated(state, named, Op::Or, to);
  case AtomicKind::Xor: return updated(state, named, Op::Xor, to);
  case AtomicKind::FAdd: return updated(state, named, Op::FAdd, to);
  case AtomicKind::FMin: return updated(state, named, Op::FMin, to);
  case AtomicKind::FMax: return updated(state, named, Op::FMax, to);
  case AtomicKind::Store:
  case AtomicKind::Exchange: return exchanged(state, named);
  case AtomicKind::Compare: return exchangedIfEqual(state, named, to);
  case AtomicKind::Load: break;
  }
  return std::nullopt;
}

} // namespace

void performAtomic(InvocationState& state, const NamedStep& named, std::uint32_t to) {
  Cell& old = state.cells[named.result.at];
  Cell& fresh = state.cells[to];
  const Type& type = *named.result.type;
  if (state.isDiscarded) {
    fresh = old;
    old = Cell::undefined(state.settings().choice.valueFor(named.result.at) &
                          ir::lowMask(type.width));
    return;
  }
  // A compiler may delete an unused load, so one cannot be a fault by itself.
  if (named.atomic == AtomicKind::Load) return;
  recordAtomic(state, named);
  ++state.meetings;
  const Others& others = state.shared.others;
  if (others.seed != 0) old = leftByOthers(type, others.hashAt(state.meetings));
  if (const std::optional<Cell> value = valueToStore(state, named, to)) {
    fresh = *value;
  } else {
    fresh = old = Cell::unknown(old.bits);
  }
  if (state.settings().nearestFloats && fresh.isLoose()) fresh.doubt = 0;
}

} // namespace passproof::oracle
