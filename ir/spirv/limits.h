#pragma once

#include <cstdint>
#include <span>
#include <string_view>

// Holds SPIR-V to ir/limits.h in linear time. This comes before the assembler and the validator,
// which can take hours, or overflow their stack, on what is past those limits. Both throw
// `PastLimit`, and leave what is malformed to the validator.

namespace passproof::ir::spirv {

void requireWithinLimits(std::span<const std::uint32_t> words);
void requireWithinLimits(std::string_view assembly);

} // namespace passproof::ir::spirv
