#include "passproof/oracle/interpreter/lanes.h"

#include <algorithm>
#include <initializer_list>

#include "passproof/oracle/interpreter/settled_bits.h"
#include "passproof/oracle/statics/integers.h"

namespace passproof::oracle {
namespace {

using ir::Op;

/// Whether no integer opcode but these has the trait.
consteval bool isOnlyOn(ir::Trait trait, std::initializer_list<Op> known) {
  return std::ranges::all_of(ir::kOps, [&](const ir::OpInfo& row) {
    return !isIntegerOp(row.op) || !ir::has(row.op, trait) ||
           std::ranges::count(known, row.op) != 0;
  });
}

// What these traits mean is written for the opcodes that have them now, and would be wrong for most
// others.
static_assert(isOnlyOn(ir::MayTrap, {Op::UDiv, Op::SDiv, Op::URem, Op::SRem, Op::SMod}),
              "say when it traps, in `integerTrap` and `mayDivideBadly`, and list it here");
static_assert(isOnlyOn(ir::MayWrap, {Op::Add, Op::Sub, Op::Mul, Op::Neg, Op::Shl}),
              "say when it wraps, in `unwrapped` and `mayOverflow`, and list it here");
static_assert(isOnlyOn(ir::MayBeUndefined, {Op::UClamp, Op::SClamp, Op::Shl, Op::LShr, Op::AShr,
                                            Op::BitInsert, Op::BitUExtract, Op::BitSExtract}),
              "say when it is undefined, in `givesUndefined`, and list it here");

/// The least and the greatest value that undefined bits allow: unsigned, then signed.
std::array<std::uint64_t, 4> extremesOf(Cell cell, unsigned width) {
  const std::uint64_t free = cell.undefinedBits(width);
  const std::uint64_t sign = free & ir::signBit(width);
  const std::uint64_t least = cell.bits & ~free;
  return {least, least | free, least | sign, least | (free & ~sign)};
}

bool mayEqual(Cell cell, unsigned width, std::uint64_t value) {
  return cell.isLoose() || ((cell.bits ^ value) & ~cell.undefinedBits(width)) == 0;
}

bool mayDivideBadly(Op op, unsigned width, Cell dividend, Cell divisor) {
  return mayEqual(divisor, width, 0) ||
         (isSignedDivision(op) && mayEqual(divisor, width, ir::lowMask(width)) &&
          mayEqual(dividend, width, ir::signBit(width)));
}

/// Each of these operations is monotonic in each operand, so it overflows at an extreme or never.
bool mayOverflow(Op op, const Step& step, Cell left, Cell right) {
  if (left.isLoose() || right.isLoose() || (op == Op::Shl && right.doubt != 0)) return true;
  for (const std::uint64_t a : extremesOf(left, step.width)) {
    for (const std::uint64_t b : extremesOf(right, step.width)) {
      if (overflows(op, step.flags, {.width = step.width, .a = a, .b = b})) return true;
    }
  }
  return false;
}

} // namespace

Lane::Lane(const Step& step, const Cell* cells, std::uint32_t source, const RunSettings& settings,
           Observation& observation)
    : step_(step), op_(static_cast<Op>(step.action)), source_(source), settings_(settings),
      observation_(observation) {
  if (step.action < Action::Move) {
    arity_ = op_ == Op::Math ? ir::arityOf(static_cast<ir::MathFunction>(step.d))
                             : ir::info(op_).minOperands;
  }
  const std::array places = {step.a, step.b, step.c, step.d};
  for (unsigned index = 0; index < arity_; ++index) operands_[index] = cells[places[index]];
}

Cell Lane::evaluate() {
  if (step_.action >= Action::Move) return relaxed();
  return isIntegerOp(op_) ? integer() : floating();
}

Cell Lane::arbitrary() const {
  return Cell::undefined(settings_.choice.valueFor(source_) & ir::lowMask(step_.resultWidth));
}

void Lane::mayTrap(const char* cause) {
  if (settings_.role == Role::Before) trap_ = cause;
  observation_.dependsOnChoice = true;
}

void Lane::checkIntegerTrap(bool isLoose) {
  const auto [a, b, c, d] = operands_;
  if ((a.doubt | b.doubt) == 0) return;
  const bool promises = (step_.flags & (ir::NoSignedWrap | ir::NoUnsignedWrap)) != 0;
  const bool divides = ir::has(op_, ir::MayTrap);
  if (divides ? !mayDivideBadly(op_, step_.width, a, b)
              : !promises || !mayOverflow(op_, step_, a, b)) {
    return;
  }
  if (isLoose) {
    observation_.undecided = true;
  } else {
    mayTrap(divides ? "division with undefined bits that may make it trap"
                    : "undefined bits that may overflow under a no-wrap flag");
  }
}

/// Bit by bit through masks, shifts, casts and bit fields; elsewhere the whole scalar.
std::uint64_t Lane::undefinedResultBits() const {
  const auto [a, b, c, d] = operands_;
  const unsigned width = step_.width;
  const std::uint64_t inA = a.undefinedBits(width);
  const std::uint64_t inB = b.undefinedBits(width);
  constexpr std::uint64_t kWhole = ~std::uint64_t{0};
  switch (op_) {
  case Op::Not:
  case Op::Xor: return inA | inB;
  case Op::And: return (inA | inB) & (a.bits | inA) & (b.bits | inB);
  case Op::Or: return (inA | inB) & (~a.bits | inA) & (~b.bits | inB);
  case Op::UConvert:
  case Op::SConvert:
  case Op::Shl:
  case Op::LShr:
  case Op::AShr:
  case Op::BitUExtract:
  case Op::BitSExtract:
    return (b.doubt | c.doubt) != 0 ? kWhole : integerResult(op_, {width, inA, b.bits, c.bits});
  case Op::BitInsert:
    return (c.doubt | d.doubt) != 0 ? kWhole
                                    : integerResult(op_, {width, inA, inB, c.bits, d.bits});
  // This is right for any opcode.
  default: return (a.doubt | b.doubt | c.doubt | d.doubt) != 0 ? kWhole : 0;
  }
}

Cell Lane::integer() {
  const auto [a, b, c, d] = operands_;
  const IntegerOperands in = {step_.width, a.bits, b.bits, c.bits, d.bits};
  const bool isLoose = a.isLoose() || b.isLoose() || c.isLoose() || d.isLoose();
  checkIntegerTrap(isLoose);
  if (trap_ == nullptr) trap_ = integerTrap(op_, step_.flags, in);
  if (trap_ != nullptr) return {};
  if ((op_ == Op::SRem || op_ == Op::SMod) && (in.signedA() < 0 || in.signedB() < 0)) {
    observation_.metNegativeRemainder = true;
  }
  if (givesUndefined(op_, in)) return isLoose ? Cell::unknown(0) : arbitrary();
  const std::uint64_t mask = ir::lowMask(step_.resultWidth);
  const std::uint64_t bits = integerResult(op_, in) & mask;
  if (a.isUnknown() || b.isUnknown()) return unknownResult(op_, step_.width, a, b, bits);
  return isLoose ? integerOverInterval(bits) : Cell::masked(bits, undefinedResultBits() & mask);
}

} // namespace passproof::oracle
