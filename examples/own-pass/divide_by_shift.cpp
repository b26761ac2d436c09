#include "divide_by_shift.h"

#include <bit>

using namespace passproof;

Changed divideByShift(ir::Module& module) {
  Changed changed = Changed::No;
  for (ir::Inst* inst : ir::snapshot(ir::descendants(*module.root()))) {
    if (!inst->is(ir::Op::UDiv) && !inst->is(ir::Op::SDiv)) continue;
    const std::uint64_t divisor = ir::literalBits(*inst->operand(1)).value_or(0);
    if (divisor < 2 || !std::has_single_bit(divisor)) continue;

    ir::Builder builder(ir::before(inst));
    ir::Inst* type = inst->type();
    ir::Inst* value = inst->operand(0);
    const unsigned places = std::countr_zero(divisor);
    ir::Op shift = ir::Op::LShr;
    if (inst->is(ir::Op::SDiv)) {
      const unsigned signPlace = ir::bitWidth(type) - 1;
      if (places == signPlace) continue;
      shift = ir::Op::AShr;
    }
    module.replace(inst, builder.emit(shift, type, {value, ir::u32Const(module, places)}));
    changed = Changed::Yes;
  }
  return changed;
}
