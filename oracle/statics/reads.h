#pragma once

#include "passproof/ir/inst.h"

namespace passproof::oracle {

/// Whether some instruction may read what a pointer leads to. One that goes anywhere but into a
/// store counts as read.
bool mayBeRead(const ir::Inst& pointer);

} // namespace passproof::oracle
