#pragma once

#include <span>
#include <vector>

#include "passproof/oracle/interpreter/observation.h"

namespace passproof::oracle {

/// The contents of one workgroup's variables, by cell number.
struct WorkgroupMemory {
  /// Makes every cell undefined.
  void start(std::span<const Type* const> types, Choice choice);

  std::vector<Cell> cells;
  /// Whether an invocation has run, and so has given the variables their first values.
  bool isFilled = false;
};

} // namespace passproof::oracle
