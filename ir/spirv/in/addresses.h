#pragma once

#include <cstdint>
#include <unordered_map>

#include "passproof/ir/spirv/in/locals.h"

namespace passproof::ir::spirv {

/// How a matrix lies in memory. It comes from the member above it.
struct MatrixPlacing {
  std::uint32_t stride = 0;
  bool isRowMajor = false;
};
/// For each address in one function, that of what it leads to.
using MatrixPlacings = std::unordered_map<Id, MatrixPlacing>;

/// Whether this id is a pointer that the IR holds as a 64-bit number.
bool isAddress(Locals& locals, Id id);

/// Access chains, loads and stores on a pointer that `isAddress`. False for anything else.
bool translateAddressed(Locals& locals, MatrixPlacings& matrices, const Instruction& source);

} // namespace passproof::ir::spirv
