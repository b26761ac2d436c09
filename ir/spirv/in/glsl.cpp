// GLSL.std.450. What the IR has no opcode for becomes the formula that defines it.

#include <numbers>

#include "passproof/ir/constants.h"
#include "passproof/ir/spirv/in/operation.h"
#include "passproof/ir/spirv/spellings.h"
#include "passproof/ir/types.h"

namespace passproof::ir::spirv {
namespace {

/// Where the exponent lies in a float.
struct FloatFields {
  explicit FloatFields(unsigned width)
      : fraction(width == 16   ? 10
                 : width == 32 ? 23
                               : 52),
        bias(width == 16   ? 15
             : width == 32 ? 127
                           : 1023) {}

  std::uint64_t fraction;
  std::uint64_t bias;
};

/// Braced lists are evaluated in order, so each formula is built the same way by every compiler.
class Formulas {
public:
  explicit Formulas(Operation& operation) : operation_(operation) {}

  /// Those whose precision Vulkan states outright. Null for any other.
  Inst* exact(GLSLstd450 instruction);
  /// Those whose precision is inherited from a formula.
  Inst* inherited(GLSLstd450 instruction);

private:
  Inst* argument(std::size_t index) { return operation_.operand(index); }
  Inst* apply(Op op, InstSpan operands) { return operation_.compute(op, operands); }
  Inst* like(const Inst* value, double number) { return operation_.real(value->type(), number); }
  Inst* math(MathFunction function, Inst* value) {
    return apply(Op::Math, {operation_.module().string(nameOf(function)), value});
  }
  Inst* times(Inst* scalar, Inst* vector) {
    return apply(Op::FMul, {operation_.splat(scalar, vector->type()), vector});
  }
  Inst* undefinedIf(Inst* condition, Inst* value) {
    return operation_.select(condition, undefConst(value->type()), value);
  }
  Inst* length(Inst* value) {
    return math(MathFunction::Sqrt, dotProduct(operation_, value, value));
  }

  Inst* clamp(Inst* value, double low, double high);
  Inst* checkedClamp(bool skipsNan);
  Inst* extreme(Op op, Inst* left, Inst* right, bool skipsNan);
  Inst* extreme(Op op, bool skipsNan) {
    Inst* left = argument(0);
    return extreme(op, left, argument(1), skipsNan);
  }
  Inst* sign();
  Inst* split(bool givesPair);
  Inst* scale();
  Inst* splitExponent(bool givesPair);
  Inst* packNormalized(unsigned width, bool isSigned);
  Inst* unpackNormalized(unsigned width, bool isSigned);
  Inst* mix();
  Inst* smoothStep();
  Inst* cross();
  Inst* faceForward();
  Inst* reflect();
  Inst* refract();

