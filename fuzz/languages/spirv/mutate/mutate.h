#pragma once

#include <cstdint>
#include <optional>
#include <span>

#include "passproof/fuzz/generator/generate.h"
#include "passproof/fuzz/languages/program.h"

// SPIR-V is varied on its own instructions, because most of its spellings have no counterpart in
// the IR. Any bytes will do for the choices.

namespace passproof::fuzz {

/// The same valid program, spelt in some of the other ways that SPIR-V allows.
Program respelled(const Program& binary, std::span<const std::uint8_t> bytes);

/// A shader that is much like this one, but need not compute the same. It is nearly always valid
/// if this one is. Unset if this one is too malformed to edit.
std::optional<Program> mutantOf(const Program& binary, std::span<const std::uint8_t> bytes);
std::optional<Program> mutantOf(const Program& binary, ByteSource source);

/// What a program should be rich in, to give some pass work.
struct Aim {
  /// Unset if any kind of program will do.
  std::optional<Focus> focus;
  bool specConstantOps = false;
  /// Roughly the most instructions.
  std::uint32_t size = 200;
};

/// A generated program that keeps to `settings`, in many spellings and with some additions. It is
/// SPIR-V, or else IR that has yet to be lowered.
Program generateSpirv(std::span<const std::uint8_t> bytes, GeneratorSettings settings,
                      const Aim& aim = {});
Program generateSpirv(ByteSource choices, GeneratorSettings settings, const Aim& aim);

} // namespace passproof::fuzz
