// The one result that a float operation has under a `FloatEvaluation`.

#include "passproof/oracle/interpreter/float_ops.h"
#include "passproof/oracle/interpreter/lanes.h"
#include <algorithm>

namespace passproof::oracle {
namespace {

using ir::Op;

/// Enough for the lanes of two vectors.
constexpr std::size_t kRecentProducts = 8;

std::uint64_t flushedBits(std::uint64_t bits, unsigned width) {
  const bool isDenormal = (bits & ir::lowMask(width - 1)) >> fractionBitsOf(width) == 0;
  return isDenormal ? bits & ir::signBit(width) : bits;
}

} // namespace

/// Whether the floats that it takes and gives all have one of these widths.
bool Lane::isAmong(std::uint8_t widths) const {
  return (!takesFloats() || (widths & widthBit(step_.width)) != 0) &&
         (familyOf(op_) != Family::Float || (widths & widthBit(step_.resultWidth)) != 0);
}

/// `isOpen` is for a comparison whose answer `before` may leave to the sign of a zero.
Cell Lane::concrete(bool isOpen) {
  const FloatEvaluation& evaluation = settings_.choice.floats;
  // A division or a function has leave to flush even where denormals are preserved, but a rewrite
  // that brings one in is not held to that.
  const bool flushes = has(ir::FlushDenorms) && isAmong(evaluation.flushes) && takesFloats() &&
                       op_ != Op::FDiv && op_ != Op::Math;
  bool takesGivenNan = false;
  for (unsigned index = 0; index < arity_ && takesFloats(); ++index) {
    Cell& operand = operands_[index];
    if (flushes) operand.bits = flushedBits(operand.bits, step_.width);
    takesGivenNan = takesGivenNan || (!operand.isAnyNan() && std::isnan(valueOf(operand)));
  }
  Cell result = nearest();
  if (has(ir::NoSpecials) && isAmong(evaluation.losesSpecials)) return withoutSpecials(result);
  if (familyOf(op_) != Family::Float) return isOpen ? Cell::unknown(result.bits) : result;
  // Where NaNs may be assumed away, even a `before` that only moves this one need not keep it.
  if (takesGivenNan && has(ir::NoSpecials)) return Cell::unknown(result.bits);
  if (result.doubt != 0) return result;

  if (evaluation.rounding != FloatEvaluation::Rounding::Nearest) result = directed(result);
  if (evaluation.fuses && has(ir::Reassociate)) result = fused(result);
  if (flushes) result.bits = flushedBits(result.bits, step_.resultWidth);
  // The same goes for the sign of a zero.
  const bool isZero = (result.bits & ir::lowMask(step_.resultWidth - 1)) == 0;
  return isZero && has(ir::NoSpecials) ? within(result.bits, Interval::point(0)) : result;
}

Cell Lane::withoutSpecials(Cell result) const {
  if (familyOf(op_) == Family::FloatTest) {
    const bool takesSpecial =
        std::any_of(operands_.begin(), operands_.begin() + arity_,
                    [this](Cell operand) { return !std::isfinite(valueOf(operand)); });
    return takesSpecial ? Cell{result.bits ^ 1U} : result;
  }
  if (familyOf(op_) != Family::Float || !takesFloats()) return result;
  const double value = ir::floatFromBits(result.bits, step_.resultWidth);
  if (!std::isfinite(value)) return {};
  return value == 0 ? Cell{result.bits ^ ir::signBit(step_.resultWidth)} : result;
}

Cell Lane::directed(Cell nearestResult) const {
  if (!has(ir::Inexact) || !isCorrectlyRounded(op_)) return nearestResult;
  Intervals in;
  for (unsigned index = 0; index < arity_; ++index) {
    const Cell operand = {operands_[index].bits};
    in[index] = takesFloats() ? Interval::point(valueOf(operand)) : intervalOf(operand);
    if (!in[index].isPoint()) return nearestResult;
  }
  const Interval ends = resultInterval(in, Precision(step_.resultWidth, ir::Inexact));
  if (!ends.isBounded() || ends.contains(0)) return nearestResult;
  const bool isUp = settings_.choice.floats.rounding == FloatEvaluation::Rounding::Up;
  return nearestFloat(isUp ? ends.high : ends.low);
}

Cell Lane::fused(Cell rounded) {
  std::vector<FloatRecord::Product>& products = observation_.floats.products;
  if (op_ == Op::FMul) {
    if (products.size() == kRecentProducts) products.erase(products.begin());
    products.push_back({step_.to, rounded.bits, valueOf(operands_[0]), valueOf(operands_[1])});
  }
  if (op_ != Op::FAdd && op_ != Op::FSub) return rounded;
  const double sign = op_ == Op::FSub ? -1 : 1;
  // The newest first, since a loop writes the same cell again.
  for (std::size_t index = products.size(); index-- > 0;) {
    const auto& [cell, bits, left, right] = products[index];
    if (cell == step_.a && bits == operands_[0].bits) {
      return nearestFloat(std::fma(left, right, sign * valueOf(operands_[1])));
    }
    if (cell == step_.b && bits == operands_[1].bits) {
      return nearestFloat(std::fma(sign * left, right, valueOf(operands_[0])));
    }
  }
  return rounded;
}

Cell Lane::halved() const {
  const Cell value = operands_[0];
  if (value.doubt != 0) return value;
  if (step_.action == Action::RelaxInteger) {
    // The step does not say whether the integer is signed, so what fits either way is kept.
    const std::int64_t number = ir::signExtend(value.bits, step_.width);
    return number >= INT16_MIN && number <= UINT16_MAX ? value : Cell{value.bits & UINT16_MAX};
  }
  if (std::isnan(valueOf(value))) return value;
  return nearestFloat(ir::floatFromBits(flushedBits(ir::floatToBits(valueOf(value), 16), 16), 16));
}

} // namespace passproof::oracle
