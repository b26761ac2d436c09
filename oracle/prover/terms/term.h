#pragma once

#include <algorithm>
#include <array>
#include <cstdint>

#include "passproof/ir/scalar.h"

namespace passproof::oracle::prover {

/// A bit-vector of 1 to 64 bits, as its index in a `Graph`. Operands have lower indices.
using Term = std::uint32_t;

inline constexpr Term kNoTerm = 0;
inline constexpr Term kFalse = 1;
inline constexpr Term kTrue = 2;

/// Every kind is a total function, with SMT-LIB's results for zero divisors and wide shifts.
enum class Kind : std::uint8_t {
  Const,    ///< The payload.
  Variable, ///< A free value, numbered by the payload.
  Read,     ///< A word of the free array that the payload numbers.
  Apply,    ///< An uninterpreted function, which the payload names; see functions.h.
  Add,
  Mul,
  UMulHigh,
  SMulHigh,
  UDiv,
  SDiv,
  URem,
  SRem,
  And,
  Or,
  Xor,
  Shl,
  LShr,
  AShr,
  Eq,
  ULt,
  SLt,
  Extract, ///< From the bit that the payload numbers.
  ZExt,
  SExt,
  Concat, ///< The low part, then the high one.
  Branch, ///< A node of an ordered decision diagram: an atom, then the values if it is set or not.
  Select, ///< The same choice, outside any diagram.
};

inline constexpr unsigned kKindCount = static_cast<unsigned>(Kind::Select) + 1;

constexpr std::uint32_t bitOf(Kind kind) {
  return std::uint32_t{1} << static_cast<unsigned>(kind);
}

constexpr bool isCommutative(Kind kind) {
  return (bitOf(kind) &
          (bitOf(Kind::Add) | bitOf(Kind::Mul) | bitOf(Kind::UMulHigh) | bitOf(Kind::SMulHigh) |
           bitOf(Kind::And) | bitOf(Kind::Or) | bitOf(Kind::Xor) | bitOf(Kind::Eq))) != 0;
}

constexpr bool isComparison(Kind kind) {
  return kind == Kind::Eq || kind == Kind::ULt || kind == Kind::SLt;
}

struct Node {
  Kind kind = Kind::Const;
  std::uint8_t width = 0;
  /// `kNoTerm` where there is none.
  std::array<Term, 3> operands{};
  std::uint64_t payload = 0;

  bool operator==(const Node&) const = default;
};

constexpr std::uint64_t mix(std::uint64_t seed, std::uint64_t value) {
  const std::uint64_t product = (seed ^ value ^ (value >> 32U)) * 0x9e3779b97f4a7c15U;
  return (product ^ (product >> 29U)) + 0x632be59bd9b4e019U;
}

/// What `compute` needs to know besides the operands' values.
struct Shape {
  unsigned width;
  unsigned operandWidth; ///< Of the first operand.
  unsigned payload;
};

/// The value of an interpreted kind. Constant folding and the simulator share it.
[[gnu::always_inline]] constexpr std::uint64_t compute(Kind kind, Shape shape, std::uint64_t a,
                                                       std::uint64_t b, std::uint64_t c) {
  const std::uint64_t mask = ir::lowMask(shape.width);
  const std::int64_t signedA = ir::signExtend(a, shape.operandWidth);
  const std::int64_t signedB = ir::signExtend(b, shape.operandWidth);
  const std::uint64_t sizeA = signedA < 0 ? (0 - a) & mask : a;
  const std::uint64_t sizeB = signedB < 0 ? (0 - b) & mask : b;
  switch (kind) {
  case Kind::Const:
  case Kind::Variable:
  case Kind::Read:
  case Kind::Apply: break;
  case Kind::Add: return (a + b) & mask;
  case Kind::Mul: return (a * b) & mask;
  case Kind::UMulHigh: return static_cast<std::uint64_t>((__uint128_t{a} * b) >> shape.width);
  case Kind::SMulHigh:
    return static_cast<std::uint64_t>((__int128_t{signedA} * signedB) >> shape.width) & mask;
  case Kind::UDiv: return b == 0 ? mask : a / b;
  case Kind::SDiv: {
    const std::uint64_t size = b == 0 ? mask : sizeA / sizeB;
    return ((signedA < 0) != (signedB < 0) ? 0 - size : size) & mask;
  }
  case Kind::URem: return b == 0 ? a : a % b;
  case Kind::SRem: {
    const std::uint64_t size = b == 0 ? sizeA : sizeA % sizeB;
    return (signedA < 0 ? 0 - size : size) & mask;
  }
  case Kind::And: return a & b;
  case Kind::Or: return a | b;
  case Kind::Xor: return a ^ b;
  case Kind::Shl: return b < shape.width ? (a << b) & mask : 0;
  case Kind::LShr: return b < shape.width ? a >> b : 0;
  case Kind::AShr:
    return static_cast<std::uint64_t>(signedA >> std::min<std::uint64_t>(b, 63)) & mask;
  case Kind::Eq: return a == b ? 1 : 0;
  case Kind::ULt: return a < b ? 1 : 0;
  case Kind::SLt: return signedA < signedB ? 1 : 0;
  case Kind::Extract: return (a >> shape.payload) & mask;
  case Kind::ZExt: return a;
  case Kind::SExt: return static_cast<std::uint64_t>(signedA) & mask;
  case Kind::Concat: return a | (b << shape.operandWidth);
  case Kind::Branch:
  case Kind::Select: return a != 0 ? b : c;
  }
  return 0;
}

} // namespace passproof::oracle::prover
