#include "passproof/oracle/interpreter/effects.h"

namespace passproof::oracle {

void recordVolatile(InvocationState& state, const Step& step, std::uint32_t region, Cell offset) {
  const EffectKind kind = step.action == Action::Write ? EffectKind::Store : EffectKind::Load;
  state.effects.insert(state.effects.end(), {Cell{static_cast<std::uint64_t>(kind)},
                                             Cell{state.shared.buffers[region].binding}, offset});
  appendScalar(state.effects, step.width, state.cells[step.c], state.observation().intervals);
}

void recordEffect(InvocationState& state, const NamedStep& named) {
  state.effects.insert(state.effects.end(),
                       {Cell{static_cast<std::uint64_t>(EffectKind::Other)}, Cell{named.code}});
  for (const TypedCells& operand : named.operands) {
    appendValue(state.effects, *operand.type, &state.cells[operand.at],
                state.observation().intervals);
  }
  state.observation().storedDefinedBits = true;
}

} // namespace passproof::oracle
