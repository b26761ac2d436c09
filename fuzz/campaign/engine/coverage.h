#pragma once

#include <chrono>
#include <cstdint>
#include <functional>
#include <string_view>
#include <vector>

// Targets for both engines link the same objects, whose edges count in libFuzzer's way.

namespace passproof::fuzz {

/// The passes share templates with the generator and the oracle, and the linker may have kept their
/// instrumented copies. An instrumented SPIRV-Tools has the validator too. So of all that one input
/// runs, only what is observed counts.
class Coverage {
public:
  /// An engine takes an edge that has run more often than ever for news, and larger programs would
  /// fill its corpus. So until the next call, no edge counts more often than this.
  void countUpTo(std::uint8_t most) { most_ = most; }
  void observe(const std::function<void()>& work);
  /// Counts something that is no edge as if it were one.
  void countFeature(std::string_view name);
  /// Hands the engine all that has counted since the last call.
  void publish();

  /// The share of the time since the first input that has been observed.
  [[nodiscard]] double observedShare() const;

private:
  using Clock = std::chrono::steady_clock;

  /// The counters as the last observed work left them. Empty before that.
  std::vector<std::uint8_t> kept_;
  std::uint8_t most_ = UINT8_MAX;
  Clock::time_point start_ = Clock::now();
  Clock::duration observed_{};
};

} // namespace passproof::fuzz
