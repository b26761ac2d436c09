#pragma once

#include "passproof/oracle/interpreter/invocation_state.h"

// Writes an invocation's list of effects. docs/verdicts.md gives the words of each entry.

namespace passproof::oracle {

/// `step` has just read or written the buffer of this region at this byte.
void recordVolatile(InvocationState& state, const Step& step, std::uint32_t region, Cell offset);
/// For an effect that a run cannot carry out.
void recordEffect(InvocationState& state, const NamedStep& named);

} // namespace passproof::oracle
