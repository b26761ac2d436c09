#pragma once

#include "passproof/oracle/prover/terms/graph.h"

namespace passproof::oracle::prover {

/// Whether two terms of one width are the same sum of multiples of other terms, whichever way the
/// few choices in them go. Z3 is slow at this, since it must reason through carries.
bool areSameSum(const Graph& graph, Term left, Term right);

} // namespace passproof::oracle::prover
