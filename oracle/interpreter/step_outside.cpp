#include "passproof/oracle/interpreter/step_outside.h"

#include "passproof/oracle/interpreter/effects.h"
#include "passproof/oracle/interpreter/faults.h"
#include "passproof/oracle/interpreter/named_values.h"
#include "passproof/oracle/interpreter/step_atomic.h"

namespace passproof::oracle {
namespace {

using ir::Op;

bool accessByAddress(InvocationState& state, const NamedStep& named) {
  const Cell address = state.cells[named.operands[0].at];
  if (!steerBy(state, address, "an access through an undefined pointer")) return false;
  AddressedMemory& memory = state.observation().memory;
  if (named.meaning == Meaning::Peek) {
    state.cells[named.result.at] = memory.peek(address.bits, named.result.type->width);
    return true;
  }
  if (named.meaning == Meaning::Alter) recordEffect(state, named);
  // An atomic with nothing but an address is a load.
  if (named.operands.size() == 1) return true;
  const TypedCells value = named.operands[1];
  const Cell stored = named.meaning == Meaning::Poke ? state.cells[value.at] : Cell::unknown(0);
  memory.poke(address.bits, value.type->width, stored, state.observation().intervals);
  state.observation().storedDefinedBits = true;
  return true;
}

bool reachBarrier(InvocationState& state, const Step& step) {
  const NamedStep& named = state.code.named[step.a];
  std::uint64_t covered = state.cells[named.operands.front().at].bits;
  if (state.settings().role == Role::After) {
    const std::optional<std::uint64_t> partner = coveredBefore(state, named);
    if (!partner && named.isMemoryOnly) return true;
    covered &= partner.value_or(covered);
  }
  recordBarrier(state, named, covered);
  ++state.meetings;
  state.wait = {.named = step.a, .covered = covered};
  return pauseAt(state, Pause::Barrier);
}

bool produceValue(InvocationState& state, const Step& step) {
  const NamedStep& named = state.code.named[step.a];
  if (named.op == Op::Collective) {
    state.wait = {.named = step.a};
    return pauseAt(state, Pause::Collective);
  }
  evaluateNamed(named, state.cells.data(), state.shared);
  return true;
}

} // namespace

bool performNamed(InvocationState& state, const Step& step) {
  const NamedStep& named = state.code.named[step.a];
  state.fuel.spend(8);
  if (state.isDiscarded && ir::has(named.op, ir::NoResult)) return true;
  switch (named.meaning) {
  case Meaning::UnknownValue:
  case Meaning::Zero:
  case Meaning::Alone:
  case Meaning::ImageValue: return produceValue(state, step);
  case Meaning::Peek:
  case Meaning::Poke:
  case Meaning::Alter: return accessByAddress(state, named);
  case Meaning::Barrier: return reachBarrier(state, step);
  case Meaning::Atomic: performAtomic(state, named, step.to); break;
  case Meaning::Effect: recordEffect(state, named); break;
  case Meaning::ImageWrite:
    recordEffect(state, named);
    state.shared.textures.write(named, state.cells.data());
    break;
  case Meaning::Quiet: break;
  }
  return true;
}

} // namespace passproof::oracle
