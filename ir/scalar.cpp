#include "passproof/ir/scalar.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <limits>

namespace passproof::ir {
namespace {

// Half floats are converted by hand: `_Float16` needs run-time support that not every target has.
constexpr int kHalfFractionBits = 10;
constexpr int kHalfLeastExponent = -14;
constexpr std::uint64_t kHalfInfinity = 0x7c00;
constexpr std::uint64_t kHalfQuietNan = 0x7e00;

double halfFromBits(std::uint64_t bits) {
  const std::uint64_t magnitude = bits & lowMask(15);
  const auto fraction = static_cast<double>(bits & lowMask(kHalfFractionBits));
  const auto exponent = static_cast<int>(magnitude >> kHalfFractionBits);
  double value = std::numeric_limits<double>::quiet_NaN();
  if (magnitude == kHalfInfinity) {
    value = std::numeric_limits<double>::infinity();
  } else if (exponent == 0) {
    value = std::ldexp(fraction, kHalfLeastExponent - kHalfFractionBits);
  } else if (magnitude < kHalfInfinity) {
    value = std::ldexp(fraction + 1024, exponent - 1 + kHalfLeastExponent - kHalfFractionBits);
  }
  return (bits & signBit(16)) != 0 ? -value : value;
}

std::uint64_t halfToBits(double value) {
  const std::uint64_t sign = std::signbit(value) ? signBit(16) : 0;
  const double magnitude = std::fabs(value);
  if (std::isnan(value)) return sign | kHalfQuietNan;
  if (magnitude >= 65536) return sign | kHalfInfinity;
  if (magnitude == 0) return sign;
  const int exponent = std::max(std::ilogb(magnitude), kHalfLeastExponent);
  // The leading 1 of a normal number, and any carry out of rounding, add to the exponent field.
  const auto digits = static_cast<std::uint64_t>(
      std::nearbyint(std::ldexp(magnitude, kHalfFractionBits - exponent)));
  return sign | ((static_cast<std::uint64_t>(exponent - kHalfLeastExponent) << kHalfFractionBits) +
                 digits);
}

} // namespace

double floatFromBits(std::uint64_t bits, unsigned width) {
  if (width == 64) return std::bit_cast<double>(bits);
  if (width == 32) return std::bit_cast<float>(static_cast<std::uint32_t>(bits));
  return halfFromBits(bits);
}

std::uint64_t floatToBits(double value, unsigned width) {
  if (width == 64) return std::bit_cast<std::uint64_t>(value);
  if (width == 32) return std::bit_cast<std::uint32_t>(static_cast<float>(value));
  return halfToBits(value);
}

} // namespace passproof::ir
