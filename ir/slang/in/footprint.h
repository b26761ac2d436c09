#pragma once

#include <functional>
#include <set>

#include "passproof/ir/inst.h"
#include "passproof/ir/slang/in/budget.h"

namespace passproof::ir::slang::in {

/// What a function, and those that it calls, do beyond their local variables.
struct Footprint {
  struct Memory {
    /// Null stands for one that is not known, and the module for images and addressed memory.
    std::set<const Inst*> globals;

    [[nodiscard]] bool meets(const Memory& other) const;
  };

  Memory reads;
  Memory writes;
  /// Whether it has an atomic, or an effect that is no store.
  bool hasOtherEffects = false;
};

Footprint footprintOf(const Inst& func, Budget& budget);
/// Whether a function, or one that it calls, has such an instruction.
bool reaches(const Inst& func, Budget& budget, const std::function<bool(const Inst&)>& matches);

} // namespace passproof::ir::slang::in
