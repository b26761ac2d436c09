#pragma once

#include "passproof/fuzz/compilers/compilation.h"
#include "passproof/ir/module.h"
#include <optional>
#include <string>
#include <string_view>

// Holds a pass to what it is meant to do, where that is not just to keep the meaning.

namespace passproof::fuzz {

/// Copies of the modules around a step, without what the step is meant to change. What is left of
/// `after` must refine what is left of `before`.
ir::Module asIntendedBefore(const ir::Module& before, Intent intent);
ir::Module asIntendedAfter(const ir::Module& after, Intent intent);

/// A sentence about a stage input or output that an entry point no longer lists. Takes two valid
/// SPIR-V binaries.
std::optional<std::string> lostInterfaceVariable(std::string_view before, std::string_view after);

} // namespace passproof::fuzz
