#pragma once

#include <array>

#include <spirv/unified1/spirv.hpp11>

// Opcodes that are newer than the oldest headers that we build with.

namespace passproof::ir::spirv {

inline constexpr auto kTypeCooperativeMatrix = static_cast<spv::Op>(4456);
inline constexpr auto kCooperativeLoad = static_cast<spv::Op>(4457);
inline constexpr auto kCooperativeStore = static_cast<spv::Op>(4458);
inline constexpr auto kCooperativeMulAdd = static_cast<spv::Op>(4459);
inline constexpr auto kCooperativeLength = static_cast<spv::Op>(4460);
inline constexpr auto kConstantReplicate = static_cast<spv::Op>(4461);
inline constexpr auto kSpecConstantReplicate = static_cast<spv::Op>(4462);
inline constexpr auto kConstructReplicate = static_cast<spv::Op>(4463);

inline constexpr std::array kMixedDotProducts = {
    static_cast<spv::Op>(6916), static_cast<spv::Op>(6917), static_cast<spv::Op>(6918)};

/// Those that have a type and a result.
inline constexpr std::array kNewerValues = {
    kCooperativeLoad,     kCooperativeMulAdd,     kCooperativeLength,
    kConstantReplicate,   kSpecConstantReplicate, kConstructReplicate,
    kMixedDotProducts[0], kMixedDotProducts[1],   kMixedDotProducts[2]};

} // namespace passproof::ir::spirv
