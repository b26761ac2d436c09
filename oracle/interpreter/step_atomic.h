#pragma once

#include "passproof/oracle/interpreter/invocation_state.h"

namespace passproof::oracle {

/// The result's cell holds what was loaded, and the cell `to` takes what will be stored.
void performAtomic(InvocationState& state, const NamedStep& named, std::uint32_t to);

} // namespace passproof::oracle
