// Both sides are expanded from their newest term down, and what they share is cancelled at each
// step. So only the few operations that a pass rewrote are ever multiplied out.

#include "passproof/oracle/prover/terms/polynomials.h"

#include <algorithm>
#include <cmath>
#include <map>
#include <set>
#include <utility>
#include <vector>

#include "passproof/oracle/prover/terms/functions.h"

namespace passproof::oracle::prover {
namespace {

constexpr std::size_t kMaxMonomials = 96;
constexpr unsigned kMaxExpansions = 96;
constexpr int kMaxPower = 8;
/// Vulkan's precision for a division.
constexpr double kDivisionUnits = 2.5;

int fractionBits(unsigned width) {
  return width == 16 ? 10 : width == 32 ? 23 : 52;
}

struct Coefficient {
  double value = 1;
  /// How far from that a compiler may have got by folding the constants that went into it.
  double error = 0;
};

/// By factor, its power, which is not zero.
using Monomial = std::map<Term, int>;
using Polynomial = std::map<Monomial, Coefficient>;

/// One side of a comparison.
struct Expression {
  Polynomial polynomial;
  /// The factors of what the operations that were expanded divide by.
  std::set<Term> divisors;
  /// Whether a term or a factor has cancelled out, or nearly so.
  bool cancels = false;

  [[nodiscard]] bool isWorseThan(const Expression& other) const {
    return cancels || !std::ranges::includes(other.divisors, divisors);
  }
};

class Expander {
public:
  Expander(Graph& graph, Term operation)
      : graph_(graph), width_(graph.width(operation)),
        flags_(Function::fromPayload(graph[operation].payload).flags) {}

  Expression start(Term term) { return {.polynomial = polynomialOf(term)}; }

  /// Expands the newest term that is left in any of these. False if there is none, or they got out
  /// of hand.
  bool step(std::initializer_list<Expression*> sides) {
    Term newest = kNoTerm;
    for (const Expression* side : sides) {
      for (const auto& [monomial, coefficient] : side->polynomial) {
        for (const auto& [factor, power] : monomial) {
          if (factor > newest && factor < last_ && isExpandable(factor)) newest = factor;
        }
      }
    }
    if (newest == kNoTerm || ++expansions_ > kMaxExpansions) return false;
    last_ = newest;
    for (Expression* side : sides) expand(*side, newest);
    return isTame_;
  }

  void cancel(Polynomial& left, Polynomial& right) const {
    std::erase_if(left, [&](const auto& part) {
      const auto twin = right.find(part.first);
      if (twin == right.end()) return false;
      const double most = kMaxRoundings * unitInLastPlace(part.second.value, width_);
      const double slack = std::min(part.second.error + twin->second.error, most);
      const double distance = std::abs(part.second.value - twin->second.value);
      if (distance != 0 && distance >= slack) return false;
      right.erase(twin);
      return true;
    });
  }

private:
  [[nodiscard]] bool isExpandable(Term term) const {
    return isRealArithmetic(graph_[term]) &&
           Function::fromPayload(graph_[term].payload).flags == flags_;
  }

  [[nodiscard]] Polynomial polynomialOf(Term term) const {
    const auto bits = graph_.valueOf(term);
    const double value = bits ? ir::floatFromBits(*bits, width_) : NAN;
    if (value == 0) return {};
    if (std::isfinite(value)) return {{{}, {value}}};
    return {{{{term, 1}}, {}}};
  }

  /// The result of an operation on coefficients, of which a double lost `lost`.
  Coefficient rounded(double value, double lost, double error, double units = 1) {
    const double nearest = ir::floatFromBits(ir::floatToBits(value, width_), width_);
    const double leastNormal = std::ldexp(unitInLastPlace(0, width_), fractionBits(width_));
    if (!std::isfinite(nearest) || std::abs(nearest) < leastNormal) isTame_ = false;
    const bool isExact = nearest == value && lost == 0 && error == 0;
    return {value, isExact ? 0 : error + units * unitInLastPlace(value, width_)};
  }

  void add(Polynomial& total, const Monomial& monomial, Coefficient part) {
    const auto [place, isNew] = total.emplace(monomial, part);
    if (total.size() > kMaxMonomials) isTame_ = false;
    if (isNew) return;
    const auto [small, large] =
        std::minmax({part.value, place->second.value},
                    [](double a, double b) { return std::abs(a) < std::abs(b); });
    const double sum = large + small;
    const double lost = small - (sum - large);
    // What a far larger constant swallowed would be missed if that one cancelled later.
    if (std::abs(lost) > std::abs(small) * 0x1p-30) isTame_ = false;
    if (std::abs(sum) * kMaxRoundings < std::abs(large)) cancelled_ = true;
    if (sum == 0) {
      total.erase(place);
    } else {
      place->second = rounded(sum, lost, part.error + place->second.error);
    }
  }

  Polynomial sum(Polynomial left, const Polynomial& right, double sign) {
    for (const auto& [monomial, part] : right) add(left, monomial, {sign * part.value, part.error});
    return left;
  }

  Coefficient times(Coefficient a, Coefficient b) {
    if (a.error == 0 && std::abs(a.value) == 1) return {a.value * b.value, b.error};
    if (b.error == 0 && std::abs(b.value) == 1) return {a.value * b.value, a.error};
    const double value = a.value * b.value;
    return rounded(value, std::fma(a.value, b.value, -value),
                   a.error * std::abs(b.value) + b.error * std::abs(a.value));
  }

