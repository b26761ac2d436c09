#pragma once

#include <cstdint>

#include "passproof/fuzz/campaign/driver/input.h"

namespace passproof::fuzz {

/// Makes one small change: to a single choice, to one pass, statement, method or definition, or to
/// the size. It may take a part from `donor`, which may be null. `sampleOf` has read both, so that
/// each part is known for what it is.
void mutate(EngineInput& input, const EngineInput* donor, const ShaderIndex& shaders,
            std::uint64_t seed);

} // namespace passproof::fuzz
