#include "passproof/ir/spirv/in/memory_operands.h"

#include <algorithm>

#include <fmt/format.h>

#include "passproof/ir/outside/sharing.h"
#include "passproof/ir/spirv/classes.h"

namespace passproof::ir::spirv {

using outside::Sharing;

Sharing MemoryOperands::sharing(const Index& index, Space space, AccessFlags decorated,
                                bool isStore) const {
  if (space != Space::Workgroup && space != Space::Storage) return Sharing::Private;
  const Sharing widest = space == Space::Workgroup ? Sharing::Workgroup : Sharing::Device;
  if (index.hasVulkanModel()) return std::min(isStore ? ofStore : ofLoad, widest);
  return ((decorated | flags) & (kCoherent | Volatile)) != 0 ? widest
                                                             : outside::usualSharing(space);
}

MemoryOperands memoryOperands(Locals& locals, const Instruction& source, std::size_t& position) {
  using enum spv::MemoryAccessShift;
  MemoryOperands operands;
  if (position >= source.size()) return operands;
  const std::uint32_t given = source[position++];
  if (const std::uint32_t other = foreignBits(Qualifier::MemoryAccess, given)) {
    refuse(source, fmt::format("memory operand {:#x}", other));
  }
  const auto has = [given](spv::MemoryAccessShift shift) {
    return (given >> static_cast<unsigned>(shift) & 1U) != 0;
  };
  if (has(spv::MemoryAccessShift::Volatile)) operands.flags = ir::Volatile;
  if (has(Aligned)) operands.alignment = source[position++];
  if (has(NonPrivatePointer)) operands.ofLoad = operands.ofStore = Sharing::NonPrivate;
  if (has(MakePointerAvailable))
    operands.ofStore = outside::coherentWithin(locals.settingAt(source, position++));
  if (has(MakePointerVisible))
    operands.ofLoad = outside::coherentWithin(locals.settingAt(source, position++));
  return operands;
}

} // namespace passproof::ir::spirv
