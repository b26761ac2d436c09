#pragma once

#include "passproof/oracle/evidence/changes.h"
#include "passproof/oracle/statics/interface.h"

namespace passproof::oracle {

/// Whether a change to derivatives may show only on a quad that no run has. In runs, stage inputs
/// are planar, and the built-ins other than the position are constant.
bool needsCurvedInputs(const Interface& before, const Changes& changes);

} // namespace passproof::oracle
