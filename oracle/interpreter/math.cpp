// The functions of ir/math.h. Where Vulkan says that a precision is inherited from a formula, the
// interval is that of the formula.

#include <numbers>

#include "passproof/oracle/interpreter/interval.h"

namespace passproof::oracle {
namespace {

using ir::MathFunction;

constexpr Interval kOne = {1, 1};
constexpr Interval kHalf = {0.5, 0.5};

} // namespace

double mathValue(MathFunction function, double x, double y) {
  switch (function) {
  case MathFunction::Sqrt: return std::sqrt(x);
  case MathFunction::InverseSqrt: return 1 / std::sqrt(x);
  case MathFunction::Exp: return std::exp(x);
  case MathFunction::Exp2: return std::exp2(x);
  case MathFunction::Log: return std::log(x);
  case MathFunction::Log2: return std::log2(x);
  case MathFunction::Sin: return std::sin(x);
  case MathFunction::Cos: return std::cos(x);
  case MathFunction::Tan: return std::tan(x);
  case MathFunction::Asin: return std::asin(x);
  case MathFunction::Acos: return std::acos(x);
  case MathFunction::Atan: return std::atan(x);
  case MathFunction::Sinh: return std::sinh(x);
  case MathFunction::Cosh: return std::cosh(x);
  case MathFunction::Tanh: return std::tanh(x);
  case MathFunction::Asinh: return std::asinh(x);
  case MathFunction::Acosh: return std::acosh(x);
  case MathFunction::Atanh: return std::atanh(x);
  case MathFunction::Round: return std::nearbyint(x);
  case MathFunction::Pow: return std::pow(x, y);
  case MathFunction::Atan2: return std::atan2(x, y);
  case MathFunction::FRem: return std::fmod(x, y);
  case MathFunction::FMod: {
    const double rest = std::fmod(x, y);
    return rest != 0 && (rest < 0) != (y < 0) ? rest + y : rest;
  }
  }
  return 0;
}

bool isOutsideDomain(MathFunction function, double x, double y) {
  switch (function) {
  case MathFunction::Sqrt: return x < 0;
  case MathFunction::InverseSqrt:
  case MathFunction::Log:
  case MathFunction::Log2: return x <= 0;
  case MathFunction::Asin:
  case MathFunction::Acos: return std::fabs(x) > 1;
  case MathFunction::Acosh: return x < 1;
  case MathFunction::Atanh: return std::fabs(x) >= 1;
  case MathFunction::Pow: return x < 0 || (x == 0 && y <= 0);
  case MathFunction::Atan2: return x == 0 && y == 0;
  case MathFunction::FRem:
  case MathFunction::FMod: return y == 0;
  default: return false;
  }
}

Interval Precision::exponential(Interval x, double base) const {
  return withUlps({std::pow(base, x.low), std::pow(base, x.high)}, 4 + 2 * x.magnitude());
}

Interval Precision::logarithm(Interval x, double base) const {
  const Interval exact = {std::log(x.low) / std::log(base), std::log(x.high) / std::log(base)};
  return widened(withUlps(exact, 4), width_ == 16 ? 0x1p-7 : 0x1p-21);
}

Interval Precision::squareRoot(Interval x) const {
  return withUlps({std::sqrt(x.low), std::sqrt(x.high)}, 6);
}

Interval Precision::wave(Interval x, bool isSine) const {
  if (!x.isBounded() || x.magnitude() > std::numbers::pi) return {};
  // Neither function is steeper than 1, so the value at one end bounds the rest.
  const double value = isSine ? std::sin(x.low) : std::cos(x.low);
  return widened(Interval::point(value), x.high - x.low + (width_ == 16 ? 0x1p-7 : 0x1p-11));
}

Interval Precision::angle(Interval y, Interval x) const {
  if (!y.isBounded() || !x.isBounded() || (y.contains(0) && x.low <= 0)) return {};
  const auto [least, most] = std::minmax({std::atan2(y.low, x.low), std::atan2(y.low, x.high),
                                          std::atan2(y.high, x.low), std::atan2(y.high, x.high)});
  return withUlps({least, most}, width_ == 16 ? 6 : 4097);
}

Interval Precision::math(MathFunction function, Interval x, Interval y) const {
  if (!x.isBounded() || !y.isBounded()) return {};
  constexpr double kE = std::numbers::e;
  const auto of = [&](MathFunction other) { return math(other, x, y); };
  const auto rootOfSum = [&](Interval left, Interval right) {
    return squareRoot(add(left, right));
  };
  const auto rest = [&](auto whole) {
    const Interval quotient = withUlps(divide(x, y), 3);
    return add(x, -multiply(y, {whole(quotient.low), whole(quotient.high)}));
  };
  switch (function) {
  case MathFunction::Sqrt: return squareRoot(x);
  case MathFunction::InverseSqrt: return withUlps({1 / std::sqrt(x.high), 1 / std::sqrt(x.low)}, 3);
  case MathFunction::Exp: return exponential(x, kE);
  case MathFunction::Exp2: return exponential(x, 2);
  case MathFunction::Log: return logarithm(x, kE);
  case MathFunction::Log2: return logarithm(x, 2);
  case MathFunction::Sin: return wave(x, true);
  case MathFunction::Cos: return wave(x, false);
  case MathFunction::Tan: return withUlps(divide(wave(x, true), wave(x, false)), 3);
  case MathFunction::Asin: return angle(x, rootOfSum(kOne, -multiply(x, x)));
  case MathFunction::Acos: return angle(rootOfSum(kOne, -multiply(x, x)), x);
  case MathFunction::Atan: return angle(x, kOne);
  case MathFunction::Sinh: return multiply(add(exponential(x, kE), -exponential(-x, kE)), kHalf);
  case MathFunction::Cosh: return multiply(add(exponential(x, kE), exponential(-x, kE)), kHalf);
  case MathFunction::Tanh:
    return withUlps(divide(of(MathFunction::Sinh), of(MathFunction::Cosh)), 3);
  case MathFunction::Asinh: return logarithm(add(x, rootOfSum(multiply(x, x), kOne)), kE);
  case MathFunction::Acosh: return logarithm(add(x, rootOfSum(multiply(x, x), -kOne)), kE);
  case MathFunction::Atanh:
    return multiply(logarithm(withUlps(divide(add(kOne, x), add(kOne, -x)), 3), kE), kHalf);
  case MathFunction::Round:
    // A half may go either way. From 2^52 on, every double is whole and the half would be lost.
    if (x.magnitude() >= 0x1p52) return {std::floor(x.low), std::ceil(x.high)};
    return {std::ceil(x.low - 0.5), std::floor(x.high + 0.5)};
  case MathFunction::Pow: return exponential(multiply(y, logarithm(x, 2)), 2);
  case MathFunction::Atan2: return angle(x, y);
  case MathFunction::FRem: return rest([](double value) { return std::trunc(value); });
  case MathFunction::FMod: return rest([](double value) { return std::floor(value); });
  }
  return {};
}

} // namespace passproof::oracle
