#pragma once

#include <functional>

#include "passproof/ir/module.h"

// Rewriting values by making new hoistable ones. Unlike `Module::replaceUses`, this leaves the
// other users of a shared type or constant alone.

namespace passproof::passes {

using ValueMap = std::function<ir::Inst*(ir::Inst*)>;

/// A hoistable value over mapped operands and a mapped type. Any other value is itself.
ir::Inst* rebuild(ir::Inst* value, const ValueMap& map);

/// The same, where `map` may compute a part in front of `user`. A constant with such a part is
/// constructed there.
ir::Inst* rebuildBefore(ir::Inst* user, ir::Inst* value, const ValueMap& map);

/// Maps the type and operands of one instruction that is not hoistable, and of its decorations.
/// Returns whether any of them changed.
bool rewriteOperands(ir::Inst* user, const ValueMap& map);

/// The same for an instruction and all beneath it.
bool rewriteTree(ir::Inst* root, const ValueMap& map);

/// Whether this lies in a function, as a hoistable value does when one of its operands does.
bool isLocal(const ir::Inst& value);

/// Whether this is a table or id that names no definition: one that is computed, zero or undefined.
bool isTableValue(const ir::Inst& value);

/// Whether only running the program can tell what this is. That holds for what is local, and also
/// for the likes of `type_of(zero<any<@I>>)`, which folding leaves behind in code that never runs.
bool isRunTime(const ir::Inst& value);

/// Erases the decorations that only the original of a copy may keep: `entry`, `export`, `seq_id`.
void makeInternal(ir::Inst* definition);

} // namespace passproof::passes
