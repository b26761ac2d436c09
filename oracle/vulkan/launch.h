#pragma once

#include "passproof/oracle/vulkan/context.h"
#include "passproof/oracle/words.h"
#include <array>
#include <optional>

namespace passproof::oracle::vulkan {

/// How much of a shader a device runs.
struct Launch {
  /// Unset for one invocation.
  std::optional<std::array<std::uint32_t, 3>> workgroups;
  /// Unset if the device may take its usual one.
  std::optional<std::uint32_t> subgroupSize;
};

/// What an input asks for. A driver does not check its limits, so this throws `ir::Unsupported` for
/// what is past them, and `ir::Error` for a malformed request.
Launch launchFor(const Context& context, const Input& input,
                 const std::array<std::uint32_t, 3>& workgroupSize);

} // namespace passproof::oracle::vulkan
