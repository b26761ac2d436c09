#pragma once

#include <cstdint>

#include "passproof/oracle/interpreter/emitter.h"

// Steps that use a pointer. These see slots and types, and no instructions.

namespace passproof::oracle {

/// A path into a value is a pointer to its cells. Its slot has the type of what it points to.
Slot pointerTo(Emitter& out, const Slot& value);
Slot emitOffset(Emitter& out, Slot pointer, std::uint64_t amount);

/// In the invocation's own cells.
Slot emitLoadLocal(Emitter& out, const Slot& pointer, const Type& type);
void emitStoreLocal(Emitter& out, const Slot& pointer, const Slot& value);

struct AccessMode {
  ir::Flags flags = 0;
  ir::outside::Sharing sharing = ir::outside::Sharing::Private;
};

/// In the space that the pointer's type names.
Slot emitLoad(Emitter& out, const Slot& pointer, const Type& type, AccessMode mode);
void emitStore(Emitter& out, const Slot& pointer, const Slot& value, AccessMode mode);

} // namespace passproof::oracle
