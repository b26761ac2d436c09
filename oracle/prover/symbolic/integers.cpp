#include "passproof/oracle/prover/symbolic/integers.h"

#include <algorithm>
#include <bit>

#include "passproof/ir/op_groups.h"
#include "passproof/oracle/prover/symbolic/bit_counts.h"
#include "passproof/oracle/prover/terms/functions.h"
#include "passproof/oracle/prover/terms/give_up.h"
#include "passproof/oracle/statics/integers.h"

namespace passproof::oracle::prover {
namespace {

using ir::IntegerOp;
using ir::Op;

// A trait does not say when it applies. An opcode that has one needs a case in the function named.
static_assert(ir::areAllLanewiseWith(ir::MayWrap, {Op::Add, Op::Sub, Op::Mul, Op::Neg, Op::Shl}),
              "see wrapsUnsigned and wrapsSigned");
static_assert(ir::areAllLanewiseWith(ir::MayTrap, {Op::UDiv, Op::SDiv, Op::URem, Op::SRem, Op::SMod,
                                                   Op::FToU, Op::FToS}),
              "see divisionTrap, or Floats::operation");
static_assert(ir::areAllLanewiseWith(ir::MayBeUndefined,
                                     {Op::UClamp, Op::SClamp, Op::Shl, Op::LShr, Op::AShr,
                                      Op::BitInsert, Op::BitUExtract, Op::BitSExtract, Op::FMin,
                                      Op::FMax, Op::Math}),
              "see outOfRange, or Floats::operation");

class IntegerLane {
public:
  IntegerLane(Graph& graph, Side side, const Operation& operation)
      : graph_(graph), side_(side), op_(operation.op), flags_(operation.flags),
        in_(operation.operands), width_(graph.width(in_[0].bits)), resultWidth_(operation.width) {
    for (Scalar& operand : in_) operand = exposed(graph, operand);
  }

  Outcome outcome() {
    Term bits = result(in_[0].bits, in_[1].bits);
    const Term trap = graph_.either(divisionTrap(), overflowTrap(bits));
    if ((flags_ & ir::Relaxed) != 0 && !fitsSixteenBits(bits)) {
      auto [first, second] = std::pair(in_[0].bits, in_[1].bits);
      if (ir::has(op_, ir::Commutative) && second < first) std::swap(first, second);
      bits = Function{.role = Function::Role::Relaxed, .op = op_}.apply(graph_, resultWidth_,
                                                                        {bits, first, second});
    }
    return {{bits, undefinedIf(graph_, outOfRange(), undefinedBits())}, trap};
  }

private:
  /// Whether the operands and this result are too small for relaxed precision to change them.
  [[nodiscard]] bool fitsSixteenBits(Term bits) const {
    const auto fits = [&](Term term) {
      return term == kNoTerm || graph_.valueOf(term).value_or(UINT64_MAX) <= INT16_MAX;
    };
    const bool counts = op_ == Op::Add || op_ == Op::Sub || op_ == Op::Mul || resultWidth_ == 1;
    return counts && fits(bits) && std::ranges::all_of(in_, fits, &Scalar::bits);
  }

  Term binary(Kind kind, Term a, Term b) { return graph_.binary(kind, a, b); }
  Term with(Kind kind, Term a, std::uint64_t b) { return graph_.binaryWith(kind, a, b); }
  Term number(std::uint64_t value) { return graph_.constant(width_, value); }
  Term isNegative(Term a) { return with(Kind::SLt, a, 0); }
  Term differ(Term a, Term b) { return graph_.invert(binary(Kind::Eq, a, b)); }
  Term count(unsigned index) { return graph_.resize(in_.at(index).bits, width_); }

  Term extreme(Kind less, bool least, Term a, Term b) {
    return extremeOf(graph_, less, least, a, b);
  }
  Term clamp(Kind less, Term a, Term low) {
    return extreme(less, true, extreme(less, false, a, low), in_[2].bits);
  }

