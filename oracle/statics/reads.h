#pragma once

#include <vector>

#include "passproof/oracle/statics/type.h"

// Which parts of a global some instruction may read. A pointer that goes anywhere but into a store
// counts as read.

namespace passproof::oracle {

bool mayBeRead(const ir::Inst& global);

/// For each leaf of `type`, which is what the global holds.
std::vector<bool> leavesRead(const ir::Inst& global, const Type& type);

} // namespace passproof::oracle
