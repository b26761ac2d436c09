#pragma once

#include <cstdint>
#include <span>
#include <string>

#include "passproof/ir/inst.h"
#include "passproof/oracle/words.h"

namespace passproof::cli {

/// Runs as `oracle::vulkan::Device` does, on the first device with `name` in its own. The driver is
/// loaded only in another process. Throws `ir::Error` if it crashes, exits or takes over `seconds`,
/// and `ir::Unsupported` if there is no such device or it cannot run the module.
oracle::Output runOnDevice(const std::string& name, std::span<const std::uint32_t> words,
                           const ir::Inst& entry, const oracle::Input& input, double seconds);

} // namespace passproof::cli
