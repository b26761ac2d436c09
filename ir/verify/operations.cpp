#include <algorithm>
#include <unordered_set>

#include <fmt/core.h>

#include "passproof/ir/control.h"
#include "passproof/ir/generics.h"
#include "passproof/ir/layout.h"
#include "passproof/ir/math.h"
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

void checkLanewise(const Inst& inst) {
  const Typing typing = info(inst.op()).typing;
  Inst* type = resolve(inst.type());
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
  default:
    return checkConversion(inst, typing == Typing::FloatToFloat || typing == Typing::FloatToInt,
                           typing == Typing::FloatToFloat || typing == Typing::IntToFloat);
  }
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
  if (inst.is(Op::Construct)) return requireMembers(inst);
  Inst* first = typeAt(inst, 0);
  switch (inst.op()) {
  case Op::Bitcast:
    return require(isNumeric(first) && isNumeric(type) &&
                       bitWidth(first) * laneCount(first) == bitWidth(type) * laneCount(type),
                   "a bitcast is between numbers of one size");
  case Op::Select:
    requireOperand(inst, 0,
                   first->is(Op::BoolType) ||
                       (isBoolLike(first) && laneCount(first) == laneCount(type)),
                   "a bool, or one for each lane,");
    requireOperandType(inst, 1, type);
    return requireOperandType(inst, 2, type);
  case Op::Splat:
    requireResult(inst, elementOf(type) != nullptr, "a vector, matrix or array");
    return requireOperandType(inst, 0, elementOf(type));
  case Op::Extract: return requireType("the result", type, followPath(first, inst, 1));
  case Op::Insert:
    requireOperandType(inst, 0, type);
    return requireOperandType(inst, 1, followPath(type, inst, 2));
  case Op::Relayout: return require(sameShape(first, type), "the two types differ in shape");
  case Op::Unsize:
    requireOperand(inst, 0, first->is(Op::ArrayType), "an array");
    return requireType("the result", type, unsizedType(first->operand(0)));
  case Op::Length: {
    const Inst* array = first->is(Op::PtrType) ? first->operand(0) : first;
    requireOperand(inst, 0, array->is(Op::ArrayType) || array->is(Op::UnsizedType), "an array");
    return requireType("the result", type, u32Type(module));
  }
  case Op::AssumeType: return requireOperand(inst, 0, isDataType(first), "data");
  case Op::Pack: return checkPayload(type, first);
  case Op::Unpack: return checkPayload(first, type);
  default: return checkExistential(inst);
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

void checkMemory(const Inst& inst) {
  if (inst.is(Op::Var)) {
    requireResult(inst,
                  pointeeOf(inst.type()) != nullptr && spaceOf(inst.type()) == Space::Function,
                  "a pointer to a local");
    if (inst.operandCount() != 0) requireOperandType(inst, 0, pointeeOf(inst.type()));
    return;
  }
  Inst* first = typeAt(inst, 0);
  if (inst.is(Op::Call)) {
    requireOperand(inst, 0, first->is(Op::FuncType), "a function");
    checkArguments(inst, 1, paramsOf(first));
    return requireType("the result", inst.type(), resultOf(first));
  }
  requireOperand(inst, 0, first->is(Op::PtrType), "a pointer");
  Inst* pointee = pointeeOf(first);
  const Space space = spaceOf(first);
  if (inst.is(Op::Address)) {
    return requireType("the result", inst.type(), ptrType(followPath(pointee, inst, 1), space));
  }
  requireOperand(inst, 0, isDataType(pointee), "a pointer to something of a known size");
  if (inst.is(Op::Load)) return requireType("the result", inst.type(), pointee);
  require(space != Space::Uniform && space != Space::Push && space != Space::Input,
          "this memory cannot be written");
  requireOperandType(inst, 1, pointee);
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

void checkExternal(const Inst& inst) {
  if (inst.operandCount() == 0) return;
  require(inst.operand(0)->is(Op::String), "the first operand is a name, in quotes");
  if (inst.is(Op::Atomic)) return checkAtomic(inst);
  if (inst.is(Op::Barrier)) {
    const Inst* covered = inst.operand(1);
    return require(covered->is(Op::Const) && covered->type() == u32Type(inst.module()) &&
                       covered->bits() <= (kCoversWorkgroup | kCoversStorage),
                   "what a barrier covers is a literal from 0 to 3");
  }
  for (std::size_t index = 1; index < inst.operandCount(); ++index) {
    requireOperand(inst, index, holdsOnlyNumbers(typeAt(inst, index)), "a type made of numbers");
  }
  if (!inst.has(NoResult))
    requireResult(inst, holdsOnlyNumbers(inst.type()), "one made of numbers");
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

void checkTerminator(const Inst& inst) {
  if (inst.is(Op::Return)) {
    Inst* returned = inst.operandCount() != 0 ? typeAt(inst, 0) : voidType(inst.module());
    require(inst.operandCount() == 0 || !returned->is(Op::VoidType), "`void` is no value");
    return requireType("what is returned", returned, resultOf(inst.scope()->type()));
  }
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
  if (inst.is(Op::If)) requireOperandType(inst, 0, boolType(inst.module()));
  if (inst.is(Op::Switch)) checkSwitch(inst);
}

} // namespace

void checkOperation(const Inst& inst) {
  checkFlags(inst);
  if (isLanewise(inst.op())) return checkLanewise(inst);
  if (inst.has(Terminator)) return checkTerminator(inst);
  if (info(inst.op()).typing == Typing::Memory) return checkMemory(inst);
  if (info(inst.op()).typing == Typing::External) return checkExternal(inst);
  checkValue(inst);
}

} // namespace passproof::ir::rules
