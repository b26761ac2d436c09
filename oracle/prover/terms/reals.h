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
/// same values, `compareAsReals` decides. So what no pass has rewritten costs one look-up.
class Reals {
public:
  struct Equal {
    /// `kNoTerm` until the operation has been seen.
    Term term = kNoTerm;
    /// Of the operation, compared with `term`; see `RealEquality`.
    bool isWorse = false;
    bool isBetter = false;
  };

  /// The first term that equals this one, which may be the same, an operand or a constant. Unless
  /// `mayBeBetter`, one that is worse than the operation is passed over.
  Equal firstEqual(Graph& graph, Term operation, bool mayBeBetter);

private:
  using Point = std::array<double, 2>;
  struct Known {
    Point values{};
    Equal first;
  };

  Point valuesOf(const Graph& graph, Term term);
  void remember(Term term, Known known);
  Equal search(Graph& graph, Term operation, Point values, Point slack, bool mayBeBetter);

  /// By term.
  std::vector<Known> known_;
  std::multimap<double, Term> byFirstValue_;
};

} // namespace passproof::oracle::prover
