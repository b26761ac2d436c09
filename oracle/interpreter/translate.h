#pragma once

#include <cstddef>
#include <span>

#include "passproof/oracle/interpreter/blocks.h"
#include "passproof/oracle/interpreter/scope.h"

// The steps for each kind of instruction. These may throw `AlwaysTraps` or `ir::Unsupported`.

namespace passproof::oracle {

// translate_values.cpp
/// Any instruction but a terminator. The slot is empty if there is no result.
Slot translateValue(Scope& scope, const ir::Inst& inst);
Slot translateConstruct(Scope& scope, const ir::Inst& inst, const Type& type);

// translate_memory.cpp
Slot translateMemory(Scope& scope, const ir::Inst& inst);
/// Follows the path in the operands from `firstStep` on. Both pointers' slots have the type of what
/// they point to.
Slot translatePath(Scope& scope, const ir::Inst& inst, std::size_t firstStep, Slot pointer,
                   bool inBuffer);

// translate_outside.cpp
Slot translateExternal(Scope& scope, const ir::Inst& inst);

// translate_control.cpp
void translateTerminator(Scope& scope, Blocks& blocks, const ir::Inst& inst);
Slot translateCall(Scope& scope, const ir::Inst& inst, const Type& type);
Slot translateCall(Scope& scope, const Static& function, std::span<const Slot> arguments,
                   const Type& type);

// translate_globals.cpp
/// The steps that a run starts with: they set up the globals, call the entry point and halt.
void translateStart(Scope& scope, const ir::Inst& entry);
/// A value outside all functions.
Slot translateOuterValue(Scope& scope, const Static& value);

} // namespace passproof::oracle
