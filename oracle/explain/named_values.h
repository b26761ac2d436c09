#pragma once

#include "passproof/ir/inst.h"
#include "passproof/oracle/verdict.h"

namespace passproof::oracle {

/// All of an explanation but `where`. `entry` is that of `before`.
Explanation namesFor(const ir::Inst& entry, const Counterexample& example);

} // namespace passproof::oracle
