#pragma once

#include <cstdint>
#include <unordered_map>

#include "passproof/ir/spirv/in/locals.h"

namespace passproof::ir::spirv {

/// Whether this id is a pointer that the IR holds as a 64-bit number.
bool isAddress(Locals& locals, Id id);

/// Access chains, loads and stores on a pointer that `isAddress`. False for anything else.
bool translateAddressed(Locals& locals, const Instruction& source);

} // namespace passproof::ir::spirv
