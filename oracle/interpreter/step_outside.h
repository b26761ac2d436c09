#pragma once

#include "passproof/oracle/interpreter/invocation_state.h"

namespace passproof::oracle {

/// A step that reaches outside the invocation: to an image, an address, or the other invocations.
/// Returns whether the invocation goes on; at a barrier or a collective, it waits.
bool performNamed(InvocationState& state, const Step& step);

} // namespace passproof::oracle
