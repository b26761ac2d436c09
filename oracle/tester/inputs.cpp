#include "passproof/oracle/tester/inputs.h"

#include <algorithm>
#include <array>

#include "passproof/ir/outside/operation.h"
#include "passproof/ir/types.h"
#include "passproof/oracle/launch_keys.h"

namespace passproof::oracle {
namespace {

using ir::Op;

constexpr std::uint32_t kFirstElements = 16;
/// A long buffer repeats, since drawing its words would cost more than the run. No stride is likely
/// to be a multiple of this prime.
constexpr std::uint32_t kElementsBeforeRepeat = 257;
/// The longest buffer that all later inputs get because one needed it.
constexpr std::uint64_t kLongestUsualBuffer = 256;

/// The most telling come first: each of those gets an input of its own.
constexpr std::array<std::uint32_t, 24> kBoundaries = {
    0x80000000, 0xFFFFFFFF, 0,       0x7FFFFFFF, 1,          0x7FC00000, 32,         0x7F800000,
    0x8000,     0x80,       0xFFFF,  2,          0xFFFFFFFE, 0x80000001, 0x7F,       0xFF,
    0x100,      0x7FFF,     0x10000, 0xFFFFFF80, 0xFFFF8000, 0x80808080, 0xFF800000, 31};

/// Constants below this come up often enough as small numbers.
constexpr std::uint64_t kLeastRareConstant = 8;

/// A zero, a denormal, an infinity or a NaN, of either sign, by a number below 16.
std::uint64_t specialFloat(unsigned width, unsigned number) {
  const std::uint64_t half = ir::signBit(fractionBitsOf(width));
  const std::uint64_t infinity = ir::lowMask(width - 1) & ~nanFreedom(width);
  const std::array<std::uint64_t, 8> sizes = {0,    0,        0,        1,
                                              half, infinity, infinity, infinity | half};
  return sizes.at(number / 2) | (number % 2 != 0 ? ir::signBit(width) : 0);
}

bool isCompared(const ir::Inst& constant) {
  const auto uses = constant.uses();
  return std::any_of(uses.begin(), uses.end(), [](const ir::Use* use) {
    const ir::Typing typing = ir::info(use->user()->op()).typing;
    return typing == ir::Typing::Equality || typing == ir::Typing::IntCompare ||
           use->user()->is(Op::Switch);
  });
}

template <typename Value> void sortAndDeduplicate(std::vector<Value>& values) {
  std::sort(values.begin(), values.end());
  values.erase(std::unique(values.begin(), values.end()), values.end());
}

/// What the sizes in a tame input are, in turn; 0 for anything small. A program that divides by
/// them, or works through whole tiles, does nothing of note on other inputs.
constexpr std::array<std::uint32_t, 8> kUsualSettings = {0, 1, 2, 0, 4, 32, 3, 256};

} // namespace

/// In a buffer, or (with `isBuffer` false) in a list of words. `first` counts half words.
void InputSource::markHalves(const Type& type, std::uint32_t first, bool isBuffer,
                             std::vector<Half>& halves) {
  std::uint32_t at = first;
  for (const Leaf& leaf : bufferLeaves(type)) {
    if (isBuffer) at = first + leaf.offset / 2;
    if (leaf.type->is(Op::UnsizedType)) markHalves(*leaf.type->element, at, isBuffer, halves);
    if (leaf.type->width >= 16 && at < halves.size()) {
      halves[at] = {static_cast<std::uint8_t>(leaf.type->width), leaf.type->is(Op::FloatType)};
    }
    at += leaf.type->width == 64 ? 4 : 2;
  }
}

InputSource::InputSource(Trial& trial) : trial_(trial) {
  for (Interpreter* side : {&trial.before(), &trial.after()}) {
    addConstants(side->entry().module());
    for (const Port& port : side->interfaceFor({}).ports) addShape(port);
  }
  sortAndDeduplicate(integers_);
  sortAndDeduplicate(compared_);
  sortAndDeduplicate(floats_);
}

void InputSource::addShape(const Port& port) {
  const auto isSame = [&port](const Shape& shape) { return shape.key == port.key; };
  const auto known = std::find_if(shapes_.begin(), shapes_.end(), isSame);
  if (port.kind == Port::Kind::Spec || port.key.starts_with("builtin.") ||
      (known != shapes_.end() && known->words < port.words)) {
    needsFitting_ = true;
  }
  if (known != shapes_.end()) {
    if (port.kind == Port::Kind::Builtin) known->words = std::max(known->words, port.words);
    return;
  }
  Shape shape = {.key = port.key,
                 .kind = port.kind,
                 .words = port.words,
                 .elementWords = port.elementWords,
                 .elements = port.elementWords != 0 ? kFirstElements : 0,
                 .isResult = port.writable && !shapes_.empty()};
  const bool isBuffer = port.kind == Port::Kind::Buffer;
  shape.holdsSettings =
      isBuffer && ir::spaceOf(port.values.front()->storedType()) != ir::Space::Storage;
  if (usesFloats_ || usesAddresses_) {
    shape.halves.resize(2 * std::size_t{port.words + port.elementWords});
    markHalves(*port.type, 0, isBuffer, shape.halves);
    // An array of half floats has two in each word.
    if (port.elementWords == 1 && shape.halves.back().width == 0) {
      const Half low = shape.halves[shape.halves.size() - 2];
      if (isBuffer && low.width == 16) shape.halves.back() = low;
    }
  }
  shapes_.push_back(std::move(shape));
}

void InputSource::addConstants(const ir::Module& module) {
  for (const ir::Inst* value : module.root()->hoisted()) {
    if (value->is(Op::String) && !value->uses().empty() && !usesAddresses_) {
      const ir::outside::Operation operation = ir::outside::parse(value->name()).operation;
      usesAddresses_ = std::holds_alternative<ir::outside::Addressed>(operation) ||
                       std::holds_alternative<ir::outside::Alter>(operation);
    }
    if (value->is(Op::FloatType) && !usesFloats_) usesFloats_ = value->isUsed();
    if (!value->is(Op::Const) || !value->isUsed()) continue;
    ir::Inst* type = value->storedType();
    if (!type->is(Op::FloatType)) {
      if (value->bits() < kLeastRareConstant) continue;
      integers_.push_back(value->bits());
      if (isCompared(*value)) compared_.push_back(value->bits());
    } else if (const double number = ir::floatFromBits(value->bits(), ir::bitWidth(type));
               std::isfinite(number) && number != 0) {
      floats_.push_back(number);
    }
  }
}

std::uint64_t InputSource::random() {
  state_ += 0x9E3779B97F4A7C15ULL;
  return Choice::scramble(state_);
}

std::uint32_t InputSource::below(std::size_t bound) {
  return static_cast<std::uint32_t>((random() >> 32U) * bound >> 32U);
}

void InputSource::next(Input& input, bool isTame) {
  std::erase_if(input, [](const auto& entry) {
    return isLaunchKey(entry.first) || entry.first == kFirstGroupKey;
  });
  constexpr std::array kCycle = {Style::Mixed,  Style::Small, Style::Boundary, Style::Constants,
                                 Style::Random, Style::Mixed, Style::Floats,   Style::Cancelling};
  // Few other inputs get far into a program that takes its sizes from outside.
  const bool hasSettings = std::ranges::any_of(shapes_, &Shape::holdsSettings);
  isTame = isTame || (hasSettings && below(4) == 0);
  style_ = isTame ? Style::Tame : kCycle[made_++ % (usesFloats_ ? 8 : 6)];
  theme_.reset();
  turn_ = made_ / kCycle.size() + 2;
  usualSetting_ = style_ == Style::Tame ? kUsualSettings[tameMade_++ % kUsualSettings.size()] : 0;
  if (style_ == Style::Boundary) theme_ = kBoundaries[boundariesUsed_++ % kBoundaries.size()];
  if (style_ == Style::Constants && !compared_.empty()) {
    theme_ = compared_[compared_.size() - 1 - constantsUsed_++ % compared_.size()];
  }
  for (const Shape& shape : shapes_) {
    if (shape.kind == Port::Kind::Spec) {
      fillSpec(shape, input);
      continue;
    }
    std::uint32_t elements = shape.elements;
    if (shape.kind == Port::Kind::Argument && !isTame) {
      elements = below(elements + 1);
    } else if (below(8) == 0) {
      elements += below(4);
    }
    const std::size_t length = shape.words + std::size_t{elements} * shape.elementWords;
    std::vector<std::uint32_t>& words = input[shape.key];
    words.clear();
    if (shape.isResult && below(4) == 0) words.resize(length);
    fill(shape, words, length);
    if (shape.key.starts_with("builtin.") && style_ != Style::Random) {
      tameBuiltin(shape, words, isTame);
    }
  }
  if (needsFitting_) trial_.fit(input);
}

/// Built-in integers are mostly small indices.
void InputSource::tameBuiltin(const Shape& shape, std::vector<std::uint32_t>& words, bool isTame) {
  for (std::size_t index = 0; index < words.size(); ++index) {
    if (2 * index < shape.halves.size() && shape.halves[2 * index].isFloat) continue;
    words[index] = below(2) != 0 ? below(isTame ? 2 : 70) : 0;
  }
}

void InputSource::fillSpec(const Shape& shape, Input& input) {
  input.erase(shape.key);
  if (made_ == 0 || below(2) == 0) return;
  std::vector<std::uint32_t>& words = input[shape.key];
  if (trial_.before().shapesTypes(shape.key) || trial_.after().shapesTypes(shape.key)) {
    words.resize(shape.words);
    words.front() = 1 + below(8);
  } else {
    fill(shape, words, shape.words);
  }
}

void InputSource::fill(const Shape& shape, std::vector<std::uint32_t>& words, std::size_t length) {
  const std::size_t period = std::size_t{kElementsBeforeRepeat} * shape.elementWords;
  const std::size_t fresh = period == 0 ? length : std::min(length, shape.words + period);
  words.reserve(length);
  while (words.size() < fresh) {
    std::size_t at = words.size();
    if (at >= shape.words && shape.elementWords != 0) {
      at = shape.words + (at - shape.words) % shape.elementWords;
    }
    const bool isMarked = 2 * at < shape.halves.size();
    const Half low = isMarked ? shape.halves[2 * at] : Half{};
    const Half high = isMarked ? shape.halves[2 * at + 1] : Half{};
    std::uint64_t bits = pickScalar(shape, low, words);
    if (high.width == 16)
      bits = (bits & 0xFFFFU) | (pickScalar(shape, high, words) & 0xFFFFU) << 16U;
    const bool isWide = low.width == 64 && (low.isFloat || style_ == Style::Tame || usesAddresses_);
    words.push_back(static_cast<std::uint32_t>(bits));
    if ((isWide || bits > UINT32_MAX) && words.size() < length) {
      words.push_back(static_cast<std::uint32_t>(bits >> 32U));
    }
  }
  while (words.size() < length) words.push_back(words[words.size() - period]);
}

std::uint64_t InputSource::pickScalar(const Shape& shape, Half half,
                                      const std::vector<std::uint32_t>& earlier) {
  if (half.isFloat && style_ == Style::Boundary && below(3) != 0) {
    // Infinities make a NaN only where two meet.
    constexpr std::array kSpecials = {10U, 1U, 14U, 0U, 11U, 6U, 10U, 8U};
    return specialFloat(half.width, kSpecials.at(boundariesUsed_ % kSpecials.size()));
  }
  if (style_ == Style::Cancelling && (half.isFloat || !shape.holdsSettings))
    return pickCancelling(half.isFloat ? half.width : 32);
  if (half.isFloat && (style_ != Style::Boundary || below(4) != 0)) return pickFloat(half.width);
  if (usesAddresses_ && half.width == 64 && (style_ == Style::Tame || below(4) != 0))
    return pickAddress();
  // Two such words make an address that is aligned, and not null.
  if (usesAddresses_ && style_ == Style::Tame && tameMade_ % 3 == 0) return 16 + 16 * below(4);
  // Most programs take their floats from plain words.
  if (style_ == Style::Floats && below(4) != 0) return pickFloat(32);
  if (!shape.holdsSettings || usualSetting_ == 0) return pickInteger(earlier);
  return below(4) != 0 ? usualSetting_ : 1 + below(std::min(usualSetting_, 4U));
}

std::uint64_t InputSource::pickInteger(const std::vector<std::uint32_t>& earlier) {
  if (style_ == Style::Tame) return below(2 + below(7));
  if (theme_ && (earlier.empty() || below(2) == 0)) return *theme_;
  // An input mostly keeps to its style, so that many of its words are alike at once.
  Style style = style_;
  if (style == Style::Mixed || style >= Style::Floats || below(4) == 0) {
    style = static_cast<Style>(below(usesFloats_ ? 7 : 6));
  }
  const auto nudge = [this]() -> std::uint32_t { return below(2) * (below(3) - 1); };
  switch (style) {
  case Style::Tame: return below(4);
  case Style::Mixed:
    if (earlier.empty() || below(2) == 0) return 0 - below(20);
    {
      const std::uint32_t echo = earlier[below(earlier.size())];
      return echo + nudge();
    }
  case Style::Small: return below(below(8) == 0 ? 300 : 18);
  case Style::Boundary: return pickBoundary();
  case Style::Constants: {
    if (integers_.empty()) return pickBoundary();
    const std::uint64_t constant = integers_[below(integers_.size())];
    return (constant & ~std::uint64_t{UINT32_MAX}) |
           (static_cast<std::uint32_t>(constant) + nudge());
  }
  case Style::Random:
    // Large neighbours are one and the same as floats.
    return earlier.empty() || below(6) != 0
               ? random() >> 32U
               : earlier[earlier.size() - 1 - below(std::min<std::size_t>(earlier.size(), 2))] ^ 1U;
  case Style::Floats:
  case Style::Cancelling: return pickFloat(32);
  }
  return 0;
}

/// Few enough that two pointers are often equal or overlap, and a few that are null or barely
/// aligned.
std::uint64_t InputSource::pickAddress() {
  const bool isPlain = style_ == Style::Tame;
  if (!isPlain && below(6) == 0) return 0;
  if (!isPlain && lastAddress_ != 0 && below(3) == 0) {
    const std::uint64_t step = below(2) == 0 ? 4 : 4U << below(4);
    return below(2) == 0 ? lastAddress_ + step : lastAddress_ - step;
  }
  const std::uint64_t buffer = std::uint64_t{1 + below(isPlain ? 12 : 2)} << 28U;
  return lastAddress_ = buffer + (isPlain || below(2) == 0 ? 0 : 4U << below(4));
}

std::uint64_t InputSource::pickBoundary() {
  if (below(4) != 0) return kBoundaries[below(kBoundaries.size())];
  const std::uint32_t power = 1U << below(32);
  return power + below(3) - 1;
}

std::uint64_t InputSource::pickFloat(unsigned width) {
  const double fraction = static_cast<double>(random() >> 11U) * 0x1p-53;
  double value = 0;
  switch (below(style_ == Style::Tame ? 2 : 11)) {
  case 0: value = fraction; break;
  case 1: value = 0.25 * (1 + below(16)); break;
  case 2: value = static_cast<double>(below(9)) - 4; break;
  case 3: value = 8 * fraction - 4; break;
  case 4: value = 0.125 * (static_cast<double>(below(2048)) - 1024); break;
  case 5: value = std::ldexp(2 * fraction - 1, static_cast<int>(below(48)) - 16); break;
  case 6: value = std::ldexp(fraction < 0.5 ? -1 : 1, static_cast<int>(below(40)) - 8); break;
  case 7: value = 0.5 * (static_cast<double>(below(16)) - 8); break;
  // Sums that cancel show how they were grouped and rounded.
  case 8: value = fraction < 0.75 ? -lastFloat_ : lastFloat_; break;
  case 9: return specialFloat(width, below(16));
  default:
    value = floats_.empty() ? 1 : floats_[below(floats_.size())];
    if (fraction < 0.25) value = -value;
  }
  lastFloat_ = value;
  return ir::floatToBits(value, width);
}

/// Of three floats in a row, two are large and cancel, so a sum keeps the third only if it adds
/// those first. The third is often what takes one of the modules' constants to another.
std::uint64_t InputSource::pickCancelling(unsigned width) {
  const std::uint32_t turn = turn_++ % 3;
  if (turn == 0) lastFloat_ = std::ldexp(1, static_cast<int>(fractionBitsOf(width) + 1 + below(4)));
  if (turn != 2) return ir::floatToBits(turn == 0 ? lastFloat_ : -lastFloat_, width);
  if (floats_.size() < 2 || below(4) == 0) return pickFloat(width);
  const std::uint32_t higher = 1 + below(floats_.size() - 1);
  const double step = floats_[higher] - floats_[below(higher)];
  return ir::floatToBits(below(4) != 0 ? step : -step, width);
}

bool InputSource::lengthen(Input& input, const Observation& observation, std::uint64_t mostWords) {
  for (const Region& region : observation.regions) {
    if (region.wordsWanted <= region.words.size() || region.wordsWanted > mostWords) continue;
    Shape& shape = *std::find_if(shapes_.begin(), shapes_.end(),
                                 [&](const Shape& other) { return other.key == region.key; });
    const std::uint64_t length =
        std::max<std::uint64_t>(region.wordsWanted, 2 * region.words.size());
    fill(shape, input[shape.key], length);
    if (shape.elementWords != 0 &&
        (length <= kLongestUsualBuffer || (style_ == Style::Tame && mostWords == kLongestBuffer))) {
      const std::uint64_t tail = length - std::min<std::uint64_t>(length, shape.words);
      shape.elements =
          std::max(shape.elements, static_cast<std::uint32_t>(tail / shape.elementWords));
    }
    return true;
  }
  return false;
}

} // namespace passproof::oracle
