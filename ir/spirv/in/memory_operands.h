#pragma once

#include <cstdint>

#include "passproof/ir/outside/operation.h"
#include "passproof/ir/spirv/in/locals.h"

namespace passproof::ir::spirv {

/// What the memory operands of an access say.
struct MemoryOperands {
  AccessFlags flags = 0;
  std::uint64_t alignment = 1;
  /// Under the Vulkan memory model.
  outside::Sharing ofLoad = outside::Sharing::Private;
  outside::Sharing ofStore = outside::Sharing::Private;

  /// Of an access to this space, whose pointer's decorations come to `decorated`.
  [[nodiscard]] outside::Sharing sharing(const Index& index, Space space, AccessFlags decorated,
                                         bool isStore) const;
};

/// Reads the memory operands that start at `position`, if there are any, and steps past them.
MemoryOperands memoryOperands(Locals& locals, const Instruction& source, std::size_t& position);

} // namespace passproof::ir::spirv
