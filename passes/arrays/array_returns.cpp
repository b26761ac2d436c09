#include "passproof/ir/control.h"
#include "passproof/ir/generics.h"
#include "passproof/ir/types.h"
#include "passproof/passes/arrays/signature.h"
#include "passproof/passes/pass.h"

namespace passproof::passes {
namespace {

using ir::Inst;
using ir::Op;

void storeResults(Inst* func) {
  ir::Module& module = func->module();
  Inst* destination = ir::addParam(func->firstChild(), ir::ptrType(ir::resultOf(func->type())));
  destination->setName("result");
  ir::updateFuncType(func, ir::voidType(module));
  for (const Inst* block : func->children()) {
    Inst* terminator = ir::terminatorOf(*block);
    if (!terminator->is(Op::Return)) continue;
    ir::Builder(ir::before(terminator)).store(destination, terminator->operand(0));
    terminator->setOperands({});
  }
}

void receiveResult(Inst* call) {
  ir::Builder builder(ir::before(call));
  std::vector<Inst*> operands = call->operands();
  operands.push_back(builder.var(call->type()));
  builder.emit(Op::Call, ir::voidType(call->module()), operands);
  Inst* result = builder.load(operands.back());
  result->setName(call->name());
  call->module().replace(call, result);
}

} // namespace

/// Returns arrays through a last pointer parameter. Each call hands over a fresh variable, so
/// writing the result cannot disturb anything that the callee reads.
Changed lowerArrayReturns(ir::Module& module) {
  Changed changed = Changed::No;
  for (Inst* func : module.funcs()) {
    if (!ir::resolve(ir::resultOf(func->type()))->is(Op::ArrayType)) continue;
    const Callee callee = isolateBody(func);
    if (callee.func == nullptr) continue;
    storeResults(callee.func);
    for (Inst* call : callee.calls) receiveResult(call);
    changed = Changed::Yes;
  }
  return changed;
}

} // namespace passproof::passes
