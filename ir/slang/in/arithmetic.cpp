// Arithmetic, comparisons and casts, as Slang's SPIR-V emitter spells them.

#include <array>

#include "passproof/ir/constants.h"
#include "passproof/ir/slang/in/body.h"
#include "passproof/ir/slang/in/layout.h"
#include "passproof/ir/types.h"

namespace passproof::ir::slang::in {
namespace {

using enum spv::Op;

/// By the type of the first operand.
struct Spellings {
  spv::Op ifUnsigned;
  spv::Op ifSigned;
  spv::Op ifFloat;
  spv::Op ifBool;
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

template <spv::Op kUnsigned, spv::Op kSigned = kUnsigned, spv::Op kFloat = OpNop,
          spv::Op kBool = OpNop>
Value lanewise(const Operation& operation) {
  return applyLanewise(operation.values, {kUnsigned, kSigned, kFloat, kBool}, operation.type(),
                       operation.operands());
}

/// Until `legalizeLogicalAndOr`, the operands may be numbers.
template <spv::Op kOpcode> Value logical(const Operation& operation) {
  const Type& type = operation.type();
  std::vector<Value> operands = operation.operands();
  for (Value& operand : operands) operand = operation.values.cast(operand, type);
  return applyLanewise(operation.values, {OpNop, OpNop, OpNop, kOpcode}, type, std::move(operands));
}

Value numericCast(const Operation& operation) {
  return operation.values.cast(operation[0], operation.type());
}

Value bitCast(const Operation& operation) {
  const Value value = operation[0];
  const Type& type = operation.type();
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

constexpr auto kArithmeticRules = std::to_array<Rule>({
    {"add", lanewise<OpIAdd, OpIAdd, OpFAdd>},
    {"sub", lanewise<OpISub, OpISub, OpFSub>},
    {"mul", lanewise<OpIMul, OpIMul, OpFMul>},
    {"div", lanewise<OpUDiv, OpSDiv, OpFDiv>},
    {"irem", lanewise<OpUMod, OpSRem>},
    {"frem", lanewise<OpNop, OpNop, OpFRem>},
    {"neg", lanewise<OpSNegate, OpSNegate, OpFNegate>},
    {"shl", lanewise<OpShiftLeftLogical>},
    {"shr", lanewise<OpShiftRightLogical, OpShiftRightArithmetic>},
    {"and", lanewise<OpBitwiseAnd, OpBitwiseAnd, OpNop, OpLogicalAnd>},
    {"or", lanewise<OpBitwiseOr, OpBitwiseOr, OpNop, OpLogicalOr>},
    {"xor", lanewise<OpBitwiseXor, OpBitwiseXor, OpNop, OpLogicalNotEqual>},
    {"bitnot", lanewise<OpNot, OpNot, OpNop, OpLogicalNot>},
    {"cmpEQ", lanewise<OpIEqual, OpIEqual, OpFOrdEqual, OpLogicalEqual>},
    {"cmpNE", lanewise<OpINotEqual, OpINotEqual, OpFUnordNotEqual, OpLogicalNotEqual>},
    {"cmpLT", lanewise<OpULessThan, OpSLessThan, OpFOrdLessThan>},
    {"cmpLE", lanewise<OpULessThanEqual, OpSLessThanEqual, OpFOrdLessThanEqual>},
    {"cmpGT", lanewise<OpUGreaterThan, OpSGreaterThan, OpFOrdGreaterThan>},
    {"cmpGE", lanewise<OpUGreaterThanEqual, OpSGreaterThanEqual, OpFOrdGreaterThanEqual>},
    {"not", logical<OpLogicalNot>},
    {"logicalAnd", logical<OpLogicalAnd>},
    {"logicalOr", logical<OpLogicalOr>},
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

} // namespace

std::span<const Rule> arithmeticRules() {
  return kArithmeticRules;
}

} // namespace passproof::ir::slang::in
