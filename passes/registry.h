#pragma once

#include <cstdint>
#include <functional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "passproof/passes/pass.h"

namespace passproof::passes {

std::span<const Pass> allPasses();
/// Null if there is none.
const Pass* findPass(std::string_view name);

struct Pipeline {
  std::string_view name;
  std::string_view help;
  std::vector<std::string_view> passes;
};

/// `optimize` and `lower`.
std::span<const Pipeline> allPipelines();

/// Replaces each pipeline's name by its passes. Throws `ir::Error` for an unknown name.
std::vector<std::string> expandPipelines(const std::vector<std::string>& names);

/// A random order of passes in which each one's needs are met, whatever the program. `below(n)`
/// gives a number under `n`.
std::vector<std::string> randomPipeline(const std::function<std::uint32_t(std::uint32_t)>& below);

/// Runs one pass on a verified module. Throws `ir::Error`, naming what to run first, if the module
/// is not in a form that the pass needs, or if the pass declines it.
Changed runPass(const Pass& pass, ir::Module& module);

} // namespace passproof::passes
