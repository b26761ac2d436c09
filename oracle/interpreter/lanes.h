#pragma once

#include <array>

#include "passproof/oracle/interpreter/code.h"
#include "passproof/oracle/interpreter/observation.h"

namespace passproof::oracle {

/// One lane of a lanewise instruction, in full: with undefined bits, loose floats and traps.
class Lane {
public:
  /// `source` tells this step's undefined results from those of other steps.
  Lane(const Step& step, const Cell* cells, std::uint32_t source, const RunSettings& settings,
       Observation& observation);

  /// Meaningless if `trap()` then gives a cause.
  Cell evaluate();
  [[nodiscard]] const char* trap() const { return trap_; }

private:
  Cell integer();
  void checkIntegerTrap(bool isLoose);
  [[nodiscard]] std::uint64_t undefinedResultBits() const;

  Cell floating();
  [[nodiscard]] Cell nearest();
  [[nodiscard]] Cell nearestArithmetic(double x, double y) const;
  [[nodiscard]] Cell nearestFloat(double value) const;
  [[nodiscard]] Cell truncated(double value);
  [[nodiscard]] Cell fromInteger() const;
  Cell loosened(Cell nearestResult);
  [[nodiscard]] Cell looseComparison(Cell nearestResult, Interval left, Interval right) const;
  [[nodiscard]] Interval resultInterval(const std::array<Interval, 3>& in) const;
  [[nodiscard]] Interval intervalOf(Cell operand) const;
  Cell bounded(Cell nearestResult, Interval interval);
  Cell relaxed();

  [[nodiscard]] Cell arbitrary() const;
  /// Undefined bits decide whether the step traps.
  void mayTrap(const char* cause);

  const Step& step_;
  ir::Op op_;
  unsigned arity_ = 1;
  std::array<Cell, 4> operands_{};
  std::uint32_t source_;
  const RunSettings& settings_;
  Observation& observation_;
  const char* trap_ = nullptr;
};

} // namespace passproof::oracle
