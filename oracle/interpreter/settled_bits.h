#pragma once

#include "passproof/ir/op.h"
#include "passproof/oracle/interpreter/cell.h"

namespace passproof::oracle {

/// The result of an integer operation on unknown operands, with what their settled bits still
/// settle of it. `bits` is the result for the bits that they have.
Cell unknownResult(ir::Op op, unsigned width, Cell left, Cell right, std::uint64_t bits);

} // namespace passproof::oracle
