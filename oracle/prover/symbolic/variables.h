#pragma once

#include <cstddef>
#include <vector>

#include "passproof/oracle/prover/symbolic/path.h"

namespace passproof::oracle::prover {

struct Variable {
  Value leaves;
  /// The path that made it. No other can reach it.
  Term birth = kTrue;
};

/// The memory that is kept as lists of leaves. It is a stack, with the globals at the bottom.
class Variables {
public:
  Variables(Graph& graph, Boxes& boxes, const Path& path)
      : graph_(graph), boxes_(boxes), path_(path) {}

  /// Returns a pointer to a new variable.
  Value allocate(Value leaves);
  [[nodiscard]] std::size_t count() const { return stack_.size(); }
  void keepFirst(std::size_t count) { stack_.resize(count); }

  /// On the current path.
  [[nodiscard]] Value load(const Location& at, const Type& type) const;
  void store(const Target& target, const Value& value);

  /// For what all paths left in them, and for running a loop's body again from an earlier state.
  [[nodiscard]] const std::vector<Variable>& all() const { return stack_; }
  Value& leavesOf(std::size_t index) { return stack_[index].leaves; }
  void restore(const std::vector<Variable>& saved) { stack_ = saved; }

private:
  Graph& graph_;
  Boxes& boxes_;
  const Path& path_;
  std::vector<Variable> stack_;
};

} // namespace passproof::oracle::prover
