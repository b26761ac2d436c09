#include "passproof/ir/control.h"
#include "passproof/ir/walk.h"
#include "passproof/passes/analysis/constant_flow.h"
#include "passproof/passes/pass.h"

namespace passproof::passes {

/// Replaces each value that is the same constant on every path that can run. A path cannot run when
/// a branch on the way tests such a constant; the branch is left for `simplify-cfg` to fold. Where
/// one edge brings `undef` and the others a constant, that constant is a value that `undef` may
/// have.
Changed propagateConstants(ir::Module& module) {
  Changed changed = Changed::No;
  for (const ir::Inst* func : module.funcs()) {
    const ConstantFlow flow(*func);
    // A replacement can merge the constants of a run-time type, so they are held through `Ref`.
    std::vector<std::pair<ir::Inst*, ir::Ref>> replacements;
    for (ir::Inst* inst : ir::descendants(*func)) {
      if (ir::Inst* constant = flow.simplified(inst); constant != inst) {
        replacements.emplace_back(inst, constant);
      }
    }
    for (const auto& [inst, constant] : replacements) {
      module.replaceUses(inst, constant.get());
      if (inst->is(ir::Op::Param)) {
        ir::eraseBlockParam(inst);
      } else {
        module.erase(inst);
      }
      changed = Changed::Yes;
    }
  }
  return changed;
}

} // namespace passproof::passes
