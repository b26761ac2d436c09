#pragma once

#include <cstdint>

#include "passproof/ir/error.h"
#include "passproof/ir/watch.h"

namespace passproof::ir::slang::in {

/// Bounds the work and the recursion of one import. Generics can multiply a small text without end.
class Budget {
public:
  /// One level of recursion, and one unit of work.
  class Step {
  public:
    explicit Step(Budget& budget) : budget_(budget) {
      budget.spend(1);
      if (budget.depth_ == kDeepest) throw Unsupported("definitions or calls nested too deeply");
      ++budget.depth_;
    }
    Step(const Step&) = delete;
    Step& operator=(const Step&) = delete;
    ~Step() { --budget_.depth_; }

  private:
    Budget& budget_;
  };

  void spend(std::uint64_t work) {
    Watch::count(work);
    if (work > left_) {
      left_ = 0;
      throw Unsupported("a program that is too large once its generics are evaluated");
    }
    left_ -= work;
  }

private:
  static constexpr unsigned kDeepest = 400;

  std::uint64_t left_ = 2'000'000;
  unsigned depth_ = 0;
};

} // namespace passproof::ir::slang::in
