#pragma once

#include <cstdint>
#include <functional>
#include <optional>

#include "passproof/fuzz/check/checker.h"

namespace passproof::fuzz {

struct ReduceOptions {
  /// When these are up it stops with what it has. With 0, it only reruns the fault.
  std::optional<double> seconds;
  /// Told the number of instructions, or of tokens in source, each time that the program gets
  /// smaller.
  std::function<void(std::size_t)> onProgress;
};

struct Reduction {
  /// The same fault, in the smallest program found, which is its `original`.
  Result fault;
  /// Nothing more could be taken out.
  bool finished = false;
  /// The fault did not show when it was run again, so it is as it was given.
  bool flaky = false;
  /// The program could be run, and so was kept free of new undefined behaviour.
  bool watchedBehaviour = false;
  std::uint64_t candidates = 0;
};

/// Reruns a compiler's fault, and shrinks its program, its passes and its input. After Ctrl-C it
/// returns what it has, and leaves throwing `Interrupted` to the caller's next step.
Reduction reduce(Checker& checker, const Result& fault, const ReduceOptions& options = {});

} // namespace passproof::fuzz
