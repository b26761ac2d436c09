#pragma once

#include <cstdint>
#include <set>
#include <span>
#include <string>
#include <vector>

#include "passproof/fuzz/languages/glsl/glslang.h"

namespace passproof::fuzz::cross {

/// What a round trip through GLSL must know of the module that it starts from.
struct Survey {
  /// One for each entry point of a stage that GLSL has.
  std::vector<glsl::Target> targets;
  std::size_t entryPoints = 0;

  /// A function can reach one variable under two names, and is not told so. GLSL copies arguments
  /// in and out, which SPIR-V then allows.
  bool hasUndeclaredAliases = false;
  /// What makes its loops hard to write as GLSL's: `exit-phi`, `long-continue`, and `variable` for
  /// a load that must stay in its place among stores.
  std::set<std::string> loopHurdles;
};

/// Takes a valid module.
Survey surveyOf(std::span<const std::uint32_t> words);

} // namespace passproof::fuzz::cross
