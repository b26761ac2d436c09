#pragma once

#include <array>
#include <memory>

#include "passproof/fuzz/languages/form.h"

namespace passproof::fuzz {

/// Takes a binary. Throws `ir::Error`.
std::unique_ptr<Form> makeSpirvForm(const Program& program);

/// Two binaries that are mostly alike. Each edit is made to both, at instructions that correspond.
class SpirvPair {
public:
  /// Throws `ir::Error`.
  explicit SpirvPair(const std::array<Program, 2>& programs);
  SpirvPair(const SpirvPair&) = delete;
  SpirvPair& operator=(const SpirvPair&) = delete;
  ~SpirvPair();

  [[nodiscard]] Size size() const;
  /// How many instructions have no counterpart that takes the counterparts of their operands.
  [[nodiscard]] std::size_t difference() const;
  [[nodiscard]] static std::size_t transformationCount();
  [[nodiscard]] std::size_t editCount(std::size_t transformation) const;
  /// Throws `ir::Error` and `std::out_of_range` if the edits cannot be made.
  [[nodiscard]] std::array<Program, 2> edited(const EditRange& range) const;

private:
  struct State;
  std::unique_ptr<State> state_;
};

} // namespace passproof::fuzz
