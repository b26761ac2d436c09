#pragma once

#include <array>
#include <cstdint>

#include "passproof/ir/op.h"
#include "passproof/oracle/prover/terms/graph.h"

namespace passproof::oracle::prover {

/// Names the function of an `Apply` term. A proof holds whatever it computes; the simulator and
/// constant folding take its value from the interpreter.
struct Function {
  enum class Role : std::uint8_t {
    Float,      ///< The result of a float operation, with one bit pattern for every NaN.
    Undefined,  ///< Whether that result is undefined.
    Traps,      ///< Whether the operation has undefined behaviour.
    Relaxed,    ///< Its first operand, as relaxed precision may have changed it.
    Volatile,   ///< Its first operand, as the outside may have changed it.
    Record,     ///< A record, such as the history of effects, with more in it; see outside.h.
    Unknown,    ///< What the outside gives for a record. `op` is the opcode of its type.
    Collective, ///< A function of its own for each term, which is both its operand and its `port`.
  };

  Role role = Role::Float;
  ir::Op op = ir::Op::Const;
  ir::Flags flags = 0;
  /// The `ir::MathFunction`; for `Traps`, the width of the integer.
  std::uint8_t detail = 0;
  std::uint32_t port = 0;

  static Function fromPayload(std::uint64_t payload);
  [[nodiscard]] Node node(unsigned width, std::array<Term, 3> operands) const;
  Term apply(Graph& graph, unsigned width, std::array<Term, 3> operands) const {
    return graph.make(node(width, operands));
  }
  [[nodiscard]] std::uint64_t evaluate(Shape shape, std::uint64_t a, std::uint64_t b,
                                       std::uint64_t c) const;
};

} // namespace passproof::oracle::prover
