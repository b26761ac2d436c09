#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "passproof/fuzz/check/checker.h"
#include "passproof/fuzz/languages/spirv/shaders.h"

// What an engine's raw input stands for. Its first bytes choose passes, and the rest a program.

namespace passproof::fuzz {

struct EngineTrial {
  PassList passes;
  /// IR text, which may have yet to be lowered, or a SPIR-V binary.
  Program program;
};

/// The part that chooses passes. It is skipped where the passes are fixed.
std::string_view orderBytesOf(std::string_view input);
/// A generated program for these passes, or a mutant of one of `shaders`.
Program programOfInput(const Compiler& compiler, std::string_view input, const PassList& passes,
                       std::span<const Shader> shaders = {});

/// The input with its passes, the end of its program or all of it chosen anew, in at most `room`
/// bytes. For half of all seeds it is unset, and the engine should make one of its own small
/// changes. Those alone stay near the first inputs, as an engine gets through only a few in a
/// second.
std::optional<std::string> redrawn(std::string_view input, std::size_t room, std::uint64_t seed);

/// What an engine target for `checker`'s compiler and passes runs on this input.
EngineTrial decodeEngineInput(Checker& checker, std::string_view input);

} // namespace passproof::fuzz
