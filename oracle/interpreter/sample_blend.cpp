#include "passproof/oracle/interpreter/sample_blend.h"

#include <cmath>

#include "passproof/ir/scalar.h"
#include "passproof/oracle/interpreter/arithmetic.h"

namespace passproof::oracle {
namespace {

using ir::outside::ImageRole;

/// For the rounding of the operands, as a share of their sum.
constexpr double kLeastError = 0x1p-20;

/// A sum of operands, each with a weight of its own. One that is missing counts as zero.
class WeightedSum {
public:
  void add(Interval value) {
    const double weight = 1 + static_cast<double>(Choice::scramble(++count_) % 64) / 32;
    sum_ = {sum_.low + weight * value.low, sum_.high + weight * value.high};
  }
  [[nodiscard]] Interval total() const { return sum_; }

private:
  Interval sum_ = Interval::point(0);
  std::uint64_t count_ = 0;
};

Interval sumOfFloats(const Picture& picture, const NamedStep& named,
                     const std::optional<Gradients>& gradients) {
  const auto operand = [&](ImageRole role, unsigned lane) {
    return picture.has(role) ? picture.real(role, lane) : Interval::point(0);
  };
  // A cube is sampled by direction alone.
  const double length = !named.image.isCube ? 1
                                            : std::hypot(operand(ImageRole::At, 0).magnitude(),
                                                         operand(ImageRole::At, 1).magnitude(),
                                                         operand(ImageRole::At, 2).magnitude());
  WeightedSum sum;
  for (unsigned axis = 0; axis < named.image.axes; ++axis) {
    const Interval place = operand(ImageRole::At, axis);
    sum.add({place.low / length, place.high / length});
    const bool isImplicit =
        gradients && !picture.has(ImageRole::Dx) && !picture.has(ImageRole::Lod);
    sum.add(isImplicit ? (*gradients)[0].at(axis) : operand(ImageRole::Dx, axis));
    sum.add(isImplicit ? (*gradients)[1].at(axis) : operand(ImageRole::Dy, axis));
  }
  if (named.image.isArrayed) sum.add(operand(ImageRole::At, named.image.axes));
  for (const ImageRole role :
       {ImageRole::Lod, ImageRole::MinLod, ImageRole::Bias, ImageRole::Reference})
    sum.add(operand(role, 0));
  return sum.total();
}

} // namespace

Channels blendOperands(InvocationState& state, const NamedStep& named,
                       const std::optional<Gradients>& gradients) {
  const Picture picture(state, named);
  const Interval sum = sumOfFloats(picture, named, gradients);
  const Type& scalar = named.result.type->lane();
  if (!scalar.is(ir::Op::FloatType)) return picture.sample(gradients);
  if (!sum.isBounded()) return kUnknownChannels;
  std::uint64_t hash = picture.descriptors() + static_cast<std::uint64_t>(named.image.verb);
  for (const std::int64_t part :
       {picture.integer(ImageRole::Channel), picture.integer(ImageRole::Offset, 0),
        picture.integer(ImageRole::Offset, 1), picture.integer(ImageRole::Offset, 2)}) {
    hash = Choice::scramble(hash) + static_cast<std::uint64_t>(part);
  }
  const double error = (sum.high - sum.low) / 4 + kLeastError * std::max(1.0, sum.magnitude());
  Channels channels;
  for (Cell& channel : channels) {
    hash = Choice::scramble(hash + 1);
    const double value =
        0.5 + 0.4 * std::sin((sum.low + sum.high) / 2 + static_cast<double>(hash % 1024));
    channel =
        floatWithin(state, ir::floatToBits(value, scalar.width),
                    Precision(scalar.width, ir::Inexact).rounded({value - error, value + error}));
  }
  return channels;
}

} // namespace passproof::oracle
