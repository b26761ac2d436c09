#include "passproof/oracle/prover/terms/reals.h"

#include <algorithm>
#include <cmath>
#include <iterator>
#include <utility>

#include "passproof/oracle/prover/terms/functions.h"
#include "passproof/oracle/prover/terms/polynomials.h"

namespace passproof::oracle::prover {
namespace {

/// How many neighbours are looked at on each side, and how many of those are compared in full.
constexpr unsigned kMaxNeighbours = 32;
constexpr std::size_t kMaxComparisons = 6;

double realResult(ir::Op op, double left, double right) {
  switch (op) {
  case ir::Op::FAdd: return left + right;
  case ir::Op::FSub: return left - right;
  case ir::Op::FMul: return left * right;
  case ir::Op::FDiv: return left / right;
  default: return -left;
  }
}

} // namespace

void Reals::remember(Term term, Known known) {
  if (term >= known_.size()) known_.resize(2 * std::size_t{term});
  known_[term] = known;
  // What is equal to this one is compared with the better term itself.
  if (!known.first.isWorse) byFirstValue_.emplace(known.values[0], term);
}

Reals::Point Reals::valuesOf(const Graph& graph, Term term) {
  if (term == kNoTerm) return {};
  if (term < known_.size() && known_[term].first.term != kNoTerm) return known_[term].values;
  if (const auto bits = graph.valueOf(term)) {
    const double value = ir::floatFromBits(*bits, graph.width(term));
    if (std::isfinite(value)) return {value, value};
  }
  const auto random = [&](std::uint64_t seed) {
    return 0.5 + std::ldexp(static_cast<double>(mix(mix(seed, term), 0) >> 11U), -53);
  };
  remember(term, {{random(1), random(2)}, {term}});
  return known_[term].values;
}

Reals::Equal Reals::search(Graph& graph, Term operation, Point values, Point slack,
                           bool mayBeBetter) {
  if (std::abs(values[0] - values[1]) <= slack[0] + slack[1]) {
    if (const Term constant = asRealConstant(graph, operation)) return {constant, true};
  }
  std::vector<std::pair<double, Term>> nearest;
  const auto consider = [&](auto place, const auto& end) {
    for (unsigned seen = 0; seen < kMaxNeighbours && place != end; ++seen, ++place) {
      const auto [first, term] = *place;
      const Point distance = {std::abs(first - values[0]),
                              std::abs(known_[term].values[1] - values[1])};
      if (distance[0] > slack[0]) break;
      if (distance[1] > slack[1] || graph.width(term) != graph.width(operation)) continue;
      nearest.emplace_back(distance[0] + distance[1], term);
    }
  };
  const auto above = byFirstValue_.lower_bound(values[0]);
  consider(above, byFirstValue_.end());
  consider(std::make_reverse_iterator(above), byFirstValue_.rend());
  std::ranges::sort(nearest);
  nearest.resize(std::min(nearest.size(), kMaxComparisons));
  for (const auto& [distance, term] : nearest) {
    const std::optional<RealEquality> equality = compareAsReals(graph, operation, term);
    if (!equality) continue;
    const bool isBetter = equality->otherIsWorse || known_[term].first.isBetter;
    if (mayBeBetter || !isBetter)
      return {known_[term].first.term, equality->operationIsWorse, isBetter};
  }
  return {operation};
}

Reals::Equal Reals::firstEqual(Graph& graph, Term operation, bool mayBeBetter) {
  if (operation < known_.size() && known_[operation].first.term != kNoTerm) {
    return known_[operation].first;
  }
  const Node node = graph[operation];
  if (!isRealArithmetic(node)) return {operation};
  const ir::Op op = Function::fromPayload(node.payload).op;
  const Point left = valuesOf(graph, node.operands[0]);
  const Point right = valuesOf(graph, node.operands[1]);
  Point values{};
  Point slack{};
  for (std::size_t point = 0; point < values.size(); ++point) {
    values[point] = realResult(op, left[point], right[point]);
    if (!std::isfinite(values[point])) return {operation};
    const bool mayCancel = op == ir::Op::FAdd || op == ir::Op::FSub;
    const double size = std::max(std::abs(values[point]), mayCancel ? std::abs(left[point]) : 0);
    slack[point] = 2 * kMaxRoundings * unitInLastPlace(size, node.width);
  }
  const Equal first = search(graph, operation, values, slack, mayBeBetter);
  remember(operation, {values, first});
  return first;
}

} // namespace passproof::oracle::prover
