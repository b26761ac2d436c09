#pragma once

#include <cstdint>
#include <map>
#include <utility>
#include <vector>

namespace passproof::oracle::prover {

/// Values for the free parts of some terms. What is missing does not matter.
struct Model {
  /// By number.
  std::map<std::uint64_t, std::uint64_t> variables;
  /// By array, then index.
  std::map<std::pair<std::uint64_t, std::uint32_t>, std::uint32_t> words;
  /// The values of all that images, memory and other invocations give, in no useful order.
  std::vector<std::uint64_t> unknowns;
};

} // namespace passproof::oracle::prover
