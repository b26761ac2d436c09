#pragma once

#include <optional>

#include "passproof/ir/inst.h"
#include "passproof/ir/outside/operation.h"

namespace passproof::ir::outside {

/// What an access has without a `sharing` decoration: `Workgroup` in workgroup memory, else
/// `Private`.
Sharing usualSharing(Space space);
std::optional<Sharing> findSharing(std::string_view words);

/// Of a `load` or a `store`.
Sharing sharingOf(const Inst& access);
/// Leaves the usual one unwritten. The access must have no such decoration yet.
void setSharing(Inst* access, Sharing sharing);

/// Coherent within one of SPIR-V's scopes.
Sharing coherentWithin(std::uint64_t scope);

/// The entry point's contract that names its memory model, and that of the Vulkan model. Without
/// it the model is GLSL450.
inline constexpr const char* kMemoryModelSubject = "memory model";
inline constexpr const char* kVulkanModel = "Vulkan";

} // namespace passproof::ir::outside
