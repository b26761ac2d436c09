#pragma once

#include "passproof/oracle/prover/terms/graph.h"

// Float terms as sums of products of other terms, with whole powers of either sign.

namespace passproof::oracle::prover {

/// However many roundings went into a coefficient, it may be off by no more units than this.
inline constexpr double kMaxRoundings = 16;

/// The distance between floats of this width and size.
double unitInLastPlace(double size, unsigned width);

/// Whether this is a sum, difference, product, quotient or negation to which its flags let any
/// identity of the reals be applied.
bool isRealArithmetic(const Node& node);

/// Whether the two are the same once operations with the flags of `operation` are multiplied out.
/// Constants may differ by the rounding of what either side does to its own, and by nothing else.
bool areEqualAsReals(Graph& graph, Term operation, Term other, bool mayDropDivisors);

/// The constant that `operation` multiplies out to, or `kNoTerm`.
Term asRealConstant(Graph& graph, Term operation, bool mayDropDivisors);

} // namespace passproof::oracle::prover
