#pragma once

#include <cstdint>

namespace passproof::ir {

/// The low `width` bits set, for a width of 0 to 64.
constexpr std::uint64_t lowMask(unsigned width) {
  return width >= 64 ? ~std::uint64_t{0} : (std::uint64_t{1} << width) - 1;
}

constexpr std::uint64_t signBit(unsigned width) {
  return std::uint64_t{1} << (width - 1);
}

constexpr std::int64_t signExtend(std::uint64_t bits, unsigned width) {
  return static_cast<std::int64_t>(((bits & lowMask(width)) ^ signBit(width)) - signBit(width));
}

/// The value of a 16-, 32- or 64-bit float.
double floatFromBits(std::uint64_t bits, unsigned width);

/// Rounds to the nearest float of that width, ties to even.
std::uint64_t floatToBits(double value, unsigned width);

} // namespace passproof::ir
