#pragma once

#include <map>
#include <tuple>
#include <vector>

#include "passproof/ir/inst.h"
#include "passproof/oracle/prover/symbolic/integers.h"
#include "passproof/oracle/prover/terms/functions.h"
#include <span>

namespace passproof::oracle::prover {

/// The float operations of both programs of a pair.
///
/// An operation is an uninterpreted function whose name includes its flags, so loosening them makes
/// another function.
///
/// Where an identity makes an operation the same term as another, what it may have lost would be
/// lost to the proof too: `after` could put `a * b / b` for any `a`. So the result is then
/// undefined under an uninterpreted condition. That is no freedom for `before`, as the condition
/// may be false, but `after` may have the loss only in the places where `before` has it.
class Floats {
public:
  Floats(Graph& graph, std::span<const ir::Inst* const> entries);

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

  struct Simplest {
    Term bits = kNoTerm;
    /// Whether this is no longer the operation that was asked for.
    bool isOther = false;
    /// See `RealEquality`.
    bool isWorse = false;
    /// It differs from the operation only in a denormal, the sign of a zero or a NaN.
    bool isNearlyExact = false;
  };

  bool settlePrecision(Side side, Operation& operation, Operands& operands);
  [[nodiscard]] bool mayBecome(const Operation& operation, Term result) const;
  Term undefinedOperands(const Operation& operation);
  Term apply(Function::Role role, const Operation& operation, const Operands& operands,
             bool mayErase);
  Term identity(const Operation& operation, const Operands& operands);
  Simplest simplest(Side side, const Operation& operation, const Operands& operands);
  Term withoutLostRoundings(const Operation& operation, const Operands& operands, Term undefined);
  Term lossOf(const Operation& operation, const Operands& operands, Simplest result, bool tookLoss);

  Graph& graph_;
  /// The flags that every float operation of both modules has.
  ir::Flags everywhere_ = ir::kVulkanFloat;
  /// By operation, and its operands without their relaxed copies.
  std::map<std::tuple<ir::Op, unsigned, Operands>, std::vector<Precision>> seen_;
  /// The flags that all operations of `before` had.
  std::optional<ir::Flags> commonFlags_;
  /// What the loose operations of `before` gave, with their flags.
  std::multimap<Term, ir::Flags> resultsSeen_;
  /// By value and flags, the condition that marks the value as rounded by an operation that is
  /// gone.
  std::map<std::pair<Term, ir::Flags>, Term> lostRoundings_;
};

} // namespace passproof::oracle::prover
