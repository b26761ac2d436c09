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

  Term operator()(Term term);

private:
  Graph* graph_;
  std::vector<Term> results_;
  std::map<std::uint64_t, std::uint64_t> arrays_;
};

} // namespace passproof::oracle::prover
