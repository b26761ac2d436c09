#pragma once

#include <cstdint>

#include "passproof/fuzz/generator/generate.h"

// Output word 0 takes the sum of `main`, and the rest of the first half its other results. Any
// function may read and update the second half. In a workgroup, each invocation has its own words.

namespace passproof::fuzz::generator {

inline constexpr std::uint32_t kFirstSharedOutput = kOutputWords / 2;

/// Hands out the words for a function's other results, each once. Only `main` has any.
class OwnOutputs {
public:
  explicit OwnOutputs(bool isMain) : next_(isMain ? 1 : kFirstSharedOutput) {}

  [[nodiscard]] std::uint32_t left() const { return kFirstSharedOutput - next_; }
  std::uint32_t take() { return next_++; }

private:
  std::uint32_t next_;
};

} // namespace passproof::fuzz::generator
