#pragma once

#include <map>
#include <tuple>
#include <vector>

#include "passproof/oracle/prover/symbolic/integers.h"
#include "passproof/oracle/prover/terms/functions.h"

namespace passproof::oracle::prover {

/// The float operations of both programs of a pair.
///
/// An operation is an uninterpreted function whose name includes its flags, so loosening them makes
/// another function.
class Floats {
public:
  explicit Floats(Graph& graph) : graph_(graph) {}

  Outcome operation(Side side, Operation operation);

private:
  using Operands = std::array<Term, 3>;

  /// How `before` did an operation.
  struct Precision {
    ir::Flags flags;
    /// With their relaxed copies.
    Operands operands;

    bool operator==(const Precision&) const = default;
  };

  bool settlePrecision(Side side, Operation& operation, Operands& operands);
  [[nodiscard]] bool mayBecome(const Operation& operation, Term result) const;
  Term undefinedOperands(const Operation& operation);
  Term apply(Function::Role role, const Operation& operation, const Operands& operands,
             bool mayErase);
  Term identity(const Operation& operation, const Operands& operands);
  Term simplest(Side side, const Operation& operation, const Operands& operands);

  Graph& graph_;
  /// By operation, and its operands without their relaxed copies.
  std::map<std::tuple<ir::Op, unsigned, Operands>, std::vector<Precision>> seen_;
  /// The flags that all operations of `before` had.
  std::optional<ir::Flags> commonFlags_;
  /// What the loose operations of `before` gave, with their flags.
  std::multimap<Term, ir::Flags> resultsSeen_;
};

} // namespace passproof::oracle::prover
