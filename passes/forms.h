#pragma once

#include "passproof/passes/pass.h"

namespace passproof::passes {

/// An instruction that keeps the module from being in all of these forms, or null.
const ir::Inst* findObstacle(const ir::Module& module, unsigned forms);

/// Whether this is a table or id type that an id can stand for: its conforming type is `void`, and
/// neither its interface nor those of its conformances have an associated type.
bool isErasedTableType(ir::Inst* type);

} // namespace passproof::passes
