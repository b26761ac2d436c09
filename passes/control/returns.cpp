#include "passproof/passes/control/returns.h"

#include <algorithm>

#include "passproof/ir/control.h"
#include "passproof/ir/generics.h"
#include "passproof/ir/types.h"
#include "passproof/passes/control/exits.h"

namespace passproof::passes {
namespace {

using ir::Inst;
using ir::Op;

bool endsInReturn(const Inst* block) {
  return ir::terminatorOf(*block)->is(Op::Return);
}

/// The blocks outside every construct form one chain, so at most one of those can return.
bool returnsEarly(const Inst& func) {
  const ir::Structure structure(func);
  return std::ranges::any_of(structure.order(), [&](const Inst* block) {
    return endsInReturn(block) && structure.constructOf(block)->parent != nullptr;
  });
}

} // namespace

bool mergeReturns(Inst* func) {
  if (!returnsEarly(*func)) return false;
  ir::pruneUnreachable(func);
  Inst* entry = func->firstChild();
  Inst* body = ir::splitBlock(*entry->body().begin());
  const std::vector<Inst*> blocks = ir::Chain<Inst>(body).toVector();

  Inst* exit = ir::makeBlock(ir::atEnd(func));
  Inst* type = ir::resultOf(func->type());
  Inst* result =
      ir::sameType(type, ir::voidType(func->module())) ? nullptr : ir::addParam(exit, type);
  ir::Builder(ir::atEnd(exit)).ret(result);
  runOnce(ir::Builder(ir::atEnd(entry)), body, exit);
  for (Inst* block : blocks) {
    if (!endsInReturn(block)) continue;
    const std::vector<Inst*> values = ir::terminatorOf(*block)->operands();
    reopen(block).br(exit, values);
  }
  return true;
}

} // namespace passproof::passes
