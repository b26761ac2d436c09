#include "passproof/passes/control/exits.h"

#include "passproof/ir/constants.h"
#include "passproof/ir/control.h"

namespace passproof::passes {

using ir::Construct;
using ir::Inst;

bool Exit::isNested() const {
  return (from->kind == Construct::Kind::Continue ? from->parent : from) != owner;
}

std::vector<Exit> exitsOf(const ir::Structure& structure) {
  std::vector<Exit> exits;
  for (const Inst* block : structure.order()) {
    Inst* terminator = ir::terminatorOf(*block);
    if (terminator->is(ir::Op::Loop)) continue;
    const Inst* merge = ir::mergeOf(*terminator);
    const Construct* from =
        merge != nullptr ? structure.ownerOf(merge) : structure.constructOf(block);
    for (Inst* target : ir::successors(*block)) {
      const Construct* owner = structure.ownerOf(target);
      if (owner != nullptr) exits.push_back({terminator, target, from, owner});
    }
  }
  return exits;
}

std::unordered_set<const Inst*> nestedTargets(const ir::Structure& structure) {
  std::unordered_set<const Inst*> targets;
  for (const Exit& exit : exitsOf(structure)) {
    if (exit.isNested()) targets.insert(exit.target);
  }
  return targets;
}

Inst* runOnce(ir::Builder builder, Inst* body, Inst* merge) {
  return builder.switchOn(ir::u32Const(builder.module(), 0), merge, body, {});
}

Inst* makeBlockLike(ir::Place place, const Inst& model) {
  Inst* block = ir::makeBlock(place);
  for (const Inst* param : model.params())
    ir::addParam(block, param->type())->setName(param->name());
  return block;
}

ir::Builder reopen(Inst* block) {
  block->module().erase(ir::terminatorOf(*block));
  return ir::Builder(ir::atEnd(block));
}

} // namespace passproof::passes
