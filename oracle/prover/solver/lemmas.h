#pragma once

#include <cstdint>
#include <map>
#include <vector>

#include "passproof/oracle/prover/solver/solver.h"

namespace passproof::oracle::prover {

/// Proves two terms equal by looking at a small window around them, with everything beyond it free.
/// Windows of one shape recur, within a program and across programs, so the answers are kept.
class Lemmas {
public:
  /// `limit` is Z3's for each window.
  Lemmas(Solver& solver, std::uint64_t limit) : solver_(solver), limit_(limit) {}

  /// Widens the window until it settles the matter. `No` means that no window showed them equal,
  /// which does not make them different.
  Answer::Status areEqual(const Graph& graph, Term left, Term right);

private:
  /// Whether the two last terms of a window can differ.
  Answer::Status canDiffer(Graph& window, Term left, Term right);

  Solver& solver_;
  std::uint64_t limit_;
  std::map<std::vector<std::uint64_t>, Answer::Status> known_;
};

} // namespace passproof::oracle::prover
