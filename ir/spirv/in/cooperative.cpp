#include "passproof/ir/spirv/in/cooperative.h"

#include <algorithm>
#include <array>

#include <fmt/format.h>

#include "passproof/ir/constants.h"
#include "passproof/ir/outside/emit.h"
#include "passproof/ir/spirv/in/operation.h"
#include "passproof/ir/spirv/in/promises.h"
#include "passproof/ir/spirv/names.h"
#include "passproof/ir/spirv/newer.h"
#include "passproof/ir/types.h"

namespace passproof::ir::spirv {

Inst* cooperativeType(Module& module) {
  return vectorType(intType(module, 64, false), 2);
}

Inst* cooperativeSplat(Builder& builder, const Instruction& source, Inst* scalar) {
  Module& module = builder.module();
  Inst* type = cooperativeType(module);
  const unsigned width = bitWidth(scalar->type());
  if (!isScalar(scalar->type()) || width == 1) refuse(source, "an operand of the wrong type");
  Inst* bits = builder.bitcast(intType(module, width, false), scalar);
  return builder.construct(
      type, {builder.emit(Op::UConvert, scalarOf(type), {bits}), literal(scalarOf(type), 0)});
}

bool CooperativeMatrices::isMatrix(Id type) const {
  return type != 0 && locals_.index().definition(type).is(kTypeCooperativeMatrix);
}

Id CooperativeMatrices::matrixBefore(Id type, std::span<const std::uint32_t> steps, bool areIds) {
  if (steps.empty()) return 0;
  for (const std::uint32_t step : steps.first(steps.size() - 1)) {
    const Instruction& whole = locals_.index().definition(type);
    if (whole.is(spv::Op::OpTypeStruct)) {
      type = whole[areIds ? literalBits(*locals_.value(step)).value_or(UINT32_MAX) : step];
    } else if (whole.is(spv::Op::OpTypeArray)) {
      type = whole[0];
    } else {
      return 0;
    }
  }
  return isMatrix(type) ? type : 0;
}

/// The elements of each type join the name. Its scope, rows, columns and use join the operands.
Inst* CooperativeMatrices::step(Op op, Inst* result, std::string note, std::span<const Id> types,
                                std::vector<Inst*> operands) {
  for (const Id id : types) {
    const Instruction& type = locals_.index().definition(id);
    Inst* element = locals_.definitions().type(isMatrix(id) ? type[0] : id);
    note += fmt::format(" {}{}x{}",
                        isFloatLike(element) ? "f"
                        : isSigned(element)  ? "i"
                                             : "u",
                        bitWidth(element), laneCount(element));
    if (!isMatrix(id)) continue;
    for (const Id part : type.from(1)) operands.push_back(locals_.value(part));
  }
  return outside::emit(locals_.builder(), op, result, outside::Cooperative{std::move(note)},
                       operands);
}

/// Only the device knows which operands are in range, so that too is an unknown function.
void CooperativeMatrices::promiseDefined(const std::string& note, std::span<const Id> types,
                                         std::vector<Inst*> operands) {
  outside::emitPromise(
      locals_.builder(), outside::Promise::InRange,
      {step(Op::Opaque, boolType(locals_.module()), "allows " + note, types, std::move(operands))});
}

Inst* CooperativeMatrices::elementOf(const Instruction& source, Inst* matrix, Id type,
                                     Inst* index) {
  promiseDefined("element", std::array{type}, {index});
  return step(Op::Opaque, locals_.definitions().type(source.type()), "element", std::array{type},
              {matrix, index});
}

Inst* CooperativeMatrices::withElement(Inst* matrix, Id type, Inst* index, Inst* value) {
  promiseDefined("element", std::array{type}, {index});
  return step(Op::Opaque, matrix->type(), "with element", std::array{type}, {matrix, index, value});
}

/// Pointers to an element, and accesses through those.
bool CooperativeMatrices::translateElement(const Instruction& source) {
  using enum spv::Op;
  Builder& builder = locals_.builder();
  if (source.is(OpAccessChain) || source.is(OpInBoundsAccessChain)) {
    const Instruction& pointer = locals_.typeOf(source[0]);
    const Id type = pointer.is(OpTypePointer) ? matrixBefore(pointer[1], source.from(1), true) : 0;
    if (type == 0) return false;
    // The id gets no value, so any other use of it is refused.
    locals_.index().allowOnly(source.result(), {});
    elements_[source.result()] = {pointers_.accessChain(source, 1), type,
                                  locals_.value(source[source.size() - 1])};
    return true;
  }
  const auto found =
      source.is(OpLoad) || source.is(OpStore) ? elements_.find(source[0]) : elements_.end();
  if (found == elements_.end()) return false;
  const auto [pointer, type, index] = found->second;
  if (source.size() > (source.is(OpLoad) ? 1 : 2))
    refuse(source, "memory operands on an element of a matrix");
  Inst* matrix = builder.load(pointer);
  if (source.is(OpLoad)) {
    locals_.bindMove(source, elementOf(source, matrix, type, index));
  } else {
    builder.store(pointer, withElement(matrix, type, index, locals_.value(source[1])));
  }
  return true;
}

/// `OpCompositeExtract` and `OpCompositeInsert`.
bool CooperativeMatrices::translatePart(const Instruction& source) {
  Builder& builder = locals_.builder();
  const std::size_t place = source.is(spv::Op::OpCompositeInsert) ? 1 : 0;
  const std::span<const std::uint32_t> steps = source.from(place + 1);
  const Id type = matrixBefore(locals_.originalOf(source[place]).type(), steps, false);
  if (type == 0) return false;
  Inst* whole = locals_.value(source[place]);
  std::vector<Inst*> path;
  for (const std::uint32_t position : steps.first(steps.size() - 1))
    path.push_back(stepInto(source, typeAtPath(whole->type(), path), position));
  Inst* matrix = path.empty() ? whole : builder.extract(whole, path);
  Inst* index = u32Const(locals_.module(), steps.back());
  Inst* result = place == 0 ? elementOf(source, matrix, type, index)
                            : withElement(matrix, type, index, locals_.value(source[0]));
  locals_.bindMove(source,
                   place == 0 || path.empty() ? result : builder.insert(whole, result, path));
  return true;
}

/// The history gets the place from a volatile load, and all that memory holds from a barrier, after
/// which memory is an unknown function of the history.
void CooperativeMatrices::access(const Instruction& source) {
  Builder& builder = locals_.builder();
  const bool stores = source.is(kCooperativeStore);
  Inst* pointer = locals_.value(source[0]);
  if (!pointer->type()->is(Op::PtrType)) refuse(source, "a matrix that is reached by address");
  promiseBuffers(locals_, source);
  promiseAccess(builder, pointers_.flagsOfPointer(source, source[0]), !stores, stores);
  builder.load(pointer)->setFlags(Volatile);
  std::size_t position = std::min<std::size_t>(stores ? 4 : 3, source.size());
  std::vector<Inst*> operands;
  for (const Id id : source.from(1).first(position - 1)) operands.push_back(locals_.value(id));
  const MemoryOperands given = memoryOperands(locals_, source, position);
  const AccessFlags flags = pointers_.flagsOfPointer(source, source[0]) | given.flags;
  const std::string note = fmt::format(
      "{} sharing {} aligned {} volatile {}", stores ? "store" : "load",
      static_cast<int>(given.sharing(locals_.index(), spaceOf(pointer->type()), flags, stores)),
      given.alignment, (flags & Volatile) != 0);
  const std::array types = {stores ? locals_.originalOf(source[1]).type() : source.type(),
                            locals_.typeOf(source[0])[1]};
  Inst* type = cooperativeType(locals_.module());
  step(Op::Effect, nullptr, note, {}, {step(Op::Collective, type, note, types, operands)});
  const auto scope = static_cast<std::uint64_t>(spv::Scope::Subgroup);
  outside::emitBarrier(builder, outside::Barrier{outside::BarrierKind::Memory, {}, {scope, 0}}, 0);
  if (!stores) locals_.bindMove(source, step(Op::Observe, type, "loaded", {}, {}));
}

void CooperativeMatrices::compute(const Instruction& source) {
  using enum spv::Decoration;
  constexpr std::array kPartial = {spv::Op::OpUDiv,       spv::Op::OpSDiv, spv::Op::OpUMod,
                                   spv::Op::OpSMod,       spv::Op::OpSRem, spv::Op::OpConvertFToS,
                                   spv::Op::OpConvertFToU};
  const bool multiplies = source.is(kCooperativeMulAdd);
  const bool isLength = source.is(kCooperativeLength);
  std::string note = multiplies ? fmt::format("product {:#x}", source.size() > 3 ? source[3] : 0)
                     : isLength ? "length"
                                : nameOf(source.opcode());
  for (const spv::Decoration kind :
       {NoContraction, RelaxedPrecision, NoSignedWrap, NoUnsignedWrap}) {
    if (locals_.index().has(source.result(), kind)) note += " " + nameOf(kind);
  }
  locals_.index().allowOnly(source.result(), {RelaxedPrecision, NoSignedWrap, NoUnsignedWrap});
  std::vector<Id> types{isLength ? source[0] : source.type()};
  std::vector<Inst*> operands;
  for (const Id id : source.from(0).first(isLength ? 0 : std::min<std::size_t>(source.size(), 3))) {
    operands.push_back(locals_.value(id));
    types.push_back(locals_.originalOf(id).type());
  }
  if (std::ranges::count(kPartial, source.opcode()) != 0) promiseDefined(note, types, operands);
  // A conversion may move elements between invocations too.
  const bool isCollective = multiplies || (types.size() == 2 && types[0] != types[1]);
  locals_.bind(source, step(isCollective ? Op::Collective : Op::Opaque,
                            locals_.definitions().type(source.type()), note, types, operands));
}

bool CooperativeMatrices::translate(const Instruction& source) {
  using enum spv::Op;
  // Their precision too is known only to the device.
  if (std::ranges::count(kMixedDotProducts, source.opcode()) != 0) {
    compute(source);
    return true;
  }
  if (!locals_.index().hasCooperativeMatrices()) return false;
  if (translateElement(source)) return true;
  if (source.is(OpCompositeExtract) || source.is(OpCompositeInsert)) return translatePart(source);
  if (source.is(kCooperativeLoad) || source.is(kCooperativeStore)) {
    access(source);
    return true;
  }
  if (!source.is(kCooperativeLength) && !isMatrix(source.type())) return false;
  if (source.is(OpLoad) || source.is(OpCopyObject) || source.is(OpUndef) || source.is(OpSelect))
    return false;
  if (source.is(OpExtInst)) refuse(source, "a function of a cooperative matrix");
  if (source.is(OpCompositeConstruct) || source.is(kConstructReplicate)) {
    locals_.bindMove(source, cooperativeSplat(locals_.builder(), source, locals_.value(source[0])));
  } else {
    compute(source);
  }
  return true;
}

} // namespace passproof::ir::spirv
