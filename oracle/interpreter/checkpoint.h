#pragma once

#include "passproof/oracle/interpreter/invocation_state.h"

// Tells that an invocation is back in an earlier state, with no barrier or atomic in between.

namespace passproof::oracle {

void takeCheckpoint(InvocationState& state);
bool repeatsCheckpoint(InvocationState& state);

} // namespace passproof::oracle
