#include "passproof/oracle/interpreter/interval.h"

#include <array>

#include "passproof/oracle/interpreter/cell.h"

namespace passproof::oracle {
namespace {

constexpr double kInfinity = std::numeric_limits<double>::infinity();

/// How many roundings, at the size of its operands, a reassociated operation is charged. The slack
/// is for constants that the compiler combined, whose rounding shows in neither program.
constexpr double kReassociationUlps = 8;

/// The doubles around a real number, given the nearest one and the sign of what that lacks.
Interval around(double nearest, double error) {
  return {error < 0 ? std::nextafter(nearest, -kInfinity) : nearest,
          error > 0 ? std::nextafter(nearest, kInfinity) : nearest};
}

Interval exactSum(double left, double right) {
  const double sum = left + right;
  const double fromRight = sum - left;
  return around(sum, (left - (sum - fromRight)) + (right - fromRight));
}

Interval eitherSide(double nearest) {
  return {std::nextafter(nearest, -kInfinity), std::nextafter(nearest, kInfinity)};
}

Interval exactProduct(double left, double right) {
  const double product = left * right;
  // So near to underflow, the error itself may be lost.
  if (std::fabs(product) < 0x1p-900 && left != 0 && right != 0) return eitherSide(product);
  return around(product, std::fma(left, right, -product));
}

template <typename Operation> Interval overCorners(Interval left, Interval right, Operation apply) {
  Interval hull = apply(left.low, right.low);
  if (left.isPoint() && right.isPoint()) return hull;
  for (const Interval corner :
       {apply(left.low, right.high), apply(left.high, right.low), apply(left.high, right.high)}) {
    hull = {std::min(hull.low, corner.low), std::max(hull.high, corner.high)};
  }
  return hull;
}

double floatAtOrAbove(double value, unsigned width) {
  const std::uint64_t bits = ir::floatToBits(value, width);
  const double nearest = ir::floatFromBits(bits, width);
  if (nearest >= value) return nearest;
  return ir::floatFromBits(std::signbit(nearest) ? bits - 1 : bits + 1, width);
}

} // namespace

Precision::Precision(unsigned width, ir::Flags flags)
    : width_((flags & ir::Relaxed) != 0 ? 16 : width),
      flags_((flags & ir::Relaxed) != 0 ? flags | ir::FlushDenorms : flags),
      epsilon_(1.0 / static_cast<double>(std::uint64_t{1} << fractionBitsOf(width_))),
      leastNormal_(width_ == 16   ? 0x1p-14
                   : width_ == 32 ? 0x1p-126
                                  : 0x1p-1022) {}

Interval Precision::flushed(Interval value) const {
  if ((flags_ & ir::FlushDenorms) == 0) return value;
  if (value.low > 0 && value.low < leastNormal_) value.low = 0;
  if (value.high < 0 && value.high > -leastNormal_) value.high = 0;
  return value;
}

Interval Precision::rounded(Interval exact) const {
  // Relaxed precision promises no range beyond this.
  if (!exact.isBounded() || ((flags_ & ir::Relaxed) != 0 && exact.magnitude() >= 0x1p14)) return {};
  return flushed({-floatAtOrAbove(-exact.low, width_), floatAtOrAbove(exact.high, width_)});
}

Interval Precision::widened(Interval value, double error) const {
  return rounded({exactSum(value.low, -error).low, exactSum(value.high, error).high});
}

Interval Precision::withUlps(Interval value, double ulps) const {
  const double epsilon = std::max(epsilon_, 0x1p-23);
  return widened(value, ulps * epsilon * std::max(value.magnitude(), leastNormal_));
}

Interval Precision::add(Interval left, Interval right) const {
  if (!left.isBounded() || !right.isBounded()) return {};
  const Interval sum = {exactSum(left.low, right.low).low, exactSum(left.high, right.high).high};
  if ((flags_ & ir::Reassociate) == 0) return rounded(sum);
  const double size = left.magnitude() + right.magnitude();
  return widened(sum, kReassociationUlps * epsilon_ * size + leastNormal_);
}

/// Finishes a product or quotient. Regrouping very large or small factors can overflow or underflow
/// in a constant that the compiler folds, so then nothing is known.
Interval Precision::scaled(Interval left, Interval right, Interval result) const {
  if ((flags_ & ir::Reassociate) == 0) return rounded(result);
  const double least = std::sqrt(leastNormal_);
  for (const double size : {left.magnitude(), right.magnitude(), result.magnitude()}) {
    if (size != 0 && (size < least || size > 1 / least)) return {};
  }
  return widened(result, kReassociationUlps * epsilon_ * result.magnitude());
}

Interval Precision::multiply(Interval left, Interval right) const {
  if (!left.isBounded() || !right.isBounded()) return {};
  return scaled(left, right, overCorners(left, right, exactProduct));
}

Interval Precision::divide(Interval left, Interval right) const {
  if (!left.isBounded() || !right.isBounded() || right.contains(0)) return {};
  const Interval quotient =
      overCorners(left, right, [](double a, double b) { return eitherSide(a / b); });
  if ((flags_ & ir::kVulkanFloat) == 0) return rounded(quotient);
  const double smallest = std::min(std::fabs(right.low), std::fabs(right.high));
  if (smallest < leastNormal_ || right.magnitude() > 1 / leastNormal_) return {};
  return withUlps(left.magnitude() == 0 ? left : scaled(left, right, quotient), 2.5);
}

} // namespace passproof::oracle
