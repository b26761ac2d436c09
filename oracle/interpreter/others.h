#pragma once

#include <cstdint>

#include "passproof/oracle/interpreter/cell.h"
#include "passproof/oracle/words.h"

namespace passproof::oracle {

/// What the input says that the invocations do which are not run. By default, nothing.
struct Others {
  const Input* input = nullptr;
  /// Unless 0, they write to workgroup memory and to what atomics act on.
  std::uint32_t seed = 0;
  bool writeBuffers = false;
  /// Whether none is in the subgroup of the one that runs.
  bool isAlone = true;

  /// What they leave at a meeting, which is a barrier or an atomic, follows from this number.
  [[nodiscard]] std::uint64_t hashAt(std::uint32_t meeting) const;
};

Others othersOf(const Input& input);

/// A small number that another invocation might have left.
Cell leftByOthers(const Type& type, std::uint64_t hash);

} // namespace passproof::oracle
