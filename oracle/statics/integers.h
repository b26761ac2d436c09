#pragma once

#include <algorithm>
#include <bit>
#include <cstdint>

#include "passproof/ir/error.h"
#include "passproof/ir/op.h"
#include "passproof/ir/scalar.h"

// What the integer and bool opcodes do to one lane of known bits. Everything is inline, so that a
// caller who names the opcode pays for that opcode alone.

namespace passproof::oracle {

constexpr bool isIntegerOp(ir::Op op) {
  return ir::info(op).typing <= ir::Typing::IntCompare ||
         ir::info(op).typing == ir::Typing::IntToInt;
}

/// Zero-extended operands in order, and the width of the first. A bool has the width 1.
struct IntegerOperands {
  unsigned width = 0;
  std::uint64_t a = 0;
  std::uint64_t b = 0;
  std::uint64_t c = 0;
  std::uint64_t d = 0;

  [[nodiscard]] constexpr std::int64_t signedA() const { return ir::signExtend(a, width); }
  [[nodiscard]] constexpr std::int64_t signedB() const { return ir::signExtend(b, width); }
  [[nodiscard]] constexpr std::int64_t signedC() const { return ir::signExtend(c, width); }
};

using WideSigned = __int128_t;
using WideUnsigned = __uint128_t;

/// The result of an opcode that may wrap, before it does, in the wide signed or unsigned type.
template <typename Wide> constexpr Wide unwrapped(ir::Op op, Wide a, Wide b, std::uint64_t count) {
  switch (op) {
  case ir::Op::Add: return a + b;
  case ir::Op::Sub: return a - b;
  case ir::Op::Mul: return a * b;
  case ir::Op::Neg: return Wide{0} - a;
  default: return a << count;
  }
}

/// Whether the operation breaks the promise of its `nsw` or `nuw` flag.
constexpr bool overflows(ir::Op op, ir::Flags flags, const IntegerOperands& in) {
  if (!ir::has(op, ir::MayWrap) || (op == ir::Op::Shl && in.b >= in.width)) return false;
  if ((flags & ir::NoUnsignedWrap) != 0 &&
      unwrapped<WideUnsigned>(op, in.a, in.b, in.b) > ir::lowMask(in.width)) {
    return true;
  }
  if ((flags & ir::NoSignedWrap) == 0) return false;
  const auto exact = unwrapped<WideSigned>(op, in.signedA(), in.signedB(), in.b);
  return exact != ir::signExtend(static_cast<std::uint64_t>(exact), in.width);
}

constexpr bool isSignedDivision(ir::Op op) {
  return op == ir::Op::SDiv || op == ir::Op::SRem || op == ir::Op::SMod;
}

/// The cause of the operation's undefined behaviour, or null if it has none.
[[gnu::always_inline]] constexpr const char* integerTrap(ir::Op op, ir::Flags flags,
                                                         const IntegerOperands& in) {
  if (ir::has(op, ir::MayTrap)) {
    if (in.b == 0) return "division by zero";
    if (isSignedDivision(op) && in.a == ir::signBit(in.width) && in.signedB() == -1) {
      return "division of the least signed value by -1";
    }
  }
  const bool promises = (flags & (ir::NoSignedWrap | ir::NoUnsignedWrap)) != 0;
  return promises && overflows(op, flags, in) ? "overflow under a no-wrap flag" : nullptr;
}

[[gnu::always_inline]] constexpr bool givesUndefined(ir::Op op, const IntegerOperands& in) {
  switch (op) {
  case ir::Op::UClamp: return in.b > in.c;
  case ir::Op::SClamp: return in.signedB() > in.signedC();
  case ir::Op::Shl:
  case ir::Op::LShr:
  case ir::Op::AShr: return in.b >= in.width;
  case ir::Op::BitInsert: return in.c > in.width || in.d > in.width - in.c;
  case ir::Op::BitUExtract:
  case ir::Op::BitSExtract: return in.b > in.width || in.c > in.width - in.b;
  default: return false;
  }
}

constexpr std::uint64_t reversedBits(std::uint64_t bits, unsigned width) {
  std::uint64_t reversed = 0;
  for (unsigned bit = 0; bit < width; ++bit) reversed = reversed << 1U | (bits >> bit & 1U);
  return reversed;
}

/// The index of the highest set bit, or all ones.
constexpr std::uint64_t highestBit(std::uint64_t bits) {
  return static_cast<std::uint64_t>(std::bit_width(bits)) - 1;
}

constexpr std::int64_t flooredRemainder(std::int64_t dividend, std::int64_t divisor) {
  const std::int64_t rest = dividend % divisor;
  return rest != 0 && (rest < 0) != (divisor < 0) ? rest + divisor : rest;
}

/// For operands on which the operation neither traps nor is undefined. The caller cuts the result
/// to its width.
[[gnu::always_inline]] constexpr std::uint64_t integerResult(ir::Op op, const IntegerOperands& in) {
  using ir::Op;
  const auto bitsOf = [](auto value) { return static_cast<std::uint64_t>(value); };
  switch (op) {
  case Op::Add: return in.a + in.b;
  case Op::Sub: return in.a - in.b;
  case Op::Mul: return in.a * in.b;
  case Op::UMulHigh: return bitsOf(WideUnsigned{in.a} * in.b >> in.width);
  case Op::SMulHigh: return bitsOf(WideSigned{in.signedA()} * in.signedB() >> in.width);
  case Op::UDiv: return in.a / in.b;
  case Op::SDiv: return bitsOf(in.signedA() / in.signedB());
  case Op::URem: return in.a % in.b;
  case Op::SRem: return bitsOf(in.signedA() % in.signedB());
  case Op::SMod: return bitsOf(flooredRemainder(in.signedA(), in.signedB()));
  case Op::Neg: return 0 - in.a;
  case Op::SAbs: return in.signedA() < 0 ? 0 - in.a : in.a;
  case Op::SSign: return bitsOf(std::clamp<std::int64_t>(in.signedA(), -1, 1));
  case Op::UMin: return std::min(in.a, in.b);
  case Op::UMax: return std::max(in.a, in.b);
  case Op::SMin: return bitsOf(std::min(in.signedA(), in.signedB()));
  case Op::SMax: return bitsOf(std::max(in.signedA(), in.signedB()));
  case Op::UClamp: return std::clamp(in.a, in.b, in.c);
  case Op::SClamp: return bitsOf(std::clamp(in.signedA(), in.signedB(), in.signedC()));
  case Op::Not: return ~in.a;
  case Op::And: return in.a & in.b;
  case Op::Or: return in.a | in.b;
  case Op::Xor: return in.a ^ in.b;
  case Op::Shl: return in.a << in.b;
  case Op::LShr: return in.a >> in.b;
  case Op::AShr: return bitsOf(in.signedA() >> in.b);
  case Op::PopCount: return bitsOf(std::popcount(in.a));
  case Op::BitReverse: return reversedBits(in.a, in.width);
  case Op::FindLsb: return highestBit(in.a & (0 - in.a));
  case Op::FindUMsb: return highestBit(in.a);
  case Op::FindSMsb: return highestBit(bitsOf(in.signedA() < 0 ? ~in.signedA() : in.signedA()));
  case Op::BitInsert: {
    if (in.d == 0) return in.a;
    const std::uint64_t field = ir::lowMask(static_cast<unsigned>(in.d)) << in.c;
    return (in.a & ~field) | (in.b << in.c & field);
  }
  case Op::BitUExtract:
    return in.c == 0 ? 0 : in.a >> in.b & ir::lowMask(static_cast<unsigned>(in.c));
  case Op::BitSExtract:
    return in.c == 0 ? 0 : bitsOf(ir::signExtend(in.a >> in.b, static_cast<unsigned>(in.c)));
  case Op::Eq: return bitsOf(in.a == in.b);
  case Op::Ne: return bitsOf(in.a != in.b);
  case Op::ULt: return bitsOf(in.a < in.b);
  case Op::ULe: return bitsOf(in.a <= in.b);
  case Op::UGt: return bitsOf(in.a > in.b);
  case Op::UGe: return bitsOf(in.a >= in.b);
  case Op::SLt: return bitsOf(in.signedA() < in.signedB());
  case Op::SLe: return bitsOf(in.signedA() <= in.signedB());
  case Op::SGt: return bitsOf(in.signedA() > in.signedB());
  case Op::SGe: return bitsOf(in.signedA() >= in.signedB());
  case Op::UConvert: return in.a;
  case Op::SConvert: return bitsOf(in.signedA());
  default: ir::assertionFailed("an integer opcode has a meaning", __FILE__, __LINE__);
  }
}

/// Using this in a constant expression stops the build when an integer opcode has no case above.
consteval bool everyIntegerOpHasAMeaning() {
  for (const ir::OpInfo& row : ir::kOps) {
    if (isIntegerOp(row.op)) integerResult(row.op, {.width = 8, .a = 1, .b = 1, .c = 1, .d = 1});
  }
  return true;
}
static_assert(everyIntegerOpHasAMeaning());

} // namespace passproof::oracle
