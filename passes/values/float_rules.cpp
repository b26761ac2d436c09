// These are exact in IEEE 754, so they need none of the float flags. A rule may give one NaN for
// another, because a NaN that arithmetic makes has any sign and payload.

#include <cmath>

#include "passproof/passes/values/rules.h"

namespace passproof::passes {
namespace {

using ir::Inst;
using ir::Op;

/// Compares bits, so that 0.0 is not -0.0.
bool isExactly(Inst* operand, double value) {
  return uniformBits(operand) == ir::floatToBits(value, ir::bitWidth(operand->type()));
}

Inst* makeAlike(const Site& site, Op op, ir::InstSpan operands) {
  return site.make(op, operands, site.inst->flags());
}

Inst* rewriteFloatMul(const Site& site) {
  if (isExactly(site.right, 1.0)) return site.left;
  if (isExactly(site.right, -1.0)) return makeAlike(site, Op::FNeg, {site.left});
  if (isExactly(site.right, 2.0)) return makeAlike(site, Op::FAdd, {site.left, site.left});
  return nullptr;
}

/// Only a power of two has an exact reciprocal. Within this range it is normal at every width.
Inst* rewriteFloatDiv(const Site& site) {
  constexpr int kMaxExponent = 14;
  if (!site.constant) return nullptr;
  const double divisor = ir::floatFromBits(*site.constant, site.width);
  int exponent = 0;
  const bool isPowerOfTwo = std::abs(std::frexp(divisor, &exponent)) == 0.5;
  if (!isPowerOfTwo || std::abs(exponent - 1) > kMaxExponent) return nullptr;
  return makeAlike(site, Op::FMul, {site.left, ir::floatConst(site.type, 1.0 / divisor)});
}

Inst* rewriteFloatSum(const Site& site) {
  const bool adds = site.op == Op::FAdd;
  // Adding 0.0 would turn -0.0 into 0.0.
  if (isExactly(site.right, adds ? -0.0 : 0.0)) return site.left;
  if (!adds && isExactly(site.left, -0.0)) return makeAlike(site, Op::FNeg, {site.right});
  if (!site.right->is(Op::FNeg)) return nullptr;
  return makeAlike(site, adds ? Op::FSub : Op::FAdd, {site.left, site.right->operand(0)});
}

Inst* rewriteFma(const Site& site) {
  Inst* addend = site.inst->operand(2);
  if (isExactly(addend, -0.0)) return makeAlike(site, Op::FMul, {site.left, site.right});
  if (isExactly(site.right, 1.0)) return makeAlike(site, Op::FAdd, {site.left, addend});
  return nullptr;
}

bool roundsToWhole(Op op) {
  return op == Op::Floor || op == Op::Ceil || op == Op::Trunc || op == Op::RoundEven;
}

} // namespace

Inst* rewriteFloat(const Site& site) {
  if (roundsToWhole(site.op)) return roundsToWhole(site.left->op()) ? site.left : nullptr;
  switch (site.op) {
  case Op::FAdd:
  case Op::FSub: return rewriteFloatSum(site);
  case Op::FMul: return rewriteFloatMul(site);
  case Op::FDiv: return rewriteFloatDiv(site);
  case Op::Fma: return rewriteFma(site);
  case Op::FNeg: return site.left->is(Op::FNeg) ? site.left->operand(0) : nullptr;
  case Op::FAbs:
    if (!site.left->is(Op::FNeg) && !site.left->is(Op::FAbs)) return nullptr;
    return makeAlike(site, Op::FAbs, {site.left->operand(0)});
  case Op::FMin:
  case Op::FMax: return site.left == site.right ? site.left : nullptr;
  case Op::FLt:
  case Op::FGt: return site.left == site.right ? site.literal(0) : nullptr;
  case Op::FNe: return site.left == site.right ? site.make(Op::IsNan, {site.left}) : nullptr;
  default: return nullptr;
  }
}

} // namespace passproof::passes
