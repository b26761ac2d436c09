#pragma once

#include <map>
#include <optional>
#include <set>
#include <string>

#include "passproof/fuzz/compilers/program.h"

namespace passproof::fuzz {

/// What a module does, in the terms that tell one mistake of an optimiser from another.
struct SpirvShape {
  /// Each operation, and how many of it have a use. Conversions and bitcasts carry every value to
  /// an output, so only the unusual ones are named.
  std::map<std::string, int> operations;
  /// What sets its loops apart from plain counted ones.
  std::set<std::string> loopTraits;
};

/// Unset unless it is SPIR-V that the linked tools can read.
std::optional<SpirvShape> spirvShapeOf(const Program& program);

} // namespace passproof::fuzz
