#include "passproof/oracle/tester/shrink.h"

#include <algorithm>
#include <bit>

#include "passproof/oracle/explain/scalars.h"
#include "passproof/oracle/launch_keys.h"

namespace passproof::oracle {
namespace {

constexpr unsigned kMostAttempts = 3000;
constexpr std::uint64_t kShrinkingSteps = 1U << 25U;

class Shrinker {
public:
  Shrinker(Trial& trial, Input input, std::uint64_t fuel)
      : trial_(trial), best_(std::move(input)), fuel_(fuel), outcome_(trial.run(best_, fuel)),
        needsRemainder_(trial.needsNegativeRemainder()),
        deadline_(trial.stepsTaken() + kShrinkingSteps) {
    Input whole = best_;
    trial.fit(whole);
    hasShortBuffer_ = whole != best_;
  }

  Input shrink() {
    for (Input start; start != best_ && canGoOn();) {
      start = best_;
      // Last key first, so that the outputs are cleared before 0.0 is.
      std::for_each(start.rbegin(), start.rend(),
                    [this](const auto& entry) { clear(entry.first); });
      for (const auto& [key, words] : start) {
        if (!best_.contains(key) || isLaunchKey(key)) continue;
        shorten(key);
        zeroRuns(key);
        for (std::size_t index = 0; index < best_.at(key).size(); ++index) lower(key, index);
      }
    }
    return best_;
  }

private:
  using Words = std::vector<std::uint32_t>;

  [[nodiscard]] bool canGoOn() const {
    return attempts_ < kMostAttempts && trial_.stepsTaken() < deadline_;
  }

  /// A lone invocation stands for a workgroup only at the size that it was tried with.
  bool keepsLaunch(const Input& candidate) {
    if (isCrowded(candidate) || specValuesOf(candidate) == specValuesOf(best_)) return true;
    const std::uint64_t size = trial_.before().interfaceFor(best_).invocations();
    return trial_.before().interfaceFor(candidate).invocations() <= size;
  }

  bool accept(Input candidate) {
    ++attempts_;
    try {
      trial_.fit(candidate, hasShortBuffer_);
      if (candidate == best_ || !keepsLaunch(candidate)) return false;
      const Outcome outcome = trial_.run(candidate, fuel_);
      if (outcome != Outcome::Mismatch && outcome != outcome_) return false;
      if (trial_.needsNegativeRemainder() && !needsRemainder_) return false;
      outcome_ = outcome;
    } catch (const ir::Error&) {
      // The candidate does not fit the programs, or reaches what cannot be run.
      return false;
    }
    needsRemainder_ = trial_.needsNegativeRemainder();
    best_ = std::move(candidate);
    return true;
  }

  template <typename Edit> bool attempt(const std::string& key, Edit edit) {
    if (!canGoOn()) return false;
    Input candidate = best_;
    edit(candidate.at(key));
    return accept(std::move(candidate));
  }

  void clear(const std::string& key) {
    if (!best_.contains(key) || key == kSubgroupSizeKey) return;
    if (key == kDispatchKey || key == kDrawKey) {
      // The invocations that belong together stay together.
      attempt(key, [&key](Words& words) {
        words = key == kDrawKey ? Words{words.front()} : Words{1, 1, 1};
      });
      return;
    }
    if (key.starts_with("spec.") || isLaunchKey(key)) {
      Input candidate = best_;
      candidate.erase(key);
      accept(std::move(candidate));
      return;
    }
    attempt(key, [](Words& words) { std::fill(words.begin(), words.end(), 0); });
  }

  /// Leaves one word, since a real buffer cannot be empty.
  void shorten(const std::string& key) {
    for (std::size_t cut = std::bit_floor(best_.at(key).size()); cut != 0; cut /= 2) {
      if (cut >= best_.at(key).size()) continue;
      attempt(key, [cut](Words& words) { words.resize(words.size() - cut); });
    }
  }

  void zeroRuns(const std::string& key) {
    const auto size = static_cast<std::ptrdiff_t>(best_.at(key).size());
    for (std::ptrdiff_t run = (size + 1) / 2; run > 1; run /= 2) {
      for (std::ptrdiff_t first = 0; first < size; first += run) {
        const std::ptrdiff_t count = std::min(run, size - first);
        const auto start = best_.at(key).begin() + first;
        if (std::count(start, start + count, 0U) == count) continue;
        attempt(key, [&](Words& words) { std::fill_n(words.begin() + first, count, 0); });
      }
    }
  }

  bool isFloat(const std::string& key, std::size_t index) {
    const Port* port = trial_.before().interfaceFor(best_).find(key);
    const std::optional<ScalarPlace> place =
        port != nullptr && canGoOn() ? scalarAt(*port, 4 * index) : std::nullopt;
    return place && place->type->is(ir::Op::FloatType) && place->type->width == 32;
  }

  /// Towards a round number, and failing that towards fewer digits.
  void simplifyFloat(const std::string& key, std::size_t index) {
    const std::uint32_t old = best_.at(key)[index];
    const auto isTaken = [&](std::uint32_t value) {
      return value == old || attempt(key, [&](Words& words) { words[index] = value; });
    };
    for (const float round : {0.0F, 1.0F, 2.0F, -1.0F, 0.5F}) {
      if (isTaken(std::bit_cast<std::uint32_t>(round))) return;
    }
    for (const unsigned dropped : {23U, 21U, 16U}) {
      if (isTaken(old >> dropped << dropped)) return;
    }
  }

  void lower(const std::string& key, std::size_t index) {
    const auto current = [&] { return best_.at(key)[index]; };
    const auto tryValue = [&](std::uint32_t value) {
      const std::uint32_t old = current();
      if (value >= old) return false;
      if (attempt(key, [&](Words& words) { words[index] = value; })) return true;
      // A fault often needs two words to be equal.
      return std::count(best_.at(key).begin(), best_.at(key).end(), old) > 1 &&
             attempt(key,
                     [&](Words& words) { std::replace(words.begin(), words.end(), old, value); });
    };
    if (current() == 0) return;
    if (isFloat(key, index)) return simplifyFloat(key, index);
    for (std::uint32_t small = 0; small < 8; ++small) {
      if (tryValue(small)) return;
    }
    for (unsigned bits = 4; bits < 32; bits *= 2) tryValue(current() & ((1U << bits) - 1));
    for (std::uint32_t bit = std::bit_floor(current()); bit != 0; bit /= 2) {
      if (bit <= current()) tryValue(current() - bit);
    }
  }

  Trial& trial_;
  Input best_;
  std::uint64_t fuel_;
  Outcome outcome_;
  bool needsRemainder_;
  std::uint64_t deadline_;
  unsigned attempts_ = 0;
  bool hasShortBuffer_ = false;
};

} // namespace

Input shrink(Trial& trial, Input input, std::uint64_t fuel) {
  return Shrinker(trial, std::move(input), fuel).shrink();
}

} // namespace passproof::oracle
