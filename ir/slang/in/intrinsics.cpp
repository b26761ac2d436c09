#include "passproof/ir/slang/in/intrinsics.h"

#include <algorithm>
#include <array>
#include <string>

#include "passproof/ir/constants.h"
#include "passproof/ir/outside/emit.h"
#include "passproof/ir/types.h"

namespace passproof::ir::slang::in {
namespace {

struct Extended {
  std::string_view name;
  GLSLstd450 onFloats;
  GLSLstd450 onSigned = GLSLstd450Bad;
  GLSLstd450 onUnsigned = GLSLstd450Bad;
};

constexpr auto kExtendedIntrinsics = std::to_array<Extended>({
    {"__max_impl", GLSLstd450FMax, GLSLstd450SMax, GLSLstd450UMax},
    {"__min_impl", GLSLstd450FMin, GLSLstd450SMin, GLSLstd450UMin},
    {"max", GLSLstd450FMax, GLSLstd450SMax, GLSLstd450UMax},
    {"min", GLSLstd450FMin, GLSLstd450SMin, GLSLstd450UMin},
    {"clamp", GLSLstd450FClamp, GLSLstd450SClamp, GLSLstd450UClamp},
    {"abs", GLSLstd450FAbs, GLSLstd450SAbs},
    {"firstbithigh", GLSLstd450Bad, GLSLstd450FindSMsb, GLSLstd450FindUMsb},
    {"firstbitlow", GLSLstd450Bad, GLSLstd450FindILsb, GLSLstd450FindILsb},
    {"acos", GLSLstd450Acos},
    {"acosh", GLSLstd450Acosh},
    {"asin", GLSLstd450Asin},
    {"asinh", GLSLstd450Asinh},
    {"atan", GLSLstd450Atan},
    {"atan2", GLSLstd450Atan2},
    {"atanh", GLSLstd450Atanh},
    {"ceil", GLSLstd450Ceil},
    {"cos", GLSLstd450Cos},
    {"cosh", GLSLstd450Cosh},
    {"cross", GLSLstd450Cross},
    {"degrees", GLSLstd450Degrees},
    {"determinant", GLSLstd450Determinant},
    {"distance", GLSLstd450Distance},
    {"exp", GLSLstd450Exp},
    {"exp2", GLSLstd450Exp2},
    {"faceforward", GLSLstd450FaceForward},
    {"floor", GLSLstd450Floor},
    {"fma", GLSLstd450Fma},
    {"frac", GLSLstd450Fract},
    {"length", GLSLstd450Length},
    {"lerp", GLSLstd450FMix},
    {"log", GLSLstd450Log},
    {"log2", GLSLstd450Log2},
    {"mad", GLSLstd450Fma},
    {"normalize", GLSLstd450Normalize},
    {"pow", GLSLstd450Pow},
    {"radians", GLSLstd450Radians},
    {"reflect", GLSLstd450Reflect},
    {"refract", GLSLstd450Refract},
    {"round", GLSLstd450Round},
    {"rsqrt", GLSLstd450InverseSqrt},
    {"sin", GLSLstd450Sin},
    {"sinh", GLSLstd450Sinh},
    {"smoothstep", GLSLstd450SmoothStep},
    {"sqrt", GLSLstd450Sqrt},
    {"step", GLSLstd450Step},
    {"tan", GLSLstd450Tan},
    {"tanh", GLSLstd450Tanh},
    {"trunc", GLSLstd450Trunc},
});

constexpr auto kPlainIntrinsics = [] {
  using enum spv::Op;
  return std::to_array<std::pair<std::string_view, spv::Op>>({{"asfloat", OpBitcast},
                                                              {"asint", OpBitcast},
                                                              {"asuint", OpBitcast},
                                                              {"countbits", OpBitCount},
                                                              {"reversebits", OpBitReverse},
                                                              {"fmod", OpFRem},
                                                              {"isinf", OpIsInf},
                                                              {"isnan", OpIsNan},
                                                              {"transpose", OpTranspose},
                                                              {"dot", OpDot},
                                                              {"any", OpAny},
                                                              {"all", OpAll}});
}();

/// Slang's rows are SPIR-V's columns, so its operands come in reverse.
spv::Op productOf(const Type& left, const Type& right) {
  using enum Type::Shape;
  if (left.shape == Matrix && right.shape == Matrix) return spv::Op::OpMatrixTimesMatrix;
  if (left.shape == Matrix && right.shape == Vector) return spv::Op::OpVectorTimesMatrix;
  if (left.shape == Vector && right.shape == Matrix) return spv::Op::OpMatrixTimesVector;
  throw Unsupported("this product");
}

Inst* applyIntrinsic(Values& values, const std::string& name, Inst* type,
                     const std::vector<Value>& arguments) {
  const SpirvOperations& spirv = values.context().source.spirv;
  Builder& builder = values.builder();
  std::vector<Inst*> operands(arguments.size());
  std::ranges::transform(arguments, operands.begin(), dataOf);
  Inst* first = operands.front()->type();
  if (name == "mul" && operands.size() == 2) {
    return spirv.plain(builder, productOf(*arguments[0].type, *arguments[1].type), type,
                       {operands[1], operands[0]});
  }
  if (name == "saturate" && isFloatLike(type)) {
    return spirv.extended(builder, GLSLstd450FClamp, type,
                          {operands[0], floatConst(type, 0), floatConst(type, 1)});
  }
  if (name == "sign" && bitWidth(first) != 0) {
    const Value sign{arguments[0].type,
                     spirv.extended(builder, isFloatLike(first) ? GLSLstd450FSign : GLSLstd450SSign,
                                    first, operands)};
    return isFloatLike(first) ? spirv.plain(builder, spv::Op::OpConvertFToS, type, {sign.inst})
                              : sign.inst;
  }
  const auto extended = std::ranges::find(kExtendedIntrinsics, name, &Extended::name);
  if (extended != kExtendedIntrinsics.end()) {
    const GLSLstd450 number = !isIntLike(first) ? extended->onFloats
                              : isSigned(first) ? extended->onSigned
                                                : extended->onUnsigned;
    if (number != GLSLstd450Bad) return spirv.extended(builder, number, type, operands);
  }
  const auto plain =
      std::ranges::find(kPlainIntrinsics, name, [](const auto& row) { return row.first; });
  if (plain == kPlainIntrinsics.end()) throw Unsupported("the intrinsic " + name);
  return spirv.plain(builder, plain->second, type, operands);
}

} // namespace

Value importIntrinsic(Body& body, const Node& func, const Term* scope, const Type& result) {
  Values& values = body.values();
  const std::string name = func.sourceName();
  if (isOfCore(func) == false) refuse(func, "the text of " + name);
  if (name == "GroupMemoryBarrierWithGroupSync") {
    using enum spv::MemorySemanticsMask;
    const auto workgroup = static_cast<std::uint64_t>(spv::Scope::Workgroup);
    outside::emitSpirvBarrier(values.builder(), workgroup, workgroup,
                              static_cast<std::uint64_t>(AcquireRelease | WorkgroupMemory));
    return values.nothing();
  }
  std::vector<Value> arguments;
  for (const Node* parameter : parametersIn(func))
    arguments.push_back(body.valueOf(*parameter, scope));
  const auto isNumber = [](const Value& value) { return value.type->shape <= Type::Shape::Matrix; };
  if (arguments.empty() || !std::ranges::all_of(arguments, isNumber) || !isNumber({&result})) {
    refuse(func, "the intrinsic " + name);
  }
  return {&result, applyIntrinsic(values, name, result.ir, arguments)};
}

} // namespace passproof::ir::slang::in
