#include <algorithm>

#include "passproof/fuzz/generator/body.h"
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

} // namespace

/// Any row of the opcode table with one of these typings.
Op Body::chooseOp(std::initializer_list<Typing> typings) {
  std::vector<Op> ops;
  for (const ir::OpInfo& row : ir::allOps()) {
    if (std::find(typings.begin(), typings.end(), row.typing) != typings.end() &&
        admitsOperation(program_, row.op)) {
      ops.push_back(row.op);
    }
  }
  return source_.pick(ops);
}

Inst* Body::masked(Inst* value, std::uint64_t mask) {
  return builder_.compute(Op::And, {value, ir::literal(value->type(), mask)});
}

Inst* Body::withoutNan(Inst* value) {
  if (program_.settings.forVulkan) return value;
  Inst* isNan = builder_.compute(Op::IsNan, {value});
  return builder_.select(isNan, ir::floatConst(value->type(), 7), value);
}

Inst* Body::arithmetic(Inst* type, unsigned depth) {
  if (ir::isBoolLike(type)) return comparison(type, depth);
  if (source_.percent(15)) return conversion(type, depth);
  return ir::isFloatLike(type) ? floatOperation(type, depth) : integerOperation(type, depth);
}

Inst* Body::integerOperation(Inst* type, unsigned depth) {
  const unsigned width = ir::bitWidth(type);
  const Op op = source_.percent(45)
                    ? source_.pick({Op::Add, Op::Add, Op::Sub, Op::Mul, Op::And, Op::Or, Op::Xor,
                                    Op::Shl, Op::LShr, Op::AShr, Op::UDiv, Op::URem, Op::SDiv})
                    : chooseOp({Typing::Int, Typing::Logic, Typing::Shift, Typing::BitField});
  if (ir::info(op).typing == Typing::BitField) return bitField(type, depth);

  // All constant now and then, for folders.
  const bool constant = source_.percent(12);
  const auto operand = [&] {
    return constant ? chooseConstant(program_, source_, type) : value(type, depth);
  };
  std::vector<Inst*> operands{operand()};
  if (ir::has(op, ir::MayTrap)) return division(op, operands[0], constant ? 0 : depth);
  if (ir::info(op).typing == Typing::Shift) {
    const bool known = constant || source_.percent(60);
    const std::uint32_t count = source_.pick({0U, 1U, 2U, 3U, width / 2, width - 1, width - 3});
    operands.push_back(known ? ir::literal(type, count) : masked(operand(), width - 1));
  }
  while (operands.size() < ir::info(op).minOperands) {
    const bool literal = source_.percent(30);
    operands.push_back(literal ? chooseConstant(program_, source_, type) : operand());
  }
  if (op == Op::UClamp || op == Op::SClamp) {
    operands[2] =
        builder_.compute(op == Op::UClamp ? Op::UMax : Op::SMax, {operands[1], operands[2]});
  }
  if ((op != Op::Add && op != Op::Mul) || !source_.percent(12))
    return acceptedOperation(op, operands);
  for (Inst*& small : operands) small = masked(small, ir::lowMask(width / 2 - 1));
  return builder_.compute(op, operands, source_.pick({ir::NoSignedWrap, ir::NoUnsignedWrap}));
}

/// The operation, or the nearest one that the feature profile allows.
Inst* Body::acceptedOperation(Op op, std::vector<Inst*> operands) {
  const FeatureProfile& profile = program_.settings.features;
  if (op != Op::UMulHigh && op != Op::SMulHigh) return builder_.compute(op, operands);
  Inst* type = operands[0]->type();
  const unsigned width = ir::bitWidth(type);
  if (width != 32 && !profile.highProductsOfAnyWidth) return builder_.compute(Op::Mul, operands);
  if (op == Op::UMulHigh || profile.signedHighProductsOfUnsigned) {
    return builder_.compute(op, operands);
  }
  for (Inst*& operand : operands) operand = builder_.bitcast(withSignedness(type, true), operand);
  return builder_.bitcast(type, builder_.compute(op, operands));
}

/// A bitcast, or a chain of them that the feature profile allows and that gives the same bits.
Inst* Body::acceptedBitcast(Inst* type, Inst* operand) {
  Inst* from = operand->type();
  if (program_.settings.features.bitcastsOfAnyShape || ir::laneCount(from) == ir::laneCount(type)) {
    return builder_.emit(Op::Bitcast, type, {operand});
  }
  const unsigned size = ir::bitWidth(type) * ir::laneCount(type);
  const bool hasWordLanes = size == 64 && (ir::bitWidth(from) == 32 || ir::bitWidth(type) == 32);
  const bool isSigned = ir::isSigned(type) && !hasWordLanes;
  for (Inst* step : {withSignedness(from, isSigned), ir::intType(program_.module, size, isSigned),
                     withSignedness(type, isSigned), type}) {
    operand = builder_.bitcast(step, operand);
  }
  return operand;
}

