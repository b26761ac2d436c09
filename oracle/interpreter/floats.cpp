// The float half of `Lane`, as strict IEEE 754. Where flags leave a result open, `before` gets all
// that it may be (loose_floats.cpp), and `after` one that a device may give
// (float_evaluations.cpp).

#include <bit>

#include "passproof/oracle/interpreter/float_ops.h"
#include "passproof/oracle/interpreter/lanes.h"

namespace passproof::oracle {
namespace {

using ir::Op;

constexpr ir::Flags kLooseFlags = ir::kVulkanFloat | ir::Relaxed;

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
  const double x = takesFloats() ? valueOf(operands_[0]) : 0;
  const double y = arity_ > 1 ? valueOf(operands_[1]) : 0;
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

bool Lane::takesFloats() const {
  return ir::info(op_).typing != ir::Typing::IntToFloat;
}

double Lane::valueOf(Cell operand) const {
  return ir::floatFromBits(operand.bits, step_.width);
}

void Lane::noteFlags() {
  ir::Flags matter = 0;
  if (op_ != Op::IsNan && op_ != Op::IsInf) matter |= ir::FlushDenorms;
  if (takesFloats()) matter |= ir::NoSpecials;
  if (isCorrectlyRounded(op_)) matter |= ir::Inexact | ir::Reassociate;
  const unsigned slot = (takesFloats() ? step_.width : step_.resultWidth) / 32U;
  FloatRecord& record = observation_.floats;
  record.given[slot] |= step_.flags;
  record.withheld[slot] |= matter & ~step_.flags;
  record.evaluation = settings_.choice.floats;
}

Cell Lane::floating() {
  noteFlags();
  const bool isAfter = settings_.role == Role::After;
  const bool isFree = !settings_.nearestFloats && (has(kLooseFlags) || op_ == Op::Math);
  const bool meetsUnlikeZeros = isAfter && comparesUnlikeZeros();
  bool takesLoose = false;
  bool isUndefined = false;
  for (unsigned index = 0; index < arity_; ++index) {
    Cell& operand = operands_[index];
    // Only the sign of this zero was left open.
    if (isAfter && takesFloats() && operand.hasInterval() &&
        observation_.intervals[operand.interval()].isPoint()) {
      operand.doubt = 0;
    }
    if (operand.doubt == 0 || (takesFloats() && operand.isAnyNan())) continue;
    (operand.isLoose() ? takesLoose : isUndefined) = true;
  }
  if (isUndefined) {
    if (ir::has(op_, ir::MayTrap)) mayTrap("conversion of an undefined float to an integer");
    if (!isAfter || !(isFree || takesLoose)) return Cell::undefined(nearest().bits);
    // A cell cannot be both undefined and loose, so the chosen bits now count as the value.
    observation_.dependsOnChoice = true;
  }
  if (isFree && isAfter && !takesLoose) return concrete(meetsUnlikeZeros);
  return isFree || takesLoose ? loosened(nearest()) : nearest();
}

Cell Lane::relaxed() {
  const Cell value = operands_[0];
  if (settings_.nearestFloats) return value;
  observation_.floats.given[1] |= ir::Relaxed;
  observation_.floats.evaluation = settings_.choice.floats;
  if (!value.isLoose()) {
    if (settings_.role == Role::After) return settings_.choice.floats.halves ? halved() : value;
    // Relaxed precision may change the bits that were defined.
    if (value.doubt != 0) return Cell::undefined(value.bits);
  }
  if (step_.action == Action::RelaxInteger) {
    return value.bits <= INT16_MAX && !value.isLoose() ? value : Cell::unknown(value.bits);
  }
  op_ = Op::FConvert;
  const Interval operand = intervalOf(value);
  if (!operand.isBounded()) return Cell::unknown(value.bits);
  return regrouped(value, {operand}, Precision(step_.width, ir::Relaxed));
}

} // namespace passproof::oracle
