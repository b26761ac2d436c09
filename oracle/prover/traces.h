#pragma once

#include <cstdint>
#include <map>

#include "passproof/oracle/prover/symbolic/trace.h"
#include "passproof/oracle/prover/terms/substitution.h"

// Changes to whole traces.

namespace passproof::oracle::prover {

/// `arrays` renames the sources of whole writes, as `replace` does in terms.
void substitute(Substitution& replace, const std::map<std::uint64_t, std::uint64_t>& arrays,
                Trace& trace);

/// Relaxed precision, like an operation that cancels out, permits a loss and demands none. So
/// wherever `after` has no such loss, `before` is taken to have none either.
void dropLossesThatAfterLacks(Graph& graph, Trace& before, Trace& after);

} // namespace passproof::oracle::prover
