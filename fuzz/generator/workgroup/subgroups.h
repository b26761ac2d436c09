#pragma once

#include "passproof/fuzz/generator/workgroup/shared_memory.h"

// Subgroup operations on integers. None reads a lane that is inactive, in subgroups of 4 or more.

namespace passproof::fuzz::generator {

/// An operation for whichever invocations get here. It gives a word.
Inst* subgroupWord(SharedMemory& memory, Inst* operand);
/// Operations with branches and loops around them, or between them and their uses.
void subgroupStatement(SharedMemory& memory);
/// Each invocation reads the slot of one in its own subgroup, between barriers of that scope.
void subgroupExchangeStatement(SharedMemory& memory);

} // namespace passproof::fuzz::generator
