#pragma once

#include <span>

#include "passproof/oracle/interpreter/invocation_state.h"

namespace passproof::oracle {

/// The invocations of one subgroup that wait at the same instance of one instruction, in the order
/// of their lanes.
using Tangle = std::span<InvocationState* const>;

/// These give each invocation its result.
void performSubgroupOperation(Tangle tangle, const NamedStep& named);
/// A derivative, or a sample at an implicit level. It is undefined in a quad that is not whole.
void performQuadOperation(Tangle tangle, const NamedStep& named);

} // namespace passproof::oracle
