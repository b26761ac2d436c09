#pragma once

#include "passproof/ir/inst.h"

// Rewrites, made on the emitter's own copy of a module, that leave only what SPIR-V can spell.

namespace passproof::ir::spirv {

/// Whether this operation is one SPIR-V instruction for Vulkan 1.1, as it stands.
bool isLegal(const Inst& inst);
/// Whether an `extract` or `insert` has an index that is no literal.
bool hasDynamicPath(const Inst& inst);

/// Replaces each operation that is not legal by ones that are.
void legalizeOperations(Inst* func);

/// Gives each loop a back edge, and unshares blocks between the cases of a switch unless they are
/// a plain fall-through. It also drops blocks that cannot run.
void legalizeControl(Inst* func);

} // namespace passproof::ir::spirv
