#include "passproof/ir/spirv/in/definitions.h"

#include <algorithm>

#include <fmt/core.h>
#include <fmt/format.h>

#include "passproof/ir/builder.h"
#include "passproof/ir/constants.h"
#include "passproof/ir/scalar.h"
#include "passproof/ir/spirv/in/cooperative.h"
#include "passproof/ir/spirv/in/descriptors.h"
#include "passproof/ir/spirv/in/operation.h"
#include "passproof/ir/spirv/names.h"
#include "passproof/ir/spirv/newer.h"
#include "passproof/ir/types.h"

namespace passproof::ir::spirv {
namespace {

using spv::Decoration;

/// Also what ends a definition that depends on itself.
constexpr unsigned kDeepestDefinition = 256;

bool isTypeOpcode(spv::Op opcode) {
  using enum spv::Op;
  return (opcode >= OpTypeVoid && opcode <= OpTypeFunction) || opcode == OpTypeRayQueryKHR ||
         opcode == OpTypeAccelerationStructureKHR || opcode == kTypeCooperativeMatrix;
}

bool isDivisionThatMayTrap(const Inst& value) {
  if (!value.has(MayTrap) || info(value.op()).typing != Typing::Int) return false;
  const std::optional<std::uint64_t> divisor = literalBits(*value.operand(1));
  return !divisor || *divisor == 0 || *divisor == lowMask(bitWidth(value.type()));
}

/// It depends on no id, since a compiler may renumber those.
std::uint64_t hashOfExpression(const Inst& value, std::map<const Inst*, std::uint64_t>& known) {
  if (const auto found = known.find(&value); found != known.end()) return found->second;
  const Inst* specId = value.decoration(Op::SpecId);
  std::string text = fmt::format("{} {} {} {}", info(value.op()).text, value.bits(),
                                 value.type() != nullptr ? bitWidth(value.type()) : 0,
                                 specId != nullptr ? specId->operand(0)->bits() + 1 : 0);
  for (const Inst* operand : value.operands())
    text += fmt::format(" {}", hashOfExpression(*operand, known));
  return known[&value] = std::hash<std::string>()(text);
}

/// An undefined constant, which is the same for two divisions that are spelt alike.
Inst* resultOfBad(const Inst& division) {
  Module& module = division.module();
  std::map<const Inst*, std::uint64_t> hashes;
  const std::string name = fmt::format("undefined.{:x}", hashOfExpression(division, hashes));
  Inst* known = module.find(name);
  if (known != nullptr && known->is(Op::SpecConst) && known->operand(0)->is(Op::Undef))
    return known;
  Inst* result = module.create(atEnd(module.root()), Op::SpecConst, division.type(),
                               {undefConst(division.type())});
  result->setName(name);
  return result;
}

/// The IR works out an expression where it is used, but SPIR-V does so once, before any run. So a
/// new use of a bad division must not trap, and it gives an undefined constant instead.
Inst* withoutTrap(Inst* division) {
  Inst* type = division->type();
  Inst* divisor = division->operand(1);
  if (!isIntLike(type) || !isIntLike(divisor->type()) || !isIntLike(division->operand(0)->type())) {
    return division; // The verifier refuses it.
  }
  Inst* bad = isScalar(type) ? resultOfBad(*division) : undefConst(type);
  Builder builder(before(division));
  const auto equals = [&](Inst* value, std::uint64_t bits) {
    return builder.compute(Op::Eq, {value, literal(value->type(), bits)});
  };
  Inst* isBad = equals(divisor, 0);
  if (!division->is(Op::UDiv) && !division->is(Op::URem)) {
    Inst* overflows =
        builder.compute(Op::And, {equals(division->operand(0), signBit(bitWidth(type))),
                                  equals(divisor, UINT64_MAX)});
    isBad = builder.compute(Op::Or, {isBad, overflows});
  }
  division->setOperand(1, builder.select(isBad, literal(divisor->type(), 1), divisor));
  return Builder(after(division)).select(isBad, bad, division);
}

} // namespace

std::uint64_t literalAt(const Instruction& source, std::size_t first, Inst* type) {
  const std::uint64_t high = bitWidth(type) > 32 ? source[first + 1] : 0;
  return (high << 32U) | source[first];
}

Inst* Definitions::type(Id id) {
  return define(id, true);
}

Inst* Definitions::value(Id id) {
  return define(id, false);
}

Inst* Definitions::define(Id id, bool isType) {
  const auto known = known_.find(id);
  if (known != known_.end() && known->second->has(IsType) == isType) return known->second;
  const Instruction& source = index_.definition(id);
  if (isType != isTypeOpcode(source.opcode())) refuse(source);
  if (++depth_ > kDeepestDefinition) refuse(source, "definitions nested too deeply");
  Inst* result = isType ? makeType(source) : makeValue(source);
  --depth_;
  if (!result->has(Hoistable) && result->name().empty()) result->setName(index_.name(id));
  return known_[id] = result;
}

AccessFlags Definitions::accessFlags(const Target& target) const {
  AccessFlags flags = 0;
  if (index_.has(target, Decoration::Volatile)) flags |= Volatile;
  if (index_.has(target, Decoration::RelaxedPrecision)) flags |= Relaxed;
  if (index_.has(target, Decoration::Coherent)) flags |= kCoherent;
  if (index_.has(target, Decoration::NonReadable)) flags |= kUnreadable;
  if (index_.has(target, Decoration::NonWritable)) flags |= kUnwritable;
  return flags;
}

AccessFlags Definitions::accessFlags(const Inst& keyOrType) const {
  const auto found = accessFlags_.find(&keyOrType);
  return found != accessFlags_.end() ? found->second : 0;
}

Inst* Definitions::makeType(const Instruction& source) {
  using enum spv::Op;
  switch (source.opcode()) {
  case OpTypeArray:
  case OpTypeRuntimeArray: return makeArrayType(source);
  case OpTypeStruct: return makeStructType(source);
  case OpTypePointer: return makePointerType(source);
  default: index_.allowOnly(source.result(), {});
  }
  if (source.is(kTypeCooperativeMatrix)) return cooperativeType(module_);
  switch (source.opcode()) {
  case OpTypeVoid: return voidType(module_);
  case OpTypeBool: return boolType(module_);
  case OpTypeImage:
  case OpTypeSampler:
  case OpTypeAccelerationStructureKHR: return descriptorType(module_);
  case OpTypeSampledImage: return sampledImageType(module_);
  case OpTypeRayQueryKHR: return intType(module_, 64, false);
  case OpTypeInt:
  case OpTypeFloat: return makeScalarType(source);
  case OpTypeVector:
  case OpTypeMatrix: {
    Inst* element = type(source[0]);
    if (source[1] < 2 || source[1] > 4) refuse(source, fmt::format("a size of {}", source[1]));
    if (source.is(OpTypeVector) && isScalar(element)) return vectorType(element, source[1]);
    if (source.is(OpTypeMatrix) && element->is(Op::VectorType))
      return matrixType(element, source[1]);
    refuse(source, "an element of the wrong type");
  }
  default: refuse(source);
  }
}

Inst* Definitions::makeScalarType(const Instruction& source) {
  const bool isInt = source.is(spv::Op::OpTypeInt);
  const std::uint32_t width = source[0];
  if (width != 16 && width != 32 && width != 64 && (width != 8 || !isInt)) {
    refuse(source, fmt::format("a width of {}", width));
  }
  if (isInt) return intType(module_, width, source[1] != 0);
  if (source.size() > 1) refuse(source, "an encoding other than IEEE 754");
  return floatType(module_, width);
}

Inst* Definitions::makeArrayType(const Instruction& source) {
  index_.allowOnly(source.result(), {Decoration::ArrayStride});
  const bool isSized = source.is(spv::Op::OpTypeArray);
  std::vector<Inst*> operands{type(source[0])};
  if (const Inst* last = operands[0]->lastChild();
      last != nullptr && last->operand(1)->is(Op::UnsizedType)) {
    refuse(source, "an array of buffers that each end in a run-time array");
  }
  if (isSized) {
    Inst* count = value(source[1]);
    if (!count->type()->is(Op::IntType)) refuse(source, "a length that is no integer");
    // The type of a literal length says nothing.
    const std::optional<std::uint64_t> bits = literalBits(*count);
    if (bits && *bits > INT32_MAX) refuse(source, fmt::format("a length of {}", *bits));
    operands.push_back(bits ? u32Const(module_, static_cast<std::uint32_t>(*bits)) : count);
  }
  if (const auto stride = index_.find(source.result(), Decoration::ArrayStride)) {
    operands.push_back(u32Const(module_, *stride));
  }
  Inst* array = module_.intern(isSized ? Op::ArrayType : Op::UnsizedType, operands);
  if (const AccessFlags flags = accessFlags(*operands.front())) accessFlags_[array] = flags;
  return array;
}

Inst* Definitions::makeStructType(const Instruction& source) {
  const Id id = source.result();
  index_.allowOnly(id, {Decoration::Block, Decoration::BufferBlock});
  std::vector<Inst*> types;
  for (const Id member : source.from(0)) types.push_back(type(member));

  Inst* result = makeStruct(atEnd(module_.root()), index_.name(id));
  bool isAllVolatile = true;
  bool isAllCoherent = true;
  for (std::uint32_t position = 0; position < types.size(); ++position) {
    const Target member(id, position);
    allowStaged(member, {Decoration::Offset, Decoration::MatrixStride, Decoration::RowMajor,
                         Decoration::ColMajor, Decoration::NonWritable, Decoration::Aliased,
                         Decoration::Volatile, Decoration::RelaxedPrecision});
    Inst* key = makeKey(module_, index_.name(member));
    std::vector<Inst*> operands{key, types[position]};
    if (const auto offset = index_.find(member, Decoration::Offset)) {
      operands.push_back(u32Const(module_, *offset));
      if (const auto stride = index_.find(member, Decoration::MatrixStride)) {
        operands.push_back(u32Const(module_, *stride));
        operands.push_back(boolConst(module_, index_.has(member, Decoration::RowMajor)));
      }
    }
    module_.create(atEnd(result), Op::Field, nullptr, operands);
    const AccessFlags flags = accessFlags(member);
    if (flags != 0) accessFlags_[key] = flags;
    const AccessFlags inner = accessFlags(*types[position]);
    if (const AccessFlags within = (flags | inner) & ~(kPartlyVolatile | kPartlyCoherent))
      accessFlags_[result] |= within;
    isAllCoherent = isAllCoherent && ((flags & kCoherent) != 0 ||
                                      (inner & (kCoherent | kPartlyCoherent)) == kCoherent);
    isAllVolatile = isAllVolatile &&
                    ((flags & Volatile) != 0 || (inner & (Volatile | kPartlyVolatile)) == Volatile);
  }
  if (!isAllCoherent && (accessFlags(*result) & kCoherent) != 0)
    accessFlags_[result] |= kPartlyCoherent;
  if (!isAllVolatile && (accessFlags(*result) & Volatile) != 0) {
    accessFlags_[result] |= kPartlyVolatile;
  }
  return result;
}

Inst* Definitions::makePointerType(const Instruction& source) {
  index_.allowOnly(source.result(), {Decoration::ArrayStride});
  const auto storage = static_cast<spv::StorageClass>(source[0]);
  if (storage == spv::StorageClass::PhysicalStorageBuffer) return intType(module_, 64, false);
  if (storage == spv::StorageClass::UniformConstant) {
    const Instruction& element = innermostElement(source[1]);
    if (element.is(spv::Op::OpTypeStruct)) refuse(source, "a struct of descriptors");
    if (element.is(spv::Op::OpTypeVector) || !type(element.result())->is(Op::VectorType)) {
      refuse(source, "storage class UniformConstant for what is no descriptor");
    }
    return descriptorType(module_);
  }
  Space space = spaceFor(index_, source, storage);
  Inst* pointee = type(source[1]);
  if (pointee->is(Op::PtrType)) refuse(source, "a pointer held in memory");
  if (space == Space::Uniform &&
      index_.has(innermostElement(source[1]).result(), Decoration::BufferBlock)) {
    space = Space::Storage;
  }
  return ptrType(pointee, space);
}

Inst* Definitions::makeValue(const Instruction& source) {
  using enum spv::Op;
  if (source.is(OpVariable)) return makeVariable(source);
  if (source.is(OpSpecConstantOp)) return makeExpression(source);
  const Id id = source.result();
  // A constant's relaxed precision has no effect, and `WorkgroupSize` is read with the entry point.
  if (id == index_.workgroupSize()) {
    index_.allowOnly(id, {Decoration::BuiltIn, Decoration::RelaxedPrecision});
  } else {
    index_.allowOnly(id, {Decoration::SpecId, Decoration::RelaxedPrecision});
  }
  if (source.is(kConstantReplicate) || source.is(kSpecConstantReplicate))
    return makeComposite(source);
  switch (source.opcode()) {
  case OpUndef: return undefConst(type(source.type()));
  case OpConstantNull: return zeroConst(type(source.type()));
  case OpConstantTrue:
  case OpConstantFalse:
  case OpConstant: return makeScalar(source);
  case OpConstantComposite:
  case OpSpecConstantComposite: return makeComposite(source);
  case OpSpecConstantTrue:
  case OpSpecConstantFalse:
  case OpSpecConstant: {
    Inst* initial = makeScalar(source);
    // With no id, nothing can change it.
    const auto specId = index_.find(id, Decoration::SpecId);
    if (!specId) return initial;
    Inst* result = module_.create(atEnd(module_.root()), Op::SpecConst, initial->type(), {initial});
    result->decorate(Op::SpecId, {u32Const(module_, *specId)});
    return result;
  }
  default: refuse(source);
  }
}

Inst* Definitions::makeScalar(const Instruction& source) {
  using enum spv::Op;
  Inst* scalar = type(source.type());
  const bool isNumber = source.is(OpConstant) || source.is(OpSpecConstant);
  if (!isScalar(scalar) || isNumber == isBoolLike(scalar))
    refuse(source, "a result of the wrong type");
  if (isNumber) return literal(scalar, literalAt(source, 0, scalar));
  return boolConst(module_, source.is(OpConstantTrue) || source.is(OpSpecConstantTrue));
}

Inst* Definitions::makeComposite(const Instruction& source) {
  Inst* composite = type(source.type());
  std::vector<Inst*> members;
  for (const Id member : source.from(0)) members.push_back(value(member));
  Builder builder(atEnd(module_.root()));
  if (index_.definition(source.type()).is(kTypeCooperativeMatrix))
    return cooperativeSplat(builder, source, value(source[0]));
  if (source.is(kConstantReplicate) || source.is(kSpecConstantReplicate))
    return replicate(builder, source, composite, value(source[0]));
  if (std::all_of(members.begin(), members.end(),
                  [](Inst* member) { return member->has(IsConstant); })) {
    return compositeConst(composite, members);
  }
  return builder.construct(composite, members);
}

Inst* Definitions::makeExpression(const Instruction& source) {
  const Instruction inner = source.embedded();
  if (inner.is(spv::Op::OpExtInst)) refuse(inner);
  Builder builder(atEnd(module_.root()));
  const FloatRules rules(false);
  Inst* result = translateOperation({.index = index_,
                                     .rules = rules,
                                     .builder = builder,
                                     .value = [this](Id id) { return value(id); },
                                     .type = [this](Id id) { return type(id); }},
                                    inner);
  return isDivisionThatMayTrap(*result) ? withoutTrap(result) : result;
}

} // namespace passproof::ir::spirv
