#include "passproof/fuzz/generator/body/algebra.h"

#include <cmath>
#include <utility>

#include "passproof/fuzz/generator/body/arithmetic.h"
#include "passproof/fuzz/generator/body/sum.h"
#include "passproof/ir/constants.h"
#include "passproof/ir/scalar.h"
#include "passproof/ir/types.h"

namespace passproof::fuzz::generator {

using ir::Typing;

namespace {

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

/// Floats too come straight from an input's bits, so they can be -0.0, infinite or NaN.
Inst* rawInput(Body& body, Inst* type) {
  const unsigned width = ir::bitWidth(type);
  Inst* bits = body.builder().load(
      body.builder().address(body.program().input, {body.u32(body.source().below(kInputWords))}));
  if (!ir::isFloatLike(type)) return fromWord(body, type, bits);
  Inst* single = body.builder().bitcast(ir::floatType(body.module(), 32), bits);
  return width == 32 ? single : body.builder().emit(Op::FConvert, type, {single});
}

Inst* anyWidth(Body& body, bool isFloat) {
  if (isFloat) return ir::floatType(body.module(), body.source().pick({32U, 32U, 16U, 64U}));
  const unsigned width = body.source().pick({32U, 32U, 64U, 64U, 8U, 16U});
  return ir::intType(body.module(), width, body.source().percent(30));
}

/// Rules for two operations mostly concern two of a kind, or a test and its negation.
Op chooseNextOp(Body& body, const Inst& previous) {
  if (ir::isBoolLike(previous.type())) {
    return body.source().percent(60) ? Op::Not : chooseOp(body, {Typing::Logic, Typing::Equality});
  }
  const std::uint32_t kind = body.source().below(10);
  const Typing before = ir::info(previous.op()).typing;
  if (ir::isFloatLike(previous.type())) {
    if (kind < 4) return body.source().pick({Op::FAdd, Op::FAdd, Op::FSub, Op::FMul, Op::FDiv});
    if (kind < 8) {
      return body.source().pick(
          {Op::FEq, Op::FNe, Op::FEq, Op::FNe, Op::FLt, Op::FLe, Op::FGt, Op::FGe});
    }
    return chooseOp(body, {Typing::Float});
  }
  if (before <= Typing::Shift && kind < 3) return previous.op();
  if (kind < (before == Typing::IntToInt ? 5 : 1)) return chooseOp(body, {Typing::IntToInt});
  if (kind < 7) {
    return body.source().pick({Op::Add, Op::Sub, Op::Mul, Op::And, Op::Or, Op::Xor, Op::Shl,
                               Op::LShr, Op::LShr, Op::AShr, Op::UDiv, Op::SDiv, Op::SDiv, Op::URem,
                               Op::SRem});
  }
  return kind < 9 ? chooseOp(body, {Typing::Int, Typing::Logic})
                  : chooseOp(body, {Typing::Equality, Typing::IntCompare});
}

} // namespace

Inst* algebraStep(Body& body, Inst* first, Inst* other) {
  Inst* type = first->type();
  const unsigned width = ir::bitWidth(type);
  const Op op = chooseNextOp(body, *first);
  if (ir::info(op).typing == Typing::IntToInt) {
    return body.builder().emit(op, anyWidth(body, false), {first});
  }
  if (ir::info(op).typing == Typing::Shift) {
    const std::uint32_t count = body.source().pick({0U, 1U, 3U, width / 2, width / 2, width - 1});
    return body.builder().compute(op, {first, ir::literal(type, count)});
  }
  if (ir::has(op, ir::MayTrap)) return division(body, op, first, 0);

  std::vector<Inst*> operands{first};
  while (operands.size() < ir::info(op).minOperands) {
    const bool reuses = other->type() == type && body.source().percent(35);
    operands.push_back(reuses ? other : specialConstant(body.source(), type));
  }
  if (op == Op::UClamp || op == Op::SClamp) {
    operands[2] =
        body.builder().compute(op == Op::UClamp ? Op::UMax : Op::SMax, {operands[1], operands[2]});
  } else if (ir::has(op, ir::MayBeUndefined)) {
    for (Inst*& operand : operands) operand = withoutNan(body, operand);
  }
  if (operands.size() == 2 && body.source().percent(20)) std::swap(operands[0], operands[1]);
  return acceptedOperation(body, op, operands);
}

void algebraStatement(Body& body) {
  const bool strictFloats = body.settings().floats && !body.settings().forVulkan;
  Inst* type = anyWidth(body, strictFloats && body.source().percent(35));
  Inst* input = body.source().percent(35) ? nullptr : rawInput(body, type);
  // Results of the statement's own type are summed in it, which saves converting each.
  Inst* sum = nullptr;
  for (std::uint32_t count = input == nullptr ? 6 : 4; count > 0; --count) {
    Inst* first = input != nullptr ? input : specialConstant(body.source(), type);
    Inst* result = algebraStep(body, first, first);
    if (input != nullptr && body.source().percent(65)) result = algebraStep(body, result, first);
    if (result->type() != type || ir::isFloatLike(type)) {
      absorb(body, result);
    } else {
      sum = sum == nullptr ? result : body.builder().compute(Op::Add, {sum, result});
    }
  }
  if (sum != nullptr) absorb(body, sum);
}

} // namespace passproof::fuzz::generator
