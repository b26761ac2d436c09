#pragma once

// All that a pass of your own needs. Include this, and not the headers below, which may move.

#include <vector>

#include "passproof/ir/analysis/dominators.h"
#include "passproof/ir/builder.h"
#include "passproof/ir/clone.h"
#include "passproof/ir/constants.h"
#include "passproof/ir/control.h"
#include "passproof/ir/module.h"
#include "passproof/ir/text.h"
#include "passproof/ir/types.h"
#include "passproof/ir/walk.h"
#include "passproof/passes/pass.h"

namespace passproof {

using passes::Changed;
using passes::changedIf;
using passes::Pass;

/// Define this once, in the sources that `passproof_add_passes` is given. A pass with the name of
/// a built-in one takes its place. Names and help must outlive the call, as literals do.
std::vector<Pass> ownPasses();

} // namespace passproof
