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

/// In the space that the pointer's type names.
Slot emitLoad(Emitter& out, const Slot& pointer, const Type& type, ir::Flags flags);
void emitStore(Emitter& out, const Slot& pointer, const Slot& value, ir::Flags flags);
/// A load that makes no copy, through a constant pointer that is not into a buffer. The result
/// holds only until memory next changes.
Slot emitLoadInPlace(Emitter& out, const Slot& pointer, const Type& type);

} // namespace passproof::oracle
