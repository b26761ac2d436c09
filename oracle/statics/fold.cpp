// Works out the pure instructions outside functions, where a type or a generic argument needs them.

#include <array>

#include "passproof/ir/constants.h"
#include "passproof/ir/op_groups.h"
#include "passproof/oracle/statics/integers.h"
#include "passproof/oracle/statics/statics.h"

namespace passproof::oracle {
namespace {

using ir::ConstantOp;
using ir::Inst;
using ir::Op;
using ir::ValueOp;

[[noreturn]] void cannotFold(const Static& value) {
  throw ir::Unsupported(
      "a type or generic argument depends on `" + std::string(ir::info(value.op).text) + "`",
      value.definition != nullptr ? value.definition->position() : ir::Position{});
}

} // namespace

std::uint64_t Statics::bitsOf(const Static& value) {
  const Static* folded = fold(&value);
  if (folded == nullptr || !folded->is(Op::Const)) cannotFold(value);
  return folded->bits;
}

/// A scalar becomes a `Const`. Any other value becomes the instruction that made it.
const Static* Statics::fold(const Static* value) {
  if (value == nullptr || !(value->is(Op::SpecConst) || ir::has(value->op, ir::Pure))) return value;
  if (const auto known = folded_.find(value->index); known != folded_.end()) return known->second;
  const Descent descent(*this);
  const Static* result = foldInstruction(*value);
  folded_.emplace(value->index, result);
  return result;
}

const Static* Statics::foldInstruction(const Static& value) {
  const Inst& inst = *value.definition;
  const auto operand = [&](std::size_t index) {
    return fold(evaluate(*inst.operand(index), value.environment));
  };
  const Type* type = typeOfStatic(value);
  if (type == nullptr) return nullptr;
  if (value.is(Op::SpecConst)) {
    const Inst* decoration = inst.decoration(Op::SpecId);
    if (decoration == nullptr) return operand(0);
    const auto id = static_cast<std::uint32_t>(ir::knownBits(*decoration->operand(0)));
    specsRead_.push_back(id);
    const auto given = specValues_.find(id);
    if (given == specValues_.end()) return operand(0);
    if (type->is(Op::BoolType)) return scalar(*type, given->second != 0 ? 1 : 0);
    return scalar(*type, given->second & ir::lowMask(type->width));
  }
  switch (static_cast<ValueOp>(inst.op())) {
  case ValueOp::Extract: return follow(value, operand(0));
  case ValueOp::Relayout: return operand(0);
  case ValueOp::Select: {
    const Static* condition = operand(0);
    if (condition == nullptr) return nullptr;
    return condition->is(Op::Const) ? operand(condition->bits != 0 ? 1 : 2) : &value;
  }
  case ValueOp::SameType:
    if (operand(0) == nullptr || operand(1) == nullptr) return nullptr;
    return scalar(*type, operand(0) == operand(1) ? 1 : 0);
  case ValueOp::Length: {
    const Type* array = typeOfValue(*inst.operand(0), value.environment);
    if (array == nullptr || !array->is(Op::ArrayType)) cannotFold(value);
    return scalar(*type, array->count);
  }
  case ValueOp::MakeAny:
  case ValueOp::Construct:
  case ValueOp::Splat:
  case ValueOp::Insert: return &value;
  case ValueOp::Bitcast:
  case ValueOp::Unsize:
  case ValueOp::ValueOf:
  case ValueOp::HasValue:
  case ValueOp::AssumeType:
  case ValueOp::Pack:
  case ValueOp::Unpack: break; // `foldLane` takes the first, and refuses the others.
  }
  if (type->is(Op::VectorType)) return &value;
  return foldLane(value, *type, 0);
}

const Static* Statics::foldLane(const Static& value, const Type& type, std::uint32_t lane) {
  const Inst& inst = *value.definition;
  if (!isIntegerOp(inst.op()) && !inst.is(Op::Bitcast)) cannotFold(value);
  std::array<std::uint64_t, 4> bits{};
  unsigned width = 0;
  for (std::size_t index = inst.operandCount(); index-- > 0;) {
    const Static* operand = fold(evaluate(*inst.operand(index), value.environment));
    if (operand != nullptr && !operand->is(Op::Const)) operand = memberOf(operand, lane);
    if (operand == nullptr) return nullptr;
    bits.at(index) = bitsOf(*operand);
    width = typeOfStatic(*operand)->width;
  }
  if (inst.is(Op::Bitcast)) {
    if (width != type.width) cannotFold(value);
    return scalar(type, bits[0]);
  }
  const IntegerOperands in{width, bits[0], bits[1], bits[2], bits[3]};
  if (integerTrap(inst.op(), inst.flags(), in) != nullptr) return nullptr;
  if (givesUndefined(inst.op(), in)) cannotFold(value);
  return scalar(type, integerResult(inst.op(), in) & ir::lowMask(type.width));
}

const Static* Statics::follow(const Static& access, const Static* composite) {
  for (const ir::Use& use : access.definition->operandUses().subspan(1)) {
    const Type* type = composite != nullptr ? typeOfStatic(*composite) : nullptr;
    const Static* step = evaluate(*use.value(), access.environment);
    if (type == nullptr || step == nullptr) return nullptr;
    const std::uint64_t index = step->is(Op::Key) ? type->fieldIndex(use.value()) : bitsOf(*step);
    if (index >= type->count) return nullptr;
    composite = memberOf(composite, static_cast<std::uint32_t>(index));
  }
  return composite;
}

const Static* Statics::memberOf(const Static* composite, std::uint32_t index) {
  composite = fold(composite);
  const Type* type = composite != nullptr ? typeOfStatic(*composite) : nullptr;
  if (type == nullptr) return nullptr;
  if (!type->isComposite() || index >= type->count) cannotFold(*composite);
  const Descent descent(*this);
  const Inst& inst = *composite->definition;
  const auto operand = [&](std::size_t position) {
    return fold(evaluate(*inst.operand(position), composite->environment));
  };
  switch (static_cast<ConstantOp>(inst.op())) {
  case ConstantOp::Composite: return operand(index);
  case ConstantOp::Zero:
    if (!type->member(index).isScalar()) cannotFold(*composite);
    return scalar(type->member(index), 0);
  case ConstantOp::Const:
  case ConstantOp::Undef:
  case ConstantOp::String: cannotFold(*composite);
  }
  // The other instructions that `foldInstruction` leaves as they are.
  if (inst.is(Op::Construct)) return operand(index);
  if (inst.is(Op::Splat)) return operand(0);
  if (inst.is(Op::Insert)) {
    const Static* step = inst.operandCount() == 3 ? operand(2) : nullptr;
    if (step == nullptr) cannotFold(*composite);
    const std::uint64_t at = step->is(Op::Key) ? type->fieldIndex(inst.operand(2)) : bitsOf(*step);
    if (at >= type->count) return nullptr;
    return at == index ? operand(1) : memberOf(operand(0), index);
  }
  return foldLane(*composite, type->member(index), index);
}

} // namespace passproof::oracle
