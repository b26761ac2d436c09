#pragma once

#include <functional>

#include "passproof/ir/builder.h"
#include "passproof/ir/spirv/in/index.h"

// RelaxedPrecision on what only moves a value. It becomes a `relaxed` conversion to the same type,
// on each 32-bit scalar or vector that may be cut to 16 bits.

namespace passproof::ir::spirv {

Inst* relax(Builder& builder, const Instruction& source, Inst* value);

/// Relaxes only the fields whose key `isMarked`, which also says whether a type holds any.
Inst* relaxFields(Builder& builder, const Instruction& source, Inst* value,
                  const std::function<bool(const Inst&)>& isMarked);

bool isRelaxedMove(const Inst& value);

} // namespace passproof::ir::spirv
