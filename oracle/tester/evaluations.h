#pragma once

#include "passproof/ir/module.h"
#include "passproof/oracle/interpreter/float_record.h"
#include <string>
#include <vector>

namespace passproof::oracle {

/// The ways of doing the floats of `after`, besides IEEE 754's, that could take it outside what
/// `before` allows. The records are of a run of each on one input.
std::vector<FloatEvaluation> otherEvaluations(const FloatRecord& before, const FloatRecord& after,
                                              const ir::Module& afterModule);

/// For the end of a fault's detail. Empty for IEEE 754's way.
std::string remarkOn(const FloatEvaluation& evaluation);

} // namespace passproof::oracle
