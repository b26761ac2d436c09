// The part of `Tester` that varies what lies outside an invocation: images, memory that is reached
// by address, and the words that other invocations hand over.

#include <algorithm>
#include <array>

#include "passproof/ir/types.h"
#include "passproof/oracle/launch_keys.h"
#include "passproof/oracle/tester/tester.h"

namespace passproof::oracle {
namespace {

constexpr std::uint64_t kStepsForPictures = 1U << 22U;
constexpr std::size_t kMostOutsideWords = 12;
constexpr std::size_t kInputsForEachSize = 3;
constexpr std::uint32_t kMost = UINT32_MAX;

/// See `kImageSizeKey`: the least, the largest, a tall one, a wide one, and one of odd sides.
constexpr std::array<std::array<std::uint32_t, 5>, 5> kImageSizes = {
    {{1, 1, 1, 1, 2},
     {kMost, kMost, kMost, kMost, kMost},
     {2, 4096, 2, kMost, 8},
     {4096, 2, 300, kMost, 2},
     {1023, 37, 3, 6, 4}}};

void fillStorage(Input& input, const Interface& interface, std::uint32_t word) {
  for (const Port& port : interface.ports) {
    if (port.kind == Port::Kind::Buffer &&
        ir::spaceOf(port.values.front()->storedType()) == ir::Space::Storage)
      std::ranges::fill(input[port.key], word);
  }
}

} // namespace

void Tester::testOtherPictures() {
  if (!crowds().hasImages()) return;
  const std::vector<Input> inputs = agreeing_;
  std::uint64_t deadline = trial_.stepsTaken() + kStepsForPictures;
  const auto mayGoOn = [&] { return !worst_ && trial_.stepsTaken() <= deadline; };
  for (std::size_t index = 0; index < inputs.size() && mayGoOn(); ++index) {
    Input input = inputs[index];
    crowds().choosePictures(input);
    attempt(input, kStepsForPictures, false);
  }
  deadline = trial_.stepsTaken() + kStepsForPictures;
  for (std::size_t index = 0;
       !inputs.empty() && index < kInputsForEachSize * kImageSizes.size() && mayGoOn(); ++index) {
    Input input = inputs[index % inputs.size()];
    const auto& size = kImageSizes.at(index % kImageSizes.size());
    input[kImageSizeKey].assign(size.begin(), size.end());
    attempt(input, kStepsForPictures, false);
  }
}

void Tester::testOutsideWords(const std::vector<Input>& suspects,
                              std::span<const std::uint32_t> words) {
  if (suspects.empty() || words.empty()) return;
  words = words.last(std::min(words.size(), kMostOutsideWords));
  const std::uint64_t deadline = trial_.stepsTaken() + kStepsForPictures;
  // The prover's own input meets the program's other conditions, but its addresses are seldom
  // valid.
  std::vector<Input> starts = {suspects.front()};
  source().next(starts.emplace_back(), true);
  const auto tryWith = [&](const auto& edit) {
    for (Input input : starts) {
      if (worst_ || trial_.stepsTaken() > deadline) return;
      try {
        trial_.fit(input);
        if (crowds().areNeeded(input)) crowds().surround(input);
        runUntilLongEnough(input, kStepsForPictures);
        edit(input);
        attempt(input, kStepsForPictures, false);
      } catch (const ir::Error&) {
        continue;
      }
    }
  };
  for (const std::uint32_t word : words) {
    if (crowds().mayFillImages()) tryWith([&](Input& input) { input[kFillKey] = {word}; });
    if (crowds().hasImages()) tryWith([&](Input& input) { input[kImageSizeKey].assign(5, word); });
    if (crowds().interacts())
      tryWith([&](Input& input) { fillStorage(input, trial_.before().interfaceFor(input), word); });
  }
  for (std::size_t turn = 0; words.size() > 1 && turn < words.size() && crowds().mayFillImages();
       ++turn) {
    tryWith([&](Input& input) {
      std::vector<std::uint32_t>& fill = input[kFillKey] = {words.begin(), words.end()};
      std::ranges::rotate(fill, fill.begin() + static_cast<std::ptrdiff_t>(turn));
    });
  }
}

} // namespace passproof::oracle