  Term flooredRemainder(Term a, Term b) {
    const std::uint64_t divisor = graph_.valueOf(b).value_or(0);
    if (std::has_single_bit(divisor) && divisor != ir::signBit(width_)) {
      return graph_.binaryWith(Kind::And, a, divisor - 1);
    }
    const Term rest = binary(Kind::SRem, a, b);
    const Term opposite = isNegative(binary(Kind::Xor, rest, b));
    const Term adjust = graph_.both(opposite, graph_.nonZero(rest));
    return graph_.choose(adjust, binary(Kind::Add, rest, b), rest);
  }

  Term lowBits(Term size) { return graph_.invert(binary(Kind::Shl, graph_.ones(width_), size)); }
  Term insertField(Term base, Term bits) {
    const Term offset = count(2);
    const Term field = binary(Kind::Shl, lowBits(count(3)), offset);
    const Term kept = binary(Kind::And, base, graph_.invert(field));
    return binary(Kind::Or, kept, binary(Kind::And, binary(Kind::Shl, bits, offset), field));
  }
  Term unsignedField(Term base) {
    const Term shifted = binary(Kind::LShr, base, count(1));
    return binary(Kind::And, shifted, lowBits(count(2)));
  }
  Term signedField(Term base) {
    const Term field = unsignedField(base);
    const Term spare = graph_.subtract(number(width_), count(2));
    return binary(Kind::AShr, binary(Kind::Shl, field, spare), spare);
  }

  /// `a` and `b` stand for the operands that are data, so that masks can take the same way.
  Term result(Term a, Term b) {
    switch (static_cast<IntegerOp>(op_)) {
    case IntegerOp::Add: return binary(Kind::Add, a, b);
    case IntegerOp::Sub: return graph_.subtract(a, b);
    case IntegerOp::Mul: return binary(Kind::Mul, a, b);
    case IntegerOp::UMulHigh: return binary(Kind::UMulHigh, a, b);
    case IntegerOp::SMulHigh: return binary(Kind::SMulHigh, a, b);
    case IntegerOp::UDiv: return binary(Kind::UDiv, a, b);
    case IntegerOp::SDiv: return binary(Kind::SDiv, a, b);
    case IntegerOp::URem: return binary(Kind::URem, a, b);
    case IntegerOp::SRem: return binary(Kind::SRem, a, b);
    case IntegerOp::SMod: return flooredRemainder(a, b);
    case IntegerOp::Neg: return graph_.negate(a);
    case IntegerOp::SAbs: {
      const Term negative = isNegative(a);
      return graph_.choose(negative, graph_.negate(a), a);
    }
    case IntegerOp::SSign: {
      const Term otherwise = graph_.resize(graph_.nonZero(a), width_);
      return undefinedIf(graph_, isNegative(a), otherwise);
    }
    case IntegerOp::UMin: return extreme(Kind::ULt, true, a, b);
    case IntegerOp::UMax: return extreme(Kind::ULt, false, a, b);
    case IntegerOp::SMin: return extreme(Kind::SLt, true, a, b);
    case IntegerOp::SMax: return extreme(Kind::SLt, false, a, b);
    case IntegerOp::UClamp: return clamp(Kind::ULt, a, b);
    case IntegerOp::SClamp: return clamp(Kind::SLt, a, b);
    case IntegerOp::Not: return graph_.invert(a);
    case IntegerOp::And: return binary(Kind::And, a, b);
    case IntegerOp::Or: return binary(Kind::Or, a, b);
    case IntegerOp::Xor: return binary(Kind::Xor, a, b);
    case IntegerOp::Shl: return binary(Kind::Shl, a, count(1));
    case IntegerOp::LShr: return binary(Kind::LShr, a, count(1));
    case IntegerOp::AShr: return binary(Kind::AShr, a, count(1));
    case IntegerOp::PopCount:
    case IntegerOp::BitReverse:
    case IntegerOp::FindLsb:
    case IntegerOp::FindUMsb:
    case IntegerOp::FindSMsb: return countBits(graph_, op_, a);
    case IntegerOp::BitInsert: return insertField(a, b);
    case IntegerOp::BitUExtract: return unsignedField(a);
    case IntegerOp::BitSExtract: return signedField(a);
    case IntegerOp::Eq: return binary(Kind::Eq, a, b);
    case IntegerOp::Ne: return differ(a, b);
    case IntegerOp::ULt: return binary(Kind::ULt, a, b);
    case IntegerOp::ULe: return graph_.invert(binary(Kind::ULt, b, a));
    case IntegerOp::UGt: return binary(Kind::ULt, b, a);
    case IntegerOp::UGe: return graph_.invert(binary(Kind::ULt, a, b));
    case IntegerOp::SLt: return binary(Kind::SLt, a, b);
    case IntegerOp::SLe: return graph_.invert(binary(Kind::SLt, b, a));
    case IntegerOp::SGt: return binary(Kind::SLt, b, a);
    case IntegerOp::SGe: return graph_.invert(binary(Kind::SLt, a, b));
    case IntegerOp::UConvert: return graph_.resize(a, resultWidth_);
    case IntegerOp::SConvert: return graph_.resize(a, resultWidth_, Kind::SExt);
    }
    throw GiveUp(Reason::Unsupported, "the prover lacks " + std::string(ir::info(op_).text));
  }

