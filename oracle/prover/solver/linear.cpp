#include "passproof/oracle/prover/solver/linear.h"

#include <map>
#include <utility>

namespace passproof::oracle::prover {
namespace {

constexpr unsigned kMaxExpansions = 600;

/// Multiples of terms, a constant, and the way that each choice so far was taken to go.
struct LinearSum {
  std::map<Term, std::uint64_t> factors;
  std::uint64_t constant = 0;
  std::map<Term, bool> choices;
};

class Canceller {
public:
  Canceller(const Graph& graph, unsigned width) : graph_(graph), mask_(ir::lowMask(width)) {}

  /// Expands the newest term first, so that what two sums share cancels before it is expanded.
  bool isZero(LinearSum sum) {
    while (!sum.factors.empty()) {
      const auto [term, factor] = *sum.factors.rbegin();
      sum.factors.erase(term);
      if ((factor & mask_) == 0) continue;
      if (++expansions_ > kMaxExpansions || !expand(sum, graph_[term], factor)) return false;
    }
    return (sum.constant & mask_) == 0;
  }

private:
  /// Adds a multiple of a node in terms of older ones. False if it cannot vanish.
  bool expand(LinearSum& sum, const Node& node, std::uint64_t factor) {
    const auto [first, second, third] = node.operands;
    if (node.kind == Kind::Const) {
      sum.constant += factor * node.payload;
    } else if (node.kind == Kind::Add) {
      sum.factors[first] += factor;
      sum.factors[second] += factor;
    } else if (node.kind == Kind::Mul && graph_.is(second, Kind::Const)) {
      sum.factors[first] += factor * graph_[second].payload;
    } else if (node.kind == Kind::Xor && graph_.isOnes(second)) {
      sum.factors[first] -= factor;
      sum.constant -= factor;
    } else if (node.kind == Kind::Branch || node.kind == Kind::Select) {
      if (!sum.choices.contains(first)) {
        LinearSum other = sum;
        other.choices[first] = false;
        other.factors[third] += factor;
        if (!isZero(std::move(other))) return false;
        sum.choices[first] = true;
      }
      sum.factors[sum.choices.at(first) ? second : third] += factor;
    } else {
      return false;
    }
    return true;
  }

  const Graph& graph_;
  std::uint64_t mask_;
  unsigned expansions_ = 0;
};

} // namespace

bool areSameSum(const Graph& graph, Term left, Term right) {
  LinearSum difference;
  difference.factors[left] += 1;
  difference.factors[right] -= 1;
  return Canceller(graph, graph.width(left)).isZero(std::move(difference));
}

} // namespace passproof::oracle::prover
