// Translates variables, paths, loads and stores. A path into a value is a pointer to its cells.

#include "passproof/oracle/interpreter/translator.h"

namespace passproof::oracle {

namespace {

using ir::Inst;
using ir::Op;

/// Whether a load's one user soon reads it, and keeps no hold on its cells, before any memory
/// changes. That user can read the variable itself.
bool isConsumedAtOnce(const Inst& load) {
  const ir::Use* use = *load.uses().begin();
  if (use == nullptr || use->next() != nullptr) return false;
  const Inst* user = use->user();
  const auto writes = [](const Inst* inst) { return inst->is(Op::Store) || inst->is(Op::Call); };
  if (!ir::isLanewise(user->op()) && !writes(user) && !user->is(Op::Construct)) return false;
  constexpr unsigned kFurthest = 8;
  const Inst* inst = load.next();
  for (unsigned seen = 0; seen < kFurthest && inst != nullptr && inst != user; ++seen) {
    inst = writes(inst) || inst->has(ir::IsEffect) ? nullptr : inst->next();
  }
  return inst == user;
}

} // namespace

/// Whether a variable is used in one block only, where a store fills it first. Lowered code makes
/// many of those, to pass arguments.
bool Translator::isFilledFirst(const Inst& variable) const {
  const Inst* first = nullptr;
  for (const ir::Use* use : variable.uses()) {
    const Inst* user = use->user();
    if (first != nullptr && user->parent() != first->parent()) return false;
    if (first == nullptr || numbers_[user->id()] < numbers_[first->id()]) first = user;
  }
  return first == nullptr || first->is(Op::Store);
}

Translator::Slot Translator::variable(const Inst& inst, const Type& type) {
  const Slot storage = fresh(*type.element);
  if (inst.operandCount() != 0) {
    copy(storage.at, retyped(operand(inst, 0), *type.element));
  } else if (!isFilledFirst(inst)) {
    undefine(storage, storage.at);
  }
  return constant(type, storage.at);
}

/// Here and in `walk`, a pointer's slot has the type of what it points to.
Translator::Slot Translator::pointerTo(const Slot& value) {
  return value.type->is(Op::UnsizedType) ? value : constant(*value.type, value.at);
}

Translator::Slot Translator::offset(Slot pointer, std::uint64_t amount) {
  if (amount == 0) return pointer;
  if (amount > INT32_MAX) throw ir::Unsupported("an offset of over 2 GB");
  const std::uint32_t at = allocate(1);
  if (pointer.isConstant) {
    code_.cells[at].bits = code_.cells[pointer.at].bits + amount;
  } else {
    emit({.action = Action::Offset, .to = at, .a = pointer.at, .b = lowHalf(amount)});
  }
  pointer.at = at;
  return pointer;
}

Translator::Slot Translator::walk(const Inst& inst, std::size_t firstStep, Slot pointer,
                                  bool inBuffer) {
  for (const ir::Use& use : inst.operandUses().subspan(firstStep)) {
    const Type& type = *pointer.type;
    if (type.is(Op::Struct)) {
      const Field& field = type.fields[type.fieldIndex(use.value())];
      pointer = offset(pointer, inBuffer ? field.offset : field.firstLeaf);
      pointer.type = field.type;
      if (inBuffer) pointer.matrix = field.matrix;
      continue;
    }
    if (type.element == nullptr) throw ir::Unsupported("a path into a value without parts");
    const std::uint32_t stride =
        inBuffer ? bufferStride(type, pointer.matrix) : type.element->leafCount;
    const Slot index = operand(*use.value());
    const std::int64_t known =
        index.isConstant ? ir::signExtend(code_.cells[index.at].bits, index.type->width) : -1;
    if (known >= 0 && known < type.count) {
      pointer = offset(pointer, static_cast<std::uint64_t>(known) * stride);
    } else {
      const Action unsized = inBuffer ? Action::IndexBuffer : Action::IndexUnsized;
      const std::uint32_t to = allocate(1);
      emit({.action = type.is(Op::UnsizedType) ? unsized : Action::Index,
            .width = static_cast<std::uint8_t>(index.type->width),
            .to = to,
            .a = pointer.at,
            .b = index.at,
            .c = stride,
            .d = type.count});
      pointer.at = to;
      pointer.isConstant = false;
    }
    pointer.type = type.element;
  }
  if (pointer.type->isScalar()) pointer.matrix = {};
  return pointer;
}

Translator::Slot Translator::extract(const Inst& inst, const Type& type) {
  const Slot whole = operand(inst, 0);
  const Slot pointer = retyped(walk(inst, 1, pointerTo(whole), false), type);
  if (!pointer.isConstant) return loadLocal(pointer, type);
  return {lowHalf(code_.cells[pointer.at].bits), whole.isConstant, &type};
}

Translator::Slot Translator::insert(const Inst& inst) {
  const Slot whole = operand(inst, 0);
  const Slot member = operand(inst, 1);
  const Slot result = copyOf(whole);
  const Slot pointer = walk(inst, 2, pointerTo(result), false);
  storeLocal(pointer, retyped(member, *pointer.type));
  return result;
}

Translator::Slot Translator::length(const Slot& value, const Type& type) {
  const bool isPointer = value.type->is(Op::PtrType);
  const Type& array = isPointer ? *value.type->element : *value.type;
  if (!array.is(Op::UnsizedType)) return constant(type, array.count);
  const Slot result = fresh(type);
  if (isPointer && ir::isBuffer(value.type->space)) {
    const std::uint32_t stride = bufferStride(array, value.matrix);
    if (stride == 0) throw ir::Unsupported("the length of a buffer of empty elements");
    emit({.action = Action::BufferLength, .to = result.at, .a = value.at, .c = stride});
  } else {
    emit({.action = Action::Length, .to = result.at, .a = value.at});
  }
  return result;
}

Translator::Slot Translator::loadLocal(const Slot& pointer, const Type& type) {
  if (pointer.isConstant) {
    return copyOf({.at = lowHalf(code_.cells[pointer.at].bits), .type = &type});
  }
  const Slot result = fresh(type);
  emit({.action = Action::Load, .to = result.at, .a = pointer.at, .c = type.leafCount});
  return result;
}

void Translator::storeLocal(const Slot& pointer, const Slot& value) {
  if (pointer.isConstant) {
    copy(lowHalf(code_.cells[pointer.at].bits), value);
  } else {
    emit({.action = Action::Store, .a = pointer.at, .b = value.at, .c = value.type->leafCount});
  }
}

void Translator::accessBuffer(Action action, const Slot& pointer, const Slot& value,
                              ir::Flags flags) {
  if (!value.type->isPlain) throw ir::Unsupported("a buffer that holds more than numbers");
  std::uint32_t cell = value.at;
  const auto access = [&](const Leaf& leaf) {
    emit({.action = action,
          .width = static_cast<std::uint8_t>(leaf.type->width),
          .flags = static_cast<ir::Flags>(flags & ir::Volatile),
          .to = cell,
          .a = pointer.at,
          .b = leaf.offset,
          .c = cell});
    ++cell;
  };
  if (value.type->isScalar()) {
    access({.type = value.type});
    return;
  }
  for (const Leaf& leaf : bufferLeaves(*value.type, pointer.matrix)) access(leaf);
}

Translator::Slot Translator::load(const Inst& inst, const Type& type) {
  const Slot pointer = operand(inst, 0);
  const Type& pointee = *pointer.type->element;
  if (!ir::isBuffer(pointer.type->space)) {
    if (!pointer.isConstant || !isConsumedAtOnce(inst)) {
      return retyped(loadLocal(pointer, pointee), type);
    }
    return retyped({.at = lowHalf(code_.cells[pointer.at].bits), .type = &pointee}, type);
  }
  const Slot result = fresh(pointee);
  accessBuffer(Action::Read, pointer, result, inst.flags());
  return retyped(result, type);
}

void Translator::store(const Inst& inst) {
  const Slot pointer = operand(inst, 0);
  Slot value = retyped(operand(inst, 1), *pointer.type->element);
  if (inst.has(ir::Relaxed)) value = relax(value);
  if (ir::isBuffer(pointer.type->space)) {
    accessBuffer(Action::Write, pointer, value, inst.flags());
  } else {
    storeLocal(pointer, value);
  }
}

} // namespace passproof::oracle