  Term anyUndefined(unsigned first) {
    Term any = kFalse;
    for (const Scalar& operand : std::span(in_).subspan(first)) {
      if (operand.bits == kNoTerm || graph_.isZero(operand.undefined)) continue;
      any = graph_.either(any, graph_.nonZero(operand.undefined));
    }
    return any;
  }

  /// The bits that are `value`, or could be.
  Term mayBe(bool value, const Scalar& operand) {
    return binary(Kind::Or, value ? operand.bits : graph_.invert(operand.bits), operand.undefined);
  }

  Term undefinedBits() {
    const Term a = in_[0].undefined;
    const Term b = in_[1].undefined;
    const Term any = anyUndefined(0);
    if (any == kFalse) return graph_.zero(resultWidth_);
    switch (op_) {
    case Op::Not: return a;
    case Op::Xor: return binary(Kind::Or, a, b);
    case Op::And:
    case Op::Or: {
      const Term first = mayBe(op_ == Op::And, in_[0]);
      const Term undecided = binary(Kind::And, first, mayBe(op_ == Op::And, in_[1]));
      return binary(Kind::And, undecided, binary(Kind::Or, a, b));
    }
    case Op::Shl:
    case Op::LShr:
    case Op::AShr:
    case Op::BitReverse:
    case Op::BitUExtract:
    case Op::BitSExtract:
    case Op::BitInsert:
    case Op::UConvert:
    case Op::SConvert: {
      const Term control = anyUndefined(op_ == Op::BitInsert ? 2 : 1);
      return undefinedIf(graph_, control, result(a, b));
    }
    default: return undefinedIf(graph_, any, graph_.zero(resultWidth_));
    }
  }

  Term exceeds(Term value, unsigned limit) {
    return graph_.invert(with(Kind::ULt, value, limit + 1));
  }

  Term fieldOutOfRange(Term offset, Term size) {
    const Term longOffset = exceeds(offset, width_);
    const Term either = graph_.either(longOffset, exceeds(size, width_));
    const unsigned common = std::min(graph_.width(offset), graph_.width(size));
    const Term start = graph_.resize(offset, common);
    const Term end = binary(Kind::Add, start, graph_.resize(size, common));
    return graph_.either(either, exceeds(end, width_));
  }

