#pragma once

#include <functional>
#include <vector>

#include "passproof/ir/slang/in/duals.h"
#include "passproof/ir/slang/in/ports.h"

namespace passproof::ir::slang::in {

class Program;

/// A call of a function that has a derivative of its author's own, which is believed.
struct CustomCall {
  /// The function, as it is declared and as it was imported.
  const Term* callee = nullptr;
  Inst* func = nullptr;
  /// For their types and handles.
  std::vector<Value> arguments;
};

/// Each gives the dual of the call's function, which calls `derivative`.
Inst* dualByForward(Program& program, const CustomCall& call, const Term* derivative,
                    Direction direction);
Inst* dualByBackward(Program& program, const CustomCall& call, const Term* derivative);

/// A custom backward derivative need not be linear, and often adds to a buffer. So it must be
/// called once, with the true adjoint of its results. Those are found by running the dual once for
/// each result of each such call, last call first, with a tangent of 1 at that result alone.
class Sweep {
public:
  explicit Sweep(Builder& builder);

  /// For `DualOperands::sweep`.
  [[nodiscard]] Inst* state() const { return state_; }
  /// `run` calls the dual with no tangents, and gives what `gradient` would be given.
  void callCustomDerivatives(const std::function<Inst*()>& run);
  /// `run` calls the dual, and gives the sum of its outputs' tangents, each times its adjoint. This
  /// adds the part that flows through custom derivatives.
  Inst* gradient(const std::function<Inst*()>& run);

private:
  Inst* runChoosing(Inst* slot, const std::function<Inst*()>& run);

  Builder& builder_;
  Inst* state_;
};

} // namespace passproof::ir::slang::in
