#pragma once

#include <array>
#include <optional>
#include <string>

#include "passproof/ir/op.h"
#include "passproof/ir/spirv/in/index.h"

namespace passproof::ir::spirv {

/// What an entry point's execution modes allow of float operations.
class FloatRules {
public:
  /// Strict rules allow nothing, whatever the module says.
  explicit FloatRules(bool strict) : strict_(strict) {}

  /// Takes one of the modes that have a width as their operand. False for any other mode.
  bool addMode(spv::ExecutionMode mode, const Instruction& instruction);
  void addFastMathDefault(const Instruction& instruction, unsigned width, std::uint32_t mask);

  /// The fewest flags that give `op` all its freedoms, as a part of `source`, on floats of this
  /// width.
  [[nodiscard]] Flags flagsFor(const Index& index, const Instruction& source, Op op,
                               unsigned width) const;
  /// What the module demands of it beyond those flags, such as a rounding mode; most often nothing.
  [[nodiscard]] std::string demandsOn(const Index& index, const Instruction& source, Op op,
                                      unsigned width) const;
  /// Whether `source` must round toward zero to floats of this width.
  [[nodiscard]] bool roundsToZero(const Index& index, const Instruction& source,
                                  unsigned width) const;
  /// Names the modes, which bind moves and selects too, though those have no flags. Empty for
  /// Vulkan's defaults and for strict rules.
  [[nodiscard]] std::string describe() const;
  [[nodiscard]] bool isStrict() const { return strict_; }

  auto operator<=>(const FloatRules&) const = default;

private:
  struct Modes {
    bool keepsDenorms = false;
    bool flushesDenorms = false;
    bool keepsSpecials = false;
    bool roundsToEven = false;
    bool roundsToZero = false;
    std::uint32_t fastMath = 0;

    auto operator<=>(const Modes&) const = default;
  };

  /// The FPFastMathMode that holds, unless Vulkan's default does.
  [[nodiscard]] std::optional<std::uint32_t>
  fastMathOf(const Index& index, const Instruction& source, const Modes& modes) const;

  bool strict_;
  bool hasFastMathDefault_ = false;
  /// For 16, 32 and 64 bits.
  std::array<Modes, 3> modes_;
};

} // namespace passproof::ir::spirv
