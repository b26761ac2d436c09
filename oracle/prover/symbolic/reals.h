#pragma once

#include <map>
#include <optional>
#include <utility>
#include <vector>

#include "passproof/ir/op.h"
#include "passproof/oracle/prover/terms/graph.h"

namespace passproof::oracle::prover {

/// Float arithmetic that may use any identity of the reals. Each result is the term for its
/// polynomial in one fixed order of evaluation, so what differs only by those identities is one
/// term.
class Reals {
public:
  explicit Reals(Graph& graph) : graph_(graph) {}

  /// `kNoTerm` for other opcodes, and where the polynomial would be large or hold a special value.
  Term result(ir::Op op, ir::Flags flags, std::array<Term, 3> operands);

private:
  /// By sorted factors, the coefficient, which is not zero.
  using Polynomial = std::map<std::vector<Term>, double>;

  [[nodiscard]] Polynomial polynomialOf(Term term) const;
  [[nodiscard]] double rounded(double value) const;
  [[nodiscard]] Polynomial sum(Polynomial left, const Polynomial& right) const;
  [[nodiscard]] Polynomial product(const Polynomial& left, const Polynomial& right) const;
  [[nodiscard]] std::optional<Polynomial> combine(ir::Op op, std::array<Term, 3> operands) const;
  Term termOf(const Polynomial& polynomial);

  Graph& graph_;
  // Of the operation in hand.
  unsigned width_ = 0;
  ir::Flags flags_ = 0;
  std::map<std::pair<Term, ir::Flags>, Polynomial> known_;
};

} // namespace passproof::oracle::prover
