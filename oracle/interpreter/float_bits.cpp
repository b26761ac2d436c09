// Integer arithmetic on the bits of a loose float, as in a fast reciprocal. The floats of one sign
// are ordered as their bits are, so an interval also stands for a run of integers.

#include "passproof/ir/scalar.h"
#include "passproof/oracle/interpreter/lanes.h"
#include <algorithm>
#include <bit>
#include <optional>

namespace passproof::oracle {
namespace {

using ir::Op;

/// Bit patterns, as unsigned numbers.
struct Patterns {
  std::uint64_t first = 0;
  std::uint64_t last = 0;
};

/// Whether it keeps the leading bits and no others.
bool isLeadingMask(std::uint64_t mask, unsigned width) {
  return ((mask | (mask - 1)) & ir::lowMask(width)) == ir::lowMask(width);
}

Patterns bitwise(Op op, Patterns in, std::uint64_t other) {
  const std::uint64_t open = ir::lowMask(static_cast<unsigned>(std::bit_width(in.first ^ in.last)));
  const std::uint64_t bits = op == Op::And  ? in.first & other
                             : op == Op::Or ? in.first | other
                                            : in.first ^ other;
  const std::uint64_t left = op == Op::And ? open & other : op == Op::Or ? open & ~other : open;
  return {bits & ~left, bits | left};
}

/// `in` has one sign, and is the first operand if `isFirst`. The ends of the result may have
/// wrapped.
std::optional<Patterns> applied(Op op, unsigned width, Patterns in, std::uint64_t other,
                                bool isFirst) {
  switch (op) {
  case Op::Add: return Patterns{in.first + other, in.last + other};
  case Op::Sub:
    if (isFirst) return Patterns{in.first - other, in.last - other};
    return Patterns{other - in.last, other - in.first};
  case Op::AShr:
  case Op::LShr:
    if (!isFirst || (op == Op::AShr && (in.first & ir::signBit(width)) != 0)) return std::nullopt;
    return Patterns{in.first >> other, in.last >> other};
  case Op::And:
    if (isLeadingMask(other, width)) return Patterns{in.first & other, in.last & other};
    return bitwise(op, in, other);
  case Op::Or:
  case Op::Xor: return bitwise(op, in, other);
  default: return std::nullopt;
  }
}

} // namespace

Cell Lane::integerOverInterval(std::uint64_t bits) {
  const bool isFirst = operands_[0].hasInterval();
  const Cell loose = operands_[isFirst ? 0 : 1];
  const Cell other = operands_[isFirst ? 1 : 0];
  const unsigned width = step_.width;
  if (arity_ != 2 || !loose.hasInterval() || other.doubt != 0 || width < 16) {
    return Cell::unknown(bits);
  }
  const Interval range = observation_.intervals[loose.interval()];
  if (range.contains(0)) {
    // Cutting digits off a float only brings it nearer to zero.
    const bool cuts = op_ == Op::And && isLeadingMask(other.bits, width) && other.bits != 0;
    return cuts ? within(bits, range) : Cell::unknown(bits);
  }
  const std::uint64_t low = ir::floatToBits(range.low, width);
  const std::uint64_t high = ir::floatToBits(range.high, width);
  const std::optional<Patterns> result =
      applied(op_, width, {std::min(low, high), std::max(low, high)}, other.bits, isFirst);
  if (!range.isBounded() || !result) return Cell::unknown(bits);
  const std::uint64_t first = result->first & ir::lowMask(width);
  const std::uint64_t last = result->last & ir::lowMask(width);
  if (first == last) return {first};
  const double one = ir::floatFromBits(first, width);
  const double two = ir::floatFromBits(last, width);
  const Interval floats = {std::min(one, two), std::max(one, two)};
  const bool isRun = first < last && std::isfinite(one) && std::isfinite(two);
  return isRun && !floats.contains(0) ? within(bits, floats) : Cell::unknown(bits);
}

} // namespace passproof::oracle
