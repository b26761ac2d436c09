#pragma once

#include "passproof/ir/inst.h"

namespace passproof::ir::spirv {

/// Throws `Unsupported` unless the emitter can write this operation on the outside: a barrier, an
/// atomic on integers or a subgroup operation, with all its settings, or a promise.
void requireSpelling(const Inst& inst);

/// Whether this is a barrier or a collective, or calls a function that may hold one.
bool meetsOtherInvocations(const Inst& inst);

} // namespace passproof::ir::spirv
