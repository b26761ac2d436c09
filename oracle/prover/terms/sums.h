#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <utility>
#include <vector>

#include "passproof/oracle/prover/terms/term.h"

namespace passproof::oracle::prover {

class Graph;

/// Hash-consing up to the identities of integer sums and products, such as `a * (b + c)` and
/// `a * c + b * a`. Each is given its value at a random point, which finds the candidate.
class Sums {
public:
  /// The first term that is the same polynomial as this sum or product.
  Term firstEqual(Graph& graph, Term operation);

private:
  std::uint64_t valueOf(const Graph& graph, Term term);

  /// By term.
  std::vector<std::optional<std::uint64_t>> values_;
  /// By width and value.
  std::map<std::pair<unsigned, std::uint64_t>, Term> firsts_;
};

} // namespace passproof::oracle::prover
