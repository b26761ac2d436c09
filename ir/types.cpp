#include "passproof/ir/types.h"

#include "passproof/ir/constants.h"
#include "passproof/ir/generics.h"

namespace passproof::ir {
namespace {

// A scalar type's bits are its width, and this for a signed integer.
constexpr std::uint64_t kSignedBit = 0x100;

/// The resolved type if it has this opcode, else null.
Inst* as(Op op, Inst* type) {
  type = resolve(type);
  return type != nullptr && type->is(op) ? type : nullptr;
}

Inst* childWithKey(const Inst& parent, const Inst* key) {
  for (Inst* child : parent.body()) {
    if (child->operandCount() >= 2 && child->operand(0) == key) return child;
  }
  return nullptr;
}

/// Has no definition unless `value` is, or yields, one with this opcode.
Instance instanceWith(Op op, Inst* value) {
  Instance instance = instanceOf(resolve(value));
  return instance.definition != nullptr && instance.definition->is(op) ? instance : Instance{};
}

std::vector<Member> membersOf(const Instance& instance) {
  std::vector<Member> members;
  if (instance.definition == nullptr) return members;
  for (const Inst* child : instance.definition->body()) {
    members.push_back({child->operand(0), instance.substitute(child->operand(1))});
  }
  return members;
}

Inst* typeAtStep(Inst* type, Inst* step) {
  if (!step->is(Op::Key)) {
    return as(Op::IntType, step->type()) != nullptr ? elementOf(type) : nullptr;
  }
  const Instance instance = instanceWith(Op::Struct, type);
  if (instance.definition == nullptr) return nullptr;
  const Inst* field = childWithKey(*instance.definition, step);
  return field != nullptr ? instance.substitute(field->operand(1)) : nullptr;
}

} // namespace

Inst* typeKind(Module& module) {
  return module.intern(Op::TypeKind);
}

Inst* voidType(Module& module) {
  return module.intern(Op::VoidType);
}

Inst* boolType(Module& module) {
  return module.intern(Op::BoolType, {}, nullptr, 1);
}

Inst* intType(Module& module, unsigned width, bool isSigned) {
  return module.intern(Op::IntType, {}, nullptr, width | (isSigned ? kSignedBit : 0));
}

Inst* u32Type(Module& module) {
  return intType(module, 32, false);
}

Inst* floatType(Module& module, unsigned width) {
  return module.intern(Op::FloatType, {}, nullptr, width);
}

Inst* vectorType(Inst* scalar, unsigned lanes) {
  return scalar->module().intern(Op::VectorType, {scalar, u32Const(scalar->module(), lanes)});
}

Inst* matrixType(Inst* column, unsigned columns) {
  return column->module().intern(Op::MatrixType, {column, u32Const(column->module(), columns)});
}

Inst* arrayType(Inst* element, Inst* count) {
  return element->module().intern(Op::ArrayType, {element, count});
}

Inst* arrayType(Inst* element, std::uint32_t count) {
  return arrayType(element, u32Const(element->module(), count));
}

Inst* unsizedType(Inst* element) {
  return element->module().intern(Op::UnsizedType, {element});
}

Inst* ptrType(Inst* pointee, Space space) {
  return pointee->module().intern(Op::PtrType, {pointee}, nullptr,
                                  static_cast<std::uint64_t>(space));
}

Inst* funcType(Inst* result, InstSpan params) {
  std::vector<Inst*> operands{result};
  operands.insert(operands.end(), params.begin(), params.end());
  return result->module().intern(Op::FuncType, operands);
}

Inst* tableType(Inst* interface, Inst* conforming) {
  return interface->module().intern(Op::TableType, {interface, conforming});
}

Inst* anyType(Inst* interface) {
  return interface->module().intern(Op::AnyType, {interface});
}

Inst* idType(Inst* interface) {
  return interface->module().intern(Op::IdType, {interface});
}

Inst* payloadType(Module& module, std::uint32_t words) {
  return module.intern(Op::PayloadType, {u32Const(module, words)});
}

Inst* withLanesOf(Inst* scalar, Inst* shape) {
  const unsigned lanes = laneCount(shape);
  return lanes == 1 ? scalar : vectorType(scalar, lanes);
}

Inst* scalarOf(Inst* type) {
  type = resolve(type);
  return type != nullptr && type->is(Op::VectorType) ? type->operand(0) : type;
}

unsigned laneCount(Inst* type) {
  const Inst* vector = as(Op::VectorType, type);
  return vector != nullptr ? static_cast<unsigned>(vector->operand(1)->bits()) : 1;
}

unsigned bitWidth(Inst* type) {
  Inst* scalar = scalarOf(type);
  if (!isScalar(scalar)) return 0;
  return scalar->is(Op::BoolType) ? 1 : static_cast<unsigned>(scalar->bits() & ~kSignedBit);
}

bool isScalar(Inst* type) {
  type = resolve(type);
  return type != nullptr &&
         (type->is(Op::IntType) || type->is(Op::FloatType) || type->is(Op::BoolType));
}

bool isBoolLike(Inst* type) {
  return as(Op::BoolType, scalarOf(type)) != nullptr;
}

bool isIntLike(Inst* type) {
  return as(Op::IntType, scalarOf(type)) != nullptr;
}

bool isFloatLike(Inst* type) {
  return as(Op::FloatType, scalarOf(type)) != nullptr;
}

bool isSigned(Inst* type) {
  return isIntLike(type) && (scalarOf(type)->bits() & kSignedBit) != 0;
}

Inst* pointeeOf(Inst* type) {
  // Only the outermost layer is resolved, so that a pointee stays as it was written.
  const Inst* pointer = type != nullptr && type->is(Op::PtrType) ? type : as(Op::PtrType, type);
  return pointer != nullptr ? pointer->operand(0) : nullptr;
}

bool isPointerTo(Inst* type, Op pointee) {
  return as(pointee, pointeeOf(type)) != nullptr;
}

Space spaceOf(Inst* pointerType) {
  const Inst* pointer = as(Op::PtrType, pointerType);
  PASSPROOF_ASSERT(pointer != nullptr);
  return static_cast<Space>(pointer->bits());
}

Inst* resultOf(Inst* type) {
  const Inst* func = type != nullptr && type->is(Op::FuncType) ? type : as(Op::FuncType, type);
  return func != nullptr ? func->operand(0) : nullptr;
}

std::vector<Inst*> paramsOf(Inst* type) {
  const Inst* func = type != nullptr && type->is(Op::FuncType) ? type : as(Op::FuncType, type);
  return func != nullptr ? func->operands(1) : std::vector<Inst*>();
}

bool isStruct(Inst* type) {
  return instanceWith(Op::Struct, type).definition != nullptr;
}

std::vector<Member> fieldsOf(Inst* type) {
  return membersOf(instanceWith(Op::Struct, type));
}

Inst* elementOf(Inst* type) {
  type = resolve(type);
  if (type == nullptr) return nullptr;
  switch (type->op()) {
  case Op::VectorType:
  case Op::MatrixType:
  case Op::ArrayType:
  case Op::UnsizedType: return type->operand(0);
  case Op::IdType:
  case Op::PayloadType: return u32Type(type->module());
  default: return nullptr;
  }
}

std::optional<std::uint64_t> memberCount(Inst* type) {
  type = resolve(type);
  if (type == nullptr) return std::nullopt;
  switch (type->op()) {
  case Op::VectorType:
  case Op::MatrixType:
  case Op::ArrayType: return literalBits(*type->operand(1));
  case Op::IdType: return 2;
  case Op::PayloadType: return literalBits(*type->operand(0));
  default: break;
  }
  const Inst* definition = instanceWith(Op::Struct, type).definition;
  if (definition == nullptr) return std::nullopt;
  return static_cast<std::uint64_t>(
      std::distance(definition->children().begin(), definition->children().end()));
}

Inst* typeAtPath(Inst* type, InstSpan path) {
  for (Inst* step : path) {
    if (type == nullptr) return nullptr;
    type = typeAtStep(type, step);
  }
  return type;
}

std::vector<Member> requirementsOf(Inst* table) {
  return membersOf(interfaceThrough(table));
}

Inst* findRequirement(Inst* interface, const Inst* key) {
  const Inst* definition = instanceWith(Op::Interface, interface).definition;
  return definition != nullptr ? childWithKey(*definition, key) : nullptr;
}

Inst* findEntry(const Inst& table, const Inst* key) {
  const Inst* entry = childWithKey(table, key);
  return entry != nullptr ? entry->operand(1) : nullptr;
}

bool isCom(Inst* interfaceOrType) {
  Inst* value = resolve(interfaceOrType);
  if (value == nullptr) return false;
  if (value->is(Op::TableType) || value->is(Op::IdType) || value->is(Op::AnyType)) {
    value = value->operand(0);
  }
  const Inst* definition = instanceWith(Op::Interface, value).definition;
  return definition != nullptr && definition->decoration(Op::Com) != nullptr;
}

} // namespace passproof::ir
