#pragma once

#include <array>
#include <cstdint>

#include "passproof/oracle/words.h"

namespace passproof::oracle {

/// A pixel has 16.
inline constexpr std::uint32_t kAllSamples = 0xFFFF;

/// Changes the built-in inputs that an input has, as little as need be, so that each is in its
/// range and they describe one invocation in a dispatch with this workgroup size.
void settleBuiltins(Input& input, const std::array<std::uint32_t, 3>& workgroupSize,
                    bool isPerSample = false);

} // namespace passproof::oracle
