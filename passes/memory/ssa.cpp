#include <algorithm>

#include "passproof/ir/control.h"
#include "passproof/ir/walk.h"
#include "passproof/passes/memory/promote.h"
#include "passproof/passes/pass.h"

namespace passproof::passes {

/// Turns variables into SSA values. It takes those that are only loaded and stored whole: no
/// pointer to them exists, so a load can only see the last store on its path, or the first value.
/// Run `eliminate-address-insts` first to include those whose parts are addressed.
Changed promoteToSsa(ir::Module& module) {
  Changed changed = Changed::No;
  for (ir::Inst* func : module.funcs()) {
    const auto promotable = [](const ir::Inst* inst) { return isPromotable(*inst); };
    if (std::ranges::none_of(ir::descendants(*func), promotable)) continue;
    ir::pruneUnreachable(func);
    std::vector<ir::Inst*> variables = ir::descendants(*func);
    std::erase_if(variables, [&](const ir::Inst* inst) { return !promotable(inst); });
    promoteVariables(func, variables);
    changed = Changed::Yes;
  }
  return changed;
}

} // namespace passproof::passes
