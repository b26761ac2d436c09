#pragma once

#include <vector>

#include "passproof/passes/analysis/aliases.h"
#include "passproof/passes/analysis/effects.h"

namespace passproof::passes {

/// The memory that an instruction may read, or may write.
struct Footprint {
  std::vector<ir::Inst*> pointers;
  /// Never includes locals, which can only be reached through `pointers`.
  Spaces anywhereIn = 0;

  [[nodiscard]] bool isEmpty() const { return pointers.empty() && anywhereIn == 0; }
};

/// Joins purity and aliasing, to say whether two instructions may touch the same memory. It stays
/// true while instructions are only removed or replaced by equal ones.
class Footprints {
public:
  explicit Footprints(const ir::Module& module) : Footprints(module, CallGraph(module)) {}

  [[nodiscard]] Effects effectsOf(const ir::Inst& inst) const { return purity_.effectsOf(inst); }
  [[nodiscard]] Footprint readsOf(const ir::Inst& inst) const;
  [[nodiscard]] Footprint writesOf(const ir::Inst& inst) const;
  [[nodiscard]] bool mayMeet(const Footprint& left, const Footprint& right) const;

private:
  Footprints(const ir::Module& module, const CallGraph& calls)
      : purity_(calls), aliases_(module, calls) {}

  Purity purity_;
  Aliases aliases_;
};

} // namespace passproof::passes
