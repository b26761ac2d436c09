#include "passproof/oracle/interpreter/settled_bits.h"

#include <bit>

#include "passproof/ir/scalar.h"

namespace passproof::oracle {
namespace {

using ir::Op;

/// The least value of its type is neither above nor below anything. Whether `op` asks just that.
bool comparesWithExtreme(Op op, unsigned width, Cell left, Cell right) {
  const bool isSigned = op >= Op::SLt;
  const std::uint64_t least = isSigned ? ir::signBit(width) : 0;
  const std::uint64_t most = ~least & ir::lowMask(width);
  const bool asksIfLess = op == Op::ULt || op == Op::UGe || op == Op::SLt || op == Op::SGe;
  return (asksIfLess ? right : left) == Cell{least} || (asksIfLess ? left : right) == Cell{most};
}

} // namespace

Cell unknownResult(Op op, unsigned width, Cell left, Cell right, std::uint64_t bits) {
  const auto mask = static_cast<std::uint32_t>(ir::lowMask(width));
  const std::uint32_t both = left.settledBits() & right.settledBits() & mask;
  const auto settledAs = [](Cell cell, bool one) {
    return cell.settledBits() & static_cast<std::uint32_t>(one ? cell.bits : ~cell.bits);
  };
  const auto knowing = [&](std::uint32_t settled) {
    return (settled & mask) == ir::lowMask(width) ? Cell{bits}
                                                  : Cell::unknown(bits, settled & mask);
  };
  if (ir::info(op).typing == ir::Typing::IntCompare && comparesWithExtreme(op, width, left, right))
    return {bits};
  switch (op) {
  case Op::Add:
  case Op::Sub:
  case Op::Mul:
    return knowing(
        static_cast<std::uint32_t>(ir::lowMask(static_cast<unsigned>(std::countr_one(both)))));
  case Op::And:
  case Op::Or:
    return knowing(both | settledAs(left, op == Op::Or) | settledAs(right, op == Op::Or));
  case Op::Eq:
  case Op::Ne: return ((left.bits ^ right.bits) & both) != 0 ? Cell{bits} : Cell::unknown(bits);
  default: return Cell::unknown(bits);
  }
}

} // namespace passproof::oracle
