#include "passproof/oracle/interpreter/sampler.h"

#include <algorithm>

#include "passproof/oracle/interpreter/observation.h"

namespace passproof::oracle {

Sampler::Sampler(std::uint64_t descriptor, std::uint32_t pictures) {
  const std::uint64_t hash = pictures == 0 ? descriptor : Choice::scramble(descriptor + pictures);
  leastLevel = static_cast<double>(hash % 2);
  if (pictures == 0) return;
  edge = static_cast<Edge>(hash / 2 % 3);
  bias = static_cast<double>(hash / 6 % 16) / 16 - 0.5;
  // Only this much tells a level of 0 from the least that gradients can give.
  if (hash / 96 % 4 == 0) bias += 1;
}

std::int64_t Sampler::wrapped(std::int64_t index, std::int64_t size) const {
  if (edge == Edge::Clamp) return std::clamp<std::int64_t>(index, 0, size - 1);
  const std::int64_t period = edge == Edge::Mirror ? 2 * size : size;
  const std::int64_t place = (index % period + period) % period;
  return place < size ? place : period - 1 - place;
}

} // namespace passproof::oracle
