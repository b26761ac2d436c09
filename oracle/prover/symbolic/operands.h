#pragma once

#include <functional>
#include <utility>

#include "passproof/oracle/prover/symbolic/frame.h"
#include "passproof/oracle/prover/symbolic/path.h"

namespace passproof::oracle::prover {

/// Finds the types and values that instructions refer to. Throws `Trap` for one whose use is
/// undefined behaviour.
class Operands {
public:
  /// Gives the value of what is outside any frame.
  using Materialise = std::function<Value(const Static&)>;

  Operands(Graph& graph, Statics& statics, const Plans& plans, const Path& path,
           Materialise materialise)
      : graph_(graph), statics_(statics), plans_(plans), path_(path),
        materialise_(std::move(materialise)) {}

  const Type& typeOf(const ir::Inst& value, Environment environment);
  Value valueOf(const ir::Inst& value, Environment environment, const Frame* frame);
  /// The first leaf, narrowed to the path and exposed.
  Scalar scalarOf(const ir::Inst& value, Environment environment, const Frame* frame);

private:
  Graph& graph_;
  Statics& statics_;
  const Plans& plans_;
  const Path& path_;
  Materialise materialise_;
};

/// One instruction, with all that its types depend on bound. Reading an operand may make terms, and
/// their order steers the solver, so the order of reads matters.
class Site {
public:
  /// There is no frame outside functions.
  Site(Operands& operands, const ir::Inst& inst, Environment environment = nullptr,
       const Frame* frame = nullptr)
      : operands_(operands), inst_(inst), environment_(environment), frame_(frame) {}

  [[nodiscard]] const ir::Inst& inst() const { return inst_; }
  [[nodiscard]] const Type& type() const { return typeOf(inst_); }

  [[nodiscard]] Value operand(std::size_t index) const { return valueOf(*inst_.operand(index)); }
  [[nodiscard]] const Type& operandType(std::size_t index) const {
    return typeOf(*inst_.operand(index));
  }
  /// The operand's first leaf, narrowed to the path and exposed.
  [[nodiscard]] Scalar scalarOperand(std::size_t index) const {
    return operands_.scalarOf(*inst_.operand(index), environment_, frame_);
  }

  /// For any value in scope here.
  [[nodiscard]] Value valueOf(const ir::Inst& value) const {
    return operands_.valueOf(value, environment_, frame_);
  }
  [[nodiscard]] const Type& typeOf(const ir::Inst& value) const {
    return operands_.typeOf(value, environment_);
  }

private:
  Operands& operands_;
  const ir::Inst& inst_;
  Environment environment_;
  const Frame* frame_;
};

} // namespace passproof::oracle::prover