  Polynomial product(const Polynomial& left, const Polynomial& right) {
    Polynomial result;
    graph_.spend(left.size() * right.size());
    if (left.empty() || right.empty()) cancelled_ = true;
    for (const auto& [leftFactors, a] : left) {
      for (const auto& [rightFactors, b] : right) {
        Monomial factors = leftFactors;
        for (const auto& [factor, power] : rightFactors) {
          if (factors[factor] * power < 0) cancelled_ = true;
          factors[factor] += power;
          if (factors[factor] == 0) factors.erase(factor);
        }
        add(result, factors, times(a, b));
      }
    }
    return result;
  }

  /// Of a single monomial.
  Polynomial reciprocal(const Polynomial& polynomial) {
    auto [factors, part] = std::pair<Monomial, Coefficient>(*polynomial.begin());
    for (auto& [factor, power] : factors) power = -power;
    const double value = 1 / part.value;
    return {{factors, rounded(value, std::fma(value, part.value, -1), part.error * value * value,
                              kDivisionUnits)}};
  }

  /// Adds the terms that make this one zero, whatever constants scale them.
  void addFactors(Term whole, std::set<Term>& factors) const {
    std::set<Term> seen = {kNoTerm};
    for (std::vector<Term> pending = {whole}; !pending.empty();) {
      const Term term = pending.back();
      pending.pop_back();
      if (!seen.insert(term).second || graph_.is(term, Kind::Const)) continue;
      const ir::Op op = Function::fromPayload(graph_[term].payload).op;
      if (isExpandable(term) && op != ir::Op::FAdd && op != ir::Op::FSub) {
        pending.insert(pending.end(), {graph_[term].operands[0], graph_[term].operands[1]});
      } else {
        factors.insert(term);
      }
    }
  }

  Polynomial definitionOf(Term term, std::set<Term>& divisors) {
    const Node node = graph_[term];
    const ir::Op op = Function::fromPayload(node.payload).op;
    const Polynomial left = polynomialOf(node.operands[0]);
    if (op == ir::Op::FNeg) return sum({}, left, -1);
    const Polynomial right = polynomialOf(node.operands[1]);
    if (op == ir::Op::FMul) return product(left, right);
    if (op != ir::Op::FDiv) return sum(left, right, op == ir::Op::FAdd ? 1 : -1);
    addFactors(node.operands[1], divisors);
    isTame_ = isTame_ && !right.empty();
    return right.empty() ? right : product(left, reciprocal(right));
  }

  void expand(Expression& side, Term term) {
    Polynomial result;
    for (const auto& [monomial, coefficient] : side.polynomial) {
      const int power = monomial.contains(term) ? monomial.at(term) : 0;
      Polynomial factor = power != 0 ? definitionOf(term, side.divisors) : Polynomial();
      // A divisor that is a sum stays as it is.
      if (power == 0 || std::abs(power) > kMaxPower || (power < 0 && factor.size() != 1)) {
        add(result, monomial, coefficient);
        continue;
      }
      if (power < 0) factor = reciprocal(factor);
      Monomial others = monomial;
      others.erase(term);
      Polynomial part = {{others, coefficient}};
      for (int count = 0; count < std::abs(power); ++count) part = product(part, factor);
      result = sum(std::move(result), part, 1);
    }
    side.polynomial = std::move(result);
    if (std::exchange(cancelled_, false)) side.cancels = true;
  }

  Graph& graph_;
  unsigned width_;
  ir::Flags flags_;
  Term last_ = UINT32_MAX;
  unsigned expansions_ = 0;
  bool isTame_ = true;
  /// In the side that is being expanded.
  bool cancelled_ = false;
};

} // namespace

double unitInLastPlace(double size, unsigned width) {
  const int leastExponent = width == 16 ? -14 : width == 32 ? -126 : -1022;
  return std::ldexp(1.0, std::max(std::ilogb(size), leastExponent) - fractionBits(width));
}

bool isRealArithmetic(const Node& node) {
  using ir::Op;
  constexpr ir::Flags kNeeded = ir::Reassociate | ir::NoSpecials;
  if (node.kind != Kind::Apply) return false;
  const Function function = Function::fromPayload(node.payload);
  const Op op = function.op;
  return function.role == Function::Role::Float && (function.flags & kNeeded) == kNeeded &&
         (op == Op::FAdd || op == Op::FSub || op == Op::FMul || op == Op::FDiv || op == Op::FNeg);
}

std::optional<RealEquality> compareAsReals(Graph& graph, Term operation, Term other) {
  Expander expander(graph, operation);
  Expression left = expander.start(operation);
  Expression right = expander.start(other);
  while (expander.step({&left, &right})) {
    expander.cancel(left.polynomial, right.polynomial);
    if (left.polynomial.empty() && right.polynomial.empty()) {
      return RealEquality{left.isWorseThan(right), right.isWorseThan(left)};
    }
  }
  return std::nullopt;
}

Term asRealConstant(Graph& graph, Term operation) {
  Expander expander(graph, operation);
  Expression whole = expander.start(operation);
  while (expander.step({&whole})) {
    const Polynomial& parts = whole.polynomial;
    if (parts.size() > (parts.contains({}) ? 1 : 0)) continue;
    const unsigned width = graph.width(operation);
    return graph.constant(width, ir::floatToBits(parts.empty() ? 0 : parts.at({}).value, width));
  }
  return kNoTerm;
}

} // namespace passproof::oracle::prover
