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
  if (named.verb == Verb::Peek) {
    state.cells[named.result.at] = memory.peek(address.bits, named.result.type->width);
    return true;
  }
  if (named.verb == Verb::Alter) recordEffect(state, named);
  // An atomic with nothing but an address is a load.
  if (named.operands.size() == 1) return true;
  const TypedCells value = named.operands[1];
  const Cell stored = named.verb == Verb::Poke ? state.cells[value.at] : Cell::unknown(0);
  memory.poke(address.bits, value.type->width, stored, state.observation().intervals);
  state.observation().storedDefinedBits = true;
  return true;
}

bool reachBarrier(InvocationState& state, const Step& step) {
  const NamedStep& named = state.code.named[step.a];
  std::uint64_t covered = state.cells[named.operands.front().at].bits;
  if (state.settings().role == Role::After) {
    const std::optional<std::uint64_t> partner = coveredBefore(state, named);
    if (!partner && named.word == "memory") return true;
    covered &= partner.value_or(covered);
  }
  recordBarrier(state, named, covered);
  ++state.meetings;
  state.wait = {.named = step.a, .covered = covered};
  return pauseAt(state, Pause::Barrier);
}

} // namespace

bool performNamed(InvocationState& state, const Step& step) {
  const NamedStep& named = state.code.named[step.a];
  state.fuel.spend(8);
  const bool isSilent = named.verb == Verb::Quiet || state.isDiscarded;
  if (isSilent && ir::has(named.op, ir::NoResult)) return true;
  if (named.verb >= Verb::Peek && named.verb <= Verb::Alter) return accessByAddress(state, named);
  if (named.op == Op::Barrier) return reachBarrier(state, step);
  if (named.op == Op::Collective) {
    state.wait = {.named = step.a};
    return pauseAt(state, Pause::Collective);
  }
  if (named.op == Op::Atomic) {
    performAtomic(state, named, step.to);
  } else if (named.op == Op::Effect) {
    recordEffect(state, named);
    if (named.verb >= Verb::Sample) state.shared.textures.write(named, state.cells.data());
  } else {
    evaluateNamed(named, state.cells.data(), state.shared);
  }
  return true;
}

} // namespace passproof::oracle
