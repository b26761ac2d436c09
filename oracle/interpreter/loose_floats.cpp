// All that a float operation may give, under its flags and for all that its operands may be.

#include <algorithm>
#include <vector>

#include "passproof/oracle/interpreter/float_ops.h"
#include "passproof/oracle/interpreter/lanes.h"

namespace passproof::oracle {
namespace {

using ir::Op;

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

/// Whether identities of the reals can carry a term or a factor across it.
bool isRegroupable(Op op) {
  return op == Op::FAdd || op == Op::FSub || op == Op::FMul || op == Op::FDiv || op == Op::Fma ||
         op == Op::FNeg || op == Op::FConvert;
}

double leastMagnitude(Interval value) {
  return std::min(std::fabs(value.low), std::fabs(value.high));
}

/// The widest stretch that none of these reaches into; a point if there is none.
Interval widestGap(std::vector<Interval> pieces) {
  std::ranges::sort(pieces, {}, &Interval::low);
  Interval widest = Interval::point(0);
  double reached = pieces.front().high;
  for (const Interval piece : pieces) {
    if (piece.low - reached > widest.high - widest.low) widest = {reached, piece.low};
    reached = std::max(reached, piece.high);
  }
  return widest;
}

} // namespace

Interval Lane::intervalOf(Cell operand) const {
  if (operand.isUnknown()) return {};
  if (!takesFloats()) {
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

Spread Lane::spreadOf(Cell operand) const {
  return operand.hasInterval() ? observation_.floats.spreadOf(operand.interval()) : Spread{};
}

Cell Lane::loosened(Cell nearestResult) {
  Intervals in = {Interval::point(0), Interval::point(0), Interval::point(0)};
  bool areBounded = true;
  bool areExact = true;
  for (unsigned index = 0; index < arity_; ++index) {
    in[index] = intervalOf(operands_[index]);
    areBounded = areBounded && in[index].isBounded();
    areExact = areExact && !operands_[index].isLoose() && !(in[index].low < in[index].high);
  }
  const ir::Typing typing = ir::info(op_).typing;
  if (typing == ir::Typing::FloatToInt) {
    return looseInteger(nearestResult, in[0], areExact || spreadOf(operands_[0]).wholeBound != 0);
  }
  if (!areBounded) return looseSpecial(nearestResult, areExact);
  if (typing == ir::Typing::FloatCompare) return looseComparison(nearestResult, in[0], in[1]);
  const bool isOutOfDomain = nearestResult.doubt != 0 && !nearestResult.isAnyNan();
  if (isOutOfDomain) return areExact ? nearestResult : Cell::unknown(nearestResult.bits);
  if (areExact && hasOneResult(nearestResult, in)) return nearestResult;

  const Precision precision(step_.resultWidth, step_.flags);
  if (has(ir::Reassociate) && isRegroupable(op_)) return regrouped(nearestResult, in, precision);
  const Interval result = resultInterval(in, precision);
  // Relaxed precision promises a relative error, even where a half would hold the result exactly.
  if (has(ir::Relaxed) && isRegroupable(op_) && result.isBounded()) {
    return bounded(nearestResult,
                   precision.widened(result, precision.epsilon() * result.magnitude()));
  }
  return bounded(nearestResult, result, {.gap = gapOf(in)});
}

Cell Lane::looseInteger(Cell nearestResult, Interval operand, bool isExact) {
  if (isExact || std::trunc(operand.low) == std::trunc(operand.high)) {
    if (!operand.isBounded() && has(ir::NoSpecials)) observation_.undecided = true;
    return nearestResult;
  }
  for (const double end : {operand.low, operand.high}) {
    if (!fitsInteger(end, step_.resultWidth, givesSigned(op_))) observation_.undecided = true;
  }
  return Cell::unknown(nearestResult.bits);
}

/// For an operand that is a NaN, an infinity or unknown.
Cell Lane::looseSpecial(Cell nearestResult, bool areExact) const {
  // Regrouping may change what arithmetic makes of an infinity, but not how one compares, and it
  // may not lose a NaN.
  const bool mayRegroup = ir::info(op_).typing != ir::Typing::FloatCompare &&
                          has(ir::Reassociate) && !nearestResult.isAnyNan();
  const bool isKept =
      areExact && op_ != Op::Math && !mayRegroup && !has(ir::NoSpecials | ir::Relaxed);
  return isKept ? nearestResult : Cell::unknown(nearestResult.bits);
}

/// Where the sign of zero is assumed away, one of two equal floats may replace the other.
bool Lane::comparesUnlikeZeros() const {
  const auto [a, b, c, d] = operands_;
  return has(ir::NoSpecials) && arity_ == 2 && (a.doubt | b.doubt) == 0 && a.bits != b.bits &&
         (a.bits | b.bits) == ir::signBit(step_.width);
}

Cell Lane::looseComparison(Cell nearestResult, Interval left, Interval right) const {
  if (comparesUnlikeZeros()) return Cell::unknown(nearestResult.bits);
  if (arity_ == 1 || !left.overlaps(right) || (left.isPoint() && right.isPoint())) {
    return nearestResult;
  }
  const bool isSettled = isOrdering(op_) && compareFloats(op_, left.low, right.high) ==
                                                compareFloats(op_, left.high, right.low);
  return isSettled ? nearestResult : Cell::unknown(nearestResult.bits);
}

/// Whether flags that loosen other results leave this one, of exact operands, as IEEE 754 has it.
bool Lane::hasOneResult(Cell nearestResult, const Intervals& in) const {
  const bool rounds = isCorrectlyRounded(op_);
  if (has(ir::Relaxed) || (!rounds && op_ != Op::FNeg && op_ != Op::FAbs)) return false;
  const bool adds = op_ == Op::FAdd || op_ == Op::FSub;
  const double size = std::fabs(ir::floatFromBits(nearestResult.bits, step_.resultWidth));
  if (size == 0) {
    const bool isOfZeros = adds ? in[0].low == 0 && in[1].low == 0
                                : in[0].low == 0 || (op_ == Op::FMul && in[1].low == 0);
    return isOfZeros && !has(ir::NoSpecials);
  }
  const bool mayRegroup = has(ir::Reassociate) && (adds || op_ == Op::FMul);
  return rounds && !has(ir::Inexact) && !mayRegroup && std::isfinite(size) &&
         size > Precision(step_.resultWidth, 0).leastNormal();
}

/// `Precision` allows for a few more roundings in each operation. A sum of many terms can be
/// ordered so that all its roundings are at the size of the largest, and that is allowed for here.
Cell Lane::regrouped(Cell nearestResult, Intervals in, const Precision& precision) {
  std::array<Spread, 3> of;
  const double whole = wholeBound();
  for (unsigned index = 0; index < arity_; ++index) {
    of[index] = spreadOf(operands_[index]);
    if (whole != 0) {
      in[index] = Interval::point(ir::floatFromBits(operands_[index].bits, step_.width));
    } else if (of[index].core.isBounded()) {
      in[index] = Precision(step_.width, step_.flags).flushed(of[index].core);
    }
    of[index].unit = std::max(of[index].unit, precision.epsilon() * in[index].magnitude());
  }
  Spread spread = {.core = resultInterval(in, precision), .unit = of[0].unit, .terms = of[0].terms};
  if (op_ == Op::FMul || op_ == Op::Fma) {
    spread.unit = std::max(of[0].unit * in[1].magnitude(), of[1].unit * in[0].magnitude());
    spread.terms = std::max(of[0].terms, of[1].terms);
  } else if (op_ == Op::FDiv) {
    spread.unit =
        std::max(of[0].unit, of[1].unit * spread.core.magnitude()) / leastMagnitude(in[1]);
    spread.terms = std::max(of[0].terms, of[1].terms);
  }
  if (op_ == Op::FAdd || op_ == Op::FSub || op_ == Op::Fma) {
    const Spread& last = of[arity_ - 1];
    spread.unit += last.unit;
    // A term that is used twice is not added twice.
    spread.terms = static_cast<std::uint32_t>(
        std::min<std::size_t>(spread.terms + last.terms, observation_.intervals.size() + 2));
    // In another order, the sum may overflow.
    if (spread.unit * precision.leastNormal() > precision.epsilon()) {
      return Cell::unknown(nearestResult.bits);
    }
  }
  spread.wholeBound = whole;
  const double lack = spread.terms * spread.unit - (spread.core.high - spread.core.low) / 2;
  const bool isLong = spread.terms > 1 && lack > 0;
  return bounded(nearestResult, isLong ? precision.widened(spread.core, lack) : spread.core,
                 spread);
}

/// For `Spread::wholeBound`.
double Lane::wholeBound() const {
  if (op_ == Op::FDiv || op_ == Op::FConvert || step_.width == 16 || has(ir::Relaxed)) return 0;
  std::array<double, 3> sizes{};
  for (unsigned index = 0; index < arity_; ++index) {
    const Cell operand = operands_[index];
    const double value = ir::floatFromBits(operand.bits, step_.width);
    if (operand.isLoose() && !intervalOf(operand).isPoint()) {
      sizes[index] = spreadOf(operand).wholeBound;
    } else if (std::trunc(value) == value) {
      sizes[index] = std::max(std::fabs(value), 1.0);
    }
    if (sizes[index] == 0) return 0;
  }
  const bool multiplies = op_ == Op::FMul || op_ == Op::Fma;
  const double bound = (multiplies ? sizes[0] * sizes[1] : sizes[0] + sizes[1]) + sizes[2];
  return bound <= 0x1p24 ? bound : 0;
}

/// For an operation that may not be regrouped.
Interval Lane::gapOf(const Intervals& in) const {
  const bool rounds = isCorrectlyRounded(op_);
  if (has(ir::Relaxed | ir::Reassociate) || (!rounds && op_ != Op::FNeg && op_ != Op::FAbs)) {
    return Interval::point(0);
  }
  const auto piecesOf = [&](unsigned index) -> std::vector<Interval> {
    const Interval gap = spreadOf(operands_[index]).gap;
    if (gap.isPoint()) return {in[index]};
    const Precision own(step_.width, step_.flags);
    return {own.flushed({in[index].low, gap.low}), own.flushed({gap.high, in[index].high})};
  };
  const Precision precision(step_.resultWidth, step_.flags);
  std::vector<Interval> pieces;
  for (const Interval left : piecesOf(0)) {
    for (const Interval right : piecesOf(1)) {
      const Interval result = resultInterval({left, right}, precision);
      if (left.isPoint() && right.isPoint() && leastMagnitude(result) >= precision.leastNormal()) {
        pieces.insert(pieces.end(), {Interval::point(result.low), Interval::point(result.high)});
      } else {
        pieces.push_back(result);
      }
    }
  }
  return widestGap(std::move(pieces));
}

Interval Lane::resultInterval(const Intervals& in, const Precision& precision) const {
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

Cell Lane::bounded(Cell nearestResult, Interval interval, const Spread& spread) {
  // The library's value lies outside only where a formula of Vulkan's breaks down.
  const double value = ir::floatFromBits(nearestResult.bits, step_.resultWidth);
  if (!interval.isBounded() || !interval.contains(value)) return Cell::unknown(nearestResult.bits);
  // A zero stays an interval, as its sign is not settled.
  if (interval.isPoint() && value != 0) return {nearestResult.bits};
  if (spread.terms > 1 || !spread.gap.isPoint() || spread.wholeBound != 0) {
    std::vector<Spread>& spreads = observation_.floats.spreads;
    spreads.resize(observation_.intervals.size());
    spreads.push_back(spread);
  }
  return within(nearestResult.bits, interval);
}

Cell Lane::within(std::uint64_t bits, Interval interval) {
  observation_.intervals.push_back(interval);
  return Cell::within(bits, static_cast<std::uint32_t>(observation_.intervals.size() - 1));
}

} // namespace passproof::oracle
