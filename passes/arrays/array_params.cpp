#include <algorithm>

#include "passproof/ir/builder.h"
#include "passproof/ir/generics.h"
#include "passproof/ir/types.h"
#include "passproof/passes/arrays/signature.h"
#include "passproof/passes/arrays/unsized.h"
#include "passproof/passes/pass.h"

namespace passproof::passes {
namespace {

using ir::Inst;
using ir::Op;

bool isArray(const Inst* param) {
  return ir::resolve(param->type())->is(Op::ArrayType);
}

/// Reads elements through the pointer, and loads the whole array only for what needs it.
void readThroughPointer(Inst* param) {
  ir::Module& module = param->module();
  Inst* whole = ir::Builder(ir::atStart(param->parent())).emit(Op::Load, param->type(), {});
  module.replaceUses(param, whole);
  param->setType(ir::ptrType(param->type()));
  whole->setOperands({param});

  for (Inst* user : whole->users()) {
    if (user->is(Op::Length)) user->setOperand(0, param);
    if (!user->is(Op::Extract)) continue;
    ir::Builder builder(ir::before(user));
    Inst* element = builder.load(builder.address(param, user->operands(1)));
    element->setName(user->name());
    module.replace(user, element);
  }
  if (whole->uses().empty()) module.erase(whole);
}

void passArraysByPointer(const Callee& callee) {
  std::size_t slot = 0;
  for (Inst* param : callee.func->params().toVector()) {
    ++slot;
    if (!isArray(param)) continue;
    readThroughPointer(param);
    for (Inst* call : callee.calls) {
      Inst* array = call->operand(slot);
      call->setOperand(slot, ir::Builder(ir::before(call)).var(array->type(), array));
    }
  }
  ir::updateFuncType(callee.func, ir::resultOf(callee.func->type()));
}

} // namespace

/// Passes arrays by pointer. Each caller hands over a fresh copy, so the callee cannot see a later
/// write to the original. An unsized parameter first gets the length of each of its arguments.
/// Functions that escape keep their signature.
Changed lowerArrayParams(ir::Module& module) {
  Changed changed = specializeOnLengths(module);
  for (Inst* func : module.funcs()) {
    if (std::ranges::none_of(func->params().toVector(), isArray)) continue;
    const Callee callee = isolateBody(func);
    if (callee.func == nullptr) continue;
    passArraysByPointer(callee);
    changed = Changed::Yes;
  }
  return changed;
}

} // namespace passproof::passes
