#pragma once

#include <string>

#include "passproof/oracle/tester/tester.h"

namespace passproof::oracle {

/// Looks for the inputs that set how often `before` loops, and tests with those set past the
/// programs' own constants, and past 2^8 and 2^16 rounds. Describes a count at which the two could
/// not be compared, or is empty.
std::string testLongLoops(Tester& tester);

} // namespace passproof::oracle
