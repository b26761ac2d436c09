#include "passproof/oracle/prover/terms/sums.h"

#include <algorithm>

#include "passproof/oracle/prover/terms/graph.h"

namespace passproof::oracle::prover {
namespace {

constexpr std::size_t kMostMonomials = 200;
constexpr unsigned kMostExpansions = 400;

/// By its factors in order, the coefficient of each monomial. None is zero.
using Monomials = std::map<std::vector<Term>, std::uint64_t>;

bool isExpandable(const Graph& graph, Term term) {
  return graph.is(term, Kind::Add) || graph.is(term, Kind::Mul) || graph.is(term, Kind::Const);
}

/// The monomial that holds the newest term which can be expanded, and that term.
std::pair<Monomials::iterator, Term> newestIn(const Graph& graph, Monomials& sum) {
  std::pair newest(sum.end(), kNoTerm);
  for (auto monomial = sum.begin(); monomial != sum.end(); ++monomial) {
    for (const Term factor : monomial->first) {
      if (factor > newest.second && isExpandable(graph, factor)) newest = {monomial, factor};
    }
  }
  return newest;
}

/// Expands the newest term first, so that what the two share cancels before it is expanded.
bool areSamePolynomial(Graph& graph, Term left, Term right) {
  const std::uint64_t mask = ir::lowMask(graph.width(left));
  Monomials sum{{{left}, 1}, {{right}, mask}};
  const auto add = [&](std::vector<Term> factors, std::initializer_list<Term> more,
                       std::uint64_t coefficient) {
    factors.insert(factors.end(), more);
    std::ranges::sort(factors);
    const auto place = sum.try_emplace(std::move(factors)).first;
    place->second = (place->second + coefficient) & mask;
    if (place->second == 0) sum.erase(place);
  };
  for (unsigned count = 0; count < kMostExpansions && !sum.empty() && sum.size() < kMostMonomials;
       ++count) {
    graph.spend(1);
    const auto [monomial, term] = newestIn(graph, sum);
    if (term == kNoTerm) return false;
    std::vector<Term> rest = monomial->first;
    const std::uint64_t coefficient = monomial->second;
    rest.erase(std::ranges::find(rest, term));
    sum.erase(monomial);
    const Node& node = graph[term];
    if (node.kind == Kind::Const) {
      add(rest, {}, coefficient * node.payload);
    } else if (node.kind == Kind::Mul) {
      add(rest, {node.operands[0], node.operands[1]}, coefficient);
    } else {
      add(rest, {node.operands[0]}, coefficient);
      add(rest, {node.operands[1]}, coefficient);
    }
  }
  return sum.empty();
}

} // namespace

std::uint64_t Sums::valueOf(const Graph& graph, Term term) {
  if (term >= values_.size()) values_.resize(2 * std::size_t{term});
  if (const std::optional<std::uint64_t> known = values_[term]) return *known;
  const Node node = graph[term];
  std::uint64_t value = graph.valueOf(term).value_or(mix(mix(0, term), 0) | 1U);
  if (node.kind == Kind::Add || node.kind == Kind::Mul) {
    const std::uint64_t left = valueOf(graph, node.operands[0]);
    const std::uint64_t right = valueOf(graph, node.operands[1]);
    value = node.kind == Kind::Add ? left + right : left * right;
  }
  value &= ir::lowMask(node.width);
  values_[term] = value;
  firsts_.try_emplace({node.width, value}, term);
  return value;
}

Term Sums::firstEqual(Graph& graph, Term operation) {
  const Term first = firsts_.at({graph.width(operation), valueOf(graph, operation)});
  return first != operation && areSamePolynomial(graph, operation, first) ? first : operation;
}

} // namespace passproof::oracle::prover
