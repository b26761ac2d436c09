#include "passproof/ir/outside/float_notes.h"

#include "passproof/ir/outside/operation.h"
#include "passproof/ir/types.h"

namespace passproof::ir::outside {

bool comparesFloats(const Inst& inst) {
  if (!inst.is(Op::Collective) || inst.operandCount() < 2 ||
      !isFloatLike(inst.operand(inst.operandCount() - 1)->type()))
    return false;
  const Operation operation = parse(inst.operand(0)->name()).operation;
  const auto* subgroup = std::get_if<Subgroup>(&operation);
  return subgroup != nullptr && (subgroup->opcode == spv::Op::OpGroupNonUniformAllEqual ||
                                 subgroup->opcode == spv::Op::OpSubgroupAllEqualKHR);
}

} // namespace passproof::ir::outside
