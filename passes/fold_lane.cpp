#include "passproof/passes/fold_lane.h"

#include <algorithm>
#include <bit>
#include <cmath>

#include "passproof/ir/scalar.h"

namespace passproof::passes {
namespace {

using ir::Op;
using Bits = std::optional<std::uint64_t>;
__extension__ using Int128 = __int128;
__extension__ using UInt128 = unsigned __int128;

std::int64_t signedOperand(const LaneOperands& operands, std::size_t index) {
  return ir::signExtend(operands.bits.at(index), operands.width);
}

Bits foldSignedDivision(Op op, const LaneOperands& operands) {
  const std::int64_t dividend = signedOperand(operands, 0);
  const std::int64_t divisor = signedOperand(operands, 1);
  const bool overflows = operands.bits[0] == ir::signBit(operands.width) && divisor == -1;
  if (divisor == 0 || overflows) return std::nullopt;
  if (op == Op::SDiv) return dividend / divisor;
  const std::int64_t remainder = dividend % divisor;
  const bool signsDiffer = remainder != 0 && (remainder < 0) != (divisor < 0);
  return op == Op::SMod && signsDiffer ? remainder + divisor : remainder;
}

std::uint64_t reverseBits(std::uint64_t bits, unsigned width) {
  std::uint64_t reversed = 0;
  for (unsigned bit = 0; bit < width; ++bit) reversed = (reversed << 1U) | ((bits >> bit) & 1U);
  return reversed;
}

/// All ones for 0.
std::uint64_t highestBit(std::uint64_t bits) {
  return static_cast<std::uint64_t>(std::bit_width(bits)) - 1;
}

template <typename Integer> Bits foldClamp(Integer value, Integer low, Integer high) {
  if (low > high) return std::nullopt;
  return std::clamp(value, low, high);
}

Bits foldInteger(Op op, const LaneOperands& operands) {
  const std::uint64_t a = operands.bits[0];
  const std::uint64_t b = operands.bits[1];
  const std::int64_t signedA = signedOperand(operands, 0);
  const std::int64_t signedB = signedOperand(operands, 1);
  switch (op) {
  case Op::Add: return a + b;
  case Op::Sub: return a - b;
  case Op::Mul: return a * b;
  case Op::UMulHigh: return static_cast<std::uint64_t>((UInt128{a} * b) >> operands.width);
  case Op::SMulHigh: return static_cast<std::uint64_t>(Int128{signedA} * signedB >> operands.width);
  case Op::UDiv: return b != 0 ? Bits(a / b) : std::nullopt;
  case Op::URem: return b != 0 ? Bits(a % b) : std::nullopt;
  case Op::SDiv:
  case Op::SRem:
  case Op::SMod: return foldSignedDivision(op, operands);
  case Op::Neg: return 0 - a;
  case Op::SAbs: return signedA < 0 ? 0 - a : a;
  case Op::SSign: return std::clamp<std::int64_t>(signedA, -1, 1);
  case Op::UMin: return std::min(a, b);
  case Op::UMax: return std::max(a, b);
  case Op::SMin: return std::min(signedA, signedB);
  case Op::SMax: return std::max(signedA, signedB);
  case Op::UClamp: return foldClamp(a, b, operands.bits[2]);
  case Op::SClamp: return foldClamp(signedA, signedB, signedOperand(operands, 2));
  case Op::Not: return ~a;
  case Op::And: return a & b;
  case Op::Or: return a | b;
  case Op::Xor: return a ^ b;
  case Op::PopCount: return std::popcount(a);
  case Op::BitReverse: return reverseBits(a, operands.width);
  case Op::FindLsb: return highestBit(a & (0 - a));
  case Op::FindUMsb: return highestBit(a);
  case Op::FindSMsb: return highestBit(signedA < 0 ? ~signedA : signedA);
  case Op::Eq: return a == b;
  case Op::Ne: return a != b;
  case Op::ULt: return a < b;
  case Op::ULe: return a <= b;
  case Op::UGt: return a > b;
  case Op::UGe: return a >= b;
  case Op::SLt: return signedA < signedB;
  case Op::SLe: return signedA <= signedB;
  case Op::SGt: return signedA > signedB;
  case Op::SGe: return signedA >= signedB;
  case Op::UConvert: return a;
  case Op::SConvert: return signedA;
  default: return std::nullopt;
  }
}

Bits foldShift(Op op, const LaneOperands& operands) {
  const std::uint64_t count = operands.bits[1];
  if (count >= operands.width) return std::nullopt;
  if (op == Op::Shl) return operands.bits[0] << count;
  if (op == Op::LShr) return operands.bits[0] >> count;
  return signedOperand(operands, 0) >> count;
}

Bits foldBitField(Op op, const LaneOperands& operands) {
  const std::size_t first = op == Op::BitInsert ? 2 : 1;
  const std::uint64_t base = operands.bits[0];
  const std::uint64_t offset = operands.bits.at(first);
  const std::uint64_t count = operands.bits.at(first + 1);
  if (offset > operands.width || count > operands.width - offset) return std::nullopt;
  if (count == 0) return op == Op::BitInsert ? base : 0;
  const std::uint64_t mask = ir::lowMask(static_cast<unsigned>(count));
  if (op == Op::BitUExtract) return (base >> offset) & mask;
  if (op == Op::BitSExtract) return ir::signExtend(base >> offset, static_cast<unsigned>(count));
  return (base & ~(mask << offset)) | ((operands.bits[1] & mask) << offset);
}

Bits foldFma(double a, double b, double c, unsigned width) {
  if (width == 64) return ir::floatToBits(std::fma(a, b, c), width);
  // Going through a wider type would round twice, and the host has no 16-bit `fma`.
  if (width == 16) return std::nullopt;
  const float result =
      std::fma(static_cast<float>(a), static_cast<float>(b), static_cast<float>(c));
  return ir::floatToBits(result, width);
}

Bits foldFloatToInteger(Op op, double value, unsigned width) {
  const double whole = std::trunc(value);
  const double end = std::ldexp(1.0, static_cast<int>(op == Op::FToS ? width - 1 : width));
  const double least = op == Op::FToS ? -end : 0.0;
  if (std::isnan(whole) || whole < least || whole >= end) return std::nullopt;
  if (op == Op::FToS) return static_cast<std::int64_t>(whole);
  return static_cast<std::uint64_t>(whole);
}

/// A double is over twice as precise as the narrower floats, so rounding a sum, product or quotient
/// first to a double and then to its own width gives the same as rounding it once.
Bits foldFloat(Op op, const LaneOperands& operands) {
  const double a = ir::floatFromBits(operands.bits[0], operands.width);
  const double b = ir::floatFromBits(operands.bits[1], operands.width);
  const double c = ir::floatFromBits(operands.bits[2], operands.width);
  const auto rounded = [&](double value) { return ir::floatToBits(value, operands.resultWidth); };
  switch (op) {
  case Op::FAdd: return rounded(a + b);
  case Op::FSub: return rounded(a - b);
  case Op::FMul: return rounded(a * b);
  case Op::FDiv: return rounded(a / b);
  case Op::FNeg: return operands.bits[0] ^ ir::signBit(operands.width);
  case Op::FAbs: return operands.bits[0] & ~ir::signBit(operands.width);
  case Op::FMin: return std::isunordered(a, b) ? std::nullopt : Bits(rounded(b < a ? b : a));
  case Op::FMax: return std::isunordered(a, b) ? std::nullopt : Bits(rounded(a < b ? b : a));
  case Op::Fma: return foldFma(a, b, c, operands.width);
  case Op::Floor: return rounded(std::floor(a));
  case Op::Ceil: return rounded(std::ceil(a));
  case Op::Trunc: return rounded(std::trunc(a));
  case Op::RoundEven: return rounded(std::nearbyint(a));
  case Op::FEq: return a == b;
  case Op::FNe: return a != b;
  case Op::FLt: return a < b;
  case Op::FLe: return a <= b;
  case Op::FGt: return a > b;
  case Op::FGe: return a >= b;
  case Op::IsNan: return std::isnan(a);
  case Op::IsInf: return std::isinf(a);
  case Op::FConvert: return rounded(a);
  case Op::FToU:
  case Op::FToS: return foldFloatToInteger(op, a, operands.resultWidth);
  default: return std::nullopt;
  }
}

template <typename Integer> std::uint64_t integerToFloat(Integer value, unsigned width) {
  // Going through a double would round twice. For 16 bits it is exact, or infinite either way.
  if (width == 32) return ir::floatToBits(static_cast<float>(value), width);
  return ir::floatToBits(static_cast<double>(value), width);
}

} // namespace

Bits foldLane(Op op, const LaneOperands& operands) {
  using ir::Typing;
  switch (ir::info(op).typing) {
  case Typing::Int:
  case Typing::Logic:
  case Typing::Equality:
  case Typing::IntCompare:
  case Typing::IntToInt: return foldInteger(op, operands);
  case Typing::Shift: return foldShift(op, operands);
  case Typing::BitField: return foldBitField(op, operands);
  case Typing::Float:
  case Typing::FloatCompare:
  case Typing::FloatToFloat:
  case Typing::FloatToInt: return foldFloat(op, operands);
  case Typing::IntToFloat:
    return op == Op::UToF ? integerToFloat(operands.bits[0], operands.resultWidth)
                          : integerToFloat(signedOperand(operands, 0), operands.resultWidth);
  default: return std::nullopt;
  }
}

} // namespace passproof::passes
