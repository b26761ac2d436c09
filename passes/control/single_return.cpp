#include "passproof/passes/control/returns.h"
#include "passproof/passes/pass.h"

namespace passproof::passes {

/// Gives each function one `return`, at its end. The body is wrapped in a construct that runs once,
/// and each `return` breaks out of it with its value, so nothing runs that did not run before. Such
/// a break can cross several constructs; `eliminate-multilevel-break` takes it from there.
Changed giveSingleReturns(ir::Module& module) {
  Changed changed = Changed::No;
  for (ir::Inst* func : module.funcs()) changed |= changedIf(mergeReturns(func));
  return changed;
}

} // namespace passproof::passes