Inst* Body::division(Op op, Inst* dividend, unsigned depth) {
  Inst* type = dividend->type();
  const unsigned width = ir::bitWidth(type);
  const bool isSigned = op != Op::UDiv && op != Op::URem;
  // Vulkan leaves the remainder of negative numbers open.
  const bool positive = program_.settings.forVulkan && isSigned && op != Op::SDiv;
  if (positive) dividend = masked(dividend, ir::signBit(width) - 1);

  Inst* divisor = nullptr;
  if (depth == 0 || source_.percent(60)) {
    std::uint64_t bits = boundaryBits(source_, width) & ir::lowMask(positive ? width - 1 : width);
    if (bits == 0 || (isSigned && bits == ir::lowMask(width))) bits = 7;
    divisor = ir::literal(type, bits);
  } else {
    divisor = value(type, depth);
    if (isSigned) divisor = masked(divisor, source_.percent(50) ? 15 : ir::signBit(width) - 1);
    divisor = builder_.compute(source_.pick({Op::Or, Op::UMax}), {divisor, ir::literal(type, 1)});
  }
  return builder_.compute(op, {dividend, divisor});
}

Inst* Body::bitField(Inst* type, unsigned depth) {
  const unsigned width = ir::bitWidth(type);
  const Op op = chooseOp({Typing::BitField});
  std::vector<Inst*> operands{value(type, depth)};
  if (op == Op::BitInsert) operands.push_back(value(type, depth));
  if (source_.percent(70)) {
    const std::uint32_t offset = source_.below(width);
    operands.push_back(u32(offset));
    operands.push_back(
        u32(source_.percent(25) ? width - offset : source_.below(width - offset + 1)));
  } else {
    operands.push_back(masked(word(), width / 2 - 1));
    operands.push_back(masked(word(), width / 2 - 1));
  }
  return builder_.compute(op, operands);
}

Inst* Body::comparison(Inst* type, unsigned depth) {
  Inst* lane = types().scalar();
  Inst* compared = ir::withLanesOf(lane, type);
  Op op = chooseOp({Typing::Equality, Typing::IntCompare});
  if (ir::isBoolLike(lane)) op = chooseOp({Typing::Logic, Typing::Equality});
  if (ir::isFloatLike(lane)) op = chooseOp({Typing::FloatCompare});
  if (program_.settings.forVulkan && (op == Op::IsNan || op == Op::IsInf)) op = Op::FLt;

  const bool constant = source_.percent(12);
  std::vector<Inst*> operands;
  while (operands.size() < ir::info(op).minOperands) {
    operands.push_back(constant ? chooseConstant(program_, source_, compared)
                                : value(compared, depth));
  }
  return builder_.compute(op, operands);
}

Inst* Body::floatOperation(Inst* type, unsigned depth) {
  Op op = source_.percent(50) ? source_.pick({Op::FAdd, Op::FSub, Op::FMul})
                              : chooseOp({Typing::Float});
  // Vulkan floats stay small whole numbers and halves, which every device computes exactly.
  if (program_.settings.forVulkan && op == Op::FDiv) op = Op::FAdd;
  std::vector<Inst*> operands;
  while (operands.size() < ir::info(op).minOperands) {
    Inst* operand = value(type, depth);
    operands.push_back(ir::has(op, ir::MayBeUndefined) ? withoutNan(operand) : operand);
  }
  return builder_.compute(op, operands);
}

