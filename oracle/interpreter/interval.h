#pragma once

#include <algorithm>
#include <cmath>
#include <limits>

#include "passproof/ir/math.h"
#include "passproof/ir/op.h"

namespace passproof::oracle {

/// Holds a float's real-number value, and every value that a permitted evaluation may give it.
struct Interval {
  double low = -std::numeric_limits<double>::infinity();
  double high = std::numeric_limits<double>::infinity();

  static Interval point(double value) { return {value, value}; }
  /// False for the default one, which says nothing, and for a special value.
  [[nodiscard]] bool isBounded() const { return std::isfinite(low) && std::isfinite(high); }
  [[nodiscard]] bool isPoint() const { return low == high; }
  [[nodiscard]] bool contains(double value) const { return low <= value && value <= high; }
  [[nodiscard]] bool overlaps(Interval other) const {
    return low <= other.high && other.low <= high;
  }
  [[nodiscard]] double magnitude() const { return std::max(std::fabs(low), std::fabs(high)); }
  /// Whether it is narrow enough for a comparison to mean something: an error as large as both the
  /// value and 1 could hide any mistake.
  [[nodiscard]] bool isTelling() const {
    return isPoint() || (isBounded() && high - low < std::max(magnitude(), 1.0));
  }
  Interval operator-() const { return {-high, -low}; }
};

/// Interval arithmetic for floats of one width under one instruction's flags. A result is unbounded
/// when an operand is, or when no useful bound holds.
class Precision {
public:
  Precision(unsigned width, ir::Flags flags);

  [[nodiscard]] double epsilon() const { return epsilon_; }
  [[nodiscard]] double leastNormal() const { return leastNormal_; }

  /// With zero added if a denormal in it may be flushed.
  [[nodiscard]] Interval flushed(Interval value) const;
  /// From the float below `exact` to the float above.
  [[nodiscard]] Interval rounded(Interval exact) const;
  [[nodiscard]] Interval widened(Interval value, double error) const;

  [[nodiscard]] Interval add(Interval left, Interval right) const;
  [[nodiscard]] Interval multiply(Interval left, Interval right) const;
  [[nodiscard]] Interval divide(Interval left, Interval right) const;
  /// To the precision that Vulkan demands of the function. `y` is for those that take two.
  [[nodiscard]] Interval math(ir::MathFunction function, Interval x, Interval y) const;

private:
  /// Widened by units in the last place, of at most single precision: Vulkan asks no more of
  /// division and of functions in double precision.
  [[nodiscard]] Interval withUlps(Interval value, double ulps) const;
  [[nodiscard]] Interval scaled(Interval left, Interval right, Interval result) const;
  [[nodiscard]] Interval exponential(Interval x, double base) const;
  [[nodiscard]] Interval logarithm(Interval x, double base) const;
  [[nodiscard]] Interval squareRoot(Interval x) const;
  [[nodiscard]] Interval wave(Interval x, bool isSine) const;
  [[nodiscard]] Interval angle(Interval y, Interval x) const;

  unsigned width_;
  ir::Flags flags_;
  double epsilon_;
  double leastNormal_;
};

/// The function's value, as near as the C library gets it.
double mathValue(ir::MathFunction function, double x, double y);

/// Whether GLSL.std.450 or SPIR-V leaves the result undefined.
bool isOutsideDomain(ir::MathFunction function, double x, double y);

} // namespace passproof::oracle
