#pragma once

#include <cstdint>

namespace passproof::oracle {

/// How a sampler is set up. It takes the nearest texel of the nearest level.
struct Sampler {
  enum class Edge : std::uint8_t { Repeat, Mirror, Clamp };

  /// `pictures` is the input's word; with 0, samplers differ only in their least level.
  Sampler(std::uint64_t descriptor, std::uint32_t pictures);

  /// The texel that stands for `index` along a side of `size`.
  [[nodiscard]] std::int64_t wrapped(std::int64_t index, std::int64_t size) const;

  Edge edge = Edge::Repeat;
  double leastLevel = 0;
  double bias = 0;
};

} // namespace passproof::oracle
