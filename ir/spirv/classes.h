#pragma once

#include <cstdint>
#include <optional>

namespace passproof::ir::spirv {

/// The kinds of enumerant that qualify an instruction, as SPIR-V's grammar calls them. A value of
/// the last two is one bit of a mask.
enum class Qualifier : std::uint8_t { Decoration, ExecutionMode, MemoryAccess, FunctionControl };

enum class QualifierClass : std::uint8_t {
  /// Part of an operation or an access.
  Meaning,
  /// A precondition, whose breach is undefined behaviour. Its absence can be one too, as with
  /// `NonUniform`.
  Promise,
  /// The rest of the pipeline sees it, so it must stay as it is.
  Contract,
  /// Free to change.
  Hint,
  /// It belongs to kernels or to a vendor. A module that needs it
  /// is `unsupported`.
  Foreign,
};

/// Nothing for an enumerant that is newer than the table.
std::optional<QualifierClass> classOf(Qualifier kind, std::uint32_t value);
/// The bits of a mask that are foreign or unknown.
std::uint32_t foreignBits(Qualifier kind, std::uint32_t mask);

} // namespace passproof::ir::spirv
