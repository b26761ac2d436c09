#include "passproof/oracle/interpreter/textures.h"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <optional>

namespace passproof::oracle {
namespace {

using ir::outside::ImageRole;
using ir::outside::ImageVerb;
using Lanes = Textures::Lanes;

constexpr std::uint32_t kLayers = 6;
constexpr std::uint32_t kLevels = 3;
constexpr std::uint32_t kSamples = 4;
/// A picture is one wave of this height along each axis, and each level is this much brighter.
constexpr double kWaveHeight = 0.12;
constexpr double kLevelTint = 0.04;
constexpr double kTurn = 2 * std::numbers::pi;
/// More than filtering, with the fewest bits that Vulkan allows, is off from the wave.
constexpr double kFilterError = 0x1p-7;
/// More than neighbouring texels differ by.
constexpr double kTexelStep = 0x1p-4;
/// Further out, a device may lose the place within a repeat.
constexpr double kFurthestCoordinate = 256;

constexpr Lanes kUnknownLanes = {Cell::unknown(0), Cell::unknown(0), Cell::unknown(0),
                                 Cell::unknown(0)};

/// An integer texel often indexes something, or marks that there is nothing.
std::uint64_t smallOrAllOnes(std::uint64_t hash, unsigned width) {
  return hash % 5 == 4 ? ir::lowMask(width) : hash % 5;
}

/// One step's view of its image.
class Picture {
public:
  Picture(const NamedStep& step, const Cell* cells) : step_(step), cells_(cells) {}

  /// Whether all that should be an integer is a settled one.
  [[nodiscard]] bool isSettled() const;
  [[nodiscard]] std::uint64_t texelKey() const {
    return mixed(mixed(identity(ImageRole::Image), identity(ImageRole::At)),
                 identity(ImageRole::Sample));
  }
  [[nodiscard]] Lanes size() const;
  [[nodiscard]] Lanes texel() const;
  Lanes sample(Observation& observation) const;

private:
  /// A place in the picture, in repeats, and how far the true one may be from it over all axes.
  struct Spot {
    std::array<double, 3> place{};
    double error = 0;
    std::uint32_t layer = 0;
  };

  static std::uint64_t mixed(std::uint64_t hash, std::uint64_t part) {
    return Choice::scramble(hash + 0x9E3779B97F4A7C15ULL * (part + 1));
  }
  [[nodiscard]] bool has(ImageRole role) const { return step_.image[role].type != nullptr; }
  [[nodiscard]] std::uint64_t identity(ImageRole role) const;
  /// 0 if it is not there.
  [[nodiscard]] std::int64_t integer(ImageRole role, unsigned lane = 0) const;
  [[nodiscard]] Interval real(ImageRole role, unsigned lane, const Observation& observation) const;
  [[nodiscard]] std::uint32_t extent(unsigned axis, std::int64_t level) const;
  [[nodiscard]] double colour(const Spot& spot, std::uint64_t channel) const;
  [[nodiscard]] std::optional<Spot> locate(const Observation& observation, Interval level) const;
  [[nodiscard]] Interval levelOf(const Observation& observation) const;

