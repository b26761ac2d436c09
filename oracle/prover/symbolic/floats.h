#pragma once

#include <map>
#include <tuple>
#include <unordered_map>
#include <vector>

#include "passproof/oracle/prover/symbolic/integers.h"
#include "passproof/oracle/prover/symbolic/reals.h"
#include "passproof/oracle/prover/terms/functions.h"

namespace passproof::oracle::prover {

/// The float operations of both programs of a pair.
///
/// An operation is an uninterpreted function whose name includes its flags, so loosening them makes
/// another function. A NaN result has its sign and fraction undefined, but is still known as a NaN.
class Floats {
public:
  explicit Floats(Graph& graph) : graph_(graph), reals_(graph) {}

  Outcome operation(Side side, Operation operation);

  /// Whether a value is a NaN, for every choice of its undefined bits that arithmetic could make.
  Term isSurelyNan(Scalar value);

private:
  using Operands = std::array<Term, 3>;

  bool settleFlags(Side side, Operation& operation, const Operands& operands);
  Term isNan(Term bits);
  Term undefinedOperands(const Operation& operation);
  Term apply(Function::Role role, const Operation& operation, const Operands& operands,
             bool mayErase);
  Term identity(const Operation& operation, const Operands& operands);
  Term bitsOf(const Operation& operation, const Operands& operands, bool mayErase);

  Graph& graph_;
  Reals reals_;
  /// The flags with which `before` did each operation, and those that all its operations had.
  std::map<std::tuple<ir::Op, unsigned, Operands>, std::vector<ir::Flags>> flagsSeen_;
  std::optional<ir::Flags> commonFlags_;
  std::unordered_map<Term, Term> nanTests_;
};

} // namespace passproof::oracle::prover
