#pragma once

#include <optional>

#include "passproof/oracle/interpreter/picture.h"

namespace passproof::oracle {

/// Fills the result of an `opaque`, `observe` or `collective` that needs nothing of the other
/// invocations but these gradients. Returns whether the invocation goes on.
bool evaluateNamed(InvocationState& state, const NamedStep& named,
                   const std::optional<Gradients>& gradients = {});

} // namespace passproof::oracle
