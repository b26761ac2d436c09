#pragma once

#include "passproof/oracle/prover/terms/graph.h"

namespace passproof::oracle::prover {

/// For float arithmetic whose flags allow any identity of the reals: the term for its polynomial,
/// in one fixed order of evaluation. `kNoTerm` for any other `Apply` node, and where the polynomial
/// would be large or hold a special value.
Term asPolynomial(Graph& graph, const Node& node);

/// Makes an `Apply` node again after its operands were replaced, which may have changed their
/// order.
Term reapply(Graph& graph, Node node);

} // namespace passproof::oracle::prover
