#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <span>

#include "passproof/fuzz/generator/byte_source.h"
#include "passproof/fuzz/generator/profile.h"
#include "passproof/ir/module.h"

namespace passproof::fuzz {

/// A kind of pass for which a program is made. Such a program is small, has no generics, and
/// mostly needs no lowering.
enum class Focus : std::uint8_t { None, Folding, Loops, Memory, Control };

/// What a small program is about. It knows no pass: the caller picks one for the passes that it
/// runs.
enum class Topic : std::uint8_t {
  /// Generics, their members and arguments, known tables, and functions as arguments.
  Generics,
  /// Existentials, run-time tables, ids and payloads, both before and after their types are erased.
  Dispatch,
  /// Arrays as parameters and results, sized or not.
  Arrays,
  /// Variables, globals, buffers, pointers, and calls with effects.
  Memory,
  /// Branches, loops, exits, block parameters, and calls of small functions.
  Control,
  /// Operations on numbers and composites, in chains and on constants.
  Values,
};
inline constexpr std::array kTopics = {Topic::Generics, Topic::Dispatch, Topic::Arrays,
                                       Topic::Memory,   Topic::Control,  Topic::Values};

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
  bool specConstants = true;

  /// Existentials and run-time dispatch.
  bool dynamicDispatch = true;
  /// With one, `size` has no say.
  Focus focus = Focus::None;
  /// The odds that a program is for workgroups of several invocations, if the profile allows that.
  unsigned workgroupPercent = 25;
  FeatureProfile features;
  /// Asks for a small program, of 15 instructions or more, in which a few features of this topic
  /// collide. It may use all that the IR can say, so only `size` has a say besides. Its entry point
  /// is `main` and it ends, but it has buffers of its own, may have undefined behaviour on some
  /// inputs, and often cannot be written as SPIR-V.
  std::optional<Topic> topic;
};

/// The most words that a generated program reads from buffer 0.0, and that each of its invocations
/// writes to buffer 0.1.
inline constexpr std::uint32_t kInputWords = 16;
inline constexpr std::uint32_t kOutputWords = 16;
/// A program for workgroups may also use one word of buffer 0.2 for each invocation, and this many
/// of buffer 0.3 in all.
inline constexpr std::uint32_t kTotalWords = 4;
inline constexpr std::uint32_t kLargestWorkgroup = 16;

/// Any bytes give a valid program whose entry point is `main`. It ends, and is defined on every
/// input whose buffers have those lengths. One with a workgroup size has no race and no divergent
/// barrier in a dispatch along x, in subgroups of 4 or more; any other is for one invocation.
ir::Module generate(std::span<const std::uint8_t> bytes, const GeneratorSettings& settings = {});
ir::Module generate(ByteSource source, const GeneratorSettings& settings);

} // namespace passproof::fuzz
