#include "passproof/fuzz/campaign/engine/coverage.h"

#include <algorithm>
#include <cstring>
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
namespace {

/// AFL++'s own compiler makes all the code count straight into its map.
bool countsInAflMap() {
  return &__afl_area_ptr != nullptr && &__start___sancov_cntrs[0] == &__stop___sancov_cntrs[0];
}

std::span<std::uint8_t> counters() {
  if (countsInAflMap()) return {__afl_area_ptr, __afl_map_size};
  return {__start___sancov_cntrs, __stop___sancov_cntrs};
}

void restore(const std::vector<std::uint8_t>& kept) {
  if (kept.empty()) std::ranges::fill(counters(), std::uint8_t{0});
  std::ranges::copy(kept, counters().begin());
}

/// Most counters are zero, and are passed over a word at a time.
void addToAflMap(std::span<const std::uint8_t> counts) {
  const std::span map(__afl_area_ptr, std::min(__afl_map_size, 1U << 16U));
  map[0] = 1;
  for (std::size_t edge = 0; edge < counts.size(); ++edge) {
    for (std::uint64_t word = 0; edge + sizeof word < counts.size(); edge += sizeof word) {
      std::memcpy(&word, &counts[edge], sizeof word);
      if (word != 0) break;
    }
    std::uint8_t& count = map[1 + (edge % (map.size() - 1))];
    count = static_cast<std::uint8_t>(std::min(count + counts[edge], 255));
  }
}

} // namespace

void Coverage::observe(const std::function<void()>& work) {
  restore(kept_);
  // To AFL++, an empty map means a target with no instrumentation, even if it crashes.
  if (&__afl_area_ptr != nullptr) *__afl_area_ptr = 1;
  const Clock::time_point began = Clock::now();
  work();
  observed_ += Clock::now() - began;
  kept_.assign(counters().begin(), counters().end());
}

void Coverage::countFeature(std::string_view name) {
  kept_.resize(counters().size());
  if (!kept_.empty()) ++kept_[std::hash<std::string_view>()(name) % kept_.size()];
}

void Coverage::publish() {
  std::ranges::transform(kept_, kept_.begin(),
                         [most = most_](std::uint8_t count) { return std::min(count, most); });
  if (&__afl_area_ptr != nullptr && !countsInAflMap()) {
    addToAflMap(kept_);
  } else {
    restore(kept_);
  }
  if (countsInAflMap()) *__afl_area_ptr = 1;
  kept_.clear();
}

double Coverage::observedShare() const {
  return std::chrono::duration<double>(observed_) / (Clock::now() - start_);
}

} // namespace passproof::fuzz
