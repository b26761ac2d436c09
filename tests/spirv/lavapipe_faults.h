#pragma once

#include "../generator/dispatch.h"
#include "passproof/ir/constants.h"
#include "passproof/ir/outside/operation.h"
#include "passproof/ir/spirv/out/writer.h"
#include "passproof/ir/walk.h"
#include <array>

namespace passproof::test {

/// A mistake of lavapipe's, and a rewrite that keeps a generated program's meaning but avoids it. A
/// difference is explained if it goes away with the rewrite.
struct DriverFault {
  const char* what;
  /// Whether it found anything to rewrite.
  bool (*avoid)(ir::Module& module, std::uint32_t subgroupSize);
};

inline bool narrowBarriers(ir::Module& module, std::uint32_t /*subgroupSize*/) {
  bool changed = false;
  for (ir::Inst* inst : ir::descendants(*module.root())) {
    if (!inst->is(ir::Op::Barrier)) continue;
    auto barrier =
        std::get<ir::outside::Barrier>(ir::outside::parse(inst->operand(0)->name()).operation);
    if (barrier.ordering.scope != ir::spirv::word(spv::Scope::QueueFamily)) continue;
    barrier.ordering.scope = ir::spirv::word(spv::Scope::Workgroup);
    inst->setOperand(0, module.string(ir::outside::spell(barrier)));
    changed = true;
  }
  return changed;
}

inline bool countSubgroups(ir::Module& module, std::uint32_t subgroupSize) {
  const ir::Inst* input = module.find("NumSubgroups");
  const std::uint32_t size = fuzz::workgroupSizeOf(module);
  if (input == nullptr || size % subgroupSize == 0) return false;
  for (ir::Inst* load : input->users())
    module.replace(load, ir::u32Const(module, (size / subgroupSize) + 1));
  return true;
}

/// As of Mesa 22.3.6.
inline constexpr auto kLavapipeFaults = std::to_array<DriverFault>({
    {"NumSubgroups leaves out a subgroup that is not full", countSubgroups},
    {"a barrier whose memory scope is QueueFamily does not order memory", narrowBarriers},
});

} // namespace passproof::test
