#pragma once

#include <array>
#include <cstdint>
#include <optional>

#include "passproof/ir/op.h"

namespace passproof::passes {

struct LaneOperands {
  /// Zero-extended.
  std::array<std::uint64_t, 4> bits{};
  /// Of the first operand.
  unsigned width = 0;
  unsigned resultWidth = 0;
};

/// One lane of a lanewise operation, to be cut to the result's width. Nothing where the operation
/// is undefined on these operands, or has no one right result.
std::optional<std::uint64_t> foldLane(ir::Op op, const LaneOperands& operands);

} // namespace passproof::passes
