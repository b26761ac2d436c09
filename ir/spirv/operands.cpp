#include "passproof/ir/spirv/operands.h"

#include <string_view>

namespace passproof::ir::spirv {
namespace {

struct LiteralOperand {
  unsigned opcode;
  unsigned position;
  std::string_view kind;
};

// NOLINTNEXTLINE(modernize-avoid-c-arrays): the table decides the length.
constexpr LiteralOperand kLiteralOperands[] = {
#include "spirv_literals.inc"
};

std::optional<std::size_t> firstOfKind(spv::Op opcode, std::string_view kind) {
  for (const LiteralOperand& row : kLiteralOperands) {
    if (row.opcode == static_cast<unsigned>(opcode) && row.kind == kind) return row.position;
  }
  return std::nullopt;
}

} // namespace

std::optional<std::size_t> firstLiteralInteger(spv::Op opcode) {
  return firstOfKind(opcode, "LiteralInteger");
}

std::optional<std::size_t> groupOperationAt(spv::Op opcode) {
  return firstOfKind(opcode, "GroupOperation");
}

} // namespace passproof::ir::spirv
