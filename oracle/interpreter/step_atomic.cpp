#include "passproof/oracle/interpreter/step_atomic.h"

#include "passproof/oracle/interpreter/arithmetic.h"
#include "passproof/oracle/statics/integers.h"

namespace passproof::oracle {
namespace {

using ir::Op;
using ir::outside::AtomicKind;

/// Nothing for an atomic that is no opcode of the old value and its argument.
std::optional<Op> opcodeOf(AtomicKind kind) {
  switch (kind) {
  case AtomicKind::Add: return Op::Add;
  case AtomicKind::Sub: return Op::Sub;
  case AtomicKind::SMin: return Op::SMin;
  case AtomicKind::UMin: return Op::UMin;
  case AtomicKind::SMax: return Op::SMax;
  case AtomicKind::UMax: return Op::UMax;
  case AtomicKind::And: return Op::And;
  case AtomicKind::Or: return Op::Or;
  case AtomicKind::Xor: return Op::Xor;
  case AtomicKind::FAdd: return Op::FAdd;
  case AtomicKind::FMin: return Op::FMin;
  case AtomicKind::FMax: return Op::FMax;
  case AtomicKind::Store:
  case AtomicKind::Exchange:
  case AtomicKind::Compare:
  case AtomicKind::Load: break;
  }
  return std::nullopt;
}

} // namespace

Cell updatedValue(InvocationState& state, const NamedStep& named, const Type& type, Cell old,
                  std::span<const TypedCells> arguments) {
  const bool compares = named.atomic == AtomicKind::Compare;
  const std::optional<Op> op = compares ? Op::Eq : opcodeOf(*named.atomic);
  if (arguments.size() != (compares ? 2 : 1) || (op && isIntegerOp(*op) != type.is(Op::IntType))) {
    throw ir::Unsupported("an atomic with the wrong operands", state.place()->position());
  }
  const Cell value = state.cells[arguments.front().at];
  if (!op) return value;
  const Cell result = computeScalar(state, *op, type, old, state.cells[arguments.back().at]);
  if (!compares) return result;
  const Cell chosen = result.bits != 0 ? value : old;
  return result.doubt != 0 ? Cell::unknown(chosen.bits) : chosen;
}

} // namespace passproof::oracle
