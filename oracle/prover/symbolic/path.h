#pragma once

#include <vector>

#include "passproof/oracle/prover/symbolic/trace.h"

namespace passproof::oracle::prover {

/// Thrown for undefined behaviour on the whole of the current path.
struct Trap {};

/// The condition on which control is at the instruction that is being evaluated.
class Path {
public:
  Path(Graph& graph, Trace& trace, const Steering& steering, UndefinedUses& uses)
      : graph_(graph), trace_(trace), steering_(steering), uses_(uses) {
    uses.startSide();
  }

  [[nodiscard]] Term condition() const { return condition_; }
  [[nodiscard]] bool isDead() const { return condition_ == kFalse; }
  void moveTo(Term condition) { condition_ = condition; }

  /// The same scalar, simplified for the inputs that take this path.
  [[nodiscard]] Scalar narrow(Scalar scalar) const { return narrowed(graph_, condition_, scalar); }

  /// For the operands of anything that does more than move them.
  void consume(std::span<Scalar> operands) { uses_.consume(operands); }

  /// Notes undefined behaviour on the part of the path where `cause` holds.
  void hazard(Term cause) {
    const Term happens = graph_.both(cause, condition_);
    if (happens != kFalse) trace_.hazards.push_back({happens, cause});
  }
  /// The same for a hazard that is not certain.
  void risk(Hazard::Risk kind, Term subject, Term cause = kTrue, std::uint32_t port = 0) {
    const Term happens = graph_.both(cause, condition_);
    if (happens != kFalse) trace_.hazards.push_back({happens, cause, kind, subject, port});
  }
  /// For a value that steers the run. Returns when it can be anything at all, and notes the risk
  /// that it is undefined in any other way.
  Term whollyUndefined(const Scalar& value) {
    if (graph_.isZero(value.undefined)) return kFalse;
    const Term free = freeBits(graph_, value);
    const Term whole = graph_.binary(Kind::Eq, free, graph_.ones(graph_.width(free)));
    risk(Hazard::Risk::Undefined, graph_.resize(value.bits, 64),
         graph_.without(graph_.nonZero(value.undefined), whole));
    return whole;
  }
  /// When a condition is undefined. That leaves out the inputs on which `before` branches on it:
  /// there it is defined, or else anything is right.
  Term undefinedUnlessSteering(const Scalar& condition) {
    if (condition.undefined == kFalse) return kFalse;
    const auto known = steering_.find(graph_.resize(condition.bits, 64));
    return known == steering_.end()
               ? condition.undefined
               : graph_.assuming(condition_, graph_.without(condition.undefined, known->second));
  }
  /// Gives `Scalar::constrained` for what is computed from undefined bits.
  Term constrain() {
    trace_.constrainsUndefined = true;
    return kTrue;
  }
  /// Ends the whole path in undefined behaviour.
  void trap() {
    hazard(kTrue);
    condition_ = kFalse;
  }

private:
  Graph& graph_;
  Trace& trace_;
  const Steering& steering_;
  UndefinedUses& uses_;
  Term condition_ = kTrue;
};

} // namespace passproof::oracle::prover
