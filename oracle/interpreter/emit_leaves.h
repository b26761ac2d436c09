#pragma once

#include <cstdint>

#include "passproof/oracle/interpreter/emitter.h"

// Steps that go through a value leaf by leaf. These see slots and types, and no instructions.

namespace passproof::oracle {

inline std::uint8_t widthOf(const Type& type) {
  return static_cast<std::uint8_t>(type.lane().width);
}

/// `source` tells these undefined values from all others.
void emitUndefine(Emitter& out, const Slot& slot, std::uint32_t source);
/// If the instruction has a probe, marks it as reached, and gives a copy of `value` that a run may
/// spoil. The slot may be empty.
Slot emitProbe(Emitter& out, const ir::Inst& inst, const Slot& value);
/// The value as 16 bits may hold it.
Slot emitRelax(Emitter& out, const Slot& value);
Slot emitBitcast(Emitter& out, const Slot& value, const Type& type);
/// To and from a payload, whose words start at the cell `words`.
void emitPack(Emitter& out, const Slot& value, std::uint32_t words);
Slot emitUnpack(Emitter& out, std::uint32_t words, const Type& type);

} // namespace passproof::oracle
