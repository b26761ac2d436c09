#pragma once

#include "passproof/fuzz/languages/reading.h"

namespace passproof::fuzz {

/// The oracle's verdict, less what the doubts about either module take from it.
oracle::Judgement compareSides(oracle::Oracle& oracle, Side before, Side after,
                               double proofSeconds = ir::kNoTimeLimit);

/// The same by testing alone.
oracle::Judgement testSides(oracle::Oracle& oracle, Side before, Side after);

} // namespace passproof::fuzz
