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
  // float_bits.cpp
  Cell integerOverInterval(std::uint64_t bits);

  // floats.cpp
  Cell floating();
  void noteFlags();
  [[nodiscard]] bool takesFloats() const;
  [[nodiscard]] bool has(ir::Flags flags) const { return (step_.flags & flags) != 0; }
  [[nodiscard]] double valueOf(Cell operand) const;
  [[nodiscard]] Cell nearest();
  [[nodiscard]] Cell nearestArithmetic(double x, double y) const;
  [[nodiscard]] Cell nearestFloat(double value) const;
  [[nodiscard]] Cell truncated(double value);
  [[nodiscard]] Cell fromInteger() const;
  Cell relaxed();

  // float_evaluations.cpp
  Cell concrete(bool isOpen);
  [[nodiscard]] bool isAmong(std::uint8_t widths) const;
  [[nodiscard]] Cell withoutSpecials(Cell result) const;
  [[nodiscard]] Cell directed(Cell nearestResult) const;
  Cell fused(Cell rounded);
  [[nodiscard]] Cell halved() const;

  // loose_floats.cpp
  using Intervals = std::array<Interval, 3>;
  Cell loosened(Cell nearestResult);
  [[nodiscard]] Cell looseInteger(Cell nearestResult, Interval operand, bool isExact);
  [[nodiscard]] Cell looseSpecial(Cell nearestResult, bool areExact) const;
  [[nodiscard]] bool comparesUnlikeZeros() const;
  [[nodiscard]] Cell looseComparison(Cell nearestResult, Interval left, Interval right) const;
  [[nodiscard]] bool hasOneResult(Cell nearestResult, const Intervals& in) const;
  [[nodiscard]] double wholeBound() const;
  Cell regrouped(Cell nearestResult, Intervals in, const Precision& precision);
  [[nodiscard]] Interval gapOf(const Intervals& in) const;
  [[nodiscard]] Interval resultInterval(const Intervals& in, const Precision& precision) const;
  [[nodiscard]] Interval intervalOf(Cell operand) const;
  [[nodiscard]] Spread spreadOf(Cell operand) const;
  Cell bounded(Cell nearestResult, Interval interval, const Spread& spread = {});
  Cell within(std::uint64_t bits, Interval interval);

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
