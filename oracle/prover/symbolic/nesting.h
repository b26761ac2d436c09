#pragma once

#include "passproof/oracle/prover/terms/give_up.h"

namespace passproof::oracle::prover {

/// How deep evaluation is in calls, constants and summarised loops.
class Nesting {
public:
  /// Calls and constants together.
  [[nodiscard]] unsigned depth() const { return depth_; }
  [[nodiscard]] unsigned summarisedLoops() const { return summarisedLoops_; }

  void enterCall() {
    if (depth_ >= kMaxCallDepth) throw GiveUp(Reason::Recursion, "calls nest too deeply");
    ++depth_;
  }
  void leaveCall() { --depth_; }

  /// Pure instructions outside functions can nest without end, through generics or tables.
  void enterConstant() {
    if (depth_ > kMaxConstantDepth) throw GiveUp(Reason::Recursion, "a constant nests too deeply");
    ++depth_;
  }
  void leaveConstant() { --depth_; }

  void enterSummarisedLoop() { ++summarisedLoops_; }
  void leaveSummarisedLoop() { --summarisedLoops_; }

private:
  static constexpr unsigned kMaxCallDepth = 48;
  static constexpr unsigned kMaxConstantDepth = 200;

  unsigned depth_ = 0;
  unsigned summarisedLoops_ = 0;
};

} // namespace passproof::oracle::prover
