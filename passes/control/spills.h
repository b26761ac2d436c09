#pragma once

#include <vector>

#include "passproof/ir/walk.h"
#include "passproof/passes/analysis/region.h"

namespace passproof::passes {

/// Whether `Spills::spillEscaping` can handle this region. It cannot when something outside has a
/// type, or uses a table entry, that depends on a value inside: no variable can carry that link.
bool canSpillEscaping(const Region& region);

/// Keeps SSA form through a change of control flow. Values go into variables beforehand, where
/// dominance does not matter, and come back out as block parameters afterwards.
class Spills {
public:
  /// Makes a variable that `restore` will remove again.
  ir::Inst* variable(ir::Place place, ir::Inst* type, ir::Inst* first = nullptr);

  /// Rewrites the function so that nothing outside the region uses a value from inside.
  void spillEscaping(const Region& region);

  /// Call once the control flow is final. No block that cannot run may still hold spill code.
  void restore(ir::Inst* func);

private:
  void spill(ir::Inst* value, const Region& region, ir::InstSpan users);

  ir::Snapshot variables_;
};

} // namespace passproof::passes
