#pragma once

#include "passproof/oracle/prover/terms/graph.h"
#include <optional>

// Float terms as sums of products of other terms, with whole powers of either sign.

namespace passproof::oracle::prover {

/// However many roundings went into a coefficient, it may be off by no more units than this.
inline constexpr double kMaxRoundings = 16;

/// The distance between floats of this width and size.
double unitInLastPlace(double size, unsigned width);

/// Whether this is a sum, difference, product, quotient or negation to which its flags let any
/// identity of the reals be applied.
bool isRealArithmetic(const Node& node);

/// Two terms that are equal as reals need not stand in for each other. One is *worse* if a term or
/// a factor cancels out of it, or if it has a divisor that the other lacks: an infinity, a zero or
/// a large number there spoils it alone.
struct RealEquality {
  bool operationIsWorse = false;
  bool otherIsWorse = false;
};

/// Set if the two are the same once operations with the flags of `operation` are multiplied out.
/// Constants may differ by the rounding of what either side does to its own, and by nothing else.
std::optional<RealEquality> compareAsReals(Graph& graph, Term operation, Term other);
/// The constant that `operation` multiplies out to, or `kNoTerm`.
Term asRealConstant(Graph& graph, Term operation);

} // namespace passproof::oracle::prover
