#pragma once

#include <cstdint>
#include <map>
#include <vector>

#include "passproof/oracle/prover/terms/graph.h"

namespace passproof::oracle::prover {

/// Rebuilds terms with some of their parts replaced. A replacement is used as it is.
class Substitution {
public:
  explicit Substitution(Graph& graph) : graph_(&graph) {}

  /// Has no effect on terms above `term` that were already rebuilt.
  void set(Term term, Term replacement);
  void renameArray(std::uint64_t array, std::uint64_t replacement) { arrays_[array] = replacement; }

  /// Lets a loose float operation cancel out. That hides its flags, so it is not for proving
  /// anything of `after`.
  void letOperationsVanish() { operationsMayVanish_ = true; }

  Term operator()(Term term);

private:
  Term reapply(Node node);

  Graph* graph_;
  bool operationsMayVanish_ = false;
  std::vector<Term> results_;
  std::map<std::uint64_t, std::uint64_t> arrays_;
};

} // namespace passproof::oracle::prover
