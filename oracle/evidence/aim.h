#pragma once

#include "passproof/oracle/tester/tester.h"

namespace passproof::oracle {

/// Searches for inputs that get past flags, sizes and bounds checks to where the two programs
/// differ, and that carry a difference from there to an output. The tester gets the best of them.
///
/// It keeps each input that shows something new, and makes small changes to those. A second call
/// does nothing.
void aimAtChanges(Tester& tester);

} // namespace passproof::oracle
