#include "passproof/oracle/evidence/long_loops.h"

#include <algorithm>
#include <optional>
#include <set>

#include <fmt/format.h>

#include "passproof/oracle/launch_keys.h"

namespace passproof::oracle {
namespace {

constexpr std::uint32_t kPastOneByte = (1U << 8U) + 44;
constexpr std::uint32_t kPastTwoBytes = (1U << 16U) + 44;
/// Of each buffer or other input.
constexpr std::size_t kWordsTried = 16;
constexpr std::size_t kConstantsTried = 6;
constexpr std::size_t kBasesTried = 3;
constexpr std::uint64_t kStepsForLongLoops = 1U << 27U;
constexpr std::uint64_t kMostWords = 1U << 20U;

/// A word of the input, or with no index the length of a buffer.
struct Dial {
  std::string key;
  std::optional<std::size_t> index;
  auto operator<=>(const Dial&) const = default;
};

class LoopDriver {
public:
  explicit LoopDriver(Tester& tester)
      : tester_(tester), deadline_(tester.trial().stepsTaken() + kStepsForLongLoops) {}

  void drive(const Input& base) {
    const std::uint64_t usual = tester_.trial().runBefore(base, kStepsForLongLoops).longestLoop;
    for (const Dial& dial : dialsOf(base)) {
      if (found_.contains(dial)) continue;
      // A loop may count its rounds in steps of many.
      for (const std::uint32_t value : {kPastOneByte, kPastTwoBytes}) {
        if (isOver()) return;
        const Outcome outcome = turn(base, dial, value);
        if (rounds_ < 2 * usual + 8) continue;
        if (outcome == Outcome::Agrees)
          goFurther(base, dial, std::max<std::uint64_t>(value / rounds_, 1));
        break;
      }
    }
  }

  [[nodiscard]] bool isOver() const {
    return tester_.hasFault() || tester_.trial().stepsTaken() > deadline_;
  }
  [[nodiscard]] const std::string& gap() const { return gap_; }

private:
  std::vector<Dial> dialsOf(const Input& base) {
    std::vector<Dial> dials;
    for (const Port& port : tester_.trial().before().interfaceFor(base).ports) {
      const auto given = base.find(port.key);
      const bool isSpec = port.kind == Port::Kind::Spec;
      if (isSpec ? tester_.trial().before().shapesTypes(port.key)
                 : given == base.end() || port.key.starts_with("builtin."))
        continue;
      const std::size_t words = isSpec ? 1 : given->second.size();
      for (std::size_t index = 0;
           index <
           std::min(words, port.elementWords != 0 ? port.words + kWordsTried / 4 : 4 * kWordsTried);
           ++index)
        dials.push_back({port.key, index});
      if (port.elementWords != 0) dials.push_back({port.key});
    }
    return dials;
  }

  Outcome turn(Input input, const Dial& dial, std::uint64_t value) {
    std::vector<std::uint32_t>& words = input[dial.key];
    if (dial.index) {
      words.resize(std::max(words.size(), *dial.index + 1));
      words[*dial.index] = static_cast<std::uint32_t>(value);
    } else {
      const Port& port = *tester_.trial().before().interfaceFor(input).find(dial.key);
      words.resize(std::min(port.words + value * port.elementWords,
                            kMostWords - kMostWords % port.elementWords),
                   1);
    }
    const Outcome outcome = tester_.testLong(input);
    rounds_ = tester_.trial().seenBefore().longestLoop;
    return outcome;
  }

  void goFurther(const Input& base, const Dial& dial, std::uint64_t stride) {
    found_.insert(dial);
    std::set<std::uint64_t> values = {kPastOneByte * stride, kPastTwoBytes * stride};
    const std::vector<std::uint64_t>& constants = tester_.source().comparedConstants();
    const auto end = std::ranges::upper_bound(constants, 4 * kPastTwoBytes);
    for (auto constant = end - std::min<std::ptrdiff_t>(end - constants.begin(), kConstantsTried);
         constant != end; ++constant) {
      values.insert(*constant + 2);
      values.insert((*constant + 2) * stride);
    }
    for (const std::uint64_t value : values) {
      if (tester_.hasFault() || value > UINT32_MAX) return;
      const Outcome outcome = isOver() ? Outcome::OutOfFuel : turn(base, dial, value);
      // Where `before` has undefined behaviour, there is nothing to compare.
      if (outcome == Outcome::Agrees || outcome == Outcome::Freed) continue;
      if (gap_.empty())
        gap_ = fmt::format("no run could be compared with {} of {} at {}",
                           dial.index ? fmt::format("word {}", *dial.index) : "the length",
                           dial.key, value);
      return;
    }
  }

  Tester& tester_;
  std::uint64_t deadline_;
  /// Of the longest loop in the latest run.
  std::uint64_t rounds_ = 0;
  std::set<Dial> found_;
  std::string gap_;
};

} // namespace

std::string testLongLoops(Tester& tester) {
  if (tester.evidence().mostRounds == 0) return {};
  LoopDriver driver(tester);
  for (std::size_t base = 0;
       base < std::min(kBasesTried, tester.agreeing().size()) && !driver.isOver(); ++base) {
    driver.drive(Input(tester.agreeing()[base]));
  }
  return driver.gap();
}

} // namespace passproof::oracle
