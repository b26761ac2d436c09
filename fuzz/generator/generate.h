#pragma once

#include <cstdint>
#include <span>

#include "passproof/fuzz/generator/profile.h"
#include "passproof/ir/module.h"

namespace passproof::fuzz {

/// A kind of pass for which a program is made. Such a program is small, has no generics, and
/// mostly needs no lowering.
enum class Focus : std::uint8_t { None, Folding, Loops, Memory, Control };

struct GeneratorSettings {
  /// Roughly the number of instructions.
  std::uint32_t size = 300;
  /// The program is for a compiler that takes SPIR-V: it uses nothing that cannot be lowered, and
  /// nothing that Vulkan leaves open. Its floats may have Vulkan's freedoms.
  bool forVulkan = false;
  /// The program is for `ir::slang::print`: it keeps to what Slang can say, and has its own
  /// features such as enums and optionals. Implies `forVulkan`.
  bool forSlang = false;
  bool floats = true;
  /// Existentials and run-time dispatch.
  bool dynamicDispatch = true;
  /// With one, `size` has no say.
  Focus focus = Focus::None;
  FeatureProfile features;
};

/// The most words that a generated program reads from buffer 0.0, and writes to buffer 0.1.
inline constexpr std::uint32_t kInputWords = 16;
inline constexpr std::uint32_t kOutputWords = 16;

/// Any bytes give a valid program whose entry point is `main`. It ends, and is defined on every
/// input whose buffers have those lengths.
ir::Module generate(std::span<const std::uint8_t> bytes, const GeneratorSettings& settings = {});

} // namespace passproof::fuzz
