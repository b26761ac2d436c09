// The part of `InputSource` that changes an input which it has made.

#include <algorithm>
#include <array>

#include "passproof/oracle/launch_keys.h"
#include "passproof/oracle/tester/inputs.h"

namespace passproof::oracle {

/// Another value for one word.
std::uint32_t InputSource::mutated(const Shape& shape, const std::vector<std::uint32_t>& words,
                                   std::size_t at) {
  const std::uint32_t old = words[at];
  const Half half = 2 * at < shape.halves.size() ? shape.halves[2 * at] : Half{};
  if (half.isFloat) {
    if (half.width == 32 && below(2) == 0) {
      const double factor = std::array{-1.0, 0.0, 2.0, 0.5, 16.0, 0.0625}.at(below(6));
      return static_cast<std::uint32_t>(ir::floatToBits(factor * ir::floatFromBits(old, 32), 32));
    }
    const auto bits = static_cast<std::uint32_t>(pickFloat(std::min<unsigned>(half.width, 32)));
    return half.width == 16 ? bits * 0x10001U : bits;
  }
  switch (below(11)) {
  case 0: return old + 1;
  case 1: return old - std::min(old, 1U);
  case 2: return 2 * old;
  case 3: return words[below(words.size())];
  case 4: return 1U << below(10);
  case 5:
  case 6:
    return static_cast<std::uint32_t>(compared_.empty() ? pickInteger(words)
                                                        : compared_[below(compared_.size())]);
  case 7: return static_cast<std::uint32_t>(pickInteger(words));
  default: return below(2 + below(8));
  }
}

void InputSource::mutateSpec(const Shape& shape, Input& input) {
  std::vector<std::uint32_t>& words = input[shape.key];
  words.resize(shape.words);
  words.front() = below(2) == 0 ? 1U << below(7) : below(5);
  if (below(4) == 0) input.erase(shape.key);
}

void InputSource::mutate(Input& input) {
  if (shapes_.empty()) return;
  const Shape* shape = &shapes_[below(shapes_.size())];
  const auto settings = std::ranges::find_if(shapes_.begin() + below(shapes_.size()), shapes_.end(),
                                             &Shape::holdsSettings);
  if (settings != shapes_.end() && below(3) == 0) shape = &*settings;
  if (shape->kind == Port::Kind::Spec) return mutateSpec(*shape, input);
  if (input.contains(kDispatchKey) && shape->kind == Port::Kind::Builtin) {
    input[kFirstGroupKey] = {below(3), below(2), below(2)};
    return;
  }
  std::vector<std::uint32_t>& words = input[shape->key];
  if (words.empty()) return;
  style_ = std::array{Style::Tame,  Style::Tame,      Style::Tame,
                      Style::Small, Style::Constants, Style::Mixed}
               .at(below(6));
  theme_.reset();
  usualSetting_ = below(2) == 0 ? 1U << below(6) : 0;
  if (below(shape->holdsSettings ? 8 : 3) == 0) {
    const std::size_t length = words.size();
    words.clear();
    return fill(*shape, words, length);
  }
  const std::size_t first = std::min<std::size_t>(words.size(), shape->words + shape->elementWords);
  for (std::uint32_t count = 1 + below(1 + std::min<std::size_t>(first / 4, 8)); count > 0;
       --count) {
    const std::size_t at = below(first);
    const std::uint32_t word = mutated(*shape, words, at);
    const std::size_t stride =
        at >= shape->words ? std::size_t{shape->elementWords} * (1 + below(2)) : words.size();
    for (std::size_t place = at; place < words.size(); place += stride) words[place] = word;
  }
}

} // namespace passproof::oracle
