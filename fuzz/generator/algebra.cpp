#include <cmath>

#include "passproof/fuzz/generator/body.h"
#include "passproof/ir/constants.h"
#include "passproof/ir/scalar.h"
#include "passproof/ir/types.h"

// Folders and peephole rules each fire on one or two opcodes with special operands. Other
// statements meet any one such case too rarely, so these pack many of them into a few instructions.

namespace passproof::fuzz::generator {
namespace {

using ir::Typing;

/// One for which some identity holds, or at which signed and unsigned part ways.
Inst* specialConstant(ByteSource& source, Inst* type) {
  if (ir::isFloatLike(type)) {
    return ir::floatConst(
        type, source.pick<double>({0.0, 0.0, -0.0, 1, -1, 2, 3, 0.5, INFINITY, NAN, NAN}));
  }
  const unsigned width = ir::bitWidth(type);
  if (width == 1 || source.percent(30)) return ir::literal(type, source.below(3));
  const std::uint64_t top = ir::signBit(width);
  const std::uint64_t small = source.below(8);
  return ir::literal(type, source.pick<std::uint64_t>(
                               {~0ULL, ~small, top, top + small, top - 1, small, 1ULL << small}));
}

} // namespace

/// Floats too come straight from an input's bits, so they can be -0.0, infinite or NaN.
Inst* Body::rawInput(Inst* type) {
  const unsigned width = ir::bitWidth(type);
  Inst* bits = builder_.load(builder_.address(program_.input, {u32(source_.below(kInputWords))}));
  if (!ir::isFloatLike(type)) return fromWord(type, bits);
  Inst* single = builder_.bitcast(ir::floatType(program_.module, 32), bits);
  return width == 32 ? single : builder_.emit(Op::FConvert, type, {single});
}

Inst* Body::anyWidth(bool isFloat) {
  if (isFloat) return ir::floatType(program_.module, source_.pick({32U, 32U, 16U, 64U}));
  const unsigned width = source_.pick({32U, 32U, 64U, 64U, 8U, 16U});
  return ir::intType(program_.module, width, source_.percent(30));
}

/// Rules for two operations mostly concern two of a kind, or a test and its negation.
Op Body::chooseNextOp(const Inst& previous) {
  if (ir::isBoolLike(previous.type())) {
    return source_.percent(60) ? Op::Not : chooseOp({Typing::Logic, Typing::Equality});
  }
  const std::uint32_t kind = source_.below(10);
  const Typing before = ir::info(previous.op()).typing;
  if (ir::isFloatLike(previous.type())) {
    if (kind < 4) return source_.pick({Op::FAdd, Op::FAdd, Op::FSub, Op::FMul, Op::FDiv});
    if (kind < 8)
      return source_.pick({Op::FEq, Op::FNe, Op::FEq, Op::FNe, Op::FLt, Op::FLe, Op::FGt, Op::FGe});
    return chooseOp({Typing::Float});
  }
  if (before <= Typing::Shift && kind < 3) return previous.op();
  if (kind < (before == Typing::IntToInt ? 5 : 1)) return chooseOp({Typing::IntToInt});
  if (kind < 7) {
    return source_.pick({Op::Add, Op::Sub, Op::Mul, Op::And, Op::Or, Op::Xor, Op::Shl, Op::LShr,
                         Op::LShr, Op::AShr, Op::UDiv, Op::SDiv, Op::SDiv, Op::URem, Op::SRem});
  }
  return kind < 9 ? chooseOp({Typing::Int, Typing::Logic})
                  : chooseOp({Typing::Equality, Typing::IntCompare});
}

/// One operation on `first`, whose other operands are special constants or `other`.
Inst* Body::algebraStep(Inst* first, Inst* other) {
  Inst* type = first->type();
  const unsigned width = ir::bitWidth(type);
  const Op op = chooseNextOp(*first);
  if (ir::info(op).typing == Typing::IntToInt) return builder_.emit(op, anyWidth(false), {first});
  if (ir::info(op).typing == Typing::Shift) {
    const std::uint32_t count = source_.pick({0U, 1U, 3U, width / 2, width / 2, width - 1});
    return builder_.compute(op, {first, ir::literal(type, count)});
  }
  if (ir::has(op, ir::MayTrap)) return division(op, first, 0);

  std::vector<Inst*> operands{first};
  while (operands.size() < ir::info(op).minOperands) {
    const bool reuses = other->type() == type && source_.percent(35);
    operands.push_back(reuses ? other : specialConstant(source_, type));
  }
  if (op == Op::UClamp || op == Op::SClamp) {
    operands[2] =
        builder_.compute(op == Op::UClamp ? Op::UMax : Op::SMax, {operands[1], operands[2]});
  } else if (ir::has(op, ir::MayBeUndefined)) {
    for (Inst*& operand : operands) operand = withoutNan(operand);
  }
  if (operands.size() == 2 && source_.percent(20)) std::swap(operands[0], operands[1]);
  return acceptedOperation(op, operands);
}

/// Several operations on constants alone, or several short chains from one input.
void Body::algebraStatement() {
  const bool strictFloats = program_.settings.floats && !program_.settings.forVulkan;
  Inst* type = anyWidth(strictFloats && source_.percent(35));
  Inst* input = source_.percent(35) ? nullptr : rawInput(type);
  // Results of the statement's own type are summed in it, which saves converting each.
  Inst* sum = nullptr;
  for (std::uint32_t count = input == nullptr ? 6 : 4; count > 0; --count) {
    Inst* first = input != nullptr ? input : specialConstant(source_, type);
    Inst* result = algebraStep(first, first);
    if (input != nullptr && source_.percent(65)) result = algebraStep(result, first);
    if (result->type() != type || ir::isFloatLike(type)) {
      absorb(result);
    } else {
      sum = sum == nullptr ? result : builder_.compute(Op::Add, {sum, result});
    }
  }
  if (sum != nullptr) absorb(sum);
}

} // namespace passproof::fuzz::generator
