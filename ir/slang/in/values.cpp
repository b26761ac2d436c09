#include "passproof/ir/slang/in/values.h"

#include <algorithm>

#include "passproof/ir/constants.h"
#include "passproof/ir/scalar.h"
#include "passproof/ir/spirv/in/descriptors.h"
#include "passproof/ir/types.h"

namespace passproof::ir::slang::in {
namespace {

using Shape = Type::Shape;

bool isOneLane(const Type& type) {
  return type.shape == Shape::Vector && type.count == 1;
}

bool hasMembers(const Type& type) {
  return type.isList() || type.shape == Shape::Record || type.shape == Shape::Words;
}

Inst* irOf(const Type& type) {
  if (type.ir == nullptr) throw Unsupported(type.term->describe() + " as a value");
  return type.ir;
}

[[noreturn]] void misfit(const Type& given, const Type& needed) {
  throw Unsupported(given.term->describe() + " where " + needed.term->describe() + " is needed");
}

} // namespace

const Type& pointeeOf(const Value& value) {
  if (value.type->shape != Shape::Pointer) {
    throw Unsupported(value.type->term->describe() + " where a pointer is needed");
  }
  return *value.type->element;
}

Inst* dataOf(const Value& value) {
  if (!isByAddress(value)) irOf(*value.type);
  return value.inst;
}

Value Values::zero(const Type& type) {
  Inst* ir = irOf(type);
  return {&type, isScalar(ir) ? literal(ir, 0) : zeroConst(ir),
          type.holdsHandles ? context_.handles.undefined() : nullptr};
}

Value Values::undefined(const Type& type) {
  return {&type, undefConst(irOf(type)), zero(type).handles};
}

Value Values::word(std::uint32_t bits) {
  return {&context_.types.named("UInt"), u32Const(context_.module, bits)};
}

Value Values::truth(bool value) {
  return {&context_.types.named("Bool"), boolConst(context_.module, value)};
}

Inst* Values::stepInto(const Type& type, std::uint32_t index) {
  return type.isList() ? u32Const(context_.module, index) : context_.types.key(index);
}

Inst* Values::indexFrom(const Value& index) {
  if (!dataOf(index)->type()->is(Op::IntType)) throw Unsupported("an index that is no integer");
  // The IR's indices are signed, and a narrow unsigned one must not turn negative.
  return bitWidth(index.type->ir) < 32 ? cast(index, context_.types.named("Int")).inst : index.inst;
}

Value Values::member(const Value& composite, std::uint32_t index) {
  const Type& type = *composite.type;
  if (!hasMembers(type)) throw Unsupported("a member of " + type.term->describe());
  context_.budget.spend(1);
  Value part{&type.member(index), composite.inst, Handles::memberOf(composite.handles, index)};
  if (isOneLane(type)) return part;
  const bool isSpelledOut = part.inst->is(Op::Construct) || part.inst->is(Op::Composite);
  part.inst = isSpelledOut && part.inst->operandCount() == type.count
                  ? part.inst->operand(index)
                  : builder_.extract(part.inst, {stepInto(type, index)});
  return part;
}

std::vector<Value> Values::members(const Value& composite) {
  if (!hasMembers(*composite.type)) return {composite};
  context_.budget.spend(composite.type->count);
  std::vector<Value> parts;
  parts.reserve(composite.type->count);
  for (std::uint32_t index = 0; index < composite.type->count; ++index) {
    parts.push_back(member(composite, index));
  }
  return parts;
}

Value Values::resourceIn(const Value& array, const Value& index) {
  const Type& type = *array.type;
  if (array.handles == nullptr || array.handles->kind != Term::Kind::Resource) {
    const std::uint64_t position = literalBits(*index.inst).value_or(UINT64_MAX);
    if (position >= type.count) throw Unsupported("a resource that is chosen at run time");
    return {type.element, word(0).inst,
            Handles::memberOf(array.handles, static_cast<std::uint32_t>(position))};
  }
  if (type.element->listsResources()) throw Unsupported("an array of arrays of resources");
  Inst* place = cast(index, *word(0).type).inst;
  const auto count =
      static_cast<std::uint32_t>(type.count != 0 ? type.count : spirv::kMostDescriptors);
  if (literalBits(*place).value_or(count) >= count) {
    place = builder_.select(builder_.compute(Op::ULt, {place, word(count).inst}), place,
                            word(UINT32_MAX).inst);
  }
  return {type.element, place,
          Handles::isNonUniform(index.handles) ? context_.handles.nonUniform(array.handles)
                                               : array.handles};
}

Value Values::element(const Value& list, const Value& index) {
  const Type& type = *list.type;
  if (type.listsResources()) return resourceIn(list, index);
  if (index.inst->is(Op::Const) && index.inst->bits() < type.count) {
    return member(list, static_cast<std::uint32_t>(index.inst->bits()));
  }
  if (!type.isList()) throw Unsupported("an element of " + type.term->describe());
  if (type.count == 0) return undefined(*type.element);
  if (isOneLane(type)) return member(list, 0);
  return {type.element, builder_.extract(list.inst, {indexFrom(index)})};
}

Value Values::withElement(const Value& list, const Value& index, const Value& element) {
  const Type& type = *list.type;
  if (!type.isList() || type.holdsHandles || type.count == 0) {
    throw Unsupported("an update of an element of " + type.term->describe());
  }
  Inst* stored = convert(element, *type.element).inst;
  return {&type, isOneLane(type) ? stored : builder_.insert(list.inst, stored, {indexFrom(index)})};
}

Value Values::assemble(const Type& type, const std::vector<Value>& members) {
  if (type.listsResources()) {
    std::vector<const Term*> held;
    held.reserve(members.size());

    for (const Value& member : members)
      held.push_back(literalBits(*member.inst) == 0 ? member.handles : nullptr);
    if (held.size() == type.count) return {&type, word(0).inst, context_.handles.group(held)};
  }
  if (!hasMembers(type) || members.size() != type.count) {
    throw Unsupported(type.term->describe() + " made of a wrong number of members");
  }
  context_.budget.spend(members.size());
  std::vector<Inst*> insts;
  std::vector<const Term*> handles;
  for (std::uint32_t index = 0; index < type.count; ++index) {
    const Value part = convert(members[index], type.member(index));
    insts.push_back(part.inst);
    handles.push_back(part.type->holdsHandles ? part.handles : nullptr);
  }
  if (insts.empty()) return zero(type);
  if (isOneLane(type)) return {&type, insts.front()};
  const bool isConstant =
      std::ranges::all_of(insts, [](Inst* inst) { return inst->has(IsConstant); });
  return {&type, isConstant ? compositeConst(type.ir, insts) : builder_.construct(type.ir, insts),
          context_.handles.group(handles)};
}

Value Values::fill(const Type& type, const Value& element) {
  if (!type.isList() || type.ir == element.type->ir) return convert(element, type);
  const Value part = fill(*type.element, element);
  if (type.count <= 4 || type.holdsHandles) {
    context_.budget.spend(type.count);
    return assemble(type, std::vector(type.count, part));
  }
  return {&type, builder_.emit(Op::Splat, type.ir, {part.inst})};
}

Value Values::select(const Value& condition, const Value& ifTrue, const Value& ifFalse) {
  const Value other = convert(ifFalse, *ifTrue.type);
  if (condition.type->shape == Shape::Matrix) {
    std::vector<Value> rows = members(condition);
    for (std::uint32_t index = 0; index < rows.size(); ++index) {
      const Value first = member(ifTrue, index);
      rows[index] = select(rows[index], first, member(other, index));
    }
    return assemble(*ifTrue.type, rows);
  }
  return {ifTrue.type, builder_.select(dataOf(condition), dataOf(ifTrue), other.inst),
          ifTrue.handles == other.handles ? other.handles : nullptr};
}

Value Values::convert(const Value& value, const Type& type) {
  const Type& from = *value.type;
  if (&from == &type) return value;
  const Budget::Step step(context_.budget);
  if (type.shape == Shape::Address && isByAddress(value)) return {&type, value.inst};
  if (from.ir == nullptr || type.ir == nullptr ||
      (from.shape == Shape::Handle) != (type.shape == Shape::Handle)) {
    misfit(from, type);
  }
  if (from.isPacked() || type.isPacked()) {
    // Packed, such a value would keep the padding of its largest alternative.
    const Type& plain = from.isPacked() ? type : from;
    if (!plain.isPacked() && plain.term->isOpen) misfit(from, type);
    return reinterpret(value, type);
  }
  if (from.term->defines("interface") || type.term->defines("interface")) misfit(from, type);
  if (from.ir == type.ir && !from.term->isOpen && !type.term->isOpen) {
    return {&type, value.inst, value.handles};
  }
  const bool differsInSign = isIntLike(from.ir) && isIntLike(type.ir) &&
                             bitWidth(from.ir) == bitWidth(type.ir) &&
                             laneCount(from.ir) == laneCount(type.ir);
  if (differsInSign || (value.inst->is(Op::Const) && isScalar(type.ir))) return cast(value, type);
  if (!hasMembers(from) || !hasMembers(type) || from.count != type.count) misfit(from, type);
  return assemble(type, members(value));
}

Inst* Values::castLanes(Inst* value, Inst* type) {
  using enum spv::Op;
  Inst* from = value->type();
  if (from == type) return value;
  if (laneCount(from) != laneCount(type)) throw Unsupported("a cast that changes the lanes");
  const auto apply = [&](spv::Op opcode, InstSpan operands) {
    return context_.source.spirv.plain(builder_, opcode, type, operands);
  };
  if (isBoolLike(from)) {
    Inst* one = isFloatLike(type) ? floatConst(type, 1) : literal(type, 1);
    return builder_.select(value, one, literal(type, 0));
  }
  if (isBoolLike(type)) {
    return apply(isFloatLike(from) ? OpFUnordNotEqual : OpINotEqual, {value, literal(from, 0)});
  }
  if (isFloatLike(from)) {
    if (isFloatLike(type)) return apply(OpFConvert, {value});
    return apply(isSigned(type) ? OpConvertFToS : OpConvertFToU, {value});
  }
  if (isFloatLike(type)) return apply(isSigned(from) ? OpConvertSToF : OpConvertUToF, {value});
  if (value->is(Op::Const) && isScalar(from)) {
    return literal(type, isSigned(from)
                             ? static_cast<std::uint64_t>(signExtend(value->bits(), bitWidth(from)))
                             : value->bits());
  }
  if (bitWidth(from) == bitWidth(type)) return builder_.bitcast(type, value);
  return builder_.emit(isSigned(from) ? Op::SConvert : Op::UConvert, type, {value});
}

Value Values::cast(const Value& value, const Type& type) {
  const Type& from = *value.type;
  if (from.shape == Shape::Scalar && type.isList()) {
    return fill(type, cast(value, *type.element));
  }
  if (bitWidth(dataOf(value)->type()) != 0 && bitWidth(irOf(type)) != 0) {
    return {&type, castLanes(value.inst, type.ir),
            from.shape == Shape::Scalar ? value.handles : nullptr};
  }
  if (!from.isList() || !type.isList()) return convert(value, type);
  std::vector<Value> parts = members(value);
  for (Value& part : parts) part = cast(part, *type.element);
  return assemble(type, parts);
}

void Values::leaveOutIf(Inst* condition, std::string name) {
  Inst* zero = word(0).inst;
  Inst* index = builder_.select(condition, word(1).inst, zero);
  builder_.extract(compositeConst(arrayType(zero->type(), 1), {zero}), {index})
      ->setName(std::move(name));
}

Value Values::variable(const Type& pointee) {
  return {&context_.types.pointerTo(pointee), builder_.var(irOf(pointee)),
          pointee.holdsHandles ? context_.handles.newCell() : nullptr};
}

Value Values::step(const Value& pointer, const Type& member, Inst* path, const Term* cell) {
  const Type& type = context_.types.pointerTo(member);
  if (isOneLane(pointeeOf(pointer))) return {&type, pointer.inst};
  if (typeAtPath(ir::pointeeOf(pointer.inst->type()), {path}) == nullptr) {
    throw Unsupported("a member that " + pointeeOf(pointer).term->describe() + " does not have");
  }
  return {&type, builder_.address(pointer.inst, {path}), cell};
}

Value Values::addressOf(const Value& pointer, std::uint32_t index) {
  const Type& type = pointeeOf(pointer);
  if (!hasMembers(type)) throw Unsupported("a member of " + type.term->describe());
  const Type& member = type.member(index);
  if (isByAddress(pointer)) return stepByAddress(pointer, word(index));
  const Term* cell = member.holdsHandles && pointer.handles != nullptr
                         ? context_.handles.cellAt(pointer.handles, index)
                         : nullptr;
  return step(pointer, member, stepInto(type, index), cell);
}

Value Values::addressOf(const Value& pointer, const Value& index) {
  const Type& type = pointeeOf(pointer);
  if (type.listsResources()) { // A copy will do, as the array of a binding cannot be written.
    const Value array = load(pointer);
    if (array.handles == nullptr || array.handles->kind != Term::Kind::Resource) {
      throw Unsupported("a local array of resources");
    }
    const Value copy = variable(*type.element);
    store(copy, resourceIn(array, index));
    return copy;
  }
  if (index.inst->is(Op::Const) && index.inst->bits() < type.count) {
    return addressOf(pointer, static_cast<std::uint32_t>(index.inst->bits()));
  }
  if (!type.isList() && type.shape != Shape::Unsized) {
    throw Unsupported("an element of " + type.term->describe());
  }
  if (type.isList() && type.count == 0) return variable(*type.element);
  if (isByAddress(pointer)) return stepByAddress(pointer, index);
  return step(pointer, *type.element, indexFrom(index), nullptr);
}

Value Values::load(const Value& pointer) {
  const Type& type = pointeeOf(pointer);
  if (isByAddress(pointer)) return loadByAddress(pointer);
  // A resource takes no room in a buffer.
  if (type.holdsHandles && isBuffer(spaceOf(pointer.inst->type()))) {
    if (type.shape == Shape::Handle)
      return {&type, word(0).inst, context_.handles.load(pointer.handles, type)};
    std::vector<Value> parts;
    parts.reserve(type.count);
    for (std::uint32_t index = 0; index < type.count; ++index)
      parts.push_back(load(addressOf(pointer, index)));
    return assemble(type, parts);
  }
  Inst* loaded = builder_.load(pointer.inst);
  if (loaded->type() != irOf(type)) loaded = builder_.emit(Op::Relayout, type.ir, {loaded});
  return {&type, loaded, context_.handles.load(pointer.handles, type)};
}

void Values::store(const Value& pointer, const Value& value) {
  const Value stored = convert(value, pointeeOf(pointer));
  if (isByAddress(pointer)) return storeByAddress(pointer, stored);
  context_.handles.store(pointer.handles, *stored.type, stored.handles);
  Inst* laidOut = ir::pointeeOf(pointer.inst->type());
  Inst* inst = dataOf(stored);
  builder_.store(pointer.inst,
                 inst->type() == laidOut ? inst : builder_.emit(Op::Relayout, laidOut, {inst}));
}

} // namespace passproof::ir::slang::in
