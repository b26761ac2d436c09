#pragma once

#include <string_view>

#include "passproof/fuzz/check/checker.h"

// What an engine's raw input stands for. Its first bytes choose passes, and the rest a program.

namespace passproof::fuzz {

struct EngineTrial {
  PassList passes;
  /// As IR text, whatever the compiler takes.
  Program program;
};

/// The part that chooses built-in passes. It is skipped where the passes are fixed.
std::string_view orderBytesOf(std::string_view input);
Program programOfInput(std::string_view input, bool forVulkan);

/// What an engine target for `checker`'s compiler and passes runs on this input.
EngineTrial decodeEngineInput(Checker& checker, std::string_view input);

} // namespace passproof::fuzz
