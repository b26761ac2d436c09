#pragma once

#include "passproof/oracle/interpreter/named.h"
#include "passproof/oracle/interpreter/shared_state.h"

namespace passproof::oracle {

/// Fills the result of an `opaque`, `observe` or `collective`, as far as one invocation can tell.
void evaluateNamed(const NamedStep& named, Cell* cells, SharedState& shared);

} // namespace passproof::oracle
