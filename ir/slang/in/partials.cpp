#include "passproof/ir/slang/in/partials.h"

#include <algorithm>
#include <numbers>

#include "passproof/ir/constants.h"
#include "passproof/ir/error.h"
#include "passproof/ir/math.h"
#include "passproof/ir/types.h"

namespace passproof::ir::slang::in {
namespace {

MathFunction functionOf(const Inst& math) {
  return *findMathFunction(math.operand(0)->name());
}

} // namespace

Inst* Partials::sum(Inst* left, Inst* right) {
  if (left == nullptr || right == nullptr) return left != nullptr ? left : right;
  return apply(Op::FAdd, {left, right});
}

Inst* Partials::difference(Inst* left, Inst* right) {
  if (right == nullptr) return left;
  return left != nullptr ? apply(Op::FSub, {left, right}) : apply(Op::FNeg, {right});
}

Inst* Partials::product(Inst* left, Inst* right) {
  return left != nullptr && right != nullptr ? apply(Op::FMul, {left, right}) : nullptr;
}

Inst* Partials::quotient(Inst* left, Inst* right) {
  return left != nullptr ? apply(Op::FDiv, {left, right}) : nullptr;
}

Inst* Partials::math(std::string_view name, Inst* operand) {
  return builder_.emit(Op::Math, operand->type(), {builder_.module().string(name), operand},
                       kVulkanFloat);
}

Inst* Partials::test(Op op, InstSpan operands) {
  Inst* inst =
      builder_.compute(op, operands, isFloatLike(operands.front()->type()) ? kVulkanFloat : 0);
  tests_.insert(inst);
  return inst;
}

void Partials::spoilIf(Inst* condition) {
  Inst* any = builder_.load(spoiled_);
  for (std::uint32_t lane = 0; lane < laneCount(condition->type()); ++lane) {
    Inst* one = isScalar(condition->type())
                    ? condition
                    : builder_.extract(condition, {u32Const(builder_.module(), lane)});
    any = builder_.compute(Op::Or, {any, one});
  }
  builder_.store(spoiled_, any);
}

void Partials::requireModerate(Inst* value) {
  if (value->has(IsConstant)) return;
  Inst* type = value->type();
  const double most = bitWidth(type) == 16 ? 0x1p6 : 0x1p20;
  spoilIf(test(Op::FGt, {test(Op::FAbs, {value}), floatConst(type, most)}));
}

void Partials::requireZero(Inst* value) {
  spoilIf(test(Op::FNe, {value, floatConst(value->type(), 0)}));
}

void Partials::requireFraction(Inst* value) {
  spoilIf(test(Op::FEq, {test(Op::Floor, {value}), value}));
}

/// Even where no tangent flows: the reverse mode may multiply a zero by an infinite slope.
void Partials::checkFactors(const Inst& operation) {
  if (!operation.is(Op::FMul) && !operation.is(Op::Fma) && !operation.is(Op::FDiv) &&
      !operation.is(Op::Math)) {
    return;
  }
  for (Inst* operand : operation.operands(operation.is(Op::Math) ? 1 : 0)) requireModerate(operand);
  // The core library keeps some of its divisors away from zero.
  Inst* least = floatConst(operation.type(), 0x1p-10);
  if (operation.is(Op::FDiv))
    spoilIf(test(Op::FLt, {test(Op::FAbs, {operation.operand(1)}), least}));
  if (!operation.is(Op::Math)) return;
  Inst* x = operation.operand(1);
  const auto requireBelow = [&](double most) {
    spoilIf(test(Op::FGe, {test(Op::FAbs, {x}), floatConst(x->type(), most)}));
  };
  using enum MathFunction;
  const auto isAmong = [&](std::initializer_list<MathFunction> functions) {
    return std::ranges::count(functions, functionOf(operation)) != 0;
  };
  if (isAmong({Sqrt, InverseSqrt, Log, Log2, Pow})) spoilIf(test(Op::FLt, {x, least}));
  if (isAmong({Acosh})) spoilIf(test(Op::FLe, {x, floatConst(x->type(), 1)}));
  if (isAmong({Asin, Acos, Atanh})) requireBelow(1);
  if (isAmong({Exp, Exp2, Sinh, Cosh, Tanh})) requireBelow(bitWidth(x->type()) == 16 ? 4 : 32);
}

Inst* Partials::ofChoice(Inst* picksSecond, Inst* first, Inst* second, Inst* type) {
  const auto orZero = [type](Inst* value) { return value != nullptr ? value : literal(type, 0); };
  return builder_.select(picksSecond, orZero(second), orZero(first));
}

/// Of a function of one operand.
Inst* Partials::slopeOf(Inst& operation) {
  Inst* x = operation.operand(1);
  Inst* y = &operation;
  const auto real = [x](double value) { return floatConst(x->type(), value); };
  const auto square = [this](Inst* value) { return product(value, value); };
  const auto inverse = [&](Inst* value) { return quotient(real(1), value); };
  switch (functionOf(operation)) {
  case MathFunction::Sqrt: return quotient(real(0.5), y);
  case MathFunction::InverseSqrt: return quotient(product(real(-0.5), y), x);
  case MathFunction::Exp: return y;
  case MathFunction::Exp2: return product(y, real(std::numbers::ln2));
  case MathFunction::Log: return inverse(x);
  case MathFunction::Log2: return quotient(real(std::numbers::log2e), x);
  case MathFunction::Sin: return math("cos", x);
  case MathFunction::Cos: return difference(nullptr, math("sin", x));
  case MathFunction::Tan: return inverse(square(math("cos", x)));
  case MathFunction::Asin: return inverse(math("sqrt", difference(real(1), square(x))));
  case MathFunction::Acos: return quotient(real(-1), math("sqrt", difference(real(1), square(x))));
  case MathFunction::Atan: return inverse(sum(real(1), square(x)));
  case MathFunction::Sinh: return math("cosh", x);
  case MathFunction::Cosh: return math("sinh", x);
  case MathFunction::Tanh: return difference(real(1), square(y));
  case MathFunction::Asinh: return inverse(math("sqrt", sum(square(x), real(1))));
  case MathFunction::Acosh: return inverse(math("sqrt", difference(square(x), real(1))));
  case MathFunction::Atanh: return inverse(difference(real(1), square(x)));
  case MathFunction::Round: requireFraction(test(Op::FAdd, {x, real(0.5)})); return nullptr;
  case MathFunction::Pow:
  case MathFunction::Atan2:
  case MathFunction::FRem:
  case MathFunction::FMod: break;
  }
  throw Unsupported("the derivative of " + operation.operand(0)->name());
}

Inst* Partials::ofMath(Inst& operation, const std::vector<Inst*>& tangents) {
  const MathFunction function = functionOf(operation);
  if (arityOf(function) == 1) return product(slopeOf(operation), tangents[1]);
  Inst* a = operation.operand(1);
  Inst* b = operation.operand(2);
  Inst* da = tangents[1];
  Inst* db = tangents[2];
  if (function == MathFunction::Pow) {
    requireModerate(&operation);
    Inst* byBase = quotient(product(b, da), a);
    return product(&operation, sum(byBase, product(math("log", a), db)));
  }
  if (function == MathFunction::Atan2) {
    Inst* size = sum(product(a, a), product(b, b));
    Inst* rising = product(b, da);
    return quotient(difference(rising, product(a, db)), size);
  }
  Inst* ratio = quotient(a, b);
  requireFraction(ratio);
  Inst* times = apply(function == MathFunction::FRem ? Op::Trunc : Op::Floor, {ratio});
  return difference(da, product(times, db));
}

Inst* Partials::tangentOf(Inst& operation, const std::vector<Inst*>& tangents) {
  checkFactors(operation);
  if (std::ranges::all_of(tangents, [](Inst* one) { return one == nullptr; })) return nullptr;
  Inst* type = operation.type();
  Inst* a = operation.operand(0);
  Inst* b = operation.operand(tangents.size() > 1 ? 1 : 0);
  Inst* da = tangents[0];
  Inst* db = tangents[tangents.size() > 1 ? 1 : 0];
  switch (operation.op()) {
  case Op::FAdd: return sum(da, db);
  case Op::FSub: return difference(da, db);
  case Op::FNeg: return difference(nullptr, da);
  case Op::FMul:
  case Op::Fma: {
    Inst* byFirst = product(da, b);
    return sum(sum(byFirst, product(a, db)), operation.is(Op::Fma) ? tangents[2] : nullptr);
  }
  case Op::FDiv: return quotient(difference(da, product(&operation, db)), b);
  case Op::FConvert: return builder_.emit(Op::FConvert, type, {da}, kVulkanFloat);
  case Op::FAbs: {
    spoilIf(test(Op::FEq, {a, floatConst(type, 0)}));
    Inst* negated = difference(nullptr, da);
    return ofChoice(test(Op::FLt, {a, floatConst(type, 0)}), da, negated, type);
  }
  case Op::FMin:
  case Op::FMax:
    spoilIf(test(Op::FEq, {a, b}));
    return ofChoice(test(operation.is(Op::FMin) ? Op::FGt : Op::FLt, {a, b}), da, db, type);
  case Op::Floor:
  case Op::Ceil:
  case Op::Trunc: requireFraction(a); return nullptr;
  case Op::RoundEven: requireFraction(test(Op::FAdd, {a, floatConst(type, 0.5)})); return nullptr;
  case Op::Math: return ofMath(operation, tangents);
  case Op::UToF:
  case Op::SToF: return nullptr;
  default: throw Unsupported("the derivative of " + std::string(info(operation.op()).text));
  }
}

} // namespace passproof::ir::slang::in
