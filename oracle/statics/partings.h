#pragma once

#include <unordered_map>
#include <vector>

#include "passproof/ir/inst.h"

namespace passproof::oracle {

/// Invocations that part at an `if` or a `switch` are sure to meet again only at its merge block.
/// Before that, a block may be reached with several values of the selector: a case with two
/// labels, a default, what a case falls through to, or where two arms join early. A device may run
/// such a block once for all those values, or once for each.
///
/// By each such block, the branches that it is one of, outermost first.
using Partings = std::unordered_map<const ir::Inst*, std::vector<const ir::Inst*>>;

Partings partingsOf(const ir::Inst& func);

} // namespace passproof::oracle
