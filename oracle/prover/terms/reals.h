#pragma once

#include <array>
#include <cstdint>
#include <map>
#include <optional>
#include <vector>

#include "passproof/oracle/prover/terms/term.h"

namespace passproof::oracle::prover {

class Graph;

/// Hash-consing up to the identities of real arithmetic, for the floats whose flags allow those.
///
/// Each operation is given its value at two random points. Where an earlier term has nearly the
/// same values, `areEqualAsReals` decides. So what no pass has rewritten costs one look-up.
class Reals {
public:
  /// The first term that equals this one, which may be the same, an operand or a constant. Unless
  /// `mayDropDivisors`, the two divide by the same values, as a zero there is an ordinary input.
  Term firstEqual(Graph& graph, Term operation, bool mayDropDivisors);

private:
  using Point = std::array<double, 2>;
  struct Known {
    Point values{};
    /// `kNoTerm` until it has been seen.
    Term first = kNoTerm;
  };

  Point valuesOf(const Graph& graph, Term term);
  void remember(Term term, Known known);
  Term search(Graph& graph, Term operation, Point values, Point slack, bool mayDropDivisors);

  /// By term.
  std::vector<Known> known_;
  std::multimap<double, Term> byFirstValue_;
};

} // namespace passproof::oracle::prover
