#pragma once

#include <cstdint>
#include <vector>

#include "passproof/ir/module.h"

namespace passproof::ir::spirv {

/// Writes a verified, lowered module as a Vulkan 1.1 compute module. Throws `Unsupported`, naming
/// the construct and the pass that removes it, for what SPIR-V cannot say.
std::vector<std::uint32_t> emit(const Module& module);

} // namespace passproof::ir::spirv