  Operation& operation_;
};

Inst* Formulas::clamp(Inst* value, double low, double high) {
  Inst* raised = apply(Op::FMax, {value, like(value, low)});
  return apply(Op::FMin, {raised, like(value, high)});
}

Inst* Formulas::extreme(Op op, Inst* left, Inst* right, bool skipsNan) {
  Inst* result = apply(op, {left, right});
  if (!skipsNan) {
    if (!operation_.preservesNans(left->type())) return result;
    // The IR's result for a NaN is any float, but GLSL's is one of the operands.
    Inst* isUnordered = apply(Op::Or, {apply(Op::IsNan, {left}), apply(Op::IsNan, {right})});
    Inst* either = operation_.select(undefConst(isUnordered->type()), left, right);
    return operation_.select(isUnordered, either, result);
  }
  result = operation_.select(apply(Op::IsNan, {right}), left, result);
  return operation_.select(apply(Op::IsNan, {left}), right, result);
}

Inst* Formulas::checkedClamp(bool skipsNan) {
  Inst* value = argument(0);
  Inst* low = argument(1);
  Inst* high = argument(2);
  Inst* result = extreme(Op::FMin, extreme(Op::FMax, value, low, skipsNan), high, skipsNan);
  return undefinedIf(apply(Op::FGt, {low, high}), result);
}

Inst* Formulas::sign() {
  Inst* value = argument(0);
  operation_.requireNoSpecials(value->type());
  Inst* zero = like(value, 0);
  Inst* minusOne = like(value, -1);
  Inst* one = like(value, 1);
  // A constant would fix the sign of the zero.
  Inst* eitherZero = apply(Op::FAbs, {zero});
  Inst* notPositive = operation_.select(apply(Op::FLt, {value, zero}), minusOne, eitherZero);
  return operation_.select(apply(Op::FGt, {value, zero}), one, notPositive);
}

Inst* Formulas::split(bool givesPair) {
  Inst* value = argument(0);
  operation_.requireNoSpecials(value->type());
  Inst* whole = apply(Op::Trunc, {value});
  Inst* fraction = apply(Op::FSub, {value, whole});
  if (givesPair) return operation_.construct(operation_.type(), {fraction, whole});
  operation_.store(operation_.source()[3], whole);
  return fraction;
}

Inst* Formulas::scale() {
  // With a small exponent the result may be zero, and a formula's small factors leave that open.
  operation_.beginFormula();
  Inst* value = argument(0);
  if (!isFloatLike(value->type())) refuse(operation_.source(), "a value that is no float");
  Module& module = operation_.module();
  const FloatFields fields(bitWidth(value->type()));
  Inst* wide = withLanesOf(intType(module, 64, true), value->type());
  Inst* bits = withLanesOf(intType(module, bitWidth(value->type()), true), value->type());
  const auto number = [&](std::uint64_t constant) { return operation_.integer(wide, constant); };
  const auto power = [&](Inst* exponent) {
    Inst* field =
        apply(Op::Shl, {apply(Op::Add, {exponent, number(fields.bias)}), number(fields.fraction)});
    return operation_.emit(Op::Bitcast, value->type(),
                           {operation_.emit(Op::UConvert, bits, {field})});
  };
  Inst* given = operation_.emit(Op::SConvert, wide, {argument(1)});
  // Three factors reach what one normal float cannot.
  Inst* total = apply(Op::SClamp, {given, number(2 - 2 * fields.bias), number(2 * fields.bias)});
  Inst* half = apply(Op::AShr, {total, number(1)});
  Inst* result = apply(
      Op::FMul, {apply(Op::FMul, {value, power(half)}), power(apply(Op::Sub, {total, half}))});
  Inst* rest =
      apply(Op::SClamp, {apply(Op::Sub, {given, total}), number(1 - fields.bias), number(0)});
  result = apply(Op::FMul, {result, power(rest)});
  return undefinedIf(apply(Op::SGt, {given, number(fields.bias + 1)}), result);
}

Inst* Formulas::splitExponent(bool givesPair) {
  Inst* value = argument(0);
  if (!isFloatLike(value->type())) refuse(operation_.source(), "a value that is no float");
  const FloatFields fields(bitWidth(value->type()));
  Inst* type =
      withLanesOf(intType(operation_.module(), bitWidth(value->type()), true), value->type());
  const auto number = [&](std::uint64_t constant) { return operation_.integer(type, constant); };
  const std::uint64_t ones = 2 * fields.bias + 1;
  const auto fieldOf = [&](Inst* bits) {
    return apply(Op::And, {apply(Op::LShr, {bits, number(fields.fraction)}), number(ones)});
  };
  Inst* given = operation_.emit(Op::Bitcast, type, {value});
  Inst* isDenormal = apply(Op::Eq, {fieldOf(given), number(0)});
  Inst* raised =
      apply(Op::FMul, {value, like(value, static_cast<double>(1ULL << fields.fraction))});
  Inst* bits = operation_.select(isDenormal, operation_.emit(Op::Bitcast, type, {raised}), given);
  Inst* field = fieldOf(bits);
  Inst* isZero = apply(Op::Eq, {field, number(0)});
  Inst* isSpecial = apply(Op::Eq, {field, number(ones)});
  Inst* excess = operation_.select(isDenormal, number(fields.bias - 1 + fields.fraction),
                                   number(fields.bias - 1));
  Inst* exponent = operation_.select(isZero, number(0), apply(Op::Sub, {field, excess}));
  Inst* halved = apply(Op::Or, {apply(Op::And, {bits, number(~(ones << fields.fraction))}),
                                number((fields.bias - 1) << fields.fraction)});
  Inst* significand =
      undefinedIf(isSpecial, operation_.emit(Op::Bitcast, value->type(),
                                             {operation_.select(isZero, bits, halved)}));

  const std::vector<Member> pair = fieldsOf(operation_.type());
  if (givesPair && pair.size() != 2) refuse(operation_.source(), "a result of the wrong type");
  Inst* exponentType = givesPair ? pair[1].type : pointeeOf(argument(1)->type());
  exponent = operation_.emit(Op::SConvert, exponentType, {undefinedIf(isSpecial, exponent)});
  if (givesPair) return operation_.construct(operation_.type(), {significand, exponent});
  operation_.store(operation_.source()[3], exponent);
  return significand;
}

Inst* Formulas::packNormalized(unsigned width, bool isSigned) {
  Inst* value = argument(0);
  Inst* lanes = withLanesOf(intType(operation_.module(), width, isSigned), value->type());
  // A NaN packs to anything, but unlike a conversion of one, it is no undefined behaviour.
  Inst* isNan = operation_.isReallyNan(value);
  Inst* unit = clamp(operation_.select(isNan, like(value, 0), value), isSigned ? -1 : 0, 1);
  const double largest = (1U << (isSigned ? width - 1 : width)) - 1;
  Inst* rounded = math(MathFunction::Round, apply(Op::FMul, {unit, like(value, largest)}));
  Inst* fixed = operation_.emit(isSigned ? Op::FToS : Op::FToU, lanes, {rounded});
  return operation_.emit(Op::Bitcast, operation_.type(), {undefinedIf(isNan, fixed)});
}

Inst* Formulas::unpackNormalized(unsigned width, bool isSigned) {
  Inst* lanes = vectorType(intType(operation_.module(), width, isSigned), 32 / width);
  Inst* fixed = operation_.emit(Op::Bitcast, lanes, {argument(0)});
  Inst* value = operation_.emit(isSigned ? Op::SToF : Op::UToF, operation_.type(), {fixed});
  const double largest = (1U << (isSigned ? width - 1 : width)) - 1;
  Inst* unit = apply(Op::FDiv, {value, like(value, largest)});
  return isSigned ? clamp(unit, -1, 1) : unit;
}

Inst* Formulas::mix() {
  Inst* weight = argument(2);
  Inst* first = apply(Op::FMul, {argument(0), apply(Op::FSub, {like(weight, 1), weight})});
  return apply(Op::FAdd, {first, apply(Op::FMul, {argument(1), weight})});
}

Inst* Formulas::smoothStep() {
  Inst* low = argument(0);
  Inst* high = argument(1);
  Inst* ratio =
      apply(Op::FDiv, {apply(Op::FSub, {argument(2), low}), apply(Op::FSub, {high, low})});
  Inst* unit = clamp(ratio, 0, 1);
  Inst* factor = apply(Op::FSub, {like(unit, 3), apply(Op::FMul, {like(unit, 2), unit})});
  Inst* result = apply(Op::FMul, {apply(Op::FMul, {unit, unit}), factor});
  return undefinedIf(apply(Op::FGe, {low, high}), result);
}

Inst* Formulas::cross() {
  Inst* left = argument(0);
  Inst* right = argument(1);
  const auto product = [&](std::uint32_t first, std::uint32_t second) {
    return apply(Op::FMul,
                 {operation_.member(left, first % 3), operation_.member(right, second % 3)});
  };
  const auto lane = [&](std::uint32_t index) {
    return apply(Op::FSub, {product(index + 1, index + 2), product(index + 2, index + 1)});
  };
  return operation_.construct(operation_.type(), {lane(0), lane(1), lane(2)});
}

Inst* Formulas::faceForward() {
  Inst* normal = argument(0);
  Inst* incident = argument(1);
  Inst* cosine = dotProduct(operation_, argument(2), incident);
  Inst* faces = apply(Op::FLt, {cosine, like(cosine, 0)});
  return operation_.select(faces, normal, apply(Op::FNeg, {normal}));
}

Inst* Formulas::reflect() {
  Inst* incident = argument(0);
  Inst* normal = argument(1);
  Inst* cosine = dotProduct(operation_, normal, incident);
  return apply(Op::FSub, {incident, times(apply(Op::FMul, {like(cosine, 2), cosine}), normal)});
}

Inst* Formulas::refract() {
  Inst* incident = argument(0);
  Inst* normal = argument(1);
  Inst* eta = argument(2);
  Inst* cosine = dotProduct(operation_, normal, incident);
  if (eta->type() != cosine->type()) eta = operation_.emit(Op::FConvert, cosine->type(), {eta});
  Inst* one = like(cosine, 1);
  Inst* sine2 = apply(Op::FSub, {one, apply(Op::FMul, {cosine, cosine})});
  Inst* k = apply(Op::FSub, {one, apply(Op::FMul, {apply(Op::FMul, {eta, eta}), sine2})});
  Inst* bend = apply(Op::FAdd, {apply(Op::FMul, {eta, cosine}), math(MathFunction::Sqrt, k)});
  Inst* refracted = apply(Op::FSub, {times(eta, incident), times(bend, normal)});
  Inst* reflects = apply(Op::FLt, {k, like(k, 0)});
  return operation_.select(reflects, like(incident, 0), refracted);
}

Inst* Formulas::exact(GLSLstd450 instruction) {
  Inst* type = operation_.type();
  const auto halves = [&] { return vectorType(floatType(operation_.module(), 16), 2); };
  switch (instruction) {
  case GLSLstd450FSign: return sign();
  case GLSLstd450Modf: return split(false);
  case GLSLstd450ModfStruct: return split(true);
  case GLSLstd450Ldexp: return scale();
  case GLSLstd450Frexp: return splitExponent(false);
  case GLSLstd450FrexpStruct: return splitExponent(true);
  case GLSLstd450FClamp: return checkedClamp(false);
  case GLSLstd450NClamp: return checkedClamp(true);
  case GLSLstd450FMin: return extreme(Op::FMin, false);
  case GLSLstd450FMax: return extreme(Op::FMax, false);
  case GLSLstd450NMin: return extreme(Op::FMin, true);
  case GLSLstd450NMax: return extreme(Op::FMax, true);
  case GLSLstd450Fract: return apply(Op::FSub, {argument(0), apply(Op::Floor, {argument(0)})});
  case GLSLstd450Step:
    return operation_.emit(Op::Select, type,
                           {apply(Op::FLt, {argument(1), argument(0)}), operation_.real(type, 0),
                            operation_.real(type, 1)});
  case GLSLstd450PackDouble2x32:
  case GLSLstd450UnpackDouble2x32: return operation_.direct(Op::Bitcast);
  case GLSLstd450PackHalf2x16:
    return operation_.emit(Op::Bitcast, type,
                           {operation_.emit(Op::FConvert, halves(), operation_.operands())});
  case GLSLstd450UnpackHalf2x16:
    return operation_.emit(Op::FConvert, type,
                           {operation_.emit(Op::Bitcast, halves(), operation_.operands())});
  default: return nullptr;
  }
}

Inst* Formulas::inherited(GLSLstd450 instruction) {
  constexpr double kDegree = std::numbers::pi / 180;
  Inst* type = operation_.type();
  operation_.beginFormula();
  switch (instruction) {
  case GLSLstd450Radians: return apply(Op::FMul, {argument(0), operation_.real(type, kDegree)});
  case GLSLstd450Degrees: return apply(Op::FMul, {argument(0), operation_.real(type, 1 / kDegree)});
  case GLSLstd450Determinant: return determinant(operation_, argument(0));
  case GLSLstd450MatrixInverse: return inverse(operation_, argument(0));
  case GLSLstd450FMix: return mix();
  case GLSLstd450SmoothStep: return smoothStep();
  case GLSLstd450Length: return length(argument(0));
  case GLSLstd450Distance: return length(apply(Op::FSub, {argument(0), argument(1)}));
  case GLSLstd450Cross: return cross();
  case GLSLstd450FaceForward: return faceForward();
  case GLSLstd450Reflect: return reflect();
  case GLSLstd450Refract: return refract();
  case GLSLstd450Normalize: {
    Inst* value = argument(0);
    return times(math(MathFunction::InverseSqrt, dotProduct(operation_, value, value)), value);
  }
  case GLSLstd450PackSnorm4x8: return packNormalized(8, true);
  case GLSLstd450PackUnorm4x8: return packNormalized(8, false);
  case GLSLstd450PackSnorm2x16: return packNormalized(16, true);
  case GLSLstd450PackUnorm2x16: return packNormalized(16, false);
  case GLSLstd450UnpackSnorm4x8: return unpackNormalized(8, true);
  case GLSLstd450UnpackUnorm4x8: return unpackNormalized(8, false);
  case GLSLstd450UnpackSnorm2x16: return unpackNormalized(16, true);
  case GLSLstd450UnpackUnorm2x16: return unpackNormalized(16, false);
  default: refuse(operation_.source(), "GLSL.std.450 " + glslName(instruction));
  }
}

} // namespace

Inst* translateGlsl(Operation& operation) {
  const Instruction& source = operation.source();
  if (!source.is(spv::Op::OpExtInst)) return nullptr;
  if (source[1] >= GLSLstd450Count) refuse(source, "GLSL.std.450 " + glslName(source[1]));
  const auto instruction = static_cast<GLSLstd450>(source[1]);
  const bool needsFormula = (instruction == GLSLstd450FMin || instruction == GLSLstd450FMax) &&
                            operation.preservesNans(operation.type());
  for (const GlslSpelling& spelling : kGlslSpellings) {
    if (spelling.instruction == instruction && !needsFormula) return operation.direct(spelling.op);
  }
  for (std::size_t index = 0; index < kMathSpellings.size(); ++index) {
    if (kMathSpellings.at(index) != instruction) continue;
    std::vector<Inst*> operands = operation.operands();
    operands.insert(operands.begin(), operation.module().string(kMathNames.at(index)));
    return operation.emit(Op::Math, operation.type(), operands);
  }
  Formulas formulas(operation);
  Inst* result = formulas.exact(instruction);
  return result != nullptr ? result : formulas.inherited(instruction);
}

} // namespace passproof::ir::spirv
