#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

// Targets for both engines link the same objects, whose edges count in libFuzzer's way.

namespace passproof::fuzz {

/// The passes share templates with the generator and the oracle, and the linker may have kept their
/// instrumented copies. So what is counted while this lives is forgotten.
class Uncovered {
public:
  Uncovered();
  Uncovered(const Uncovered&) = delete;
  Uncovered& operator=(const Uncovered&) = delete;
  ~Uncovered();

private:
  std::vector<std::uint8_t> counters_;
};

/// Counts something that is no edge as if it were one.
void countFeature(std::string_view name);

/// In an AFL++ target, moves what has been counted into its map. Call it as the work goes on, since
/// a crash loses the rest.
void publishCoverage();

} // namespace passproof::fuzz
