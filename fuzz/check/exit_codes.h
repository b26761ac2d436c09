#pragma once

#include <vector>

#include "passproof/fuzz/compilers/result.h"

namespace passproof::fuzz {

/// Which verdicts short of a fault count as success.
struct Policy {
  bool requireProof = false;
  std::vector<oracle::Verdict> allowed;

  /// 0, or 1 for a fault, 2 for an error, and 3 for what could not be checked well enough.
  [[nodiscard]] int exitCode(oracle::Verdict verdict) const;
  [[nodiscard]] int exitCode(const Result& result) const;
};

/// The graver of two exit codes: 1, then 2, then 3, then 0.
int graverExitCode(int one, int other);

} // namespace passproof::fuzz
