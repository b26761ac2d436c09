#pragma once

#include <vector>

#include "passproof/oracle/prover/terms/give_up.h"
#include "passproof/oracle/prover/terms/term.h"

namespace passproof::oracle::prover {

/// How deep evaluation is in calls, constants and summarised loops.
class Nesting {
public:
  /// Marks a call, or a round of an unrolled loop, while it is evaluated.
  class Context {
  public:
    Context(Nesting& nesting, std::uint64_t mark) : nesting_(nesting), outer_(nesting.context_) {
      nesting.context_ = (outer_ ^ mark) * 0x9e3779b97f4a7c15U + 1;
    }
    Context(const Context&) = delete;
    Context& operator=(const Context&) = delete;
    ~Context() { nesting_.context_ = outer_; }

  private:
    Nesting& nesting_;
    std::uint64_t outer_;
  };

  /// Takes back what `partBy` adds while it lives.
  class Parting {
  public:
    explicit Parting(Nesting& nesting) : nesting_(nesting), outer_(nesting.selectors_.size()) {}
    Parting(const Parting&) = delete;
    Parting& operator=(const Parting&) = delete;
    ~Parting() { nesting_.selectors_.resize(outer_); }

  private:
    Nesting& nesting_;
    std::size_t outer_;
  };

  void partBy(Term selector) { selectors_.push_back(selector); }
  /// Invocations on this path need not be together if they differ in one of these.
  [[nodiscard]] const std::vector<Term>& selectors() const { return selectors_; }

  /// A hash of the contexts' marks. It serves only for guesses.
  [[nodiscard]] std::uint64_t context() const { return context_; }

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
  std::uint64_t context_ = 0;
  std::vector<Term> selectors_;
};

} // namespace passproof::oracle::prover
