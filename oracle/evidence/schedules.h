#pragma once

#include <string>

#include "passproof/oracle/evidence/changes.h"
#include "passproof/oracle/tester/tester.h"

namespace passproof::oracle {

/// The inputs on which invocations contend are often the only ones that matter, and the schedule
/// leaves them open. This runs both programs on them in one schedule, and says how the two then
/// differ by more than order. That is no fault, since `before` may do the same in another schedule.
/// Empty if they do not.
std::string doubtAboutSchedules(Tester& tester, const Changes& changes);

} // namespace passproof::oracle
