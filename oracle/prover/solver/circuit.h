#pragma once

#include <span>

#include "passproof/oracle/prover/terms/graph.h"

namespace passproof::oracle::prover {

/// Roughly how many one-bit adders and choices Z3 makes of `terms`, which are a cone of the graph.
/// If `abstract`, products, quotients and shifts are uninterpreted.
double circuitSize(const Graph& graph, std::span<const Term> terms, bool abstract);

} // namespace passproof::oracle::prover
