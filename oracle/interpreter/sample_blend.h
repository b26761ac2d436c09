#pragma once

#include "passproof/oracle/interpreter/picture.h"

namespace passproof::oracle {

/// In place of a sample or a gather: a smooth function of all its operands. Some image and sampler
/// tell any two sets of operands apart, and so does this, where a `Picture` may be too coarse.
Channels blendOperands(InvocationState& state, const NamedStep& named,
                       const std::optional<Gradients>& gradients);

} // namespace passproof::oracle
