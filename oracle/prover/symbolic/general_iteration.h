#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <vector>

#include "passproof/oracle/prover/symbolic/frame.h"
#include "passproof/oracle/prover/symbolic/variables.h"

namespace passproof::oracle::prover {

/// The state at a loop's header in any iteration. It starts as that of the first, and `widen` makes
/// a variable of whatever an iteration changes.
class GeneralIteration {
public:
  /// Copies the run's state from `frame`, `trace` and `variables`, and keeps referring to them.
  GeneralIteration(Graph& graph, Inputs& inputs, Frame& frame, std::uint32_t header, Trace& trace,
                   Variables& variables);

  /// Adds room for this loop's summary to the trace that `restore` brings back. Returns its index.
  std::size_t reserveSummary();
  /// Puts the run at the start of this iteration.
  void restore();
  /// After an iteration: notes the next value of what is already a variable, and makes variables of
  /// whatever else changed. Returns whether there were any.
  bool widen();
  /// Before any iteration: makes variables of what `changes` gave for the same loop.
  void widen(const std::vector<std::size_t>& keys);
  /// Likewise, with variables that the other program's loop has too.
  void widen(const LoopGuess& guess);
  [[nodiscard]] std::vector<std::size_t> changes() const;
  /// Simplifies what follows the loop, for its last iteration. Claims are about no other.
  void assumeEnded();
  /// Once `widen` has found nothing new.
  LoopSummary takeSummary(std::optional<std::size_t> parent);

private:
  bool widenTerm(std::size_t key, Term& value, Term next);
  void makeVariable(std::size_t key, Term& value, Term variable);
  /// By key.
  std::vector<Term*> savedTerms();
  bool widenBuffer(std::uint32_t port);
  [[nodiscard]] Term entered() const { return savedFrame_.arrivals[header_]; }

  Graph& graph_;
  Inputs& inputs_;
  Frame& frame_;
  std::uint32_t header_;
  Trace& trace_;
  Variables& variables_;

  /// Its slots are only those of the loop's own steps, as no iteration changes the others.
  Frame savedFrame_;
  Trace savedTrace_;
  std::vector<Variable> savedVariables_;
  /// What has been replaced by variables so far. Each key counts the terms that `widen` visits.
  std::map<std::size_t, LoopSummary::Carried> values_;
  std::map<std::uint32_t, LoopSummary::CarriedBuffer> buffers_;
};

} // namespace passproof::oracle::prover
