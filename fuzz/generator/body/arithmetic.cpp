#include "passproof/fuzz/generator/body/arithmetic.h"

#include <algorithm>

#include "passproof/fuzz/generator/body/values.h"
#include "passproof/fuzz/generator/slang/definitions.h"
#include "passproof/ir/constants.h"
#include "passproof/ir/generics.h"
#include "passproof/ir/scalar.h"
#include "passproof/ir/types.h"

namespace passproof::fuzz::generator {

using ir::Typing;

namespace {

/// Integers with the width and the lanes of `type`.
Inst* withSignedness(Inst* type, bool isSigned) {
  return ir::withLanesOf(ir::intType(type->module(), ir::bitWidth(type), isSigned), type);
}

/// A bitcast, or a chain of them that the feature profile allows and that gives the same bits.
Inst* acceptedBitcast(Body& body, Inst* type, Inst* operand) {
  Inst* from = operand->type();
  if (body.settings().features.bitcastsOfAnyShape || ir::laneCount(from) == ir::laneCount(type)) {
    return body.builder().emit(Op::Bitcast, type, {operand});
  }
  const unsigned size = ir::bitWidth(type) * ir::laneCount(type);
  const bool hasWordLanes = size == 64 && (ir::bitWidth(from) == 32 || ir::bitWidth(type) == 32);
  const bool isSigned = ir::isSigned(type) && !hasWordLanes;
  for (Inst* step : {withSignedness(from, isSigned), ir::intType(body.module(), size, isSigned),
                     withSignedness(type, isSigned), type}) {
    operand = body.builder().bitcast(step, operand);
  }
  return operand;
}

Inst* bitField(Body& body, Inst* type, unsigned depth) {
  const unsigned width = ir::bitWidth(type);
  const Op op = chooseOp(body, {Typing::BitField});
  std::vector<Inst*> operands{chooseValue(body, type, depth)};
  if (op == Op::BitInsert) operands.push_back(chooseValue(body, type, depth));
  if (body.source().percent(70)) {
    const std::uint32_t offset = body.source().below(width);
    operands.push_back(body.u32(offset));
    operands.push_back(body.u32(
        body.source().percent(25) ? width - offset : body.source().below(width - offset + 1)));
  } else {
    operands.push_back(masked(body, chooseWord(body), width / 2 - 1));
    operands.push_back(masked(body, chooseWord(body), width / 2 - 1));
  }
  return body.builder().compute(op, operands);
}

Inst* integerOperation(Body& body, Inst* type, unsigned depth) {
  const unsigned width = ir::bitWidth(type);
  const Op op =
      body.source().percent(45)
          ? body.source().pick({Op::Add, Op::Add, Op::Sub, Op::Mul, Op::And, Op::Or, Op::Xor,
                                Op::Shl, Op::LShr, Op::AShr, Op::UDiv, Op::URem, Op::SDiv})
          : chooseOp(body, {Typing::Int, Typing::Logic, Typing::Shift, Typing::BitField});
  if (ir::info(op).typing == Typing::BitField) return bitField(body, type, depth);

  // All constant now and then, for folders.
  const bool constant = body.source().percent(12);
  const auto operand = [&] {
    return constant ? chooseConstant(body.program(), body.source(), type)
                    : chooseValue(body, type, depth);
  };
  std::vector<Inst*> operands{operand()};
  if (ir::has(op, ir::MayTrap)) return division(body, op, operands[0], constant ? 0 : depth);
  if (ir::info(op).typing == Typing::Shift) {
    const bool known = constant || body.source().percent(60);
    const std::uint32_t count =
        body.source().pick({0U, 1U, 2U, 3U, width / 2, width - 1, width - 3});
    operands.push_back(known ? ir::literal(type, count) : masked(body, operand(), width - 1));
  }
  while (operands.size() < ir::info(op).minOperands) {
    const bool literal = body.source().percent(30);
    operands.push_back(literal ? chooseConstant(body.program(), body.source(), type) : operand());
  }
  if (op == Op::UClamp || op == Op::SClamp) {
    operands[2] =
        body.builder().compute(op == Op::UClamp ? Op::UMax : Op::SMax, {operands[1], operands[2]});
  }
  if ((op != Op::Add && op != Op::Mul) || !body.source().percent(12)) {
    return acceptedOperation(body, op, operands);
  }
  for (Inst*& small : operands) small = masked(body, small, ir::lowMask(width / 2 - 1));
  return body.builder().compute(op, operands,
                                body.source().pick({ir::NoSignedWrap, ir::NoUnsignedWrap}));
}

Inst* comparison(Body& body, Inst* type, unsigned depth) {
  Inst* lane = body.types().scalar();
  Inst* compared = ir::withLanesOf(lane, type);
  Op op = chooseOp(body, {Typing::Equality, Typing::IntCompare});
  if (ir::isBoolLike(lane)) op = chooseOp(body, {Typing::Logic, Typing::Equality});
  if (ir::isFloatLike(lane)) op = chooseOp(body, {Typing::FloatCompare});
  if (body.settings().forVulkan && (op == Op::IsNan || op == Op::IsInf)) op = Op::FLt;

  const bool constant = body.source().percent(12);
  std::vector<Inst*> operands;
  while (operands.size() < ir::info(op).minOperands) {
    operands.push_back(constant ? chooseConstant(body.program(), body.source(), compared)
                                : chooseValue(body, compared, depth));
  }
  return body.builder().compute(op, operands);
}

Inst* floatOperation(Body& body, Inst* type, unsigned depth) {
  Op op = body.source().percent(50) ? body.source().pick({Op::FAdd, Op::FSub, Op::FMul})
                                    : chooseOp(body, {Typing::Float});
  // Vulkan floats stay small whole numbers and halves, which every device computes exactly.
  if (body.settings().forVulkan && op == Op::FDiv) op = Op::FAdd;
  std::vector<Inst*> operands;
  while (operands.size() < ir::info(op).minOperands) {
    Inst* operand = chooseValue(body, type, depth);
    operands.push_back(ir::has(op, ir::MayBeUndefined) ? withoutNan(body, operand) : operand);
  }
  return body.builder().compute(op, operands);
}

Inst* conversion(Body& body, Inst* type, unsigned depth) {
  ir::Module& module = body.module();
  const bool toFloat = ir::isFloatLike(type);
  const bool strict = !body.settings().forVulkan;
  const unsigned size = ir::bitWidth(type) * ir::laneCount(type);

  // A bitcast between a vector and a scalar, or between two kinds of scalar.
  if (Inst* lane = body.types().integer(); (strict || !toFloat) && body.source().percent(40)) {
    const unsigned lanes = size / ir::bitWidth(lane);
    // No scalar is wide enough to be packed into.
    const bool isRefused =
        !body.settings().features.bitcastsOfAnyShape && size > 64 && lanes != ir::laneCount(type);
    if (size % ir::bitWidth(lane) == 0 && lanes >= 1 && lanes <= 4 && !isRefused) {
      Inst* from = lanes == 1 ? lane : ir::vectorType(lane, lanes);
      return acceptedBitcast(body, type, chooseValue(body, from, depth));
    }
  }
  Inst* from = ir::withLanesOf(body.types().scalar(), type);
  if (ir::isBoolLike(from)) {
    Inst* one = toFloat ? ir::floatConst(type, 1) : ir::literal(type, 1);
    return body.builder().select(chooseValue(body, from, depth), one, ir::literal(type, 0));
  }
  Inst* operand = chooseValue(body, from, depth);
  if (ir::isIntLike(from)) {
    if (!toFloat) {
      return body.builder().emit(body.source().pick({Op::UConvert, Op::SConvert}), type, {operand});
    }
    if (!strict) operand = masked(body, operand, 63);
    return body.builder().emit(body.source().pick({Op::UToF, Op::SToF}), type, {operand});
  }
  if (toFloat) return from == type ? operand : body.builder().emit(Op::FConvert, type, {operand});

  Inst* magnitude = body.builder().compute(Op::FAbs, {operand});
  Inst* fits = body.builder().emit(Op::FLt, ir::withLanesOf(ir::boolType(module), type),
                                   {magnitude, ir::floatConst(from, 127)});
  const Op op = body.source().pick({Op::FToU, Op::FToS});
  Inst* safe =
      body.builder().select(fits, op == Op::FToU ? magnitude : operand, ir::floatConst(from, 1));
  return body.builder().emit(op, type, {safe});
}

} // namespace

Op chooseOp(Body& body, std::initializer_list<Typing> typings) {
  std::vector<Op> ops;
  for (const ir::OpInfo& row : ir::allOps()) {
    if (std::find(typings.begin(), typings.end(), row.typing) != typings.end() &&
        admitsOperation(body.program(), row.op)) {
      ops.push_back(row.op);
    }
  }
  return body.source().pick(ops);
}

Inst* masked(Body& body, Inst* value, std::uint64_t mask) {
  return body.builder().compute(Op::And, {value, ir::literal(value->type(), mask)});
}

Inst* withoutNan(Body& body, Inst* value) {
  if (body.settings().forVulkan) return value;
  Inst* isNan = body.builder().compute(Op::IsNan, {value});
  return body.builder().select(isNan, ir::floatConst(value->type(), 7), value);
}

Inst* makeArithmetic(Body& body, Inst* type, unsigned depth) {
  if (ir::isBoolLike(type)) return comparison(body, type, depth);
  if (body.source().percent(15)) return conversion(body, type, depth);
  return ir::isFloatLike(type) ? floatOperation(body, type, depth)
                               : integerOperation(body, type, depth);
}

Inst* acceptedOperation(Body& body, Op op, std::vector<Inst*> operands) {
  const FeatureProfile& profile = body.settings().features;
  if (op != Op::UMulHigh && op != Op::SMulHigh) return body.builder().compute(op, operands);
  Inst* type = operands[0]->type();
  const unsigned width = ir::bitWidth(type);
  if (width != 32 && !profile.highProductsOfAnyWidth) {
    return body.builder().compute(Op::Mul, operands);
  }
  if (op == Op::UMulHigh || profile.signedHighProductsOfUnsigned) {
    return body.builder().compute(op, operands);
  }
  for (Inst*& operand : operands) {
    operand = body.builder().bitcast(withSignedness(type, true), operand);
  }
  return body.builder().bitcast(type, body.builder().compute(op, operands));
}

Inst* division(Body& body, Op op, Inst* dividend, unsigned depth) {
  Inst* type = dividend->type();
  const unsigned width = ir::bitWidth(type);
  const bool isSigned = op != Op::UDiv && op != Op::URem;
  // Vulkan leaves the remainder of negative numbers open.
  const bool positive = body.settings().forVulkan && isSigned && op != Op::SDiv;
  if (positive) dividend = masked(body, dividend, ir::signBit(width) - 1);

  Inst* divisor = nullptr;
  if (depth == 0 || body.source().percent(60)) {
    std::uint64_t bits =
        boundaryBits(body.source(), width) & ir::lowMask(positive ? width - 1 : width);
    if (bits == 0 || (isSigned && bits == ir::lowMask(width))) bits = 7;
    divisor = ir::literal(type, bits);
  } else {
    divisor = chooseValue(body, type, depth);
    if (isSigned) {
      divisor = masked(body, divisor, body.source().percent(50) ? 15 : ir::signBit(width) - 1);
    }
    divisor = body.builder().compute(body.source().pick({Op::Or, Op::UMax}),
                                     {divisor, ir::literal(type, 1)});
  }
  return body.builder().compute(op, {dividend, divisor});
}

Inst* fromWord(Body& body, Inst* type, Inst* word) {
  type = ir::resolve(type);
  if (type->is(Op::BoolType)) {
    return body.builder().compute(Op::Ne, {masked(body, word, 1), body.u32(0)});
  }
  if (type->is(Op::FloatType)) {
    const bool small = body.settings().forVulkan || ir::bitWidth(type) == 16;
    return body.builder().emit(Op::SToF, type, {small ? masked(body, word, 255) : word});
  }
  if (ir::bitWidth(type) == 32) return body.builder().bitcast(type, word);
  Inst* converted =
      body.builder().emit(body.source().pick({Op::UConvert, Op::SConvert}), type, {word});
  if (ir::bitWidth(type) < 64 || body.source().percent(40)) return converted;
  return body.builder().compute(Op::Mul, {converted, ir::literal(type, 0x300000001)});
}

Inst* toWord(Body& body, Inst* scalar) {
  ir::Module& module = body.module();
  Inst* wordType = ir::u32Type(module);
  const unsigned width = ir::bitWidth(scalar->type());
  if (width == 1) {
    return body.builder().select(scalar, body.u32(body.source().between(1, 9)), body.u32(0));
  }
  if (ir::isFloatLike(scalar->type())) {
    // Vulkan may lose the sign of zero, and no one may rely on the bits of a NaN.
    Inst* known = withoutNan(body, scalar);
    if (body.settings().forVulkan) {
      known = body.builder().compute(Op::FAdd, {known, ir::floatConst(known->type(), 0.25)});
    }
    scalar = body.builder().bitcast(ir::intType(module, width, false), known);
  }
  if (width == 32) return body.builder().bitcast(wordType, scalar);
  if (width == 64) {
    Inst* high = body.builder().compute(Op::LShr, {scalar, ir::literal(scalar->type(), 32)});
    scalar = body.builder().compute(Op::Add, {scalar, high});
  }
  Op widen = body.source().pick({Op::UConvert, Op::SConvert});
  // A fault in the unusual one would hide every fault before it.
  if (body.settings().focus != Focus::None) {
    widen = ir::isSigned(scalar->type()) ? Op::SConvert : Op::UConvert;
  }
  return body.builder().emit(widen, wordType, {scalar});
}

} // namespace passproof::fuzz::generator
