#pragma once

#include <unordered_map>
#include <unordered_set>
#include <vector>

#include "passproof/passes/analysis/region.h"

namespace passproof::passes {

/// The only block that an `if` or `switch` can go to when it tests `selector`; null if that is not
/// a literal and there is a choice.
ir::Inst* chosenTarget(const ir::Inst& terminator, const ir::Inst& selector);

/// Sparse conditional constant propagation: finds the values that are constant, following only the
/// edges that those constants leave possible.
class ConstantFlow {
public:
  /// For a whole function.
  explicit ConstantFlow(const ir::Inst& func);
  /// For one iteration of a loop whose header gets these arguments.
  ConstantFlow(const Region& loop, ir::InstSpan arguments);

  [[nodiscard]] bool mayRun(const ir::Inst* block) const { return scanned_.contains(block); }
  /// The constant that `value` always is, or else `value` itself.
  [[nodiscard]] ir::Inst* simplified(ir::Inst* value) const;

private:
  void solve();
  void visit(ir::Inst* inst);
  void visitTerminator(const ir::Inst& terminator);
  void enter(ir::Inst* block, ir::InstSpan arguments);
  void meet(ir::Inst* value, ir::Inst* candidate);
  [[nodiscard]] ir::Inst* evaluate(const ir::Inst& inst) const;

  const Region* loop_ = nullptr;
  /// A value only moves from `undef` to a constant, and from there to null, which means "varies".
  std::unordered_map<const ir::Inst*, ir::Inst*> constants_;
  std::unordered_set<const ir::Inst*> scanned_;
  std::vector<ir::Inst*> pendingBlocks_;
  std::vector<ir::Inst*> pendingValues_;
};

} // namespace passproof::passes
