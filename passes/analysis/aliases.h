#pragma once

#include <cstdint>
#include <set>
#include <unordered_map>
#include <vector>

#include "passproof/passes/analysis/call_graph.h"

namespace passproof::passes {

bool isPointer(const ir::Inst& value);
bool isLocalPointer(const ir::Inst& value);

/// What a pointer was derived from by `address`: a variable, global or parameter.
ir::Inst* rootOf(ir::Inst* pointer);

/// The keys and indices that lead from a pointer's root to it.
std::vector<ir::Inst*> pathOf(const ir::Inst& pointer);

/// Whether two paths into one type are sure to lead to parts that have nothing in common.
bool pathsAreDisjoint(ir::InstSpan left, ir::InstSpan right);

/// Which pointers in one function may lead to the same memory. Pointers cannot be stored, so only
/// parameters are in doubt, and the call sites say what those can be.
class Aliases {
public:
  Aliases(const ir::Module& module, const CallGraph& calls);

  /// Whether the two may point into one variable, global or buffer.
  [[nodiscard]] bool mayShareRoot(ir::Inst* left, ir::Inst* right) const;
  /// Whether they may also cover the same part of it.
  [[nodiscard]] bool mayOverlap(ir::Inst* left, ir::Inst* right) const;
  /// The globals that a pointer may point into.
  [[nodiscard]] std::vector<ir::Inst*> globalsBehind(ir::Inst* pointer) const;

private:
  /// What a pointer parameter may be the same as, by id.
  struct Origins {
    std::set<std::uint32_t> globals;
    std::set<std::uint32_t> siblings;
  };
  void assumeAnyCaller(const ir::Inst& func);
  bool bindArguments(const ir::Inst& call, const ir::Inst& callee);

  std::vector<ir::Inst*> globals_;
  std::unordered_map<const ir::Inst*, Origins> origins_;
};

} // namespace passproof::passes
