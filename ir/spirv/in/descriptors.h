#pragma once

#include "passproof/ir/spirv/in/locals.h"

// An image, sampler or acceleration structure is a *descriptor*: two words, its set and binding
// and its place in that binding's array. So it can be stored, selected and passed like any number.
// A sampled image is two descriptors. A `UniformConstant` pointer is the first that it leads to.

namespace passproof::ir::spirv {

/// No device has more in one binding.
inline constexpr std::uint64_t kMostDescriptors = 1U << 24U;

Inst* descriptorType(Module& module);
Inst* sampledImageType(Module& module);
/// The first descriptor of a binding.
Inst* descriptorAt(Module& module, std::uint32_t set, std::uint32_t binding);

/// The contract of an array of buffers that each end in a run-time array, and its address. From the
/// top, that has a set bit, 5 bits of set, 10 of binding, 20 of array index, and the byte offset.
inline constexpr const char* kAddressedBuffers = "array of unsized buffers";
Inst* buffersAt(Module& module, std::uint32_t set, std::uint32_t binding);

/// Whether this id is a `UniformConstant` pointer.
bool pointsToDescriptors(Locals& locals, Id id);
/// For an access chain. An index out of range gives a descriptor that cannot be used.
Inst* indexDescriptors(Locals& locals, const Instruction& source);
Inst* loadDescriptors(Locals& locals, const Instruction& source, Id pointer);

Inst* combineDescriptors(Builder& builder, Inst* image, Inst* sampler);
/// The image (0) or the sampler (1) of a sampled image.
Inst* descriptorIn(Builder& builder, Inst* sampledImage, std::uint32_t half);
/// Gives `descriptor`, after a check that has undefined behaviour if it is undefined or out of
/// range.
Inst* usable(Builder& builder, Inst* descriptor, bool isNonUniform);

} // namespace passproof::ir::spirv
