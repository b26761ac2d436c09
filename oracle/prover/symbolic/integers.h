#pragma once

#include <array>

#include "passproof/ir/op.h"
#include "passproof/oracle/prover/symbolic/value.h"

namespace passproof::oracle::prover {

/// One lane of a lanewise instruction.
struct Operation {
  ir::Op op;
  ir::Flags flags = 0;
  /// Of the result.
  unsigned width = 0;
  /// Those that it lacks are empty. The name of a `math` function is not among them.
  std::array<Scalar, 4> operands{};
  /// For `math`, the `ir::MathFunction`.
  std::uint8_t function = 0;
};

struct Outcome {
  Scalar value;
  /// When the operation has undefined behaviour.
  Term trap = kFalse;
};

/// For the opcodes of `isIntegerOp`.
Outcome integerOperation(Graph& graph, Side side, const Operation& operation);

} // namespace passproof::oracle::prover
