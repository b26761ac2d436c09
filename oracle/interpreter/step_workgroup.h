#pragma once

#include "passproof/oracle/interpreter/invocation_state.h"

// The steps that reach workgroup memory. No other step does.

namespace passproof::oracle {

/// Through a pointer. Returns whether the invocation goes on.
bool accessWorkgroup(InvocationState& state, const Step& step);

void refreshCells(InvocationState& state, const Step& step);
void publishCells(InvocationState& state, const Step& step);
void fillWorkgroup(InvocationState& state);

} // namespace passproof::oracle
