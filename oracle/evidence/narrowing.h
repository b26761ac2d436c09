#pragma once

#include <string>

#include "passproof/oracle/evidence/changes.h"
#include "passproof/oracle/tester/tester.h"

namespace passproof::oracle {

/// A sentence on a new mask, limit or narrower integer that changed no value in any run. Those runs
/// say nothing of the large values that it cuts. Empty if there is none.
std::string idleNarrowingIn(Tester& tester, const Changes& changes);

} // namespace passproof::oracle
