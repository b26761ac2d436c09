#pragma once

#include "../generator/dispatch.h"
#include "passproof/ir/constants.h"
#include "passproof/ir/outside/contracts.h"
#include "passproof/ir/outside/emit.h"
#include "passproof/ir/outside/sharing.h"
#include "passproof/ir/spirv/names.h"
#include "passproof/ir/types.h"
#include "passproof/ir/walk.h"
#include <array>
#include <regex>

namespace passproof::test {

/// A mistake of lavapipe's, and a rewrite that keeps a generated program's meaning but avoids it. A
/// difference is explained if it goes away with the rewrite.
struct DriverFault {
  const char* what;
  /// Whether it found anything to rewrite.
  bool (*avoid)(ir::Module& module, std::uint32_t subgroupSize);
};

/// GLSL450 orders all that the Vulkan model does of a generated program.
inline bool useOlderModel(ir::Module& module, std::uint32_t /*subgroupSize*/) {
  ir::Inst* model = module.find("main")->decoration(ir::Op::Contract);
  if (model == nullptr || model->operand(1)->name() != ir::outside::kVulkanModel) return false;
  module.erase(model);
  for (ir::Inst* inst : ir::descendants(*module.root())) {
    if (!inst->is(ir::Op::Barrier) && !inst->is(ir::Op::Atomic)) continue;
    const std::regex queueFamily("scope 5");
    inst->setOperand(
        0, module.string(std::regex_replace(inst->operand(0)->name(), queueFamily, "scope 1")));
  }
  return true;
}

/// A slot with a constant number gives all its readers the same word. A broadcast gives that to the
/// lanes past the end of the workgroup too.
inline bool fillSpareLanes(ir::Module& module, std::uint32_t subgroupSize) {
  if (fuzz::workgroupSizeOf(module) % subgroupSize == 0) return false;
  bool changed = false;
  for (ir::Inst* load : ir::descendants(*module.root())) {
    if (!load->is(ir::Op::Load) || ir::outside::sharingOf(*load) == ir::outside::Sharing::Private)
      continue;
    const ir::Inst* slot = load->operand(0);
    if (slot->is(ir::Op::Address)) slot = slot->operands().back();
    if (slot->is(ir::Op::Add) && slot->operand(0)->is(ir::Op::Mul)) slot = slot->operand(1);
    if (!slot->is(ir::Op::Const) && !slot->is(ir::Op::Global)) continue;
    ir::Builder builder(ir::after(load));
    ir::Inst* same =
        ir::outside::emit(builder, ir::Op::Collective, load->type(),
                          ir::outside::Subgroup{spv::Op::OpGroupNonUniformBroadcastFirst},
                          {ir::u32Const(module, 3), load});
    module.replaceUses(load, same);
    same->setOperand(2, load);
    changed = true;
  }
  return changed;
}

/// Flips the sign bit, extends with zeros, and takes that bit's value off again.
inline bool extendByArithmetic(ir::Module& module, std::uint32_t /*subgroupSize*/) {
  bool changed = false;
  for (ir::Inst* inst : ir::descendants(*module.root())) {
    if (!inst->is(ir::Op::SConvert) || ir::bitWidth(inst->type()) != 64) continue;
    ir::Inst* narrow = inst->operand(0);
    if (ir::bitWidth(narrow->type()) != 32) continue;
    ir::Builder builder(ir::before(inst));
    ir::Inst* flipped =
        builder.compute(ir::Op::Xor, {narrow, ir::literal(narrow->type(), 1U << 31U)});
    ir::Inst* wide = builder.emit(ir::Op::UConvert, inst->type(), {flipped});
    module.replace(inst,
                   builder.compute(ir::Op::Sub, {wide, ir::literal(inst->type(), 1U << 31U)}));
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
    {"under the Vulkan memory model, subgroups lose step at barriers", useOlderModel},
    {"lanes past the end of the workgroup keep a loop with a barrier running", fillSpareLanes},
    {"a sign-extended word is compared with a 64-bit constant wrongly", extendByArithmetic},
});

/// The seeds below 1,000 that meet a fault which no rewrite avoids: a value from a loop's header
/// goes on changing after its lane has left the loop, while other lanes have not.
inline constexpr std::array<std::uint64_t, 1> kSeedsWithAStaleLoopValue = {167};

} // namespace passproof::test