Inst* Body::conversion(Inst* type, unsigned depth) {
  ir::Module& module = program_.module;
  const bool toFloat = ir::isFloatLike(type);
  const bool strict = !program_.settings.forVulkan;
  const unsigned size = ir::bitWidth(type) * ir::laneCount(type);

  // A bitcast between a vector and a scalar, or between two kinds of scalar.
  if (Inst* lane = types().integer(); (strict || !toFloat) && source_.percent(40)) {
    const unsigned lanes = size / ir::bitWidth(lane);
    // No scalar is wide enough to be packed into.
    const bool isRefused =
        !program_.settings.features.bitcastsOfAnyShape && size > 64 && lanes != ir::laneCount(type);
    if (size % ir::bitWidth(lane) == 0 && lanes >= 1 && lanes <= 4 && !isRefused) {
      Inst* from = lanes == 1 ? lane : ir::vectorType(lane, lanes);
      return acceptedBitcast(type, value(from, depth));
    }
  }
  Inst* from = ir::withLanesOf(types().scalar(), type);
  if (ir::isBoolLike(from)) {
    Inst* one = toFloat ? ir::floatConst(type, 1) : ir::literal(type, 1);
    return builder_.select(value(from, depth), one, ir::literal(type, 0));
  }
  Inst* operand = value(from, depth);
  if (ir::isIntLike(from)) {
    if (!toFloat) return builder_.emit(source_.pick({Op::UConvert, Op::SConvert}), type, {operand});
    if (!strict) operand = masked(operand, 63);
    return builder_.emit(source_.pick({Op::UToF, Op::SToF}), type, {operand});
  }
  if (toFloat) return from == type ? operand : builder_.emit(Op::FConvert, type, {operand});

  Inst* magnitude = builder_.compute(Op::FAbs, {operand});
  Inst* fits = builder_.emit(Op::FLt, ir::withLanesOf(ir::boolType(module), type),
                             {magnitude, ir::floatConst(from, 127)});
  const Op op = source_.pick({Op::FToU, Op::FToS});
  Inst* safe = builder_.select(fits, op == Op::FToU ? magnitude : operand, ir::floatConst(from, 1));
  return builder_.emit(op, type, {safe});
}

/// A scalar that depends on as many of the word's bits as it can hold.
Inst* Body::fromWord(Inst* type, Inst* word) {
  type = ir::resolve(type);
  if (type->is(Op::BoolType)) return builder_.compute(Op::Ne, {masked(word, 1), u32(0)});
  if (type->is(Op::FloatType)) {
    const bool small = program_.settings.forVulkan || ir::bitWidth(type) == 16;
    return builder_.emit(Op::SToF, type, {small ? masked(word, 255) : word});
  }
  if (ir::bitWidth(type) == 32) return builder_.bitcast(type, word);
  Inst* converted = builder_.emit(source_.pick({Op::UConvert, Op::SConvert}), type, {word});
  if (ir::bitWidth(type) < 64 || source_.percent(40)) return converted;
  return builder_.compute(Op::Mul, {converted, ir::literal(type, 0x300000001)});
}

Inst* Body::toWord(Inst* scalar) {
  ir::Module& module = program_.module;
  Inst* wordType = ir::u32Type(module);
  const unsigned width = ir::bitWidth(scalar->type());
  if (width == 1) return builder_.select(scalar, u32(source_.between(1, 9)), u32(0));
  if (ir::isFloatLike(scalar->type())) {
    // Vulkan may lose the sign of zero, and no one may rely on the bits of a NaN.
    Inst* known = withoutNan(scalar);
    if (program_.settings.forVulkan) {
      known = builder_.compute(Op::FAdd, {known, ir::floatConst(known->type(), 0.25)});
    }
    scalar = builder_.bitcast(ir::intType(module, width, false), known);
  }
  if (width == 32) return builder_.bitcast(wordType, scalar);
  if (width == 64) {
    Inst* high = builder_.compute(Op::LShr, {scalar, ir::literal(scalar->type(), 32)});
    scalar = builder_.compute(Op::Add, {scalar, high});
  }
  Op widen = source_.pick({Op::UConvert, Op::SConvert});
  // A fault in the unusual one would hide every fault before it.
  if (program_.settings.focus != Focus::None) {
    widen = ir::isSigned(scalar->type()) ? Op::SConvert : Op::UConvert;
  }
  return builder_.emit(widen, wordType, {scalar});
}

/// Arithmetic with all of Vulkan's freedoms. It goes straight to an output of its own, because
/// whatever depended on it could no longer be judged exactly.
void Body::looseFloatStatement() {
  if (func_->decoration(Op::EntryPoint) == nullptr || nextOutput_ >= kOutputWords / 2) return;
  Inst* type = ir::floatType(program_.module, 32);
  Inst* result = fromWord(type, word());
  for (std::uint32_t count = source_.between(1, 3); count > 0; --count) {
    const Op op = source_.pick({Op::FAdd, Op::FSub, Op::FMul, Op::FDiv, Op::FNeg});
    std::vector<Inst*> operands{result};
    if (op != Op::FNeg)
      operands.push_back(ir::floatConst(type, source_.pick({1.0, 2.0, -3.0, 0.5})));
    if (op != Op::FNeg && op != Op::FDiv && source_.percent(50))
      std::swap(operands[0], operands[1]);
    result = builder_.compute(op, operands, ir::kVulkanFloat);
  }
  Inst* bits = builder_.bitcast(ir::u32Type(program_.module), result);
  builder_.store(builder_.address(program_.output, {u32(nextOutput_++)}), bits);
}

} // namespace passproof::fuzz::generator
