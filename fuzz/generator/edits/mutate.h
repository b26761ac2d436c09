#pragma once

#include "passproof/fuzz/generator/byte_source.h"
#include "passproof/ir/module.h"

namespace passproof::fuzz {

/// Makes a few small edits to any verified module. The result verifies, but need not compute the
/// same, and may have undefined behaviour on some inputs. An edit is taken back unless each entry
/// point and exported function still ends on a few trial inputs, and is defined on one of them.
/// Returns whether any edit stayed.
bool mutate(ir::Module& module, ByteSource& source);

/// Makes a module reach its results by a longer way: through more calls, generics, run-time
/// tables, loops, memory or composites. One kind of detour is taken in many places at once.
void addDetours(ir::Module& module, ByteSource& source);

} // namespace passproof::fuzz
