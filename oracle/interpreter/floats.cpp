// The float half of `Lane`. Each result is first worked out as strict IEEE 754, and then loosened
// to an interval if the instruction's flags or its operands call for that.

#include <bit>

#include "passproof/oracle/interpreter/families.h"
#include "passproof/oracle/interpreter/lanes.h"

namespace passproof::oracle {
namespace {

using ir::Op;

constexpr ir::Flags kLooseFlags = ir::kVulkanFloat | ir::Relaxed;

/// Whether a float, once truncated, is an integer of this width and signedness.
bool fitsInteger(double value, unsigned width, bool isSigned) {
  const double whole = std::trunc(value);
  const double half = static_cast<double>(ir::signBit(width));
  return isSigned ? whole >= -half && whole < half : whole >= 0 && whole < 2 * half;
}

[[noreturn]] void notInItsFamily() {
  ir::assertionFailed("an opcode is in its family", __FILE__, __LINE__);
}

bool givesSigned(Op op) {
  switch (narrowed<FloatToIntOp>(op)) {
  case FloatToIntOp::FToU: return false;
  case FloatToIntOp::FToS: return true;
  }
  notInItsFamily();
}

bool compareFloats(Op op, double left, double right) {
  switch (narrowed<FloatTestOp>(op)) {
  case FloatTestOp::FEq: return left == right;
  case FloatTestOp::FNe: return left != right;
  case FloatTestOp::FLt: return left < right;
  case FloatTestOp::FLe: return left <= right;
  case FloatTestOp::FGt: return left > right;
  case FloatTestOp::FGe: return left >= right;
  case FloatTestOp::IsNan: return std::isnan(left);
  case FloatTestOp::IsInf: return std::isinf(left);
  }
  notInItsFamily();
}

/// Whether the test's answers at the ends of two intervals settle it for all between them.
bool isOrdering(Op op) {
  switch (narrowed<FloatTestOp>(op)) {
  case FloatTestOp::FLt:
  case FloatTestOp::FLe:
  case FloatTestOp::FGt:
  case FloatTestOp::FGe: return true;
  case FloatTestOp::FEq:
  case FloatTestOp::FNe:
  case FloatTestOp::IsNan:
  case FloatTestOp::IsInf: return false;
  }
  notInItsFamily();
}

} // namespace

Cell Lane::nearestFloat(double value) const {
  const unsigned width = step_.resultWidth;
  if (!std::isnan(value)) return {ir::floatToBits(value, width)};
  const std::uint64_t fraction = ir::lowMask(fractionBitsOf(width));
  std::uint64_t bits = arbitrary().bits | (ir::lowMask(width) & ~nanFreedom(width));
  if ((bits & fraction) == 0) bits |= ir::signBit(fractionBitsOf(width));
  return Cell::anyNan(bits);
}

Cell Lane::truncated(double value) {
  const bool isSigned = givesSigned(op_);
  if (!fitsInteger(value, step_.resultWidth, isSigned)) {
    trap_ = "a float that does not fit its integer";
    return {};
  }
  const std::uint64_t bits = isSigned ? static_cast<std::uint64_t>(static_cast<std::int64_t>(value))
                                      : static_cast<std::uint64_t>(std::trunc(value));
  return {bits & ir::lowMask(step_.resultWidth)};
}

Cell Lane::fromInteger() const {
  // Going through a double would round a wide integer twice.
  const auto convert = [this](auto value) {
    return nearestFloat(step_.resultWidth == 32 ? static_cast<float>(value)
                                                : static_cast<double>(value));
  };
  const std::uint64_t bits = operands_[0].bits;
  return op_ == Op::UToF ? convert(bits) : convert(ir::signExtend(bits, step_.width));
}

Cell Lane::nearest() {
  const Family family = familyOf(op_);
  const bool takesFloats = ir::info(op_).typing != ir::Typing::IntToFloat;
  const double x = takesFloats ? ir::floatFromBits(operands_[0].bits, step_.width) : 0;
  const double y = arity_ > 1 ? ir::floatFromBits(operands_[1].bits, step_.width) : 0;
  if (family == Family::FloatTest) return {compareFloats(op_, x, y) ? 1U : 0U};
  return family == Family::FloatToInt ? truncated(x) : nearestArithmetic(x, y);
}

/// A double has over twice the digits of the narrower floats, so rounding twice does no harm here.
Cell Lane::nearestArithmetic(double x, double y) const {
  switch (narrowed<FloatOp>(op_)) {
  case FloatOp::FAdd: return nearestFloat(x + y);
  case FloatOp::FSub: return nearestFloat(x - y);
  case FloatOp::FMul: return nearestFloat(x * y);
  case FloatOp::FDiv: return nearestFloat(x / y);
  case FloatOp::FNeg: return nearestFloat(-x);
  case FloatOp::FAbs: return nearestFloat(std::fabs(x));
  case FloatOp::FConvert: return nearestFloat(x);
  case FloatOp::FMin: return std::isunordered(x, y) ? arbitrary() : nearestFloat(y < x ? y : x);
  case FloatOp::FMax: return std::isunordered(x, y) ? arbitrary() : nearestFloat(x < y ? y : x);
  case FloatOp::Fma: {
    const double z = ir::floatFromBits(operands_[2].bits, step_.width);
    if (step_.width != 32) return nearestFloat(std::fma(x, y, z));
    return nearestFloat(
        std::fma(static_cast<float>(x), static_cast<float>(y), static_cast<float>(z)));
  }
  case FloatOp::Floor: return nearestFloat(std::floor(x));
  case FloatOp::Ceil: return nearestFloat(std::ceil(x));
  case FloatOp::Trunc: return nearestFloat(std::trunc(x));
  case FloatOp::RoundEven: return nearestFloat(std::nearbyint(x));
  case FloatOp::Math: {
    const auto function = static_cast<ir::MathFunction>(step_.d);
    return isOutsideDomain(function, x, y) ? arbitrary() : nearestFloat(mathValue(function, x, y));
  }
  case FloatOp::UToF:
  case FloatOp::SToF: return fromInteger();
  }
  notInItsFamily();
}

Cell Lane::floating() {
  const bool takesFloats = ir::info(op_).typing != ir::Typing::IntToFloat;
  bool isLoose = !settings_.nearestFloats && ((step_.flags & kLooseFlags) != 0 || op_ == Op::Math);
  bool isUndefined = false;
  for (unsigned index = 0; index < arity_; ++index) {
    const Cell operand = operands_[index];
    if (operand.doubt == 0 || (takesFloats && operand.isAnyNan())) continue;
    (operand.isLoose() ? isLoose : isUndefined) = true;
  }
  const Cell result = nearest();
  if (!isUndefined) return isLoose ? loosened(result) : result;
  if (ir::has(op_, ir::MayTrap)) mayTrap("conversion of an undefined float to an integer");
  if (!isLoose || settings_.role == Role::Before) return Cell::undefined(result.bits);
  // A cell cannot be both undefined and loose, so the chosen bits now count as the value.
  observation_.dependsOnChoice = true;
  return loosened(result);
}

Interval Lane::intervalOf(Cell operand) const {
  if (operand.isUnknown()) return {};
  if (ir::info(op_).typing == ir::Typing::IntToFloat) {
    if (operand.isLoose()) return {};
    const double value = op_ == Op::UToF
                             ? static_cast<double>(operand.bits)
                             : static_cast<double>(ir::signExtend(operand.bits, step_.width));
    const double error = std::fabs(value) < 0x1p53 ? 0 : std::fabs(value) * 0x1p-52;
    return {value - error, value + error};
  }
  const Interval value = operand.hasInterval()
                             ? observation_.intervals[operand.interval()]
                             : Interval::point(ir::floatFromBits(operand.bits, step_.width));
  return Precision(step_.width, step_.flags).flushed(value);
}

Cell Lane::loosened(Cell nearestResult) {
  std::array<Interval, 3> in = {Interval::point(0), Interval::point(0), Interval::point(0)};
  bool areBounded = true;
  bool areExact = true;
  for (unsigned index = 0; index < arity_; ++index) {
    in[index] = intervalOf(operands_[index]);
    areBounded = areBounded && in[index].isBounded();
    areExact = areExact && !operands_[index].isLoose() && !(in[index].low < in[index].high);
    if ((step_.flags & ir::NoSpecials) != 0 && in[index].contains(0)) {
      observation_.metUnsignedZero = true;
    }
  }
  const ir::Typing typing = ir::info(op_).typing;
  if (typing == ir::Typing::FloatToInt) {
    const auto fits = [this](double end) {
      return fitsInteger(end, step_.resultWidth, givesSigned(op_));
    };
    if (areExact || std::trunc(in[0].low) == std::trunc(in[0].high)) {
      if (!areBounded && (step_.flags & ir::NoSpecials) != 0) observation_.undecided = true;
      return nearestResult;
    }
    if (!fits(in[0].low) || !fits(in[0].high)) observation_.undecided = true;
    return Cell::unknown(nearestResult.bits);
  }
  if (!areBounded) {
    // Regrouping may change what arithmetic makes of a special value, but not how one compares.
    const bool mayRegroup =
        typing != ir::Typing::FloatCompare && (step_.flags & ir::Reassociate) != 0;
    const bool isKept = areExact && op_ != Op::Math && !mayRegroup &&
                        (step_.flags & (ir::NoSpecials | ir::Relaxed)) == 0;
    return isKept ? nearestResult : Cell::unknown(nearestResult.bits);
  }
  if (typing == ir::Typing::FloatCompare) return looseComparison(nearestResult, in[0], in[1]);
  const bool isOutOfDomain = nearestResult.doubt != 0 && !nearestResult.isAnyNan();
  if (isOutOfDomain) return areExact ? nearestResult : Cell::unknown(nearestResult.bits);
  return bounded(nearestResult, resultInterval(in));
}

Cell Lane::looseComparison(Cell nearestResult, Interval left, Interval right) const {
  // Where the sign of zero is assumed away, one of two equal floats may replace the other.
  const auto [a, b, c, d] = operands_;
  const bool areUnlikeZeros = arity_ == 2 && (a.doubt | b.doubt) == 0 && a.bits != b.bits &&
                              (a.bits | b.bits) == ir::signBit(step_.width);
  if (areUnlikeZeros && (step_.flags & ir::NoSpecials) != 0)
    return Cell::unknown(nearestResult.bits);
  if (arity_ == 1 || !left.overlaps(right) || (left.isPoint() && right.isPoint())) {
    return nearestResult;
  }
  const bool isSettled = isOrdering(op_) && compareFloats(op_, left.low, right.high) ==
                                                compareFloats(op_, left.high, right.low);
  return isSettled ? nearestResult : Cell::unknown(nearestResult.bits);
}

Interval Lane::resultInterval(const std::array<Interval, 3>& in) const {
  const Precision precision(step_.resultWidth, step_.flags);
  const auto [x, y, z] = in;
  switch (narrowed<FloatOp>(op_)) {
  case FloatOp::FAdd: return precision.add(x, y);
  case FloatOp::FSub: return precision.add(x, -y);
  case FloatOp::FMul: return precision.multiply(x, y);
  case FloatOp::FDiv: return precision.divide(x, y);
  case FloatOp::Fma: return precision.add(precision.multiply(x, y), z);
  case FloatOp::FNeg: return -x;
  case FloatOp::FAbs: return {std::max({x.low, -x.high, 0.0}), x.magnitude()};
  case FloatOp::FMin: return {std::min(x.low, y.low), std::min(x.high, y.high)};
  case FloatOp::FMax: return {std::max(x.low, y.low), std::max(x.high, y.high)};
  case FloatOp::Floor: return {std::floor(x.low), std::floor(x.high)};
  case FloatOp::Ceil: return {std::ceil(x.low), std::ceil(x.high)};
  case FloatOp::Trunc: return {std::trunc(x.low), std::trunc(x.high)};
  case FloatOp::RoundEven: return {std::nearbyint(x.low), std::nearbyint(x.high)};
  case FloatOp::Math: return precision.math(static_cast<ir::MathFunction>(step_.d), x, y);
  case FloatOp::FConvert:
  case FloatOp::UToF:
  case FloatOp::SToF: return precision.rounded(x);
  }
  notInItsFamily();
}

Cell Lane::bounded(Cell nearestResult, Interval interval) {
  // The library's value lies outside only where a formula of Vulkan's breaks down.
  const double value = ir::floatFromBits(nearestResult.bits, step_.resultWidth);
  if (!interval.isBounded() || !interval.contains(value)) return Cell::unknown(nearestResult.bits);
  // A zero stays an interval, as its sign is not settled.
  if (interval.isPoint() && value != 0) return {nearestResult.bits};
  observation_.intervals.push_back(interval);
  const auto index = static_cast<std::uint32_t>(observation_.intervals.size() - 1);
  return Cell::within(nearestResult.bits, index);
}

Cell Lane::relaxed() {
  const Cell value = operands_[0];
  if (settings_.nearestFloats) return value;
  if (value.doubt != 0 && !value.isLoose()) {
    // Relaxed precision may change the bits that were defined.
    return settings_.role == Role::Before ? Cell::undefined(value.bits) : Cell::unknown(value.bits);
  }
  if (step_.action == Action::RelaxInteger) {
    return value.bits <= INT16_MAX && !value.isLoose() ? value : Cell::unknown(value.bits);
  }
  op_ = Op::FConvert;
  return bounded(value, Precision(step_.width, ir::Relaxed).rounded(intervalOf(value)));
}

} // namespace passproof::oracle
