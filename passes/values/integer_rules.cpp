#include <array>
#include <bit>
#include <utility>

#include "passproof/passes/values/rules.h"

namespace passproof::passes {
namespace {

using ir::Inst;
using ir::Op;

/// `k` if the right operand is 2 to the `k`.
std::optional<unsigned> powerOfTwo(const Site& site) {
  if (!site.constant || !std::has_single_bit(*site.constant)) return std::nullopt;
  return std::countr_zero(*site.constant);
}

/// (x op a) op b is x op (a op b).
Inst* joinConstants(const Site& site) {
  const auto inner = match(site.left, site.op);
  if (!inner || !inner->constant || !site.constant) return nullptr;
  return site.make(site.op, {inner->left, fold(site.op, site.type, {inner->right, site.right})});
}

/// The other operand, if `value` is an `op` of which `operand` is one.
Inst* otherOperand(Inst* value, Op op, const Inst* operand) {
  if (!value->is(op)) return nullptr;
  if (value->operand(1) == operand) return value->operand(0);
  return value->has(ir::Commutative) && value->operand(0) == operand ? value->operand(1) : nullptr;
}

Inst* rewriteAdd(const Site& site) {
  if (site.constant == 0) return site.same(site.left);
  if (Inst* minuend = otherOperand(site.left, Op::Sub, site.right)) return site.same(minuend);
  if (site.right->is(Op::Neg)) return site.make(Op::Sub, {site.left, site.right->operand(0)});
  return joinConstants(site);
}

Inst* rewriteSub(const Site& site) {
  if (site.left == site.right) return site.literal(0);
  if (Inst* addend = otherOperand(site.left, Op::Add, site.right)) return site.same(addend);
  if (uniformBits(site.left) == 0) return site.make(Op::Neg, {site.right});
  if (site.constant) return site.make(Op::Add, {site.left, site.literal(0 - *site.constant)});
  return nullptr;
}

Inst* rewriteMul(const Site& site) {
  if (site.constant == 0) return site.literal(0);
  if (site.constant == site.allOnes()) return site.make(Op::Neg, {site.left});
  if (const auto k = powerOfTwo(site)) return site.make(Op::Shl, {site.left, site.literal(*k)});
  return joinConstants(site);
}

/// A shift rounds down, so a negative dividend first gets 2^k - 1 added, to round toward zero.
Inst* divideSignedByShifts(const Site& site, unsigned k) {
  Inst* sign = site.make(Op::AShr, {site.left, site.literal(site.width - 1)});
  Inst* bias = site.make(Op::LShr, {sign, site.literal(site.width - k)});
  Inst* biased = site.make(Op::Add, {site.left, bias});
  return site.make(Op::AShr, {biased, site.literal(k)});
}

Inst* rewriteByPowerOfTwo(const Site& site) {
  const auto k = powerOfTwo(site);
  if (!k) return nullptr;
  const bool isPositive = *k < site.width - 1;
  const auto lowBits = [&] {
    return site.make(Op::And, {site.left, site.literal(ir::lowMask(*k))});
  };
  switch (site.op) {
  case Op::UDiv: return site.make(Op::LShr, {site.left, site.literal(*k)});
  case Op::URem: return lowBits();
  case Op::SMod: return isPositive ? lowBits() : nullptr;
  case Op::SRem: return *k == 0 ? site.literal(0) : nullptr;
  case Op::SDiv:
    if (*k == 0) return site.same(site.left);
    return isPositive ? divideSignedByShifts(site, *k) : nullptr;
  case Op::UMulHigh:
    if (*k == 0) return site.literal(0);
    return site.make(Op::LShr, {site.left, site.literal(site.width - *k)});
  default: return nullptr;
  }
}

Inst* rewriteMinMax(const Site& site) {
  const bool isSigned = site.op == Op::SMin || site.op == Op::SMax;
  const bool isMin = site.op == Op::UMin || site.op == Op::SMin;
  const std::uint64_t least = isSigned ? ir::signBit(site.width) : 0;
  const std::uint64_t greatest = least ^ site.allOnes();
  if (site.left == site.right || site.constant == (isMin ? greatest : least)) {
    return site.same(site.left);
  }
  if (site.constant == (isMin ? least : greatest)) return site.same(site.right);
  return joinConstants(site);
}

Inst* rewriteAndOr(const Site& site) {
  const bool isAnd = site.op == Op::And;
  const std::uint64_t neutral = isAnd ? site.allOnes() : 0;
  const std::uint64_t absorbing = neutral ^ site.allOnes();
  if (site.left == site.right || site.constant == neutral) return site.same(site.left);
  const bool opposes = site.right->is(Op::Not) && site.right->operand(0) == site.left;
  if (opposes || site.constant == absorbing) return site.literal(absorbing);
  if (otherOperand(site.right, isAnd ? Op::Or : Op::And, site.left) != nullptr) {
    return site.same(site.left);
  }
  return joinConstants(site);
}

Inst* rewriteXor(const Site& site) {
  if (site.left == site.right) return site.literal(0);
  if (site.constant == 0) return site.same(site.left);
  if (site.constant == site.allOnes()) return site.make(Op::Not, {site.left});
  if (Inst* rest = otherOperand(site.left, Op::Xor, site.right)) return site.same(rest);
  return joinConstants(site);
}

/// The comparison that is true exactly when `op` is false. Ordered float ones have none: both are
/// false with a NaN.
std::optional<Op> oppositeOf(Op op) {
  static constexpr std::array<std::pair<Op, Op>, 6> kOpposites = {{{Op::Eq, Op::Ne},
                                                                   {Op::ULt, Op::UGe},
                                                                   {Op::ULe, Op::UGt},
                                                                   {Op::SLt, Op::SGe},
                                                                   {Op::SLe, Op::SGt},
                                                                   {Op::FEq, Op::FNe}}};
  for (const auto& [one, other] : kOpposites) {
    if (op == one || op == other) return op == one ? other : one;
  }
  return std::nullopt;
}

Inst* rewriteNot(const Site& site) {
  if (site.left->is(Op::Not)) return site.same(site.left->operand(0));
  const auto opposite = oppositeOf(site.left->op());
  return opposite ? site.make(*opposite, site.left->operands(), site.left->flags()) : nullptr;
}

Inst* rewriteShift(const Site& site) {
  if (!site.constant || *site.constant >= site.width) return nullptr;
  const std::uint64_t count = *site.constant;
  if (count == 0) return site.same(site.left);
  if (ir::info(site.left->op()).typing != ir::Typing::Shift) return nullptr;
  const Site inner(site.left);
  if (!inner.constant || *inner.constant >= site.width) return nullptr;

  if (inner.op == site.op) {
    const std::uint64_t total = count + *inner.constant;
    if (total < site.width) return site.make(site.op, {inner.left, site.literal(total)});
    if (site.op != Op::AShr) return site.literal(0);
    return site.make(Op::AShr, {inner.left, site.literal(site.width - 1)});
  }
  if (count != *inner.constant) return nullptr;
  if (site.op == Op::Shl) {
    return site.make(Op::And, {inner.left, site.literal(site.allOnes() << count)});
  }
  if (site.op != Op::LShr || inner.op != Op::Shl) return nullptr;
  return site.make(Op::And, {inner.left, site.literal(site.allOnes() >> count)});
}

Inst* rewriteBitExtract(const Site& site) {
  const auto offset = site.constant;
  const auto count = uniformBits(site.inst->operand(2));
  if (!offset || !count || *offset > site.width || *count > site.width - *offset) return nullptr;
  if (*count == 0) return site.literal(0);
  Inst* top = site.make(Op::Shl, {site.left, site.literal(site.width - *offset - *count)});
  return site.make(site.op == Op::BitSExtract ? Op::AShr : Op::LShr,
                   {top, site.literal(site.width - *count)});
}

Inst* rewriteEquality(const Site& site) {
  if (!site.constant) return nullptr;
  if (site.width == 1) {
    const bool keeps = (site.constant == 1) == (site.op == Op::Eq);
    return keeps ? site.left : site.make(Op::Not, {site.left});
  }
  if (site.constant == 0 && (site.left->is(Op::Sub) || site.left->is(Op::Xor))) {
    return site.make(site.op, site.left->operands());
  }
  const auto sum = match(site.left, Op::Add);
  if (!sum || !sum->constant) return nullptr;
  return site.make(site.op, {sum->left, sum->literal(*site.constant - *sum->constant)});
}

/// Nothing is below the least value, or above the greatest.
Inst* rewriteOrdering(const Site& site, bool isSigned, bool asksBelow, bool isNegated) {
  const std::uint64_t least = isSigned ? ir::signBit(site.width) : 0;
  const std::uint64_t bound = asksBelow ? least : least ^ site.allOnes();
  const bool isNever = site.left == site.right || site.constant == bound;
  return isNever ? site.literal(isNegated ? 1 : 0) : nullptr;
}

} // namespace

Inst* rewriteArithmetic(const Site& site) {
  switch (site.op) {
  case Op::Add: return rewriteAdd(site);
  case Op::Sub: return rewriteSub(site);
  case Op::Mul: return rewriteMul(site);
  case Op::UDiv:
  case Op::SDiv:
  case Op::URem:
  case Op::SRem:
  case Op::SMod:
  case Op::UMulHigh: return rewriteByPowerOfTwo(site);
  case Op::UMin:
  case Op::UMax:
  case Op::SMin:
  case Op::SMax: return rewriteMinMax(site);
  case Op::Neg: return site.left->is(Op::Neg) ? site.same(site.left->operand(0)) : nullptr;
  case Op::SAbs:
  case Op::SSign: return site.left->is(site.op) ? site.same(site.left) : nullptr;
  default: return nullptr;
  }
}

Inst* rewriteBits(const Site& site) {
  switch (site.op) {
  case Op::And:
  case Op::Or: return rewriteAndOr(site);
  case Op::Xor: return rewriteXor(site);
  case Op::Not: return rewriteNot(site);
  case Op::Shl:
  case Op::LShr:
  case Op::AShr: return rewriteShift(site);
  case Op::BitUExtract:
  case Op::BitSExtract: return rewriteBitExtract(site);
  case Op::BitReverse: return site.left->is(site.op) ? site.same(site.left->operand(0)) : nullptr;
  default: return nullptr;
  }
}

Inst* rewriteComparison(const Site& site) {
  const Op op = site.op;
  if (op == Op::Eq || op == Op::Ne) {
    return site.left == site.right ? site.literal(op == Op::Eq ? 1 : 0) : rewriteEquality(site);
  }
  if (ir::info(op).typing != ir::Typing::IntCompare) return nullptr;
  const bool isSigned = op == Op::SLt || op == Op::SLe || op == Op::SGt || op == Op::SGe;
  const bool isNegated = op == Op::ULe || op == Op::UGe || op == Op::SLe || op == Op::SGe;
  const Op strict = isNegated ? *oppositeOf(op) : op;
  return rewriteOrdering(site, isSigned, strict == Op::ULt || strict == Op::SLt, isNegated);
}

} // namespace passproof::passes
