#pragma once

#include <unordered_map>
#include <unordered_set>
#include <vector>

#include "passproof/ir/module.h"

namespace passproof::passes {

/// The function that a call runs, seen through `specialize` and lookups in known tables. Null when
/// that depends on a generic argument or a run-time value.
ir::Inst* knownCallee(const ir::Inst& call);

/// Who may call whom. Null stands for every unknown callee at once, and counts as calling each
/// function that is used as a value. Stale once a call changes.
class CallGraph {
public:
  explicit CallGraph(const ir::Module& module);

  /// Every function, each after those that it calls by name, unless they call each other.
  [[nodiscard]] const std::vector<ir::Inst*>& calleesFirst() const { return order_; }
  [[nodiscard]] const std::vector<ir::Inst*>& callsIn(const ir::Inst* func) const {
    return nodes_.at(func).calls;
  }
  /// The functions that an unknown callee may turn out to be.
  [[nodiscard]] const std::vector<ir::Inst*>& usedAsValues() const {
    return nodes_.at(nullptr).callees;
  }
  /// Whatever may call one of `funcs`, directly or not.
  [[nodiscard]] std::unordered_set<const ir::Inst*> callersOf(ir::InstSpan funcs) const;

private:
  struct Node {
    std::vector<ir::Inst*> calls;
    std::vector<ir::Inst*> callees;
    std::vector<ir::Inst*> callers;
  };
  void addEdge(ir::Inst* caller, ir::Inst* callee);
  void sortCalleesFirst(ir::InstSpan funcs);

  std::unordered_map<const ir::Inst*, Node> nodes_;
  std::vector<ir::Inst*> order_;
};

} // namespace passproof::passes
