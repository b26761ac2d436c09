#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "passproof/oracle/words.h"

namespace passproof::oracle::vulkan {

/// Rewrites a valid module so that a dispatch runs the one invocation that `input` describes: the
/// workgroup has one member, and each built-in input is a private variable with its given value.
std::vector<std::uint32_t> isolateInvocation(std::span<const std::uint32_t> words,
                                             const Input& input);

} // namespace passproof::oracle::vulkan
