#pragma once

#include "passproof/oracle/interpreter/invocation_state.h"

namespace passproof::oracle {

/// Performs steps until one sets `state.pause`.
void runSteps(InvocationState& state);

} // namespace passproof::oracle
