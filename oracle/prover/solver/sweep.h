#pragma once

#include <cstdint>
#include <vector>

#include "passproof/oracle/prover/solver/lemmas.h"
#include "passproof/oracle/prover/solver/simulation.h"
#include "passproof/oracle/prover/terms/substitution.h"

namespace passproof::oracle::prover {

/// `Quick` gives up sweeping after a few lemmas fail, and does not give Z3 what is left. `Full` can
/// cost a thousand times more than all the rest.
enum class Effort : std::uint8_t { Quick, Full };

/// The terms of one program.
struct SweepRoots {
  /// Those that are yet to be shown equal to the other program's. Only they get lemmas.
  std::vector<Term> open;
  std::vector<Term> others;
};

/// Goes up from the leaves of two sets of terms, and merges those that simulate alike and that a
/// lemma shows equal. The result maps every term to an equal one.
Substitution sweep(Graph& graph, Simulation& simulation, Lemmas& lemmas, const SweepRoots& before,
                   const SweepRoots& after, Effort effort);

} // namespace passproof::oracle::prover
