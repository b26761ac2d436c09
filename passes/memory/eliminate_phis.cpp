#include <algorithm>

#include "passproof/ir/analysis/dominators.h"
#include "passproof/ir/control.h"
#include "passproof/passes/pass.h"

namespace passproof::passes {
namespace {

using ir::Inst;

bool hasPhis(const Inst* block) {
  return block->previous() != nullptr && !block->params().empty();
}

void demoteParams(Inst* block, const ir::Dominators& dominators) {
  const std::vector<Inst*> params = block->params().toVector();
  // Whatever a parameter's type depends on is known by the end of this block.
  ir::Builder declarations(ir::before(ir::terminatorOf(*dominators.immediate(block))));
  std::vector<Inst*> variables;
  variables.reserve(params.size());
  for (const Inst* param : params) variables.push_back(declarations.var(param->type()));

  for (const Inst* source : ir::predecessors(*block)) {
    Inst* edge = ir::terminatorOf(*source);
    const std::vector<Inst*> arguments = ir::argumentsOf(*edge);
    ir::setArguments(edge, {});
    if (!dominators.isReachable(source)) continue;
    for (std::size_t index = 0; index < arguments.size(); ++index) {
      ir::Builder(ir::before(edge)).store(variables[index], arguments[index]);
    }
  }

  ir::Builder loads(ir::atStart(block));
  for (std::size_t index = 0; index < params.size(); ++index) {
    Inst* load = loads.load(variables[index]);
    load->setName(params[index]->name());
    block->module().replace(params[index], load);
  }
}

} // namespace

/// Gives each block parameter a variable, which every edge stores to and the block loads first
/// thing. Those loads are values of their own, so arguments that swap parameters stay right. Only
/// `br` and `loop` pass arguments, and they have one edge, so no store runs on another path.
Changed eliminatePhis(ir::Module& module) {
  Changed changed = Changed::No;
  for (Inst* func : module.funcs()) {
    if (std::ranges::none_of(func->children(), hasPhis)) continue;
    ir::pruneUnreachable(func);
    const ir::Dominators dominators(*func);
    for (Inst* block : dominators.order()) {
      if (hasPhis(block)) demoteParams(block, dominators);
    }
    changed = Changed::Yes;
  }
  return changed;
}

} // namespace passproof::passes
