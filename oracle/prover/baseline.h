#pragma once

#include "passproof/oracle/prove.h"

namespace passproof::oracle::prover {

/// What the prover is measured against: both programs unrolled to the default bound, with nothing
/// but constants folded, in one query to Z3's default solver.
Proof::Status proveByOneQuery(const ir::Inst& before, const ir::Inst& after, unsigned milliseconds);

} // namespace passproof::oracle::prover
