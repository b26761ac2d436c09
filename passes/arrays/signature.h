#pragma once

#include <vector>

#include "passproof/ir/module.h"

namespace passproof::passes {

/// A function whose signature can change, with every call that must change with it.
struct Callee {
  /// Null if there is nothing that can be changed.
  ir::Inst* func = nullptr;
  std::vector<ir::Inst*> calls;
};

/// Frees the body of `func` from its signature, following calls through `specialize`.
///
/// A function that is exported, a table entry or an argument must keep its signature. If it also
/// has direct calls, its body moves to a new function for them, and it becomes one more call of
/// that.
Callee isolateBody(ir::Inst* func);

} // namespace passproof::passes
