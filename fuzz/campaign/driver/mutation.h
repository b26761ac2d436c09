#pragma once

#include <cstdint>

#include "passproof/fuzz/campaign/driver/input.h"

namespace passproof::fuzz {

/// Makes one small change: to a single choice, or to one pass, statement, method or definition. It
/// may take a part from `donor`, which may be null. `sampleOf` has read both, so that each part is
/// known for what it is.
void mutate(EngineInput& input, const EngineInput* donor, const ShaderIndex& shaders,
            std::uint64_t seed);

/// Makes one such change or many, and may change the size. A program costs as much to check however
/// little of it is new, so single changes alone would cover less than random programs do.
void mutateRepeatedly(EngineInput& input, const EngineInput* donor, const ShaderIndex& shaders,
                      std::uint64_t seed);

} // namespace passproof::fuzz
