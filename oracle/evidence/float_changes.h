#pragma once

#include <string>

#include "passproof/oracle/evidence/changes.h"

namespace passproof::oracle {

/// A sentence on a change that may make floats less exact by too little for an interval to show, or
/// undefined on too few inputs for a run to meet. Empty if there is none.
std::string lostExactnessIn(const Changes& changes);

} // namespace passproof::oracle
