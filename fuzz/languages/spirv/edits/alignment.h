#pragma once

#include <cstddef>
#include <unordered_map>

#include "passproof/fuzz/languages/spirv/editing.h"

namespace passproof::fuzz::spirv_edits {

/// Which instructions of two modules correspond, whatever their ids.
struct Alignment {
  /// By the index of an instruction of the first.
  std::unordered_map<std::size_t, std::size_t> counterparts;
  /// How many instructions in functions have none, or one that takes other values.
  std::size_t difference = 0;
};

Alignment align(const Module& before, const Module& after);

} // namespace passproof::fuzz::spirv_edits
