#pragma once

#include <optional>
#include <string>
#include <vector>

#include "passproof/fuzz/compilers/result.h"

namespace passproof::fuzz {

/// How to see a fault with a compiler's own tools alone.
struct Recipe {
  /// The program as a test for the compiler's own runner, which a finding keeps in place of its
  /// reduced source. Unset if the finding's `reduced` file will do.
  std::optional<Program> test;
  /// Each as its words. They run in the finding's folder.
  std::vector<std::vector<std::string>> commands;
};

/// For a compiler whose `commands` turn reduced.spv into out.spv. The first is assembled before
/// them, and the second validated after them if that shows the fault.
Recipe recipeForSpirv(const Result& fault, std::vector<std::vector<std::string>> commands);

} // namespace passproof::fuzz
