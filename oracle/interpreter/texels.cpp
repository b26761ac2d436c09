#include "passproof/oracle/interpreter/texels.h"

#include <algorithm>
#include <cmath>

#include "passproof/ir/scalar.h"
#include "passproof/oracle/statics/type.h"

namespace passproof::oracle {
namespace {

using enum TexelFormat::Encoding;

/// By SPIR-V's `ImageFormat`, from 1. A channel of 10 bits goes with an alpha of 2.
constexpr auto kFormats = std::to_array<TexelFormat::Row>({
    {Float, 4, 32},    {Float, 4, 16},   {Float, 1, 32},      {Unorm, 4, 8},     {Snorm, 4, 8},
    {Float, 2, 32},    {Float, 2, 16},   {SmallFloat, 3, 11}, {Float, 1, 16},    {Unorm, 4, 16},
    {Unorm, 4, 10},    {Unorm, 2, 16},   {Unorm, 2, 8},       {Unorm, 1, 16},    {Unorm, 1, 8},
    {Snorm, 4, 16},    {Snorm, 2, 16},   {Snorm, 2, 8},       {Snorm, 1, 16},    {Snorm, 1, 8},
    {Signed, 4, 32},   {Signed, 4, 16},  {Signed, 4, 8},      {Signed, 1, 32},   {Signed, 2, 32},
    {Signed, 2, 16},   {Signed, 2, 8},   {Signed, 1, 16},     {Signed, 1, 8},    {Unsigned, 4, 32},
    {Unsigned, 4, 16}, {Unsigned, 4, 8}, {Unsigned, 1, 32},   {Unsigned, 4, 10}, {Unsigned, 2, 32},
    {Unsigned, 2, 16}, {Unsigned, 2, 8}, {Unsigned, 1, 16},   {Unsigned, 1, 8},  {Unsigned, 1, 64},
    {Signed, 1, 64},
});

} // namespace

bool mayAlterValues(std::uint64_t format) {
  return format == 0 || format > kFormats.size() || kFormats.at(format - 1).bits < 32;
}

TexelFormat::TexelFormat(std::uint64_t format, const Type& scalar)
    : row_{scalar.is(ir::Op::FloatType) ? Float : Unsigned, 4, scalar.width}, width_(scalar.width),
      isFloat_(scalar.is(ir::Op::FloatType)) {
  if (format == 0 || format > kFormats.size()) return;
  const Row& row = kFormats.at(format - 1);
  if (isFloat_ == (row.encoding < Signed)) row_ = row;
}

bool TexelFormat::isOneWord() const {
  return row_.channels == 1 && row_.bits == 32 && width_ == 32;
}

unsigned TexelFormat::bitsOf(unsigned channel) const {
  return row_.bits == 10 && channel == 3 ? 2 : row_.bits;
}

Channels TexelFormat::withMissingChannels(Channels channels) const {
  std::fill(channels.begin() + row_.channels, channels.end(), Cell{});
  if (row_.channels < 4) channels[3] = {isFloat_ ? ir::floatToBits(1, width_) : 1};
  return channels;
}

/// A conversion may round either way.
Interval TexelFormat::rounded(Interval value, unsigned bits) const {
  if (row_.encoding == Float) return Precision(bits, ir::Inexact | ir::FlushDenorms).rounded(value);
  if (row_.encoding == SmallFloat) {
    constexpr double kError = 0x1p-5;
    constexpr double kLeastNormal = 0x1p-14;
    if (value.high > 0x1p15) return {};
    return {std::max(value.low * (1 - kError) - kLeastNormal, 0.0),
            std::max(value.high * (1 + kError) + kLeastNormal, 0.0)};
  }
  const double least = row_.encoding == Snorm ? -1 : 0;
  const auto steps = static_cast<double>(ir::lowMask(row_.encoding == Snorm ? bits - 1 : bits));
  return Precision(width_, ir::Inexact)
      .rounded({std::floor(std::clamp(value.low, least, 1.0) * steps) / steps,
                std::ceil(std::clamp(value.high, least, 1.0) * steps) / steps});
}

bool TexelFormat::holdsInteger(std::uint64_t value, unsigned bits) const {
  return row_.encoding == Signed
             ? ir::signExtend(value, width_) == ir::signExtend(value & ir::lowMask(bits), bits)
             : value <= ir::lowMask(bits);
}

Channels TexelFormat::stored(Channels written, std::vector<Interval>& intervals) const {
  for (unsigned channel = 0; channel < row_.channels; ++channel) {
    Cell& cell = written.at(channel);
    const unsigned bits = bitsOf(channel);
    if (bits >= width_ && (row_.encoding == Float || !isFloat_)) continue;
    if (cell.doubt != 0 && !cell.hasInterval()) {
      cell = cell.isUnknown() || cell.isAnyNan() ? Cell::unknown(cell.bits)
                                                 : Cell::undefined(cell.bits);
    } else if (!isFloat_) {
      if (!holdsInteger(cell.bits, bits)) cell = Cell::unknown(cell.bits);
    } else {
      const Interval value = cell.hasInterval()
                                 ? intervals[cell.interval()]
                                 : Interval::point(ir::floatFromBits(cell.bits, width_));
      const Interval kept = value.isBounded() ? rounded(value, bits) : Interval();
      const std::uint64_t likeliest =
          nearest({Cell{cell.bits}, Cell{cell.bits}, Cell{cell.bits}, Cell{cell.bits}})
              .at(channel)
              .bits;
      intervals.push_back(kept);
      cell = kept.isBounded()
                 ? Cell::within(likeliest, static_cast<std::uint32_t>(intervals.size() - 1))
                 : Cell::unknown(likeliest);
    }
  }
  return withMissingChannels(written);
}

Channels TexelFormat::nearest(Channels wanted) const {
  for (unsigned channel = 0; channel < row_.channels; ++channel) {
    std::uint64_t& bits = wanted.at(channel).bits;
    const unsigned size = bitsOf(channel);
    if (!isFloat_) {
      if (!holdsInteger(bits, size)) bits &= ir::lowMask(row_.encoding == Signed ? size - 1 : size);
      continue;
    }
    double value = ir::floatFromBits(bits, width_);
    if (row_.encoding == Float) {
      value = ir::floatFromBits(ir::floatToBits(value, size), size);
    } else if (row_.encoding == SmallFloat) {
      int exponent = 0;
      const double fraction = std::frexp(std::max(value, 0.0), &exponent);
      value = std::ldexp(std::round(fraction * 64) / 64, exponent);
    } else {
      const auto steps = static_cast<double>(ir::lowMask(row_.encoding == Snorm ? size - 1 : size));
      value =
          std::round(std::clamp(value, row_.encoding == Snorm ? -1.0 : 0.0, 1.0) * steps) / steps;
    }
    bits = ir::floatToBits(value, width_);
  }
  return withMissingChannels(wanted);
}

} // namespace passproof::oracle
