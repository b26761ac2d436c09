#include "passproof/oracle/prover/symbolic/reals.h"

#include <algorithm>
#include <cmath>

#include "passproof/oracle/prover/terms/functions.h"

namespace passproof::oracle::prover {
namespace {

constexpr std::size_t kMaxMonomials = 12;
constexpr std::size_t kMaxDegree = 6;

} // namespace

Reals::Polynomial Reals::polynomialOf(Term term) const {
  if (const auto bits = graph_.valueOf(term)) {
    const double value = ir::floatFromBits(*bits, width_);
    return value == 0 ? Polynomial() : Polynomial{{{}, value}};
  }
  const auto known = known_.find({term, flags_});
  return known != known_.end() ? known->second : Polynomial{{{term}, 1.0}};
}

double Reals::rounded(double value) const {
  return ir::floatFromBits(ir::floatToBits(value, width_), width_);
}

Reals::Polynomial Reals::sum(Polynomial left, const Polynomial& right) const {
  for (const auto& [factors, coefficient] : right) {
    double& total = left[factors];
    total = rounded(total + coefficient);
    if (total == 0) left.erase(factors);
  }
  return left;
}

Reals::Polynomial Reals::product(const Polynomial& left, const Polynomial& right) const {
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

std::optional<Reals::Polynomial> Reals::combine(ir::Op op, std::array<Term, 3> operands) const {
  const auto operand = [&](unsigned index) { return polynomialOf(operands.at(index)); };
  const Polynomial minusOne = {{{}, -1.0}};
  switch (op) {
  case ir::Op::FAdd: return sum(operand(0), operand(1));
  case ir::Op::FSub: return sum(operand(0), product(operand(1), minusOne));
  case ir::Op::FNeg: return product(operand(0), minusOne);
  case ir::Op::FMul: return product(operand(0), operand(1));
  case ir::Op::FDiv: {
    const auto divisor = graph_.valueOf(operands[1]);
    if (!divisor) return std::nullopt;
    return product(operand(0), {{{}, rounded(1 / ir::floatFromBits(*divisor, width_))}});
  }
  default: return std::nullopt;
  }
}

Term Reals::termOf(const Polynomial& polynomial) {
  const auto join = [&](ir::Op op, Term left, Term right) {
    if (left == kNoTerm) return right;
    return Function{.op = op, .flags = flags_}.apply(graph_, width_, {left, right});
  };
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

Term Reals::result(ir::Op op, ir::Flags flags, std::array<Term, 3> operands) {
  width_ = graph_.width(operands[0]);
  flags_ = flags;
  std::optional<Polynomial> polynomial = combine(op, operands);
  if (!polynomial || polynomial->size() > kMaxMonomials) return kNoTerm;
  graph_.spend(4 * polynomial->size());
  for (const auto& [factors, coefficient] : *polynomial) {
    if (!std::isfinite(coefficient) || factors.size() > kMaxDegree) return kNoTerm;
  }
  const Term term = termOf(*polynomial);
  known_.emplace(std::pair(term, flags), std::move(*polynomial));
  return term;
}

} // namespace passproof::oracle::prover
