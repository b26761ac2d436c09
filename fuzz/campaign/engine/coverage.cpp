#include "passproof/fuzz/campaign/engine/coverage.h"

#include <algorithm>
#include <functional>
#include <span>

// The linker marks the ends of the edge counters, and AFL++'s runtime has the map.
// NOLINTBEGIN(bugprone-reserved-identifier, modernize-avoid-c-arrays, *-non-const-global-variables)
extern "C" {
[[gnu::weak]] extern std::uint8_t __start___sancov_cntrs[];
[[gnu::weak]] extern std::uint8_t __stop___sancov_cntrs[];
[[gnu::weak]] extern std::uint8_t* __afl_area_ptr;
[[gnu::weak]] extern std::uint32_t __afl_map_size;
}
// NOLINTEND(bugprone-reserved-identifier, modernize-avoid-c-arrays, *-non-const-global-variables)

namespace passproof::fuzz {

Uncovered::Uncovered() : counters_(__start___sancov_cntrs, __stop___sancov_cntrs) {}

Uncovered::~Uncovered() {
  std::copy(counters_.begin(), counters_.end(), __start___sancov_cntrs);
}

void countFeature(std::string_view name) {
  const std::span<std::uint8_t> counters(__start___sancov_cntrs, __stop___sancov_cntrs);
  if (!counters.empty()) ++counters[std::hash<std::string_view>()(name) % counters.size()];
}

void publishCoverage() {
  if (&__afl_area_ptr == nullptr) return;
  const std::span<std::uint8_t> counters(__start___sancov_cntrs, __stop___sancov_cntrs);
  const std::span map(__afl_area_ptr, std::min(__afl_map_size, 1U << 16U));
  // To AFL++, an empty map means a target with no instrumentation.
  map[0] = 1;
  for (std::size_t edge = 0; edge < counters.size(); ++edge) {
    if (counters[edge] == 0) continue;
    std::uint8_t& count = map[1 + edge % (map.size() - 1)];
    count = static_cast<std::uint8_t>(std::min(count + counters[edge], 255));
    counters[edge] = 0;
  }
}

} // namespace passproof::fuzz
