#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <unordered_map>
#include <unordered_set>
#include <utility>
#include <vector>

#include "passproof/ir/builder.h"
#include "passproof/ir/slang/in/budget.h"

namespace passproof::ir::slang::in {

/// Which of Slang's derivatives a dual function serves. All push tangents forward, but they
/// believe different custom derivatives. `Sweep` is `Backward` where a custom one is met.
enum class Direction : std::uint8_t { Forward, Backward, Sweep };

/// The parameters of a dual function, or the arguments of a call of one.
struct DualOperands {
  std::vector<Inst*> primals;
  /// Of the same types. Null where there is none, and in a call also where it is zero.
  std::vector<Inst*> tangents;
  /// Points to a bool; see `Partials`.
  Inst* spoiled = nullptr;
  /// Points to the state of a sweep, in that direction only; see custom_derivatives.h.
  Inst* sweep = nullptr;
};

/// A result and its tangent. Either is null if there is none.
struct DualValue {
  Inst* primal = nullptr;
  Inst* tangent = nullptr;
};

/// Rewrites imported functions to compute on dual numbers. A tangent has its value's own type, so
/// it goes through composites, variables and calls just as the value does. Only local memory has
/// tangents.
class Duals {
public:
  /// What stands for one call's callee. `dual` gives null where its own body will do.
  struct Custom {
    std::function<Inst*(Direction)> dual;
    bool needsSweep = false;
  };

  /// With `packsFloats`, integers have tangents too, as they may be the words of an existential.
  Duals(Budget& budget, bool packsFloats) : budget_(budget), packsFloats_(packsFloats) {}

  /// No tangent comes out of this instruction, nor through it if it is a pointer.
  void cut(const Inst* inst) { cuts_.insert(inst); }
  void redirect(const Inst* call, Custom custom) { customs_[call] = std::move(custom); }
  [[nodiscard]] std::unordered_set<const Inst*>& cuts() { return cuts_; }

  bool hasTangent(Inst* type);
  /// Whether a call that `func` reaches has a custom backward derivative.
  bool needsSweep(const Inst& func);

  Inst* of(Inst* func, Direction direction);
  /// The dual of a function whose derivative is taken to be zero.
  Inst* constant(Inst* func, Direction direction);
  /// An empty function with the signature of `func`'s dual.
  std::pair<Inst*, DualOperands> declare(const Inst& func, Direction direction);

  DualValue call(Builder& builder, Inst* dual, const DualOperands& arguments);
  void giveBack(Builder& builder, DualValue result);

private:
  class Rewriter;

  DualOperands extend(Inst* func, Direction direction);

  Budget& budget_;
  bool packsFloats_;
  std::unordered_set<const Inst*> cuts_;
  std::unordered_map<const Inst*, Custom> customs_;
  std::map<std::pair<const Inst*, Direction>, Inst*> duals_;
  /// Of the functions that they are the duals of.
  std::unordered_map<const Inst*, Inst*> primalResults_;
  std::unordered_map<const Inst*, bool> hasTangent_;
};

/// The type that `DualOperands::sweep` points to.
Inst* sweepType(Module& module);
/// Zero, for null.
Inst* orZero(Inst* tangent, Inst* type);

} // namespace passproof::ir::slang::in
