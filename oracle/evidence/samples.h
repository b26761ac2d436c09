#pragma once

#include "passproof/oracle/evidence/changes.h"
#include "passproof/oracle/tester/tester.h"

namespace passproof::oracle {

/// Whether, on an input where the two programs agree, an output comes from a sample whose operands
/// differ by too little for the pictures to show it.
bool samplesElsewhere(Tester& tester, const Changes& changes);

} // namespace passproof::oracle
