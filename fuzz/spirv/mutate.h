#pragma once

#include <cstdint>
#include <optional>
#include <span>

#include "passproof/fuzz/compilers/compiler.h"

// SPIR-V is varied on its own instructions, because most of its spellings have no counterpart in
// the IR. Any bytes will do for the choices.

namespace passproof::fuzz {

/// The same valid program, spelt in some of the other ways that SPIR-V allows.
Program respelled(const Program& binary, std::span<const std::uint8_t> bytes);

/// A shader that is much like this one, but need not compute the same. It is nearly always valid
/// if this one is. Unset if this one is too malformed to edit.
std::optional<Program> mutantOf(const Program& binary, std::span<const std::uint8_t> bytes);

/// A program that is likely to give these passes of spirv-opt work. It is SPIR-V, or else IR that
/// has yet to be lowered.
Program programForPasses(const PassList& passes, std::span<const std::uint8_t> bytes);

} // namespace passproof::fuzz
