// Arithmetic, comparisons and casts, as Slang's SPIR-V emitter spells them.

#include <algorithm>
#include <array>
#include <string>
#include <utility>

#include "passproof/ir/constants.h"
#include "passproof/ir/slang/in/body.h"
#include "passproof/ir/slang/in/folding.h"
#include "passproof/ir/slang/in/layout.h"
#include "passproof/ir/types.h"

namespace passproof::ir::slang::in {
namespace {

using enum spv::Op;

/// By the type of the first operand.
struct Spellings {
  spv::Op ifUnsigned;
  spv::Op ifSigned;
  spv::Op ifFloat = OpNop;
  spv::Op ifBool = OpNop;
};

Value applyLanewise(Values& values, const Spellings& spellings, const Type& type,
                    std::vector<Value> operands) {
  if (type.shape == Type::Shape::Matrix || type.shape == Type::Shape::Array) {
    std::vector<Value> rows;
    for (std::uint32_t index = 0; index < type.count; ++index) {
      std::vector<Value> parts = operands;
      for (Value& part : parts) {
        if (part.type->shape > Type::Shape::Vector) part = values.member(part, index);
      }
      rows.push_back(applyLanewise(values, spellings, *type.element, std::move(parts)));
    }
    return values.assemble(type, rows);
  }
  std::vector<Inst*> insts;
  for (Value& operand : operands) {
    if (operand.type->shape == Type::Shape::Scalar && type.shape == Type::Shape::Vector) {
      operand = values.fill(values.context().types.vectorOf(*operand.type, type.count), operand);
    }
    if (bitWidth(dataOf(operand)->type()) == 0) {
      throw Unsupported("arithmetic on " + operand.type->term->describe());
    }
    insts.push_back(operand.inst);
  }
  if (insts.empty() || type.ir == nullptr) throw Unsupported("malformed arithmetic");
  Inst* first = insts.front()->type();
  const spv::Op opcode = isFloatLike(first)  ? spellings.ifFloat
                         : isBoolLike(first) ? spellings.ifBool
                         : isSigned(first)   ? spellings.ifSigned
                                             : spellings.ifUnsigned;
  if (opcode == OpNop) throw Unsupported("an operand of the wrong type");
  return {&type,
          values.context().source.spirv.arithmetic(values.builder(), opcode, type.ir, insts)};
}

struct Operator {
  std::string_view op;
  /// The method of the core interfaces that stands for it.
  std::string_view method;
  Spellings spellings;
};

constexpr auto kOperators = std::to_array<Operator>({
    {"add", "add", {OpIAdd, OpIAdd, OpFAdd}},
    {"sub", "sub", {OpISub, OpISub, OpFSub}},
    {"mul", "mul", {OpIMul, OpIMul, OpFMul}},
    {"div", "div", {OpUDiv, OpSDiv, OpFDiv}},
    {"irem", "mod", {OpUMod, OpSRem, OpFRem}},
    {"frem", "", {OpNop, OpNop, OpFRem}},
    {"neg", "neg", {OpSNegate, OpSNegate, OpFNegate}},
    {"shl", "shl", {OpShiftLeftLogical, OpShiftLeftLogical}},
    {"shr", "shr", {OpShiftRightLogical, OpShiftRightArithmetic}},
    {"and", "bitAnd", {OpBitwiseAnd, OpBitwiseAnd, OpNop, OpLogicalAnd}},
    {"or", "bitOr", {OpBitwiseOr, OpBitwiseOr, OpNop, OpLogicalOr}},
    {"xor", "bitXor", {OpBitwiseXor, OpBitwiseXor, OpNop, OpLogicalNotEqual}},
    {"bitnot", "bitNot", {OpNot, OpNot, OpNop, OpLogicalNot}},
    {"cmpEQ", "equals", {OpIEqual, OpIEqual, OpFOrdEqual, OpLogicalEqual}},
    {"cmpNE", "", {OpINotEqual, OpINotEqual, OpFUnordNotEqual, OpLogicalNotEqual}},
    {"cmpLT", "lessThan", {OpULessThan, OpSLessThan, OpFOrdLessThan}},
    {"cmpLE", "lessThanOrEquals", {OpULessThanEqual, OpSLessThanEqual, OpFOrdLessThanEqual}},
    {"cmpGT", "", {OpUGreaterThan, OpSGreaterThan, OpFOrdGreaterThan}},
    {"cmpGE", "", {OpUGreaterThanEqual, OpSGreaterThanEqual, OpFOrdGreaterThanEqual}},
    {"not", "not", {OpNop, OpNop, OpNop, OpLogicalNot}},
    {"logicalAnd", "and", {OpNop, OpNop, OpNop, OpLogicalAnd}},
    {"logicalOr", "or", {OpNop, OpNop, OpNop, OpLogicalOr}},
});

Value applyOperator(Values& values, const Spellings& spellings, const Type& type,
                    std::vector<Value> operands) {
  if (spellings.ifUnsigned != OpNop || spellings.ifFloat != OpNop) {
    return applyLanewise(values, spellings, type, std::move(operands));
  }
  // Until `legalizeLogicalAndOr`, a logical operator may take and give numbers.
  Types& types = values.context().types;
  const Type& truth = type.shape == Type::Shape::Vector
                          ? types.vectorOf(types.named("Bool"), type.count)
                          : (type.isList() ? type : types.named("Bool"));
  for (Value& operand : operands) operand = values.cast(operand, truth);
  return values.cast(applyLanewise(values, spellings, truth, std::move(operands)), type);
}

Value lanewise(const Operation& operation) {
  const auto found =
      std::ranges::find(kOperators, ordinaryOpcode(operation.node.op), &Operator::op);
  const Type& type = operation.type();
  const std::vector<Value> operands = operation.operands();
  SpirvOperations& spirv = operation.context().source.spirv;
  spirv.markPrecise(operation.node.decoration("precise") != nullptr);
  const Value result = applyOperator(operation.values, found->spellings, type, operands);
  spirv.markPrecise(false);
  return result;
}

Value numericCast(const Operation& operation) {
  return operation.values.cast(operation[0], operation.type());
}

Value bitCast(const Operation& operation) {
  Value value = operation.detached(operation[0]);
  const Type& type = operation.type();
  if (isByAddress(value)) value = {&operation.context().types.named("UInt64"), value.inst};
  const auto sizeOf = [](Inst* ir) {
    return ir == nullptr || isBoolLike(ir) ? 0 : bitWidth(ir) * laneCount(ir);
  };
  if (sizeOf(type.ir) == 0 || sizeOf(type.ir) != sizeOf(value.type->ir)) {
    return operation.values.reinterpret(value, type);
  }
  return {&type, operation.values.builder().bitcast(type.ir, value.inst)};
}

Value selection(const Operation& operation) {
  const std::vector<Value> operands = operation.operands();
  if (operands.size() != 3) throw Unsupported("a wrong number of operands");
  const Type& type = operation.type();
  const Value ifTrue = operation.values.fill(type, operands[1]);
  return operation.values.select(operands[0], ifTrue, operation.values.fill(type, operands[2]));
}

Value joinWords(const Operation& operation) {
  const Type& pair = operation.context().types.vectorOf(*operation.values.word(0).type, 2);
  return operation.values.reinterpret(operation.values.assemble(pair, operation.operands()),
                                      operation.type());
}

template <Op kUnsigned, Op kSigned> Value bitField(const Operation& operation) {
  const Type& type = operation.type();
  std::vector<Inst*> insts;
  for (const Value& operand : operation.operands()) insts.push_back(dataOf(operand));
  if (type.ir == nullptr || insts.size() != info(kSigned).minOperands) {
    throw Unsupported("a malformed bit field");
  }
  return {&type,
          operation.values.builder().emit(isSigned(type.ir) ? kSigned : kUnsigned, type.ir, insts)};
}

/// The operand is a type, or a value of it.
Extent extentNamedBy(const Operation& operation) {
  Context& context = operation.context();
  const Node& operand = operation.node[0];
  const bool isValue =
      operand.typeSlot != nullptr && !operand.type().is("Type") && !operand.type().is("type_t");
  const Type& type =
      isValue ? context.typeOf(operand, operation.scope) : context.types.of(operation.term(0));
  const std::string_view rules = operation.size() > 1 ? operation.term(1)->op : "ScalarLayout";
  const Packing packing = rules == "Std140Layout"   ? Packing::Std140
                          : rules == "Std430Layout" ? Packing::Std430
                                                    : Packing::Natural;
  if (type.holdsHandles || type.term->isOpen || type.term->defines("interface") ||
      (packing == Packing::Natural && rules != "ScalarLayout")) {
    throw Unsupported("the size of " + type.term->describe());
  }
  Extent extent = extentOf(type, {packing, context.options.rowMajor});
  extent.stride = strideOf(type, {packing, context.options.rowMajor});
  return extent;
}

Value counted(const Operation& operation, std::uint64_t count) {
  return operation.body.valueOf(operation.context().terms.integer(operation.type().term, count));
}

template <std::uint64_t Extent::* kMeasure> Value measure(const Operation& operation) {
  return counted(operation, extentNamedBy(operation).*kMeasure);
}

/// The largest power of two that divides the stride.
Value strideAlignment(const Operation& operation) {
  const std::uint64_t stride = extentNamedBy(operation).stride;
  return counted(operation, stride & (0 - stride));
}

constexpr auto kOtherArithmeticRules = std::to_array<Rule>({
    {"select", selection},
    {"intCast", numericCast},
    {"floatCast", numericCast},
    {"castIntToFloat", numericCast},
    {"castFloatToInt", numericCast},
    {"BuiltinCast", numericCast},
    {"bitCast", bitCast},
    {"makeUInt64", joinWords},
    {"bitfieldInsert", bitField<Op::BitInsert, Op::BitInsert>},
    {"bitfieldExtract", bitField<Op::BitUExtract, Op::BitSExtract>},
    {"sizeOf", measure<&Extent::size>},
    {"alignOf", measure<&Extent::alignment>},
    {"getNaturalStride", measure<&Extent::stride>},
    {"getNaturalAlignment", strideAlignment},
});

constexpr auto kArithmeticRules = [] {
  std::array<Rule, kOperators.size() + kOtherArithmeticRules.size()> rules{};
  auto* next = std::ranges::copy(kOtherArithmeticRules, rules.data()).out;
  for (const Operator& row : kOperators) *next++ = {row.op, lanewise};
  return rules;
}();

} // namespace

Value callIntrinsic(Values& values, const Node& func, const Type& result,
                    const std::vector<Value>& arguments) {
  // Its opcode is printed as a number that changes with every release, so go by its name.
  const std::string name = func.sourceName();
  const std::string_view method = std::string_view(name).substr(name.rfind('.') + 1);
  const auto isNumeric = [](const Type& type) { return type.shape <= Type::Shape::Matrix; };
  if (!method.empty() && !arguments.empty() && isNumeric(result) &&
      isNumeric(*arguments.front().type)) {
    const auto found = std::ranges::find(kOperators, method, &Operator::method);
    if (found != kOperators.end())
      return applyOperator(values, found->spellings, result, arguments);
    if (arguments.size() == 1 && (method == "$init" || method.starts_with("to"))) {
      return values.cast(arguments.front(), result);
    }
  }
  refuse(func, "the intrinsic " + name);
}

std::span<const Rule> arithmeticRules() {
  return kArithmeticRules;
}

} // namespace passproof::ir::slang::in
