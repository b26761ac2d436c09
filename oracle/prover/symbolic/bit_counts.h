#pragma once

#include "passproof/ir/op.h"
#include "passproof/oracle/prover/terms/graph.h"

namespace passproof::oracle::prover {

/// The lesser or greater of two values by `ULt` or `SLt`.
Term extremeOf(Graph& graph, Kind less, bool least, Term a, Term b);

/// `popcount`, `bitreverse` or one of the `find` opcodes.
///
/// Vulkan has them at 32 bits only, so compilers build the other widths from that one, and Z3 is
/// slow to compare two ways of counting. So they are built from it here too.
Term countBits(Graph& graph, ir::Op op, Term value);

} // namespace passproof::oracle::prover
