#include "passproof/ir/spirv/in/rounding.h"

#include "passproof/ir/constants.h"
#include "passproof/ir/scalar.h"
#include "passproof/ir/types.h"
#include <limits>

namespace passproof::ir::spirv {

Inst* roundedTowardZero(Builder& builder, Op op, Inst* type, InstSpan operands, Flags flags) {
  Module& module = type->module();
  Inst* doubles = withLanesOf(floatType(module, 64), type);
  Inst* words = withLanesOf(intType(module, 64, false), type);
  flags &= ~Reassociate;

  std::vector<Inst*> wide(operands.begin(), operands.end());
  for (Inst*& operand : wide) {
    if (!isFloatLike(operand->type()) || operand->type() == doubles) continue;
    operand = builder.emit(Op::FConvert, doubles, {operand}, flags);
  }
  // No result that a narrower float can hold is a denormal here.
  const Flags wideFlags = flags | FlushDenorms;
  Inst* exact = op == Op::FConvert ? wide.front() : builder.emit(op, doubles, wide, wideFlags);

  const bool isHalf = bitWidth(type) == 16;
  const double largest = isHalf ? 65504 : std::numeric_limits<float>::max();
  Inst* raised = builder.compute(Op::FMax, {exact, floatConst(doubles, -largest)}, wideFlags);
  Inst* clamped = builder.compute(Op::FMin, {raised, floatConst(doubles, largest)}, wideFlags);
  Inst* mask = literal(words, ~lowMask(52 - (isHalf ? 10 : 23)));
  Inst* cut =
      builder.bitcast(doubles, builder.compute(Op::And, {builder.bitcast(words, clamped), mask}));

  const Flags testFlags = flags & NoSpecials;
  Inst* isSpecial = builder.compute(Op::Or, {builder.compute(Op::IsNan, {exact}, testFlags),
                                             builder.compute(Op::IsInf, {exact}, testFlags)});
  return builder.emit(Op::FConvert, type, {builder.select(isSpecial, exact, cut)}, flags);
}

} // namespace passproof::ir::spirv
