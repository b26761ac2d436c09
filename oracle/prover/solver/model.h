#pragma once

#include <cstdint>
#include <map>
#include <utility>

namespace passproof::oracle::prover {

/// Values for the free parts of some terms. What is missing does not matter.
struct Model {
  /// By number.
  std::map<std::uint64_t, std::uint64_t> variables;
  /// By array, then index.
  std::map<std::pair<std::uint64_t, std::uint32_t>, std::uint32_t> words;
};

} // namespace passproof::oracle::prover
