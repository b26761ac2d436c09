#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "passproof/ir/builder.h"
#include "passproof/ir/slang/import.h"
#include "passproof/ir/spirv/in/float_rules.h"

namespace passproof::ir::slang::in {

/// Builds what the SPIR-V importer would for one instruction, so that an operation means the same,
/// with the same float flags, in a snapshot and in the SPIR-V made from it.
class SpirvOperations {
public:
  explicit SpirvOperations(const ImportOptions& options);

  [[nodiscard]] const spirv::FloatRules& rules() const { return rules_; }
  /// Says whether the arithmetic that follows is declared `precise`.
  void markPrecise(bool isPrecise) { isMarked_ = isPrecise; }

  /// As Slang emits its own arithmetic opcodes, which alone heed `-fp-mode precise`.
  Inst* arithmetic(Builder& builder, spv::Op opcode, Inst* type, InstSpan values) const;
  /// `literals` follow the values.
  Inst* plain(Builder& builder, spv::Op opcode, Inst* type, InstSpan values,
              std::span<const std::uint32_t> literals = {}) const;
  /// An instruction of GLSL.std.450.
  Inst* extended(Builder& builder, std::uint32_t number, Inst* type, InstSpan values) const;

private:
  /// `words` has the opcode, the two ids and any words before the values.
  Inst* translate(Builder& builder, std::vector<std::uint32_t> words, Inst* type, InstSpan values,
                  std::span<const std::uint32_t> literals) const;

  spirv::Index index_;
  spirv::FloatRules rules_;
  bool isPrecise_;
  bool isMarked_ = false;
};

} // namespace passproof::ir::slang::in
