#include <algorithm>
#include <unordered_set>

#include <fmt/core.h>

#include "passproof/ir/control.h"
#include "passproof/ir/generics.h"
#include "passproof/ir/layout.h"
#include "passproof/ir/math.h"
#include "passproof/ir/op_groups.h"
#include "passproof/ir/types.h"
#include "passproof/ir/verify/rules.h"

namespace passproof::ir::rules {
namespace {

/// The resolved type of an operand, which must be a value.
Inst* typeAt(const Inst& inst, std::size_t index) {
  Inst* type = resolve(inst.operand(index)->type());
  if (type == nullptr) broken(quote(inst.operand(index)) + " is no value");
  return type;
}

/// Breaks with "`%x` has type `T`, but EXPECTED is needed" unless `fits`.
void requireOperand(const Inst& inst, std::size_t index, bool fits, const char* expected) {
  if (fits) return;
  broken(fmt::format("{} has type {}, but {} is needed", quote(inst.operand(index)),
                     quote(typeAt(inst, index)), expected));
}

void requireOperandType(const Inst& inst, std::size_t index, Inst* expected) {
  if (sameType(typeAt(inst, index), expected)) return;
  requireType(quote(inst.operand(index)), typeAt(inst, index), expected);
}

void requireResult(const Inst& inst, bool fits, const char* expected) {
  if (!fits) broken(fmt::format("the result has type {}, not {}", quote(inst.type()), expected));
}

bool sameButForSign(Inst* left, Inst* right) {
  return left == right ||
         (isIntLike(left) && isIntLike(right) && bitWidth(left) == bitWidth(right) &&
          laneCount(left) == laneCount(right));
}

void requireLikeOperands(const Inst& inst, Inst* model, std::size_t first, std::size_t end) {
  for (std::size_t index = first; index < end; ++index) {
    if (!sameButForSign(typeAt(inst, index), model)) requireOperandType(inst, index, model);
  }
}

void checkComparison(const Inst& inst, bool fits, const char* expected) {
  Inst* compared = typeAt(inst, 0);
  requireOperand(inst, 0, fits, expected);
  requireLikeOperands(inst, compared, 1, inst.operandCount());
  requireType("the result", inst.type(), withLanesOf(boolType(inst.module()), compared));
}

void checkConversion(const Inst& inst, bool fromFloat, bool toFloat) {
  Inst* from = typeAt(inst, 0);
  requireOperand(inst, 0, fromFloat ? isFloatLike(from) : isIntLike(from),
                 fromFloat ? "a float" : "an integer");
  requireResult(inst, toFloat ? isFloatLike(inst.type()) : isIntLike(inst.type()),
                toFloat ? "a float" : "an integer");
  require(laneCount(from) == laneCount(inst.type()), "a conversion keeps the number of lanes");
}

void checkMathName(const Inst& inst) {
  const Inst* name = inst.operand(0);
  const auto function = name->is(Op::String) ? findMathFunction(name->name()) : std::nullopt;
  if (!function) broken(quote(name) + " names no math function");
  require(arityOf(*function) == inst.operandCount() - 1, "wrong number of operands");
}

void checkFlags(const Inst& inst) {
  const Typing typing = info(inst.op()).typing;
  unsigned allowed = inst.has(Terminator) || typing == Typing::External ? 0U : unsigned{Relaxed};
  if (inst.has(MayWrap)) allowed |= NoSignedWrap | NoUnsignedWrap;
  if (isLanewise(inst.op()) && typing >= Typing::Float && typing != Typing::IntToInt) {
    allowed |= kVulkanFloat;
  }
  if (inst.is(Op::Load) || inst.is(Op::Store)) allowed |= Volatile;
  require((inst.flags() & ~allowed) == 0, "this opcode does not take one of these flags");
}

Inst* followPath(Inst* type, const Inst& inst, std::size_t first) {
  for (Inst* step : inst.operands(first)) {
    Inst* inner = typeAtPath(type, {step});
    if (inner == nullptr) broken(fmt::format("{} has no member {}", quote(type), quote(step)));
    type = inner;
  }
  return type;
}

bool sameShape(Inst* left, Inst* right) {
  left = resolve(left);
  right = resolve(right);
  if (left == right) return true;
  if (left->is(Op::ArrayType) && right->is(Op::ArrayType)) {
    const bool sameCount = left->operand(1) == right->operand(1) ||
                           (memberCount(left) && memberCount(left) == memberCount(right));
    return sameCount && sameShape(left->operand(0), right->operand(0));
  }
  const std::vector<Member> from = fieldsOf(left);
  const std::vector<Member> to = fieldsOf(right);
  return isStruct(left) && isStruct(right) &&
         std::equal(from.begin(), from.end(), to.begin(), to.end(),
                    [](const Member& a, const Member& b) { return sameShape(a.type, b.type); });
}

void checkPayload(Inst* payload, Inst* packed) {
  if (!payload->is(Op::PayloadType)) broken(quote(payload) + " is no payload");
  if (!isDataType(packed)) broken(quote(packed) + " cannot be packed");
  const std::optional<Layout> layout = naturalLayout(packed);
  if (layout && layout->size > 4 * *memberCount(payload)) {
    broken(fmt::format("{} takes {} bytes, more than {} holds", quote(packed), layout->size,
                       quote(payload)));
  }
}

bool isNumeric(Inst* type) {
  return isIntLike(type) || isFloatLike(type);
}

void checkExistential(const Inst& inst) {
  Module& module = inst.module();
  Inst* first = typeAt(inst, 0);
  if (inst.is(Op::MakeAny)) {
    Inst* table = typeAt(inst, 1);
    requireOperand(inst, 1, table->is(Op::TableType), "a table");
    requireOperandType(inst, 0, table->operand(1));
    return requireType("the result", inst.type(), anyType(table->operand(0)));
  }
  if (inst.is(Op::SameType)) {
    require(isDataType(inst.operand(0)) && isDataType(inst.operand(1)), "expected two types");
  } else {
    requireOperand(inst, 0, first->is(Op::AnyType), "an existential");
  }
  requireType("the result", inst.type(),
              inst.is(Op::ValueOf) ? typeOf(inst.operand(0)) : boolType(module));
}

void checkValue(const Inst& inst) {
  Module& module = inst.module();
  Inst* type = resolve(inst.type());
  requireResult(inst, isDataType(type) || inst.is(Op::Unsize), "a type of data");
  Inst* first = inst.is(Op::Construct) ? nullptr : typeAt(inst, 0);
  switch (static_cast<ValueOp>(inst.op())) {
  case ValueOp::Construct: return requireMembers(inst);
  case ValueOp::Bitcast:
    return require(isNumeric(first) && isNumeric(type) &&
                       bitWidth(first) * laneCount(first) == bitWidth(type) * laneCount(type),
                   "a bitcast is between numbers of one size");
  case ValueOp::Select:
    requireOperand(inst, 0,
                   first->is(Op::BoolType) ||
                       (isBoolLike(first) && laneCount(first) == laneCount(type)),
                   "a bool, or one for each lane,");
    requireOperandType(inst, 1, type);
    return requireOperandType(inst, 2, type);
  case ValueOp::Splat:
    requireResult(inst, elementOf(type) != nullptr, "a vector, matrix or array");
    return requireOperandType(inst, 0, elementOf(type));
  case ValueOp::Extract: return requireType("the result", type, followPath(first, inst, 1));
  case ValueOp::Insert:
    requireOperandType(inst, 0, type);
    return requireOperandType(inst, 1, followPath(type, inst, 2));
  case ValueOp::Relayout: return require(sameShape(first, type), "the two types differ in shape");
  case ValueOp::Unsize:
    requireOperand(inst, 0, first->is(Op::ArrayType), "an array");
    return requireType("the result", type, unsizedType(first->operand(0)));
  case ValueOp::Length: {
    const Inst* array = first->is(Op::PtrType) ? first->operand(0) : first;
    requireOperand(inst, 0, array->is(Op::ArrayType) || array->is(Op::UnsizedType), "an array");
    return requireType("the result", type, u32Type(module));
  }
  case ValueOp::AssumeType: return requireOperand(inst, 0, isDataType(first), "data");
  case ValueOp::Pack: return checkPayload(type, first);
  case ValueOp::Unpack: return checkPayload(first, type);
  case ValueOp::MakeAny:
  case ValueOp::ValueOf:
  case ValueOp::HasValue:
  case ValueOp::SameType: return checkExistential(inst);
  }
}

void checkArguments(const Inst& inst, std::size_t first, const std::vector<Inst*>& types) {
  if (inst.operandCount() - first != types.size()) {
    broken(fmt::format("{} takes {} argument{}, not {}", quote(inst.operand(0)), types.size(),
                       types.size() == 1 ? "" : "s", inst.operandCount() - first));
  }
  for (std::size_t index = 0; index < types.size(); ++index) {
    requireOperandType(inst, first + index, types[index]);
  }
}

void checkVariable(const Inst& inst) {
  requireResult(inst, pointeeOf(inst.type()) != nullptr && spaceOf(inst.type()) == Space::Function,
                "a pointer to a local");
  if (inst.operandCount() != 0) requireOperandType(inst, 0, pointeeOf(inst.type()));
}

void checkCall(const Inst& inst) {
  Inst* callee = typeAt(inst, 0);
  requireOperand(inst, 0, callee->is(Op::FuncType), "a function");
  checkArguments(inst, 1, paramsOf(callee));
  requireType("the result", inst.type(), resultOf(callee));
}

/// The type of the first operand, which must be a pointer.
Inst* pointerTypeIn(const Inst& inst) {
  Inst* pointer = typeAt(inst, 0);
  requireOperand(inst, 0, pointer->is(Op::PtrType), "a pointer");
  return pointer;
}

/// What a load or a store moves.
Inst* accessedTypeIn(const Inst& inst) {
  Inst* pointee = pointeeOf(pointerTypeIn(inst));
  requireOperand(inst, 0, isDataType(pointee), "a pointer to something of a known size");
  return pointee;
}

void checkMemory(const Inst& inst) {
  switch (static_cast<MemoryOp>(inst.op())) {
  case MemoryOp::Var: return checkVariable(inst);
  case MemoryOp::Call: return checkCall(inst);
  case MemoryOp::Address: {
    Inst* base = pointerTypeIn(inst);
    return requireType("the result", inst.type(),
                       ptrType(followPath(pointeeOf(base), inst, 1), spaceOf(base)));
  }
  case MemoryOp::Load: return requireType("the result", inst.type(), accessedTypeIn(inst));
  case MemoryOp::Store: {
    Inst* pointee = accessedTypeIn(inst);
    const Space space = spaceOf(typeAt(inst, 0));
    require(space != Space::Uniform && space != Space::Push && space != Space::Input,
            "this memory cannot be written");
    return requireOperandType(inst, 1, pointee);
  }
  }
}

/// Whether this is a scalar, a vector or a matrix, or an array or struct of those.
bool holdsOnlyNumbers(Inst* type) {
  type = resolve(type);
  if (isStruct(type)) {
    return isDataType(type) && std::ranges::all_of(fieldsOf(type), [](const Member& field) {
             return holdsOnlyNumbers(field.type);
           });
  }
  if (type->is(Op::ArrayType)) return holdsOnlyNumbers(type->operand(0));
  return bitWidth(type) != 0 || type->is(Op::MatrixType);
}

void checkAtomic(const Inst& inst) {
  Inst* pointer = typeAt(inst, 1);
  const bool isShared = pointer->is(Op::PtrType) && (spaceOf(pointer) == Space::Storage ||
                                                     spaceOf(pointer) == Space::Workgroup);
  requireOperand(inst, 1, isShared && isScalar(pointeeOf(pointer)) && isNumeric(pointeeOf(pointer)),
                 "a pointer to a number in storage or workgroup memory");
  requireType("the result", inst.type(), pointeeOf(pointer));
  requireLikeOperands(inst, resolve(inst.type()), 2, inst.operandCount());
}

void checkBarrier(const Inst& inst) {
  const Inst* covered = inst.operand(1);
  require(covered->is(Op::Const) && covered->type() == u32Type(inst.module()) &&
              covered->bits() <= (kCoversWorkgroup | kCoversStorage),
          "what a barrier covers is a literal from 0 to 3");
}

void checkOnlyNumbers(const Inst& inst) {
  for (std::size_t index = 1; index < inst.operandCount(); ++index) {
    requireOperand(inst, index, holdsOnlyNumbers(typeAt(inst, index)), "a type made of numbers");
  }
  if (!inst.has(NoResult))
    requireResult(inst, holdsOnlyNumbers(inst.type()), "one made of numbers");
}

void checkExternal(const Inst& inst) {
  require(inst.operandCount() == 0 || inst.operand(0)->is(Op::String),
          "the first operand is a name, in quotes");
  switch (static_cast<ExternalOp>(inst.op())) {
  case ExternalOp::Opaque:
  case ExternalOp::Observe:
  case ExternalOp::Collective:
  case ExternalOp::Effect: return checkOnlyNumbers(inst);
  case ExternalOp::Barrier: return checkBarrier(inst);
  case ExternalOp::Atomic: return checkAtomic(inst);
  case ExternalOp::Discard:
  case ExternalOp::Demote: return;
  }
}

void checkSwitch(const Inst& inst) {
  requireOperand(inst, 0, typeAt(inst, 0)->is(Op::IntType), "a scalar integer");
  require(inst.operandCount() % 2 == 1, "a case has no target");
  std::unordered_set<const Inst*> seen;
  for (std::size_t index = 3; index < inst.operandCount(); index += 2) {
    require(inst.operand(index)->is(Op::Const), "a case is a literal");
    requireOperandType(inst, index, typeAt(inst, 0));
    require(seen.insert(inst.operand(index)).second, "a case appears twice");
  }
}

void checkReturn(const Inst& inst) {
  Inst* returned = inst.operandCount() != 0 ? typeAt(inst, 0) : voidType(inst.module());
  require(inst.operandCount() == 0 || !returned->is(Op::VoidType), "`void` is no value");
  requireType("what is returned", returned, resultOf(inst.scope()->type()));
}

void checkTargets(const Inst& inst) {
  for (const Inst* named : {mergeOf(inst), continueOf(inst)}) {
    if (named != nullptr && !named->is(Op::Block)) broken(quote(named) + " is no block");
  }
  const bool passesArguments = inst.is(Op::Br) || inst.is(Op::Loop);
  for (const Inst* target : successors(*inst.parent())) {
    if (!target->is(Op::Block)) broken(quote(target) + " is no block");
    std::vector<Inst*> types;
    for (const Inst* param : target->params()) types.push_back(param->type());
    if (passesArguments) return checkArguments(inst, inst.is(Op::Br) ? 1 : 3, types);
    if (!types.empty()) broken(quote(target) + " has parameters, so only `br` can lead to it");
  }
}

void checkTerminator(const Inst& inst) {
  checkTargets(inst);
  switch (static_cast<ControlOp>(inst.op())) {
  case ControlOp::If: return requireOperandType(inst, 0, boolType(inst.module()));
  case ControlOp::Switch: return checkSwitch(inst);
  case ControlOp::Return: return checkReturn(inst);
  case ControlOp::Br:
  case ControlOp::Loop:
  case ControlOp::Unreachable: return;
  }
}

} // namespace

void checkOperation(const Inst& inst) {
  checkFlags(inst);
  const Typing typing = info(inst.op()).typing;
  Inst* type = isLanewise(inst.op()) ? resolve(inst.type()) : nullptr;
  const std::size_t count = inst.operandCount();
  switch (typing) {
  case Typing::Int:
  case Typing::Logic:
    requireResult(inst, isIntLike(type) || (typing == Typing::Logic && isBoolLike(type)),
                  "an integer");
    return requireLikeOperands(inst, type, 0, count);
  case Typing::Shift: {
    requireResult(inst, isIntLike(type), "an integer");
    Inst* amount = typeAt(inst, 1);
    requireOperand(inst, 1, isIntLike(amount) && laneCount(amount) == laneCount(type),
                   "an integer with as many lanes");
    return requireLikeOperands(inst, type, 0, 1);
  }
  case Typing::BitField:
    requireResult(inst, isIntLike(type), "an integer");
    for (const std::size_t index : {count - 2, count - 1}) {
      requireOperand(inst, index, typeAt(inst, index)->is(Op::IntType), "a scalar integer");
    }
    return requireLikeOperands(inst, type, 0, count - 2);
  case Typing::Math: checkMathName(inst); [[fallthrough]];
  case Typing::Float:
    requireResult(inst, isFloatLike(type), "a float");
    return requireLikeOperands(inst, type, typing == Typing::Math ? 1 : 0, count);
  case Typing::Equality:
    return checkComparison(inst, isIntLike(typeAt(inst, 0)) || isBoolLike(typeAt(inst, 0)),
                           "an integer or a bool");
  case Typing::IntCompare: return checkComparison(inst, isIntLike(typeAt(inst, 0)), "an integer");
  case Typing::FloatCompare: return checkComparison(inst, isFloatLike(typeAt(inst, 0)), "a float");
  case Typing::IntToInt: return checkConversion(inst, false, false);
  case Typing::FloatToFloat: return checkConversion(inst, true, true);
  case Typing::IntToFloat: return checkConversion(inst, false, true);
  case Typing::FloatToInt: return checkConversion(inst, true, false);
  case Typing::Value: return checkValue(inst);
  case Typing::External: return checkExternal(inst);
  case Typing::Memory: return checkMemory(inst);
  case Typing::Control: return checkTerminator(inst);
  // Other stages check these.
  case Typing::Type:
  case Typing::Constant:
  case Typing::Expression:
  case Typing::Definition:
  case Typing::Decoration: return;
  }
}

} // namespace passproof::ir::rules
