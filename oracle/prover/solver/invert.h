#pragma once

#include <optional>

#include "passproof/oracle/prover/solver/simulation.h"
#include "passproof/oracle/prover/solver/solver.h"

namespace passproof::oracle::prover {

struct Setting {
  Term input;
  std::uint64_t value;
};

/// A value for one input that gives `term` the value `wanted`, with the others as they are in a
/// lane. It undoes one step at a time: Z3 cannot invert a hash whole, but can each of its rounds.
std::optional<Setting> invert(const Graph& graph, Solver& solver, Simulation& simulation,
                              unsigned lane, Term term, std::uint64_t wanted, std::uint64_t limit);

} // namespace passproof::oracle::prover
