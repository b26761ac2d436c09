#pragma once

#include <algorithm>
#include <cstdint>

namespace passproof::fuzz::generator {

/// Roughly the most statements that one call of a function runs.
class Cost {
public:
  [[nodiscard]] std::uint32_t total() const { return total_; }
  /// How often this place may run in one call.
  [[nodiscard]] std::uint32_t repeats() const { return repeats_; }
  /// What work of this cost comes to at this place.
  [[nodiscard]] std::uint32_t repeated(std::uint32_t cost) const { return cost * repeats_; }

  void charge(std::uint32_t cost) { total_ += repeated(cost); }
  void enterLoop(std::uint32_t trips) { repeats_ *= std::max(trips, 1U); }
  void leaveLoop(std::uint32_t trips) { repeats_ /= std::max(trips, 1U); }

private:
  std::uint32_t total_ = 1;
  std::uint32_t repeats_ = 1;
};

} // namespace passproof::fuzz::generator
