#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "passproof/oracle/interpreter/interval.h"

namespace passproof::oracle {

/// Tells the widths 16, 32 and 64 apart in a mask.
constexpr std::uint8_t widthBit(unsigned width) {
  return static_cast<std::uint8_t>(width / 16);
}

/// One way in which a device may do float operations. Each part holds only for those whose flags
/// allow it. The default is IEEE 754's.
struct FloatEvaluation {
  enum class Rounding : std::uint8_t { Nearest, Down, Up };

  Rounding rounding = Rounding::Nearest;
  /// A product is not rounded before it is added.
  bool fuses = false;
  /// Relaxed values have 16 bits.
  bool halves = false;
  /// By `widthBit`: denormals become zero.
  std::uint8_t flushes = 0;
  /// By `widthBit`: what is assumed away, a NaN, an infinity or the sign of a zero, is lost.
  std::uint8_t losesSpecials = 0;
};

/// What is known of a loose float beyond its interval.
struct Spread {
  /// Unless it is a point, no value lies strictly inside. A sum that may only be rounded up or down
  /// is one of two floats, and never the real number between them.
  Interval gap = Interval::point(0);
  /// The values that a small rewrite can give. The interval is wider if the value is a long sum,
  /// whose terms may be added in any order.
  Interval core;
  /// The error of one rounding at the size of that sum's terms together, and their number.
  double unit = 0;
  std::uint32_t terms = 1;
  /// If it is made from whole numbers by sums and products, the size that no part of it can pass in
  /// any grouping; otherwise 0. Where floats hold all whole numbers up to that, nothing rounds.
  double wholeBound = 0;
};

/// What the float operations of one run were allowed, and what they left behind.
struct FloatRecord {
  /// A product that a sum may yet be fused with, and the cell that took it.
  struct Product {
    std::uint32_t cell = 0;
    std::uint64_t bits = 0;
    double left = 0;
    double right = 0;
  };

  /// For 16, 32 and 64 bits: the flags that some operation had, and those that some operation
  /// lacked although they would have mattered to it.
  std::array<ir::Flags, 3> given{};
  std::array<ir::Flags, 3> withheld{};
  FloatEvaluation evaluation;
  /// By the index of the interval. Those past the end have the default.
  std::vector<Spread> spreads;
  std::vector<Product> products;

  [[nodiscard]] Spread spreadOf(std::uint32_t interval) const {
    return interval < spreads.size() ? spreads[interval] : Spread{};
  }
};

} // namespace passproof::oracle
