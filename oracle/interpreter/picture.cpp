#include "passproof/oracle/interpreter/picture.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <numbers>

#include "passproof/ir/scalar.h"
#include "passproof/oracle/interpreter/arithmetic.h"
#include "passproof/oracle/launch_keys.h"

namespace passproof::oracle {
namespace {

using ir::outside::ImageVerb;

constexpr std::int64_t kLayers = 6;
constexpr std::int64_t kLevels = 3;
constexpr std::int64_t kSamples = 4;
// What common devices allow at most.
constexpr std::int64_t kLongestSide = 1U << 14U;
constexpr std::int64_t kLongestBuffer = 1U << 27U;
constexpr std::int64_t kMostLayers = 1U << 11U;
constexpr std::int64_t kMostSamples = 16;
/// A picture is one wave of this height along each axis. Each level is this much brighter, and each
/// texel is off by up to the grain, so that it differs from its neighbours.
constexpr double kWaveHeight = 0.1;
constexpr double kLevelTint = 0.06;
constexpr double kGrain = 0.02;
/// Colours come in steps that every float holds exactly.
constexpr double kShades = 2048;
/// Wide colours lie on both sides of zero, and reach past 1.
constexpr double kWideScale = 16;
constexpr double kTurn = 2 * std::numbers::pi;
/// Vulkan asks for four bits within a texel, and within a level.
constexpr double kSlack = 1.0 / 16;
/// Further out, a device may lose the place within a repeat.
constexpr double kFurthestCoordinate = 256;
constexpr std::int64_t kMostTexelsTried = 8;
/// The least that a device may clamp a bias to.
constexpr double kLargestBias = 2;

std::uint64_t mixed(std::uint64_t hash, std::int64_t part) {
  return Choice::scramble(hash + 0x9E3779B97F4A7C15ULL * static_cast<std::uint64_t>(part + 1));
}

double fractionOf(std::uint64_t hash) {
  return static_cast<double>(hash >> 11U) * 0x1p-53;
}

double tintOf(std::int64_t level) {
  return kLevelTint * static_cast<double>(level % kLevels);
}

Interval hullOf(Interval one, Interval other) {
  return {std::min(one.low, other.low), std::max(one.high, other.high)};
}

} // namespace

Picture::Picture(InvocationState& state, const NamedStep& step)
    : state_(state), step_(step), source_(binding()),
      sampler_(mixed(mixed(0, integer(Role::Sampler)), integer(Role::Sampler, 1)),
               state.shared.pictures) {
  if (state.shared.aliases.holds(source_)) source_ = state.shared.aliases.bindings.front();
  identity_ = mixed(mixed(0, source_), integer(Role::Image, 1));
}

std::uint64_t Picture::descriptors() const {
  return mixed(mixed(identity_, integer(Role::Sampler)), integer(Role::Sampler, 1));
}

double Picture::shade(double colour) const {
  return isOf(kWidePictures) ? kWideScale * (colour - 0.5) : colour;
}

/// An integer texel often indexes something, or marks that there is nothing.
std::uint64_t Picture::bitsOfColour(double colour, const Type& scalar) const {
  if (scalar.is(ir::Op::FloatType)) return ir::floatToBits(shade(colour), scalar.width);
  const auto number = static_cast<std::uint64_t>(colour * kShades);
  if (isOf(kWidePictures)) return Choice::scramble(number) & ir::lowMask(scalar.width);
  return number % 5 == 4 ? ir::lowMask(scalar.width) : number % 5;
}

bool Picture::isSettled() const {
  const Cell* cells = state_.cells.data();
  auto role = std::get<ir::outside::Image>(step_.operation).roles.begin();
  return std::ranges::all_of(step_.operands, [&](const TypedCells& operand) {
    return *role++ == Role::Value || operand.type->lane().is(ir::Op::FloatType) ||
           std::none_of(cells + operand.at, cells + operand.at + operand.type->leafCount,
                        [](Cell cell) { return cell.isLoose(); });
  });
}

std::int64_t Picture::integer(Role role, unsigned lane) const {
  const TypedCells value = step_.image[role];
  if (value.type == nullptr || lane >= value.type->leafCount) return 0;
  return std::clamp<std::int64_t>(
      ir::signExtend(state_.cells[value.at + lane].bits, value.type->lane().width), INT32_MIN,
      INT32_MAX);
}

Interval Picture::real(Role role, unsigned lane) const {
  const TypedCells value = step_.image[role];
  if (value.type == nullptr || lane >= value.type->leafCount ||
      !value.type->lane().is(ir::Op::FloatType))
    return {};
  return intervalOf(state_.observation(), state_.cells[value.at + lane], value.type->lane().width);
}

/// 0 if the input leaves it open.
std::int64_t Picture::givenSize(unsigned word, std::int64_t most) const {
  const std::span<const std::uint32_t> sizes = state_.shared.imageSize;
  return word < sizes.size() ? std::min<std::int64_t>(sizes[word], most) : 0;
}

/// Of an array of cubes, this counts the cubes.
std::int64_t Picture::layerCount() const {
  const std::int64_t given = givenSize(2, step_.image.isCube ? kMostLayers / 6 : kMostLayers);
  return given != 0 ? given : kLayers;
}

std::int64_t Picture::levelCount() const {
  if (state_.shared.imageSize.empty()) return kLevels;
  std::int64_t longest = 1;
  for (unsigned axis = 0; axis < sides(); ++axis) longest = std::max(longest, extent(axis, 0));
  const auto most = static_cast<std::int64_t>(std::bit_width(static_cast<std::uint64_t>(longest)));
  const std::int64_t given = givenSize(3, most);
  return given != 0 ? given : std::min(kLevels, most);
}

std::int64_t Picture::sampleCount() const {
  const auto given = static_cast<std::uint64_t>(givenSize(4, kMostSamples));
  return given != 0 ? std::max<std::int64_t>(static_cast<std::int64_t>(std::bit_floor(given)), 2)
                    : kSamples;
}

/// One channel is the same all over the image. A float that a device may flush is left out.
std::optional<std::uint64_t> Picture::filling(std::uint64_t channel, const Type& scalar) const {
  const std::span<const std::uint32_t> words = state_.shared.fill;
  if (words.empty() || has(Role::Reference)) return std::nullopt;
  const std::uint32_t word = words[(identity_ + state_.shared.pictures + channel) % words.size()];
  if (!scalar.is(ir::Op::FloatType)) return word & ir::lowMask(scalar.width);
  const auto value = std::bit_cast<float>(word);
  if (word != 0 && !std::isnormal(value)) return std::nullopt;
  return ir::floatToBits(value, scalar.width);
}

/// Sides differ, so that taking one for another shows.
std::int64_t Picture::extent(unsigned axis, std::int64_t level) const {
  const std::uint64_t hash = mixed(identity_, step_.image.isCube ? 0 : axis);
  std::uint64_t side = (axis == 1 && !step_.image.isCube ? 320 : 256) + 16 * (hash % 4);
  if (isOf(kLargePictures) && step_.image.axes < 3) side *= 11;
  if (isOf(kSmallPictures) && !step_.image.isCube)
    side = (axis == 0 ? 4 : 1) + mixed(hash, state_.shared.pictures) % 5;
  const std::int64_t most = step_.image.isBuffer ? kLongestBuffer
                            : sides() == 3       ? kMostLayers
                                                 : kLongestSide;
  if (const std::int64_t given = givenSize(step_.image.isCube ? 0 : axis, most); given != 0)
    side = static_cast<std::uint64_t>(given);
  return std::max<std::int64_t>(static_cast<std::int64_t>(side >> static_cast<unsigned>(level)), 1);
}

/// `place` counts repeats.
double Picture::wave(const std::array<double, 3>& place, std::int64_t layer,
                     std::uint64_t channel) const {
  std::uint64_t hash = mixed(mixed(mixed(identity_, static_cast<std::int64_t>(channel)), layer),
                             integer(Role::Sample));
  double value = 0.5;
  for (const double along : place) {
    hash = mixed(hash, 0);
    value += kWaveHeight * std::sin(kTurn * (along + fractionOf(hash)));
  }
  return value;
}

double Picture::colour(Texel texel, std::int64_t layer, std::int64_t level,
                       std::uint64_t channel) const {
  std::array<double, 3> place{};
  std::uint64_t hash = mixed(mixed(identity_, static_cast<std::int64_t>(channel)), level);
  for (unsigned axis = 0; axis < sides(); ++axis) {
    const std::int64_t size = extent(axis, level);
    const std::int64_t index = sampler_.wrapped(texel.at(axis), size);
    place.at(axis) = (static_cast<double>(index) + 0.5) / static_cast<double>(size);
    hash = mixed(hash, index);
  }
  const double value =
      wave(place, layer, channel) + tintOf(level) + kGrain * (2 * fractionOf(hash) - 1);
  return std::round(value * kShades) / kShades;
}

Channels Picture::measure() const {
  if (step_.image.verb != ImageVerb::Size)
    return {Cell{static_cast<std::uint64_t>(
        step_.image.verb == ImageVerb::Levels ? levelCount() : sampleCount())}};
  const std::int64_t level = integer(Role::Lod);
  if (level < 0 || level >= levelCount()) return kUnknownChannels;
  Channels sizes;
  for (unsigned axis = 0; axis < sizes.size(); ++axis) {
    sizes.at(axis) = {
        static_cast<std::uint64_t>(axis < sides() ? extent(axis, level) : layerCount())};
  }
  return sizes;
}

std::optional<TexelPlace> Picture::place() const {
  const auto word = [](std::int64_t value) { return static_cast<std::uint32_t>(value); };
  const std::int64_t level = integer(Role::Lod);
  const std::int64_t sample = integer(Role::Sample);
  if (level < 0 || level >= levelCount() || sample < 0 || sample >= sampleCount())
    return std::nullopt;
  TexelPlace place = {source_, word(integer(Role::Image, 1)),       0, 0,
                      0,       word(sample + level * sampleCount())};
  const bool isLayered = step_.image.isArrayed || step_.image.isCube;
  const std::int64_t layers =
      (step_.image.isCube ? 6 : 1) * (step_.image.isArrayed ? layerCount() : 1);
  for (unsigned axis = 0; axis < std::min(sides() + (isLayered ? 1 : 0), 3U); ++axis) {
    const std::int64_t index = integer(Role::At, axis) + integer(Role::Offset, axis);
    if (index < 0 || index >= (axis < sides() ? extent(axis, level) : layers)) return std::nullopt;
    place.at(2 + axis) = word(index);
  }
  return place;
}

Channels Picture::outside() const {
  state_.observation().leftImage = true;
  if (state_.settings().isCompared && state_.settings().role == oracle::Role::Before)
    return kUnknownChannels;
  return {Cell{}, Cell{}, Cell{}, Cell::unknown(0)};
}

Channels Picture::fetch(const Type& scalar) const {
  const std::int64_t level = integer(Role::Lod);
  const std::int64_t sample = integer(Role::Sample);
  if (level < 0 || level >= levelCount() || sample < 0 || sample >= sampleCount()) {
    state_.observation().leftImage = true;
    return kUnknownChannels;
  }
  const std::optional<TexelPlace> at = place();
  if (!at) return outside();
  Channels channels{};
  for (unsigned channel = 0; channel < channels.size(); ++channel) {
    const Texel texel = {(*at)[2], (*at)[3], (*at)[4]};
    channels.at(channel) = {
        filling(channel, scalar)
            .value_or(bitsOfColour(
                colour(texel, sides() < 3 ? texel.at(sides()) : 0, level, channel), scalar))};
  }
  return channels;
}

/// The level of detail, within what Vulkan allows a device to make of the gradients.
Interval Picture::detail(std::optional<Gradients> gradients) const {
  if (has(Role::Lod)) {
    const Interval level = real(Role::Lod, 0);
    return {level.low + sampler_.bias, level.high + sampler_.bias};
  }
  if (has(Role::Dx)) {
    gradients.emplace();
    for (unsigned axis = 0; axis < step_.image.axes; ++axis) {
      (*gradients)[0].at(axis) = real(Role::Dx, axis);
      (*gradients)[1].at(axis) = real(Role::Dy, axis);
    }
  }
  Interval scale = Interval::point(0);
  for (const std::array<Interval, 3>& steps :
       gradients ? std::span(*gradients) : std::span<std::array<Interval, 3>>()) {
    double sum = 0;
    for (unsigned axis = 0; axis < step_.image.axes; ++axis) {
      const Interval step = steps.at(axis);
      if (!step.isBounded() || (step_.image.isCube && step.magnitude() != 0)) return {};
      const auto size = static_cast<double>(extent(axis, 0));
      scale.low = std::max({scale.low, step.low * size, -step.high * size});
      sum += step.magnitude() * size;
    }
    scale.high = std::max(scale.high, std::numbers::sqrt2 * sum);
  }
  const Interval bias = has(Role::Bias) ? real(Role::Bias, 0) : Interval::point(0);
  if (!bias.isBounded()) return {};
  return {std::log2(scale.low) + std::min(bias.low + sampler_.bias, kLargestBias),
          std::log2(scale.high) + std::max(bias.high + sampler_.bias, -kLargestBias)};
}

Picture::Span Picture::levels(const std::optional<Gradients>& gradients) const {
  if (step_.image.verb == ImageVerb::Gather) return {0, 0};
  Interval level = detail(gradients);
  if (has(Role::MinLod)) {
    const Interval floor = real(Role::MinLod, 0);
    level = floor.isBounded()
                ? Interval{std::max(level.low, floor.low), std::max(level.high, floor.high)}
                : Interval();
  }
  const auto nearest = [this, last = static_cast<double>(levelCount() - 1)](double value,
                                                                            double otherwise) {
    const double least = std::min<double>(sampler_.leastLevel, last);
    return static_cast<std::int64_t>(
        std::floor(std::clamp<double>(std::isnan(value) ? otherwise : value, least, last) + 0.5));
  };
  return {nearest(level.low - kSlack, 0), nearest(level.high + kSlack, HUGE_VAL)};
}

/// A cube's colour follows the direction, whatever its faces are.
Interval Picture::sampleCube(std::int64_t layer, std::int64_t level, std::uint64_t channel) const {
  std::array<double, 3> place{};
  double error = 0;
  for (unsigned axis = 0; axis < place.size(); ++axis) {
    const Interval range = real(Role::At, axis);
    if (!range.isBounded()) return {};
    place.at(axis) = (range.low + range.high) / 2;
    error += (range.high - range.low) / 2;
  }
  const double length = std::hypot(place[0], place[1], place[2]);
  if (length <= 2 * error + 0x1p-20) return {};
  for (double& along : place) along /= 2 * length;
  const double value = wave(place, layer, channel) + tintOf(level);
  const double spread = kGrain + kWaveHeight * kTurn * 4 * error / length;
  return {value - spread, value + spread};
}

Interval Picture::sampleLevel(std::int64_t layer, std::int64_t level, unsigned lane) const {
  const bool gathers = step_.image.verb == ImageVerb::Gather;
  const auto channel = static_cast<std::uint64_t>(gathers ? integer(Role::Channel) : lane);
  if (step_.image.isCube) return sampleCube(layer, level, channel);
  // A gather's four texels go round from the bottom left.
  const std::array<bool, 3> isFurther = {lane == 1 || lane == 2, lane < 2, false};
  std::array<Span, 3> spans{};
  std::array<double, 3> middle{};
  std::int64_t count = 1;
  double error = 0;
  for (unsigned axis = 0; axis < sides(); ++axis) {
    const Interval range = real(Role::At, axis);
    if (!range.isBounded() || range.magnitude() > kFurthestCoordinate) return {};
    const auto size = static_cast<double>(extent(axis, level));
    const double shift =
        static_cast<double>(integer(Role::Offset, axis)) + (!gathers             ? 0
                                                            : isFurther.at(axis) ? 0.5
                                                                                 : -0.5);
    const double first = std::floor(range.low * size + shift - kSlack);
    const double last = std::floor(range.high * size + shift + kSlack);
    spans.at(axis) = {static_cast<std::int64_t>(first), static_cast<std::int64_t>(last)};
    count *= std::min(spans.at(axis)[1] - spans.at(axis)[0] + 1, kMostTexelsTried + 1);
    middle.at(axis) = (first + last + 1) / 2 / size;
    error += (last - first) / 2 / size;
  }
  if (count > kMostTexelsTried) {
    // Only a repeated picture is a plain wave.
    if (sampler_.edge != Sampler::Edge::Repeat) error = 1;
    const double value = wave(middle, layer, channel) + tintOf(level);
    const double spread = kGrain + 1 / kShades + kWaveHeight * std::min(kTurn * error, 6.0);
    return {value - spread, value + spread};
  }
  std::optional<Interval> hull;
  for (std::int64_t index = 0; index < count; ++index) {
    Texel texel{};
    std::int64_t rest = index;
    for (unsigned axis = 0; axis < sides(); ++axis) {
      const auto [first, last] = spans.at(axis);
      texel.at(axis) = first + rest % (last - first + 1);
      rest /= last - first + 1;
    }
    const Interval one = Interval::point(colour(texel, layer, level, channel));
    hull = hullOf(hull.value_or(one), one);
  }
  return *hull;
}

Cell Picture::cellFor(Interval colours) const {
  const Type& scalar = step_.result.type->lane();
  if (!scalar.is(ir::Op::FloatType)) {
    return colours.isPoint() ? Cell{bitsOfColour(colours.low, scalar)} : Cell::unknown(0);
  }
  if (has(Role::Reference)) {
    const Interval reference = real(Role::Reference, 0);
    const bool isOpen = !reference.isBounded() || reference.overlaps(colours);
    colours = isOpen ? Interval{0, 1} : Interval::point(reference.high < colours.low ? 1 : 0);
  } else {
    colours = {shade(colours.low), shade(colours.high)};
  }
  if (!colours.isBounded()) return Cell::unknown(0);
  return floatWithin(state_, ir::floatToBits((colours.low + colours.high) / 2, scalar.width),
                     colours);
}

Channels Picture::sample(const std::optional<Gradients>& gradients) const {
  Span layers = {0, 0};
  if (step_.image.isArrayed) {
    const Interval layer = real(Role::At, step_.image.axes);
    if (!layer.isBounded()) return kUnknownChannels;
    const auto clamped = [last = static_cast<double>(layerCount() - 1)](double value) {
      return static_cast<std::int64_t>(std::clamp<double>(value, 0, last));
    };
    layers = {clamped(std::ceil(layer.low - 0.5)), clamped(std::floor(layer.high + 0.5))};
  }
  const Span range = levels(gradients);
  Channels channels{};
  for (unsigned lane = 0; lane < step_.result.type->leafCount; ++lane) {
    std::optional<Interval> hull;
    for (std::int64_t layer = layers[0]; layer <= layers[1]; ++layer) {
      for (std::int64_t level = range[0]; level <= range[1]; ++level) {
        const Interval one = sampleLevel(layer, level, lane);
        hull = hullOf(hull.value_or(one), one);
      }
    }
    const bool gathers = step_.image.verb == ImageVerb::Gather;
    const std::optional<std::uint64_t> filled =
        filling(static_cast<std::uint64_t>(gathers ? integer(Role::Channel) : lane),
                step_.result.type->lane());
    channels.at(lane) =
        filled && hull && hull->isBounded() ? Cell{*filled} : cellFor(hull.value_or(Interval()));
  }
  return channels;
}

} // namespace passproof::oracle
