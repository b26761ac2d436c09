#pragma once

#include "passproof/oracle/interpreter/invocation_state.h"

// The steps that use a pointer. A `bool` says whether the invocation goes on.

namespace passproof::oracle {

bool indexPointer(InvocationState& state, const Step& step);
bool accessLocal(InvocationState& state, const Step& step);
bool accessBuffer(InvocationState& state, const Step& step);
bool accessWorkgroup(InvocationState& state, const Step& step);

/// Whether an access through this pointer can go ahead. A write that could be elsewhere leaves the
/// run undecided.
bool isUsable(InvocationState& state, Cell pointer, bool writes);

} // namespace passproof::oracle
