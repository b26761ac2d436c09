#pragma once

#include "passproof/oracle/interpreter/invocation_state.h"

namespace passproof::oracle {

// Tells that an invocation is back in an earlier state, with no barrier or atomic in between.
void takeCheckpoint(InvocationState& state);
bool repeatsCheckpoint(InvocationState& state);

/// For an invocation that has been stopped in a loop: whether it would never leave it. That holds
/// if a round takes the same branches whatever is in the cells that rounds change. The run is of no
/// further use.
bool neverLeavesLoop(InvocationState& state);

} // namespace passproof::oracle
