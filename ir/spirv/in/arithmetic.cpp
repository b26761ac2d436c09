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

/// The two vectors of a dot product, with lanes as wide as its result.
struct Factors {
  Inst* left;
  Inst* right;
  /// Whether they were too narrow for a product or a sum to overflow.
  bool areSmall;
};

Factors factorsOf(Operation& operation, Op extendLeft, Op extendRight) {
  if (!isIntLike(operation.type()) || !isScalar(operation.type())) {
    refuse(operation.source(), "a result of the wrong type");
  }
  bool areSmall = true;
  const auto widen = [&](std::size_t index, Op extend) {
    Inst* lanes = operation.operand(index);
    if (isScalar(lanes->type())) { // Four packed bytes.
      Inst* bytes = vectorType(intType(operation.module(), 8, false), 4);
      lanes = operation.emit(Op::Bitcast, bytes, {lanes});
    }
    areSmall = areSmall && 4 * bitWidth(lanes->type()) <= bitWidth(operation.type());
    return operation.emit(extend, withLanesOf(operation.type(), lanes->type()), {lanes});
  };
  return {widen(0, extendLeft), widen(1, extendRight), areSmall};
}

Inst* integerDot(Operation& operation, Op extendLeft, Op extendRight) {
  const Factors factors = factorsOf(operation, extendLeft, extendRight);
  return foldLanes(operation, Op::Add, operation.compute(Op::Mul, {factors.left, factors.right}));
}

/// Whether a running sum of the lanes ever moves the way that `wrongWay` tests for.
Inst* sumWraps(Operation& operation, Inst* lanes, Op wrongWay) {
  Inst* sum = operation.integer(operation.type(), 0);
  Inst* wraps = literal(boolType(operation.module()), 0);
  for (Inst* lane : operation.members(lanes)) {
    Inst* next = operation.compute(Op::Add, {sum, lane});
    wraps = operation.compute(Op::Or, {wraps, operation.compute(wrongWay, {next, sum})});
    sum = next;
  }
  return wraps;
}

/// Whether a product overflows, or their sum does in some order.
Inst* dotOverflows(Operation& operation, const Factors& factors, Inst* products, Op extendLeft,
                   Op extendRight) {
  const auto apply = [&](Op op, Inst* left, Inst* right) {
    return operation.compute(op, {left, right});
  };
  Inst* zero = operation.integer(products->type(), 0);
  if (extendLeft == Op::UConvert) {
    Inst* spills = apply(Op::Ne, apply(Op::UMulHigh, factors.left, factors.right), zero);
    Inst* anySpills = foldLanes(operation, Op::Or, spills);
    return apply(Op::Or, anySpills, sumWraps(operation, products, Op::ULt));
  }
  Inst* high = apply(Op::SMulHigh, factors.left, factors.right);
  if (extendRight == Op::UConvert) {
    Inst* wasMisread = apply(Op::SLt, factors.right, zero);
    high = apply(Op::Add, high, operation.select(wasMisread, factors.left, zero));
  }
  Inst* signs = apply(Op::AShr, products,
                      operation.integer(products->type(), bitWidth(products->type()) - 1));
  Inst* anySpills = foldLanes(operation, Op::Or, apply(Op::Ne, high, signs));
  Inst* rises = sumWraps(operation, apply(Op::SMax, products, zero), Op::SLt);
  Inst* falls = sumWraps(operation, apply(Op::SMin, products, zero), Op::SGt);
  return apply(Op::Or, anySpills, apply(Op::Or, rises, falls));
}

/// Adds the third operand to a dot product, and stops at the ends of the range.
Inst* saturatedSum(Operation& operation, Inst* dot, bool isSigned) {
  Inst* start = operation.operand(2);
  Inst* sum = operation.compute(Op::Add, {dot, start});
  const auto number = [&](std::uint64_t bits) { return operation.integer(sum->type(), bits); };
  if (!isSigned) {
    return operation.select(operation.compute(Op::ULt, {sum, start}), number(UINT64_MAX), sum);
  }
  const std::uint64_t least = signBit(bitWidth(sum->type()));
  Inst* falls = operation.compute(Op::SLt, {dot, number(0)});
  Inst* wraps = operation.compute(Op::Ne, {falls, operation.compute(Op::SLt, {sum, start})});
  return operation.select(wraps, operation.select(falls, number(least), number(least - 1)), sum);
}

/// Only the last addition saturates. If anything before it overflows, the result is undefined.
Inst* saturatingDot(Operation& operation, Op extendLeft, Op extendRight) {
  const Factors factors = factorsOf(operation, extendLeft, extendRight);
  Inst* products = operation.compute(Op::Mul, {factors.left, factors.right});
  Inst* result =
      saturatedSum(operation, foldLanes(operation, Op::Add, products), extendLeft == Op::SConvert);
  if (factors.areSmall) return result;
  Inst* overflows = dotOverflows(operation, factors, products, extendLeft, extendRight);
  return operation.select(overflows, undefConst(result->type()), result);
}

Inst* floatRemainder(Operation& operation, MathFunction function) {
  Inst* name = operation.module().string(nameOf(function));
  return operation.compute(Op::Math, {name, operation.operand(0), operation.operand(1)});
}

Inst* quantize(Operation& operation) {
  Inst* type = operation.type();
  operation.requireNoSpecials(type);
  Inst* halves = withLanesOf(floatType(operation.module(), 16), type);
  Inst* narrow = operation.apart(Op::FConvert, halves, {operation.operand(0)});
  Inst* wide = operation.apart(Op::FConvert, type, {narrow});
  Inst* isDenormal = operation.compute(
      Op::FLt, {operation.compute(Op::FAbs, {wide}), operation.real(type, 0x1p-14)});
  // A constant would fix the sign of the zero.
  Inst* eitherZero = operation.compute(Op::FAbs, {operation.real(type, 0)});
  return operation.select(isDenormal, eitherZero, wide);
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
