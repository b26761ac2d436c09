// The core opcodes on scalars and vectors.

#include "passproof/ir/constants.h"
#include "passproof/ir/scalar.h"
#include "passproof/ir/spirv/in/operation.h"
#include "passproof/ir/spirv/spellings.h"
#include "passproof/ir/types.h"

namespace passproof::ir::spirv {
namespace {

Inst* compareBy(Operation& operation, Op op) {
  return operation.compute(op, {operation.operand(0), operation.operand(1)});
}

Inst* orderedNotEqual(Operation& operation) {
  return operation.compute(Op::Or, {compareBy(operation, Op::FLt), compareBy(operation, Op::FGt)});
}

Inst* negation(Operation& operation, Inst* condition) {
  return operation.compute(Op::Not, {condition});
}

/// The low result of `op`, and the carry, the borrow or the high half.
Inst* extendedPair(Operation& operation, Op op, Op second) {
  Inst* left = operation.operand(0);
  Inst* right = operation.operand(1);
  Inst* low = operation.compute(op, {left, right});
  Inst* high = operation.compute(second, {op == Op::Add ? low : left, right});
  if (second == Op::ULt) {
    Inst* one = operation.integer(low->type(), 1);
    high = operation.select(high, one, operation.integer(low->type(), 0));
  }
  return operation.construct(operation.type(), {low, high});
}

Inst* foldLanes(Operation& operation, Op op, Inst* vector) {
  Inst* result = nullptr;
  for (Inst* lane : operation.members(vector)) {
    result = result != nullptr ? operation.compute(op, {result, lane}) : lane;
  }
  return result;
}

/// Unlike the IR's, its result may have another width than its operand.
Inst* countBits(Operation& operation) {
  Inst* base = operation.operand(0);
  if (bitWidth(base->type()) == bitWidth(operation.type())) return operation.direct(Op::PopCount);
  return operation.emit(Op::UConvert, operation.type(), {operation.compute(Op::PopCount, {base})});
}

Inst* integerDot(Operation& operation, Op extendLeft, Op extendRight) {
  if (!isIntLike(operation.type()) || !isScalar(operation.type())) {
    refuse(operation.source(), "a result of the wrong type");
  }
  const auto widen = [&](std::size_t index, Op extend) {
    Inst* lanes = operation.operand(index);
    if (isScalar(lanes->type())) { // Four packed bytes.
      Inst* bytes = vectorType(intType(operation.module(), 8, false), 4);
      lanes = operation.emit(Op::Bitcast, bytes, {lanes});
    }
    return operation.emit(extend, withLanesOf(operation.type(), lanes->type()), {lanes});
  };
  return foldLanes(operation, Op::Add,
                   operation.compute(Op::Mul, {widen(0, extendLeft), widen(1, extendRight)}));
}

/// Adds the third operand to a dot product, and stops at the ends of the range.
Inst* saturatingDot(Operation& operation, Op extendLeft, Op extendRight) {
  Inst* dot = integerDot(operation, extendLeft, extendRight);
  Inst* start = operation.operand(2);
  Inst* sum = operation.compute(Op::Add, {dot, start});
  const auto number = [&](std::uint64_t bits) { return operation.integer(sum->type(), bits); };
  if (extendLeft == Op::UConvert) {
    return operation.select(operation.compute(Op::ULt, {sum, start}), number(UINT64_MAX), sum);
  }
  const std::uint64_t least = signBit(bitWidth(sum->type()));
  Inst* falls = operation.compute(Op::SLt, {dot, number(0)});
  Inst* wraps = operation.compute(Op::Ne, {falls, operation.compute(Op::SLt, {sum, start})});
  return operation.select(wraps, operation.select(falls, number(least), number(least - 1)), sum);
}

Inst* floatRemainder(Operation& operation, MathFunction function) {
  Inst* name = operation.module().string(nameOf(function));
  return operation.compute(Op::Math, {name, operation.operand(0), operation.operand(1)});
}

Inst* quantize(Operation& operation) {
  Inst* type = operation.type();
  operation.requireNoSpecials(type);
  Inst* halves = withLanesOf(floatType(operation.module(), 16), type);
  Inst* narrow = operation.emit(Op::FConvert, halves, {operation.operand(0)});
  Inst* wide = operation.emit(Op::FConvert, type, {narrow});
  Inst* isDenormal = operation.compute(
      Op::FLt, {operation.compute(Op::FAbs, {wide}), operation.real(type, 0x1p-14)});
  return operation.select(isDenormal, operation.real(type, 0), wide);
}

} // namespace

Inst* translateArithmetic(Operation& operation) {
  using enum spv::Op;
  switch (operation.source().opcode()) {
  case OpFOrdNotEqual: return orderedNotEqual(operation);
  case OpFUnordEqual: return negation(operation, orderedNotEqual(operation));
  case OpFUnordLessThan: return negation(operation, compareBy(operation, Op::FGe));
  case OpFUnordLessThanEqual: return negation(operation, compareBy(operation, Op::FGt));
  case OpFUnordGreaterThan: return negation(operation, compareBy(operation, Op::FLe));
  case OpFUnordGreaterThanEqual: return negation(operation, compareBy(operation, Op::FLt));
  case OpIAddCarry: return extendedPair(operation, Op::Add, Op::ULt);
  case OpISubBorrow: return extendedPair(operation, Op::Sub, Op::ULt);
  case OpUMulExtended: return extendedPair(operation, Op::Mul, Op::UMulHigh);
  case OpSMulExtended: return extendedPair(operation, Op::Mul, Op::SMulHigh);
  case OpAny: return foldLanes(operation, Op::Or, operation.operand(0));
  case OpAll: return foldLanes(operation, Op::And, operation.operand(0));
  case OpBitCount: return countBits(operation);
  case OpSDot: return integerDot(operation, Op::SConvert, Op::SConvert);
  case OpUDot: return integerDot(operation, Op::UConvert, Op::UConvert);
  case OpSUDot: return integerDot(operation, Op::SConvert, Op::UConvert);
  case OpSDotAccSat: return saturatingDot(operation, Op::SConvert, Op::SConvert);
  case OpUDotAccSat: return saturatingDot(operation, Op::UConvert, Op::UConvert);
  case OpSUDotAccSat: return saturatingDot(operation, Op::SConvert, Op::UConvert);
  case OpFRem: return floatRemainder(operation, MathFunction::FRem);
  case OpFMod: return floatRemainder(operation, MathFunction::FMod);
  case OpQuantizeToF16: return quantize(operation);
  default: break;
  }
  for (const CoreSpelling& spelling : kCoreSpellings) {
    if (operation.source().is(spelling.opcode)) return operation.direct(spelling.op);
  }
  return nullptr;
}

} // namespace passproof::ir::spirv
