#pragma once

#include <cstddef>
#include <optional>

#include <spirv/unified1/spirv.hpp11>

// Where SPIR-V's grammar puts an opcode's operands that are no ids. Positions leave out the result
// type and the result, as those of an `Instruction` do.

namespace passproof::ir::spirv {

/// Such as the first index of an `OpCompositeExtract`.
std::optional<std::size_t> firstLiteralInteger(spv::Op opcode);
/// Says whether a subgroup operation reduces or scans.
std::optional<std::size_t> groupOperationAt(spv::Op opcode);

} // namespace passproof::ir::spirv
