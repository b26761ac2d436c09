#pragma once

#include "passproof/oracle/interpreter/invocation_state.h"

// The steps that fill many cells at once.

namespace passproof::oracle {

inline void copyCells(InvocationState& state, Cell* to, const Cell* from, std::uint32_t count) {
  for (std::uint32_t index = 0; index < count; ++index) to[index] = from[index];
  state.fuel.spend(count / 4);
}

void repeatCells(InvocationState& state, const Step& step);
void undefineCells(InvocationState& state, const Step& step);
void chooseCells(InvocationState& state, const Step& step);
void probeCells(InvocationState& state, const Step& step);

} // namespace passproof::oracle
