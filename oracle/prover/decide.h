#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "passproof/oracle/prover/claims.h"
#include "passproof/oracle/prover/solver/lemmas.h"
#include "passproof/oracle/prover/solver/simulation.h"
#include "passproof/oracle/prover/solver/sweep.h"

namespace passproof::oracle::prover {

/// What a prover keeps from one proof to the next.
struct Tools {
  explicit Tools(std::uint64_t solverBudget, std::string dumpFolder)
      : budget(solverBudget), solver(std::move(dumpFolder)), lemmas(solver, solverBudget / 16) {}

  /// Whether `before` has been seen to compute anything from undefined bits, in the current proof.
  bool metConstrained = false;
  /// See `LoopPolicy`.
  std::optional<std::uint64_t> undefinedBits;
  std::uint64_t budget;
  Solver solver;
  Lemmas lemmas;
};

/// Whether some input meets a condition.
struct Search {
  Answer::Status status = Answer::Status::Undecided;
  /// If `Yes`, inputs that are likely to.
  std::vector<Input> inputs;
  /// Whether the condition holds only with a buffer that is too long to run.
  bool needsLongBuffer = false;
  /// See `Proof`.
  std::vector<std::uint32_t> outsideWords;
};

/// Settles questions about the terms of one workspace, by the cheapest means first.
class Decider {
public:
  Decider(Workspace& workspace, Tools& tools);

  /// Looks for an input that breaks a claim: by the graph alone, by simulation, by sweeping, and
  /// last by giving what is left to Z3.
  Search findViolation(Claims claims, Effort effort);

  /// Looks for an input on which `condition` holds and none of the hazards does.
  Search findInput(Term condition, std::span<const Hazard> hazards);
  /// The same by simulation alone.
  Search simulateInput(Term condition, std::span<const Hazard> hazards);
  /// Whether there is surely no such input.
  bool isImpossible(Term condition, std::span<const Hazard> hazards);

  /// Holds on the inputs that break one of the `open` claims.
  Term violation(const Claims& claims, std::span<const Claim> open);

private:
  Term all(Term left, Term right);
  Term any(Term left, Term right);
  Term excluding(Term condition, std::span<const Hazard> hazards);
  Simulation newSimulation();
  Search simulate(Term condition) { return simulate(simulation_, condition); }
  Search simulate(Simulation& simulation, Term condition);
  Search aimAtBoundaries(Term broken, std::span<const Claim> open);
  Search solve(std::string_view name, Term condition, std::uint64_t limit);
  std::vector<Input> inputsOf(const Model& model) const;
  void sweepClaims(Claims& claims, std::span<const Claim> open, Effort effort);

  Graph& graph_;
  Inputs& inputs_;
  Tools& tools_;
  Simulation simulation_;
};

} // namespace passproof::oracle::prover
