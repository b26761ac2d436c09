#pragma once

#include "passproof/ir/builder.h"

namespace passproof::ir::spirv {

/// A sum, difference, product or conversion that gives 16- or 32-bit floats and rounds toward zero,
/// for which the IR has no flag. It is done in double precision, and the last digits are cut off.
Inst* roundedTowardZero(Builder& builder, Op op, Inst* type, InstSpan operands, Flags flags);

} // namespace passproof::ir::spirv
