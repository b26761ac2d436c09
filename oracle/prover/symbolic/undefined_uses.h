#pragma once

#include <map>
#include <span>
#include <vector>

#include "passproof/oracle/prover/symbolic/value.h"

namespace passproof::oracle::prover {

/// Each use of an `undef` may see other bits, so `undef + undef` can be odd. A use gets a variable
/// of its own. `before` may choose its bits, and takes those of the like use in `after`: the one
/// with the same operands, and as many such uses before it.
class UndefinedUses {
public:
  explicit UndefinedUses(Graph& graph) : graph_(graph) {}

  /// For an evaluation that serves only a guess.
  void turnOff() { isOff_ = true; }
  void startSide() { counts_.clear(); }
  /// Gives the operands of one operation their bits. Those that are `kNoTerm` are passed over.
  void consume(std::span<Scalar> operands);
  [[nodiscard]] bool isEmpty() const { return variables_.empty(); }

private:
  [[nodiscard]] bool mayHoldUndefined(const Scalar& operand) const;
  Term replaced(Term bits, const std::vector<Term>& operands);

  Graph& graph_;
  bool isOff_ = false;
  std::map<std::vector<Term>, std::uint32_t> counts_;
  std::map<std::pair<std::vector<Term>, std::uint32_t>, std::uint32_t> variables_;
};

} // namespace passproof::oracle::prover
