#include "passproof/oracle/interpreter/emit_access.h"

namespace passproof::oracle {
namespace {

bool pointsIntoWorkgroup(const Slot& pointer) {
  return pointer.type->space == ir::Space::Workgroup;
}

Slot emitLoadThrough(Emitter& out, Action action, const Slot& pointer, const Type& type,
                     AccessMode mode = {}) {
  const Slot result = out.fresh(type);
  out.emit({.action = action,
            .to = result.at,
            .a = pointer.at,
            .c = type.leafCount,
            .d = static_cast<std::uint32_t>(mode.sharing)});
  return result;
}

void emitStoreThrough(Emitter& out, Action action, const Slot& pointer, const Slot& value,
                      AccessMode mode = {}) {
  out.emit({.action = action,
            .a = pointer.at,
            .b = value.at,
            .c = value.type->leafCount,
            .d = static_cast<std::uint32_t>(mode.sharing)});
}

void emitBufferAccess(Emitter& out, Action action, const Slot& pointer, const Slot& value,
                      AccessMode mode) {
  if (!value.type->isPlain) throw ir::Unsupported("a buffer that holds more than numbers");
  std::uint32_t cell = value.at;
  const auto access = [&](const Leaf& leaf) {
    out.emit({.action = action,
              .width = static_cast<std::uint8_t>(leaf.type->width),
              .flags = static_cast<ir::Flags>(mode.flags & ir::Volatile),
              .to = cell,
              .a = pointer.at,
              .b = leaf.offset,
              .c = cell,
              .d = static_cast<std::uint32_t>(mode.sharing)});
    ++cell;
  };
  if (value.type->isScalar()) {
    access({.type = value.type});
    return;
  }
  for (const Leaf& leaf : bufferLeaves(*value.type, pointer.matrix)) access(leaf);
}

} // namespace

Slot pointerTo(Emitter& out, const Slot& value) {
  return value.type->is(ir::Op::UnsizedType) ? value : out.constant(*value.type, value.at);
}

Slot emitOffset(Emitter& out, Slot pointer, std::uint64_t amount) {
  if (amount == 0) return pointer;
  if (amount > INT32_MAX) throw ir::Unsupported("an offset of over 2 GB");
  if (pointer.isConstant) {
    pointer.at = out.constant(*pointer.type, out.bitsOf(pointer) + amount).at;
    return pointer;
  }
  const std::uint32_t at = out.allocate(1);
  out.emit({.action = Action::Offset, .to = at, .a = pointer.at, .b = lowHalf(amount)});
  pointer.at = at;
  return pointer;
}

Slot emitLoadLocal(Emitter& out, const Slot& pointer, const Type& type) {
  if (!pointer.isConstant) return emitLoadThrough(out, Action::Load, pointer, type);
  return out.copyOf({.at = lowHalf(out.bitsOf(pointer)), .type = &type});
}

void emitStoreLocal(Emitter& out, const Slot& pointer, const Slot& value) {
  if (pointer.isConstant) {
    out.copy(lowHalf(out.bitsOf(pointer)), value);
  } else {
    emitStoreThrough(out, Action::Store, pointer, value);
  }
}

Slot emitLoad(Emitter& out, const Slot& pointer, const Type& type, AccessMode mode) {
  if (pointsIntoWorkgroup(pointer))
    return emitLoadThrough(out, Action::LoadShared, pointer, type, mode);
  if (!ir::isBuffer(pointer.type->space)) return emitLoadLocal(out, pointer, type);
  const Slot result = out.fresh(type);
  emitBufferAccess(out, Action::Read, pointer, result, mode);
  return result;
}

void emitStore(Emitter& out, const Slot& pointer, const Slot& value, AccessMode mode) {
  if (ir::isBuffer(pointer.type->space)) {
    emitBufferAccess(out, Action::Write, pointer, value, mode);
  } else if (pointsIntoWorkgroup(pointer)) {
    emitStoreThrough(out, Action::StoreShared, pointer, value, mode);
  } else {
    emitStoreLocal(out, pointer, value);
  }
}

} // namespace passproof::oracle