  const NamedStep& step_;
  const Cell* cells_;
};

bool Picture::isSettled() const {
  return std::ranges::all_of(step_.operands, [this](const TypedCells& operand) {
    return operand.at == step_.image[ImageRole::Value].at ||
           operand.type->lane().is(ir::Op::FloatType) ||
           std::none_of(cells_ + operand.at, cells_ + operand.at + operand.type->leafCount,
                        [](Cell cell) { return cell.isLoose(); });
  });
}

std::uint64_t Picture::identity(ImageRole role) const {
  std::uint64_t hash = 0;
  for (unsigned lane = 0; lane < 4; ++lane) {
    hash = mixed(hash, static_cast<std::uint64_t>(integer(role, lane)));
  }
  return hash;
}

std::int64_t Picture::integer(ImageRole role, unsigned lane) const {
  const TypedCells value = step_.image[role];
  if (value.type == nullptr || lane >= value.type->leafCount) return 0;
  return ir::signExtend(cells_[value.at + lane].bits, value.type->lane().width);
}

Interval Picture::real(ImageRole role, unsigned lane, const Observation& observation) const {
  const TypedCells value = step_.image[role];
  if (lane >= value.type->leafCount || !value.type->lane().is(ir::Op::FloatType)) return {};
  const Cell cell = cells_[value.at + lane];
  if (cell.isUnknown()) return {};
  if (cell.hasInterval()) return observation.intervals[cell.interval()];
  return Interval::point(ir::floatFromBits(cell.bits, value.type->lane().width));
}

/// Sides differ, so that taking one for another shows.
std::uint32_t Picture::extent(unsigned axis, std::int64_t level) const {
  const std::uint64_t hash = mixed(identity(ImageRole::Image), step_.image.isCube ? 0 : axis);
  const unsigned base = axis == 1 && !step_.image.isCube ? 320 : 256;
  return static_cast<std::uint32_t>(base + 16 * (hash % 4)) >> static_cast<unsigned>(level);
}

double Picture::colour(const Spot& spot, std::uint64_t channel) const {
  std::uint64_t hash = mixed(mixed(identity(ImageRole::Image), channel), spot.layer);
  hash = mixed(hash, identity(ImageRole::Sample));
  double value = 0.5;
  for (const double place : spot.place) {
    hash = mixed(hash, 0);
    value += kWaveHeight * std::sin(kTurn * (place + static_cast<double>(hash >> 11U) * 0x1p-53));
  }
  return value;
}

Lanes Picture::size() const {
  const std::int64_t level = integer(ImageRole::Lod);
  if (level < 0 || level >= kLevels) return kUnknownLanes;
  const unsigned sides = step_.image.isCube ? 2 : step_.image.axes;
  Lanes lanes;
  for (unsigned axis = 0; axis < lanes.size(); ++axis) {
    lanes.at(axis) = {axis < sides ? extent(axis, level) : kLayers};
  }
  return lanes;
}

/// Outside the image it is zero, as with robust access.
Lanes Picture::texel() const {
  const std::int64_t level = integer(ImageRole::Lod);
  const unsigned sides = step_.image.isCube ? 2 : step_.image.axes;
  const std::int64_t layer =
      step_.image.isArrayed || step_.image.isCube ? integer(ImageRole::At, sides) : 0;
  const std::int64_t sample = integer(ImageRole::Sample);
  if (level < 0 || level >= kLevels || sample < 0 || sample >= kSamples) return kUnknownLanes;
  Spot spot{.layer = static_cast<std::uint32_t>(layer)};
  bool isInside =
      layer >= 0 && layer < (step_.image.isCube && step_.image.isArrayed ? 6 * kLayers : kLayers);
  for (unsigned axis = 0; axis < sides; ++axis) {
    const double index = static_cast<double>(integer(ImageRole::At, axis)) +
                         static_cast<double>(integer(ImageRole::Offset, axis));
    isInside = isInside && index >= 0 && index < extent(axis, level);
    spot.place.at(axis) = (index + 0.5) / extent(axis, level);
  }
  const Type& type = step_.result.type->lane();
  Lanes lanes{};
  for (unsigned channel = 0; isInside && channel < lanes.size(); ++channel) {
    // In steps that every float holds exactly.
    const double value = colour(spot, channel) + kLevelTint * static_cast<double>(level);
    lanes.at(channel) = {
        type.is(ir::Op::FloatType)
            ? ir::floatToBits(std::round(value * 2048) / 2048, type.width)
            : smallOrAllOnes(static_cast<std::uint64_t>(value * 4096), type.width)};
  }
  return lanes;
}

/// An implicit level is the sampler's least, as when the picture is magnified.
Interval Picture::levelOf(const Observation& observation) const {
  if (step_.image.verb == ImageVerb::Gather) return Interval::point(0);
  constexpr double kLast = kLevels - 1;
  Interval level = Interval::point(0.5 * static_cast<double>(identity(ImageRole::Sampler) % 3));
  if (has(ImageRole::Dx) || has(ImageRole::Bias)) level.high = kLast;
  for (const ImageRole role : {ImageRole::Lod, ImageRole::MinLod}) {
    if (!has(role)) continue;
    const Interval given = real(role, 0, observation);
    if (!given.isBounded()) return {level.low, kLast};
    level = {std::clamp(given.low, level.low, kLast), std::clamp(given.high, level.high, kLast)};
  }
  return level;
}

std::optional<Picture::Spot> Picture::locate(const Observation& observation, Interval level) const {
  Spot spot;
  for (unsigned axis = 0; axis < step_.image.axes; ++axis) {
    const Interval range = real(ImageRole::At, axis, observation);
    if (!range.isBounded() || range.magnitude() > kFurthestCoordinate) return std::nullopt;
    // An offset counts the texels of whichever levels are filtered.
    const double shift = static_cast<double>(integer(ImageRole::Offset, axis)) / extent(axis, 0);
    const double least = shift * std::exp2(std::floor(level.low));
    const double most = shift * std::exp2(std::ceil(level.high));
    spot.place.at(axis) = (range.low + range.high + least + most) / 2;
    spot.error += (range.high - range.low + std::fabs(most - least)) / 2;
  }
  if (step_.image.isCube) {
    const double length = std::hypot(spot.place[0], spot.place[1], spot.place[2]);
    if (length <= 2 * spot.error + 0x1p-20) return std::nullopt;
    for (double& place : spot.place) place /= 2 * length;
    spot.error *= 4 / length;
  }
  if (!step_.image.isArrayed) return spot;
  const Interval layer = real(ImageRole::At, step_.image.axes, observation);
  if (!layer.isBounded()) return std::nullopt;
  const double first = std::clamp<double>(std::ceil(layer.low - 0.5), 0, kLayers - 1);
  const double last = std::clamp<double>(std::floor(layer.high + 0.5), 0, kLayers - 1);
  spot.layer = static_cast<std::uint32_t>(first);
  return first == last ? std::optional(spot) : std::nullopt;
}

Lanes Picture::sample(Observation& observation) const {
  const Type& type = step_.result.type->lane();
  const Interval level = levelOf(observation);
  const std::optional<Spot> spot = locate(observation, level);
  if (!spot || !type.is(ir::Op::FloatType)) return kUnknownLanes;
  const bool gathers = step_.image.verb == ImageVerb::Gather;
  const bool compares = has(ImageRole::Reference);
  const double error = (gathers || compares ? kTexelStep : kFilterError) +
                       kWaveHeight * kTurn * spot->error +
                       kLevelTint * (level.high - level.low) / 2;
  Lanes lanes{};
  for (unsigned lane = 0; lane < step_.result.type->leafCount; ++lane) {
    const auto channel = static_cast<std::uint64_t>(gathers ? integer(ImageRole::Channel) : lane);
    double value = colour(*spot, channel) + kLevelTint * (level.low + level.high) / 2;
    Interval range = {value - error, value + error};
    if (compares) {
      const Interval reference = real(ImageRole::Reference, 0, observation);
      value = reference.high < value ? 1 : 0;
      range = !reference.isBounded() || reference.overlaps(range)
                  ? Interval{0, 1}
                  : Interval{value - kFilterError, value + kFilterError};
    }
    observation.intervals.push_back(range);
    lanes.at(lane) = Cell::within(ir::floatToBits(value, type.width),
                                  static_cast<std::uint32_t>(observation.intervals.size() - 1));
  }
  return lanes;
}

} // namespace

void Textures::reset() {
  written_.clear();
  isScribbled_ = false;
}

Lanes Textures::evaluate(const NamedStep& step, const Cell* cells, Observation& observation) const {
  const Picture picture(step, cells);
  if (!picture.isSettled()) return kUnknownLanes;
  switch (step.image.verb) {
  case ImageVerb::Sample:
  case ImageVerb::Gather: return picture.sample(observation);
  case ImageVerb::Size: return picture.size();
  case ImageVerb::Levels: return {Cell{kLevels}};
  case ImageVerb::Samples: return {Cell{kSamples}};
  case ImageVerb::Fetch:
  case ImageVerb::Read: {
    const bool mayHaveChanged =
        step.op == ir::Op::Observe && (isScribbled_ || written_.contains(picture.texelKey()));
    return mayHaveChanged ? kUnknownLanes : picture.texel();
  }
  case ImageVerb::Write:
  case ImageVerb::Update:
  case ImageVerb::Level: break;
  }
  ir::assertionFailed("the step gives an image's value", __FILE__, __LINE__);
}

void Textures::write(const NamedStep& step, const Cell* cells) {
  const Picture picture(step, cells);
  const TypedCells place = step.image[ImageRole::At];
  const bool isExact = std::all_of(cells + place.at, cells + place.at + place.type->leafCount,
                                   [](Cell cell) { return cell.doubt == 0; });
  isScribbled_ = isScribbled_ || !isExact || !picture.isSettled();
  written_.insert(picture.texelKey());
}

} // namespace passproof::oracle
