#include <fmt/core.h>

#include "passproof/ir/constants.h"
#include "passproof/ir/generics.h"
#include "passproof/ir/op_groups.h"
#include "passproof/ir/scalar.h"
#include "passproof/ir/types.h"
#include "passproof/ir/verify/rules.h"

namespace passproof::ir::rules {
namespace {

constexpr unsigned kMaxTypeDepth = 256;

bool isInterface(Inst* value) {
  const Inst* definition = instanceOf(resolve(value)).definition;
  return definition != nullptr && definition->is(Op::Interface);
}

bool endsUnsized(Inst* type) {
  const Inst* definition = instanceOf(type).definition;
  if (definition == nullptr || !definition->is(Op::Struct)) return false;
  const Inst* last = definition->lastChild();
  return last != nullptr && last->operand(1)->is(Op::UnsizedType);
}

bool isParameterType(Inst* type) {
  type = resolve(type);
  return type->is(Op::PtrType) || type->is(Op::FuncType) || type->is(Op::UnsizedType) ||
         isDataType(type);
}

void requireData(Inst* type) {
  if (!isDataType(type)) broken(quote(type) + " is no type of data");
}

void requireLiteral(const Inst& type, std::size_t index, std::uint64_t low, std::uint64_t high) {
  const Inst* value = type.operand(index);
  if (value->is(Op::Const) && value->type() == u32Type(type.module()) && value->bits() >= low &&
      value->bits() <= high) {
    return;
  }
  broken(fmt::format("{} needs a u32 literal from {} to {} in place of {}", quote(&type), low, high,
                     quote(value)));
}

bool isRunTimeValue(const Inst& value) {
  return value.scope()->is(Op::Func);
}

void checkArray(const Inst& type) {
  requireData(type.operand(0));
  const bool sized = type.is(Op::ArrayType);
  if (const std::size_t stride = sized ? 2 : 1; stride < type.operandCount()) {
    requireLiteral(type, stride, 1, UINT32_MAX);
  }
  if (!sized) return;
  const Inst& count = *type.operand(1);
  require(isScalar(count.type()) && isIntLike(count.type()) && !isRunTimeValue(count) &&
              !count.is(Op::Undef),
          "an array's length is an integer that is known outside the function");
  require(literalBits(count).value_or(1) != 0, "an array cannot be empty");
}

void checkPointer(const Inst& type) {
  require(type.bits() <= static_cast<std::uint64_t>(Space::Output), "unknown space");
  Inst* pointee = resolve(type.operand(0));
  if (!pointee->is(Op::UnsizedType) && !endsUnsized(pointee)) return requireData(pointee);
  require(static_cast<Space>(type.bits()) == Space::Storage,
          "only a storage buffer can hold an unsized array");
}

void checkType(const Inst& type) {
  switch (static_cast<TypeOp>(type.op())) {
  case TypeOp::VectorType:
    require(type.operand(0)->has(IsType) && isScalar(type.operand(0)), "lanes are scalars");
    return requireLiteral(type, 1, 2, 4);
  case TypeOp::MatrixType:
    require(type.operand(0)->is(Op::VectorType) && isFloatLike(type.operand(0)),
            "a matrix's columns are vectors of floats");
    return requireLiteral(type, 1, 2, 4);
  case TypeOp::ArrayType:
  case TypeOp::UnsizedType: return checkArray(type);
  case TypeOp::PtrType: return checkPointer(type);
  case TypeOp::FuncType:
    if (!resolve(type.operand(0))->is(Op::VoidType)) requireData(type.operand(0));
    for (Inst* param : type.operands(1)) {
      if (!isParameterType(param)) broken(quote(param) + " is no type for a parameter");
    }
    return;
  case TypeOp::TableType:
    if (!type.operand(1)->is(Op::VoidType)) requireData(type.operand(1));
    [[fallthrough]];
  case TypeOp::AnyType:
  case TypeOp::IdType:
    if (!isInterface(type.operand(0))) broken(quote(type.operand(0)) + " is no interface");
    return;
  case TypeOp::PayloadType: return requireLiteral(type, 0, 1, UINT32_MAX);
  case TypeOp::IntType:
  case TypeOp::FloatType: {
    const unsigned width = bitWidth(type.module().byId(type.id()));
    return require(width == 16 || width == 32 || width == 64 ||
                       (width == 8 && type.is(Op::IntType)),
                   "there is no scalar type of this width");
  }
  case TypeOp::TypeKind:
  case TypeOp::GenericKind:
  case TypeOp::VoidType:
  case TypeOp::BoolType: return;
  }
}

void checkComposite(const Inst& constant) {
  requireMembers(constant);
  for (const Inst* member : constant.operands()) {
    require(!isRunTimeValue(*member) || member->has(IsConstant),
            "a constant cannot hold a run-time value; use `construct`");
  }
}

void checkConstant(const Inst& constant) {
  Inst* type = constant.type();
  if (constant.has(IsConstant)) requireData(type);
  switch (static_cast<ConstantOp>(constant.op())) {
  case ConstantOp::Const:
    return require(isScalar(type) && constant.bits() <= lowMask(bitWidth(type)),
                   "a literal does not fit its type");
  case ConstantOp::Composite: return checkComposite(constant);
  case ConstantOp::Zero:
  case ConstantOp::Undef:
  case ConstantOp::String: return;
  }
}

void checkSpecialize(const Inst& expression) {
  Instance instance = instanceOf(resolve(expression.operand(0)));
  Inst* generic = instance.definition;
  if (generic == nullptr || !generic->is(Op::Generic)) {
    broken(quote(expression.operand(0)) + " is no generic");
  }
  const std::vector<Inst*> params = generic->params().toVector();
  if (params.size() != expression.operandCount() - 1) {
    broken(fmt::format("{} takes {} arguments, not {}", quote(expression.operand(0)), params.size(),
                       expression.operandCount() - 1));
  }
  instance.entered.push_back(generic);
  for (std::size_t index = 0; index < params.size(); ++index) {
    instance.bindings.emplace_back(params[index], expression.operand(index + 1));
  }
  for (std::size_t index = 0; index < params.size(); ++index) {
    Inst* argument = expression.operand(index + 1);
    Inst* type = instance.substitute(params[index]->type());
    if (!sameType(argument->type(), type)) {
      requireType("the generic argument " + quote(argument), argument->type(), type);
    }
    if (type->is(Op::TypeKind)) requireData(argument);
    require(!isScalar(type) || !(isRunTimeValue(*argument) || argument->is(Op::Undef)),
            "a generic's value argument must be known outside the function");
  }
}

void checkExpression(const Inst& expression) {
  if (expression.is(Op::Specialize)) checkSpecialize(expression);
  if (expression.type() != nullptr) return;
  Inst* subject = expression.operand(0);
  switch (static_cast<ExpressionOp>(expression.op())) {
  case ExpressionOp::Specialize:
    broken(quote(subject) + " yields something that depends on its other members");
  case ExpressionOp::TypeOf:
  case ExpressionOp::TableOf: broken(quote(subject) + " is no existential");
  case ExpressionOp::Lookup:
    if (interfaceThrough(subject).definition == nullptr)
      broken(quote(subject) + " is no table or id");
    broken(fmt::format("{} has no entry {}", quote(subject), quote(expression.operand(1))));
  }
}

} // namespace

bool isDataType(Inst* type) {
  type = resolve(type);
  if (type == nullptr) return false;
  switch (static_cast<TypeOp>(type->op())) {
  case TypeOp::BoolType:
  case TypeOp::IntType:
  case TypeOp::FloatType:
  case TypeOp::VectorType:
  case TypeOp::MatrixType:
  case TypeOp::ArrayType:
  case TypeOp::TableType:
  case TypeOp::AnyType:
  case TypeOp::IdType:
  case TypeOp::PayloadType: return true;
  case TypeOp::TypeKind:
  case TypeOp::GenericKind:
  case TypeOp::VoidType:
  case TypeOp::UnsizedType:
  case TypeOp::PtrType:
  case TypeOp::FuncType: return false;
  }
  const bool mayNameAType = type->is(Op::Struct) || type->is(Op::Param) ||
                            type->is(Op::Specialize) || type->is(Op::Lookup) ||
                            type->is(Op::TypeOf);
  return mayNameAType && type->type() == typeKind(type->module()) && !isInterface(type) &&
         !endsUnsized(type);
}

void Hoistables::checkUsedBy(const Inst& user, unsigned depth) {
  require(depth <= kMaxTypeDepth, "a type or constant is nested too deeply");
  const auto check = [&](const Inst* value) {
    if (value == nullptr || !value->has(Hoistable) || checked_[value->id()]) return;
    checked_[value->id()] = true;
    const OpInfo& row = info(value->op());
    require(value->operandCount() >= row.minOperands && value->operandCount() <= row.maxOperands,
            "a type, constant or expression has the wrong number of operands");
    checkUsedBy(*value, depth + 1);
    if (row.typing == Typing::Type) checkType(*value);
    if (row.typing == Typing::Constant) checkConstant(*value);
    if (row.typing == Typing::Expression) checkExpression(*value);
  };
  check(user.storedType());
  for (const Use& use : user.operandUses()) check(use.value());
}

} // namespace passproof::ir::rules
