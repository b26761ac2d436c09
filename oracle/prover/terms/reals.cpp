#include "passproof/oracle/prover/terms/reals.h"

#include <algorithm>
#include <cmath>
#include <map>
#include <utility>

#include "passproof/oracle/prover/terms/functions.h"

namespace passproof::oracle::prover {
namespace {

constexpr std::size_t kMaxMonomials = 12;
constexpr std::size_t kMaxDegree = 6;
constexpr unsigned kMaxTermsRead = 100;

/// By sorted factors, the coefficient, which is not zero.
using Polynomial = std::map<std::vector<Term>, double>;

bool isTame(const Polynomial& polynomial) {
  return polynomial.size() <= kMaxMonomials &&
         std::ranges::all_of(polynomial, [](const auto& part) {
           return std::isfinite(part.second) && part.first.size() <= kMaxDegree;
         });
}

/// Polynomials over the operations of one width and one set of flags.
class Reals {
public:
  Reals(Graph& graph, unsigned width, ir::Flags flags)
      : graph_(graph), width_(width), flags_(flags) {}

  std::optional<Polynomial> combine(const Node& node) {
    const Function function = Function::fromPayload(node.payload);
    if (node.kind != Kind::Apply || function.role != Function::Role::Float ||
        function.flags != flags_) {
      return std::nullopt;
    }
    std::optional<Polynomial> result = operate(function.op, node.operands[0], node.operands[1]);
    return result && isTame(*result) ? result : std::nullopt;
  }

  Term termOf(const Polynomial& polynomial) {
    Term total = kNoTerm;
    for (const auto& [factors, coefficient] : polynomial) {
      Term monomial = kNoTerm;
      for (const Term factor : factors) monomial = join(ir::Op::FMul, monomial, factor);
      if (coefficient != 1 || factors.empty()) {
        const Term constant = graph_.constant(width_, ir::floatToBits(coefficient, width_));
        monomial = join(ir::Op::FMul, monomial, constant);
      }
      total = join(ir::Op::FAdd, total, monomial);
    }
    return total != kNoTerm ? total : graph_.zero(width_);
  }

private:
  Term join(ir::Op op, Term left, Term right) {
    if (left == kNoTerm) return right;
    return Function{.op = op, .flags = flags_}.apply(graph_, width_, {left, right});
  }

  Polynomial polynomialOf(Term term) {
    graph_.spend(1);
    if (const auto bits = graph_.valueOf(term)) {
      const double value = ir::floatFromBits(*bits, width_);
      return value == 0 ? Polynomial() : Polynomial{{{}, value}};
    }
    auto known = ++termsRead_ <= kMaxTermsRead ? combine(graph_[term]) : std::nullopt;
    return known ? std::move(*known) : Polynomial{{{term}, 1.0}};
  }

  [[nodiscard]] double rounded(double value) const {
    return ir::floatFromBits(ir::floatToBits(value, width_), width_);
  }

  [[nodiscard]] Polynomial sum(Polynomial left, const Polynomial& right) const {
    for (const auto& [factors, coefficient] : right) {
      double& total = left[factors];
      total = rounded(total + coefficient);
      if (total == 0) left.erase(factors);
    }
    return left;
  }

  [[nodiscard]] Polynomial product(const Polynomial& left, const Polynomial& right) const {
    Polynomial result;
    for (const auto& [leftFactors, leftCoefficient] : left) {
      for (const auto& [rightFactors, rightCoefficient] : right) {
        std::vector<Term> factors;
        std::ranges::merge(leftFactors, rightFactors, std::back_inserter(factors));
        const double coefficient = rounded(leftCoefficient * rightCoefficient);
        // A coefficient that underflows is no identity of the reals, and a NaN gets it refused.
        result = sum(std::move(result), {{factors, coefficient != 0 ? coefficient : NAN}});
      }
    }
    return result;
  }

  std::optional<Polynomial> operate(ir::Op op, Term first, Term second) {
    using ir::Op;
    const auto divisor = op == Op::FDiv ? graph_.valueOf(second) : std::nullopt;
    if (op != Op::FAdd && op != Op::FSub && op != Op::FMul && op != Op::FNeg && !divisor) {
      return std::nullopt;
    }
    const Polynomial left = polynomialOf(first);
    const Polynomial minusOne = {{{}, -1.0}};
    if (op == Op::FNeg) return product(left, minusOne);
    if (divisor) return product(left, {{{}, rounded(1 / ir::floatFromBits(*divisor, width_))}});
    const Polynomial right = polynomialOf(second);
    if (op == Op::FMul) return product(left, right);
    return sum(left, op == Op::FSub ? product(right, minusOne) : right);
  }

  Graph& graph_;
  unsigned width_;
  ir::Flags flags_;
  unsigned termsRead_ = 0;
};

} // namespace

Term asPolynomial(Graph& graph, const Node& node) {
  const ir::Flags flags = Function::fromPayload(node.payload).flags;
  if ((flags & ir::Reassociate) == 0 || (flags & ir::NoSpecials) == 0) return kNoTerm;
  Reals reals(graph, node.width, flags);
  const std::optional<Polynomial> polynomial = reals.combine(node);
  return polynomial ? reals.termOf(*polynomial) : kNoTerm;
}

Term reapply(Graph& graph, Node node) {
  const Function function = Function::fromPayload(node.payload);
  // An operation that vanished here would take with it the sign that it is loose.
  const Term ordered = asPolynomial(graph, node);
  if (graph.is(ordered, Kind::Apply) &&
      Function::fromPayload(graph[ordered].payload).flags == function.flags) {
    return ordered;
  }
  auto& [first, second, third] = node.operands;
  const bool commutes = function.role == Function::Role::Float &&
                        (ir::has(function.op, ir::Commutative) || function.op == ir::Op::Fma);
  if (commutes && second < first) std::swap(first, second);
  return graph.make(node);
}

} // namespace passproof::oracle::prover
