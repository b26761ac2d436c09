// Types as values have them, constants and variables. buffer_types.cpp has the types in buffers.

#include "passproof/ir/spirv/out/declarations.h"

#include <algorithm>

#include "passproof/ir/constants.h"
#include "passproof/ir/spirv/out/invocations.h"
#include "passproof/ir/spirv/out/legalize.h"
#include "passproof/ir/spirv/out/reach.h"
#include "passproof/ir/spirv/spellings.h"
#include "passproof/ir/text.h"
#include "passproof/ir/types.h"
#include "passproof/ir/walk.h"

namespace passproof::ir::spirv {
namespace {

spv::StorageClass storageClassOf(Space space) {
  switch (space) {
  case Space::Function: return spv::StorageClass::Function;
  case Space::Private: return spv::StorageClass::Private;
  case Space::Workgroup: return spv::StorageClass::Workgroup;
  case Space::Storage: return spv::StorageClass::StorageBuffer;
  case Space::Uniform: return spv::StorageClass::Uniform;
  case Space::Push: return spv::StorageClass::PushConstant;
  case Space::Output: return spv::StorageClass::Output;
  case Space::Input: break;
  }
  return spv::StorageClass::Input;
}

/// What a compute shader needs to read this built-in, if it can.
std::optional<spv::Capability> capabilityFor(spv::BuiltIn builtIn) {
  using enum spv::BuiltIn;
  switch (builtIn) {
  case NumWorkgroups:
  case WorkgroupId:
  case LocalInvocationId:
  case GlobalInvocationId:
  case LocalInvocationIndex: return spv::Capability::Shader;
  case SubgroupSize:
  case NumSubgroups:
  case SubgroupId:
  case SubgroupLocalInvocationId: return spv::Capability::GroupNonUniform;
  case SubgroupEqMask:
  case SubgroupGeMask:
  case SubgroupGtMask:
  case SubgroupLeMask:
  case SubgroupLtMask: return spv::Capability::GroupNonUniformBallot;
  default: return std::nullopt;
  }
}

/// Whether no specialisation constant goes into this value.
bool isFixed(const Inst& value) {
  const std::vector<Inst*> parts = realOperands(value);
  return value.has(IsConstant) && std::all_of(parts.begin(), parts.end(),
                                              [](const Inst* part) { return part->has(IsType); });
}

/// Whether a shader's `OpSpecConstantOp` may hold this operation.
bool isSpecOperation(const Inst& value) {
  const Typing typing = info(value.op()).typing;
  if (value.is(Op::PopCount) || value.is(Op::BitReverse) || !isLegal(value)) return false;
  return value.is(Op::Select) || value.is(Op::SConvert) || value.is(Op::FConvert) ||
         (typing <= Typing::IntCompare && typing != Typing::BitField);
}

} // namespace

std::uint32_t fieldPosition(const Inst& structType, const Inst* key) {
  std::uint32_t position = 0;
  for (const Inst* field = structType.firstChild(); field->operand(0) != key; field = field->next())
    ++position;
  return position;
}

Words literalPath(Inst* type, InstSpan path) {
  Words indices;
  for (Inst* step : path) {
    indices.push_back(step->is(Op::Key) ? fieldPosition(*type, step) : word(knownBits(*step)));
    type = typeAtPath(type, {step});
  }
  return indices;
}

const Shape& Declarations::shape(Inst* type) {
  if (const auto known = plain_.find(type); known != plain_.end()) return *known->second;
  const Shape& made = shapes_.emplace_back(makeShape(type));
  plain_.emplace(type, &made);
  return made;
}

Id Declarations::scalarType(Inst* type) {
  using spv::Capability;
  if (type->is(Op::BoolType)) return writer_.intern(spv::Op::OpTypeBool, 0, {});
  const unsigned width = bitWidth(type);
  if (type->is(Op::FloatType)) {
    if (width != 32) writer_.require(width == 16 ? Capability::Float16 : Capability::Float64);
    return writer_.intern(spv::Op::OpTypeFloat, 0, {width});
  }
  if (width == 8) writer_.require(Capability::Int8);
  if (width == 16) writer_.require(Capability::Int16);
  if (width == 64) writer_.require(Capability::Int64);
  return writer_.intern(spv::Op::OpTypeInt, 0, {width, word(isSigned(type))});
}

Id Declarations::arrayLength(Inst* type) {
  const std::optional<std::uint64_t> count = memberCount(type);
  return constant(count ? u32Const(type->module(), word(*count)) : type->operand(1));
}

Shape Declarations::makeShape(Inst* type) {
  using enum spv::Op;
  Shape made{.type = type};
  if (Inst* element = elementOf(type)) made.members.push_back(&shape(element));
  switch (type->op()) {
  case Op::VoidType: made.id = writer_.intern(OpTypeVoid, 0, {}); break;
  case Op::BoolType:
  case Op::IntType:
  case Op::FloatType: made.id = scalarType(type); break;
  case Op::IdType:
  case Op::VectorType:
  case Op::MatrixType:
    made.id = writer_.intern(type->is(Op::MatrixType) ? OpTypeMatrix : OpTypeVector, 0,
                             {made.member(0).id, word(*memberCount(type))});
    break;
  case Op::ArrayType:
  case Op::PayloadType:
    made.id = writer_.intern(OpTypeArray, 0, {made.member(0).id, arrayLength(type)});
    break;
  case Op::Struct: {
    Words members;
    for (const Inst* field : type->children()) {
      members.push_back(made.members.emplace_back(&shape(field->operand(1)))->id);
    }
    made.id = writer_.declare(OpTypeStruct, 0, members);
    writer_.name(made.id, type->name());
    break;
  }
  case Op::PtrType: made.id = pointerType(shape(pointeeOf(type)), spaceOf(type)); break;
  default: throw Unsupported("SPIR-V has no value of the type " + printOperand(*type));
  }
  return made;
}

Id Declarations::pointerType(const Shape& pointee, Space space) {
  return writer_.intern(spv::Op::OpTypePointer, 0, {word(storageClassOf(space)), pointee.id});
}

Id Declarations::constant(Inst* value) {
  if (const auto known = constants_.find(value); known != constants_.end()) return known->second;
  const Id id = makeConstant(value);
  constants_.emplace(value, id);
  return id;
}

Id Declarations::makeConstant(Inst* value) {
  using enum spv::Op;
  Inst* valueType = value->type();
  const Id typeId = type(valueType);
  const auto wordsOf = [&](std::uint64_t bits) {
    return literalWords(bits, bitWidth(valueType), isSigned(valueType));
  };
  if (const std::optional<std::uint64_t> bits = literalBits(*value)) {
    if (isBoolLike(valueType))
      return writer_.intern(*bits != 0 ? OpConstantTrue : OpConstantFalse, typeId, {});
    return writer_.intern(OpConstant, typeId, wordsOf(*bits));
  }
  if (value->is(Op::Undef)) return writer_.intern(OpUndef, typeId, {});
  if (value->is(Op::Zero)) return writer_.intern(OpConstantNull, typeId, {});
  if (!value->is(Op::SpecConst)) return makeExpression(value);

  if (value->operand(0)->is(Op::Undef) && value->decoration(Op::SpecId) == nullptr)
    return writer_.intern(OpUndef, typeId, {});
  const std::optional<std::uint64_t> bits = literalBits(*value->operand(0));
  if (!bits) cannotEmit("a specialisation constant whose default is no scalar literal", *value);
  const Id id =
      isBoolLike(valueType)
          ? writer_.declare(*bits != 0 ? OpSpecConstantTrue : OpSpecConstantFalse, typeId, {})
          : writer_.declare(OpSpecConstant, typeId, wordsOf(*bits));
  writer_.name(id, value->name());
  if (const Inst* specId = value->decoration(Op::SpecId)) {
    writer_.decorate(id, spv::Decoration::SpecId, {word(knownBits(*specId->operand(0)))});
  }
  return id;
}

Id Declarations::makeExpression(Inst* value) {
  using enum spv::Op;
  const Id typeId = type(value->type());
  if (value->is(Op::Extract) && isLegal(*value) && !hasDynamicPath(*value)) {
    Words operands{word(OpCompositeExtract), constant(value->operand(0))};
    for (const std::uint32_t index : literalPath(value->operand(0)->type(), value->operands(1))) {
      operands.push_back(index);
    }
    return writer_.intern(OpSpecConstantOp, typeId, operands);
  }
  Words operands;
  for (Inst* operand : value->operands()) {
    if (!operand->is(Op::Key) && !operand->is(Op::String)) operands.push_back(constant(operand));
  }
  if (value->is(Op::Composite) || value->is(Op::Construct)) {
    return writer_.intern(isFixed(*value) ? OpConstantComposite : OpSpecConstantComposite, typeId,
                          operands);
  }
  const CoreSpelling* spelling =
      findCoreSpelling(value->op(), isBoolLike(value->operand(0)->type()));
  if (spelling == nullptr || !isSpecOperation(*value)) {
    cannotEmit("this operation in a length, a first value or a workgroup size", *value);
  }
  operands.insert(operands.begin(), word(spelling->opcode));
  return writer_.intern(OpSpecConstantOp, typeId, operands);
}

const Pointer& Declarations::global(Inst* global) {
  if (const auto known = globals_.find(global); known != globals_.end()) return known->second;
  const Space space = spaceOf(global->type());
  Pointer pointer = isBuffer(space) ? makeBuffer(global) : makeVariable(global);
  writer_.name(pointer.base, global->name());
  return globals_.emplace(global, std::move(pointer)).first->second;
}

Pointer Declarations::makeVariable(Inst* global) {
  Pointer pointer{.pointee = &shape(pointeeOf(global->type())), .space = spaceOf(global->type())};
  Words operands{word(storageClassOf(pointer.space))};
  if (global->operandCount() > 0 && !global->operand(0)->is(Op::Undef)) {
    if (pointer.space != Space::Private)
      cannotEmit("a first value outside private memory", *global);
    operands.push_back(constant(global->operand(0)));
  }
  pointer.base =
      writer_.declare(spv::Op::OpVariable, pointerType(*pointer.pointee, pointer.space), operands);
  if (pointer.space == Space::Input) {
    const Inst* name = global->decoration(Op::Builtin);
    const auto builtIn = name != nullptr ? findBuiltIn(name->operand(0)->name()) : std::nullopt;
    const auto capability = builtIn ? capabilityFor(*builtIn) : std::nullopt;
    if (!capability) cannotEmit("this input in a compute shader", *global);
    writer_.require(*capability);
    writer_.decorate(pointer.base, spv::Decoration::BuiltIn, {word(*builtIn)});
  }
  const std::vector<Inst*> users = global->users();
  if (std::any_of(users.begin(), users.end(),
                  [](const Inst* user) { return user->is(Op::Call); })) {
    writer_.decorate(pointer.base, spv::Decoration::Aliased);
  }
  return pointer;
}

Pointer Declarations::makeBuffer(Inst* global) {
  Inst* contents = pointeeOf(global->type());
  Pointer pointer{.space = spaceOf(global->type())};
  Shape block;
  if (contents->is(Op::Struct)) {
    block = makeBufferStruct(contents, pointer.space, true);
    if (block.members.empty()) cannotEmit("an empty buffer", *global);
    pointer.pointee = &shapes_.emplace_back(block);
    pointer.lastMember = word(block.members.size() - 1);
  } else {
    pointer.pointee = &bufferShape(contents, pointer.space);
    block.id = writer_.declare(spv::Op::OpTypeStruct, 0, {pointer.pointee->id});
    placeMember(block.id, 0, *pointer.pointee, 0, nullptr);
    pointer.path = {constant(u32Const(global->module(), 0))};
  }
  writer_.decorate(block.id, spv::Decoration::Block);
  pointer.base = writer_.declare(spv::Op::OpVariable, pointerType(block, pointer.space),
                                 {word(storageClassOf(pointer.space))});
  if (const Inst* binding = global->decoration(Op::Binding)) {
    writer_.decorate(pointer.base, spv::Decoration::DescriptorSet,
                     {word(knownBits(*binding->operand(0)))});
    writer_.decorate(pointer.base, spv::Decoration::Binding,
                     {word(knownBits(*binding->operand(1)))});
  }
  if (pointer.space == Space::Storage) {
    if (global->decoration(Op::ReadOnly) != nullptr)
      writer_.decorate(pointer.base, spv::Decoration::NonWritable);
    if (global->decoration(Op::Aliased) != nullptr) {
      writer_.decorate(pointer.base, spv::Decoration::Aliased);
    }
    if (!writer_.hasVulkanModel() && needsCoherent(*global)) {
      writer_.decorate(pointer.base, spv::Decoration::Coherent);
    }
  }
  return pointer;
}

} // namespace passproof::ir::spirv
