#pragma once

#include <array>
#include <optional>

#include "passproof/ir/op.h"
#include "passproof/oracle/prover/terms/functions.h"
#include "passproof/oracle/prover/terms/graph.h"

namespace passproof::oracle::prover {

/// A float operation with no flags, whose result is as wide as its operands.
struct StrictOperation {
  ir::Op op;
  std::array<Term, 3> operands;
};

/// Another spelling that IEEE 754 makes exactly equal, but for which NaN it gives. Respelling again
/// and again ends, in the same operation for all that these identities connect.
std::optional<StrictOperation> respelled(Graph& graph, const StrictOperation& operation);

/// Whether an operation on constants has one result under its flags, regrouping aside.
bool foldsExactly(const Graph& graph, const Function& function, unsigned width,
                  const std::array<Term, 3>& operands);

} // namespace passproof::oracle::prover
