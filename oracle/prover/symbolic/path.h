#pragma once

#include <vector>

#include "passproof/oracle/prover/symbolic/trace.h"

namespace passproof::oracle::prover {

/// Thrown for undefined behaviour on the whole of the current path.
struct Trap {};

/// The condition on which control is at the instruction that is being evaluated.
class Path {
public:
  Path(Graph& graph, std::vector<Hazard>& hazards) : graph_(graph), hazards_(hazards) {}

  [[nodiscard]] Term condition() const { return condition_; }
  [[nodiscard]] bool isDead() const { return condition_ == kFalse; }
  void moveTo(Term condition) { condition_ = condition; }

  /// The same scalar, simplified for the inputs that take this path.
  [[nodiscard]] Scalar narrow(Scalar scalar) const { return narrowed(graph_, condition_, scalar); }

  /// Notes undefined behaviour on the part of the path where `cause` holds.
  void hazard(Term cause) {
    const Term happens = graph_.both(cause, condition_);
    if (happens != kFalse) hazards_.push_back({happens, cause});
  }
  /// Ends the whole path in undefined behaviour.
  void trap() {
    hazard(kTrue);
    condition_ = kFalse;
  }

private:
  Graph& graph_;
  std::vector<Hazard>& hazards_;
  Term condition_ = kTrue;
};

} // namespace passproof::oracle::prover