  /// When defined operands give an undefined result.
  Term outOfRange() {
    switch (op_) {
    case Op::UClamp: return binary(Kind::ULt, in_[2].bits, in_[1].bits);
    case Op::SClamp: return binary(Kind::SLt, in_[2].bits, in_[1].bits);
    case Op::Shl:
    case Op::LShr:
    case Op::AShr: return exceeds(in_[1].bits, width_ - 1);
    case Op::BitInsert: return fieldOutOfRange(in_[2].bits, in_[3].bits);
    case Op::BitUExtract:
    case Op::BitSExtract: return fieldOutOfRange(in_[1].bits, in_[2].bits);
    default: return kFalse;
    }
  }

  /// Whether some choice of its undefined bits gives an operand this value.
  Term canEqual(const Scalar& operand, std::uint64_t value) {
    return binary(Kind::Eq, mayBe(true, operand), with(Kind::Or, operand.undefined, value));
  }

  Term divisionTrap() {
    if (!ir::has(op_, ir::MayTrap)) return kFalse;
    const Term byZero = canEqual(in_[1], 0);
    const Term byMinusOne = isSignedDivision(op_) ? canEqual(in_[1], ~std::uint64_t{0}) : kFalse;
    if (byMinusOne == kFalse) return byZero;
    return graph_.either(byZero, graph_.both(byMinusOne, canEqual(in_[0], ir::signBit(width_))));
  }

  Term wrapsUnsigned(Term a, Term b, Term wrapped) {
    switch (op_) {
    case Op::Add: return binary(Kind::ULt, wrapped, a);
    case Op::Sub: return binary(Kind::ULt, a, b);
    case Op::Mul: return graph_.nonZero(binary(Kind::UMulHigh, a, b));
    case Op::Neg: return graph_.nonZero(a);
    default: return differ(binary(Kind::LShr, wrapped, count(1)), a);
    }
  }

  Term wrapsSigned(Term a, Term b, Term wrapped) {
    switch (op_) {
    case Op::Add:
    case Op::Sub: {
      const Term changed = binary(Kind::Xor, a, wrapped);
      return isNegative(
          binary(Kind::And, changed, binary(Kind::Xor, b, op_ == Op::Add ? wrapped : a)));
    }
    case Op::Mul: {
      const Term high = binary(Kind::SMulHigh, a, b);
      return differ(high, with(Kind::AShr, wrapped, width_ - 1));
    }
    case Op::Neg: return with(Kind::Eq, a, ir::signBit(width_));
    default: return differ(binary(Kind::AShr, wrapped, count(1)), a);
    }
  }

  /// Whether the operands' ranges alone keep a sum or product under the sign bit.
  [[nodiscard]] bool staysSmall(Term a, Term b) const {
    if (op_ != Op::Add && op_ != Op::Mul) return false;
    const auto most = unwrapped<WideUnsigned>(op_, graph_.facts(a).upper, graph_.facts(b).upper, 0);
    return most < ir::signBit(width_);
  }

  Term overflowTrap(Term wrapped) {
    if (!ir::has(op_, ir::MayWrap) || (flags_ & (ir::NoSignedWrap | ir::NoUnsignedWrap)) == 0) {
      return kFalse;
    }
    auto [a, b] = std::pair(in_[0].bits, in_[1].bits);
    if (ir::has(op_, ir::Commutative) && b < a) std::swap(a, b);
    Term wraps = kFalse;
    if (!staysSmall(a, b)) {
      if ((flags_ & ir::NoUnsignedWrap) != 0) wraps = wrapsUnsigned(a, b, wrapped);
      if ((flags_ & ir::NoSignedWrap) != 0)
        wraps = graph_.either(wraps, wrapsSigned(a, b, wrapped));
    }
    wraps = graph_.without(wraps, outOfRange());
    return graph_.choose(anyUndefined(0), side_ == Side::After ? kTrue : kFalse, wraps);
  }

  Graph& graph_;
  Side side_;
  Op op_;
  ir::Flags flags_;
  std::array<Scalar, 4> in_;
  unsigned width_;
  unsigned resultWidth_;
};

} // namespace

Outcome integerOperation(Graph& graph, Side side, const Operation& operation) {
  return IntegerLane(graph, side, operation).outcome();
}

} // namespace passproof::oracle::prover
