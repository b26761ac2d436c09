#include "passproof/passes/arrays/signature.h"

#include "passproof/ir/builder.h"
#include "passproof/ir/generics.h"
#include "passproof/ir/types.h"
#include "passproof/passes/support/liveness.h"

namespace passproof::passes {
namespace {

using ir::Inst;
using ir::Op;

bool isCalleeSlot(const ir::Use& use) {
  return use.user()->is(Op::Call) && !use.isType() && use.index() == 0;
}

/// Collects the calls of `value`, which becomes the function after `pending` specialisations.
/// Returns whether those are all of its uses.
bool collectCalls(const Inst& value, unsigned pending, std::vector<Inst*>& calls) {
  for (const ir::Use* use : value.uses()) {
    Inst* user = use->user();
    if (pending == 0 && isCalleeSlot(*use)) {
      calls.push_back(user);
    } else if (user->is(Op::Generic) && value.scope() == user) {
      if (!collectCalls(*user, pending + 1, calls)) return false;
    } else if (user->is(Op::Specialize) && pending > 0 && use->index() == 0) {
      if (!collectCalls(*user, pending - 1, calls)) return false;
    } else if (!user->has(ir::Hoistable) || user->isUsed()) {
      return false;
    }
  }
  return true;
}

/// Moves the blocks of `func` to a new function, and leaves a call of that in their place.
Callee splitOffBody(Inst* func, std::vector<Inst*> calls) {
  Inst* body = func->module().create(ir::before(func), Op::Func, func->storedType());
  body->setName(func->name() + "_body");
  if (func->decoration(Op::NoInline) != nullptr) body->decorate(Op::NoInline);
  for (Inst* block : func->children().toVector()) block->moveTo(ir::atEnd(body));
  for (Inst* call : calls) call->setOperand(0, body);

  Inst* block = ir::makeBlock(ir::atEnd(func));
  std::vector<Inst*> arguments;
  for (const Inst* param : body->params()) {
    arguments.push_back(ir::addParam(block, param->type()));
    arguments.back()->setName(param->name());
  }
  ir::Builder builder(ir::atEnd(block));
  Inst* call = builder.call(body, arguments);
  builder.ret(ir::sameType(call->type(), ir::voidType(func->module())) ? nullptr : call);
  calls.push_back(call);
  return {body, std::move(calls)};
}

} // namespace

Callee isolateBody(Inst* func) {
  std::vector<Inst*> calls;
  if (!isExternal(*func) && collectCalls(*func, 0, calls)) return {func, std::move(calls)};
  calls.clear();
  for (const ir::Use* use : func->uses()) {
    if (isCalleeSlot(*use)) calls.push_back(use->user());
  }
  return calls.empty() ? Callee{} : splitOffBody(func, std::move(calls));
}

} // namespace passproof::passes
