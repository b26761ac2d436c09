#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include <spirv/unified1/spirv.hpp11>

// Splits words into instructions without a grammar, so that enumerants newer than the linked
// SPIRV-Tools do no harm. Every access is checked.

namespace passproof::ir::spirv {

using Id = std::uint32_t;

inline constexpr std::size_t kHeaderWords = 5;

/// A view of one instruction. Operands are the words after its result type and result id.
class Instruction {
public:
  /// `words` starts with the opcode's word, and lies `offset` words into the module.
  Instruction(std::span<const std::uint32_t> words, std::size_t offset);

  [[nodiscard]] spv::Op opcode() const { return opcode_; }
  [[nodiscard]] bool is(spv::Op opcode) const { return opcode_ == opcode; }
  /// These two are 0 where there is none, and for an opcode that is not known.
  [[nodiscard]] Id type() const { return type_; }
  [[nodiscard]] Id result() const { return result_; }
  [[nodiscard]] std::size_t offset() const { return offset_; }

  [[nodiscard]] std::size_t size() const { return operands_.size(); }
  /// Throws `Unsupported` if there is no such operand.
  std::uint32_t operator[](std::size_t index) const;
  /// The operands from `first` on; empty if there are none.
  [[nodiscard]] std::span<const std::uint32_t> from(std::size_t first) const;
  /// The literal string that starts at this operand.
  [[nodiscard]] std::string string(std::size_t first) const;

  /// The operation that an `OpSpecConstantOp` holds, as an instruction of its own.
  [[nodiscard]] Instruction embedded() const;

  /// For messages: `OpIAdd %7`, or `OpStore at word 120`.
  [[nodiscard]] std::string describe() const;

private:
  spv::Op opcode_;
  Id type_ = 0;
  Id result_ = 0;
  std::size_t offset_;
  std::span<const std::uint32_t> operands_;
};

/// Throws `Error` if the header is missing or wrong, or the module is cut short.
std::vector<Instruction> readInstructions(std::span<const std::uint32_t> words);

} // namespace passproof::ir::spirv
