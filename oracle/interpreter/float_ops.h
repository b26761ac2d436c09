#pragma once

#include "passproof/ir/error.h"
#include "passproof/ir/scalar.h"
#include "passproof/oracle/interpreter/families.h"
#include <cmath>

// What the parts of `Lane` that work on floats share.

namespace passproof::oracle {

/// Whether a float, once truncated, is an integer of this width and signedness.
inline bool fitsInteger(double value, unsigned width, bool isSigned) {
  const double whole = std::trunc(value);
  const double half = static_cast<double>(ir::signBit(width));
  return isSigned ? whole >= -half && whole < half : whole >= 0 && whole < 2 * half;
}

[[noreturn]] inline void notInItsFamily() {
  ir::assertionFailed("an opcode is in its family", __FILE__, __LINE__);
}

inline bool givesSigned(ir::Op op) {
  switch (narrowed<FloatToIntOp>(op)) {
  case FloatToIntOp::FToU: return false;
  case FloatToIntOp::FToS: return true;
  }
  notInItsFamily();
}

inline bool compareFloats(ir::Op op, double left, double right) {
  switch (narrowed<FloatTestOp>(op)) {
  case FloatTestOp::FEq: return left == right;
  case FloatTestOp::FNe: return left != right;
  case FloatTestOp::FLt: return left < right;
  case FloatTestOp::FLe: return left <= right;
  case FloatTestOp::FGt: return left > right;
  case FloatTestOp::FGe: return left >= right;
  case FloatTestOp::IsNan: return std::isnan(left);
  case FloatTestOp::IsInf: return std::isinf(left);
  }
  notInItsFamily();
}

/// Whether the result is the exact one, rounded once.
inline bool isCorrectlyRounded(ir::Op op) {
  using enum ir::Op;
  return op == FAdd || op == FSub || op == FMul || op == FConvert || op == UToF || op == SToF;
}

} // namespace passproof::oracle
