#include "passproof/passes/arrays/unsized.h"

#include <map>

#include "passproof/ir/builder.h"
#include "passproof/ir/clone.h"
#include "passproof/ir/generics.h"
#include "passproof/ir/types.h"
#include "passproof/passes/support/liveness.h"
#include "passproof/passes/support/rewrite.h"
#include "passproof/passes/support/work_list.h"

namespace passproof::passes {
namespace {

using ir::Inst;
using ir::Op;

/// Lets the users that need no unsized array use the array itself.
void bypass(Inst* unsize) {
  for (Inst* user : unsize->users()) {
    if (user->is(Op::Extract) || user->is(Op::Length)) {
      user->setOperand(0, unsize->operand(0));
    }
  }
}

class LengthSpecializer {
public:
  explicit LengthSpecializer(ir::Module& module) : work_(WorkList::withOp(module, Op::Unsize)) {}

  Changed run() {
    Changed changed = Changed::No;
    while (Inst* unsize = work_.pop()) {
      const std::size_t userCount = unsize->users().size();
      bypass(unsize);
      for (Inst* user : unsize->users()) {
        if (user->is(Op::Call)) specializeCall(user);
      }
      changed |= changedIf(unsize->users().size() != userCount || userCount == 0);
      if (unsize->uses().empty()) unsize->module().erase(unsize);
    }
    eraseUnusedOriginals();
    return changed;
  }

private:
  void specializeCall(Inst* call) {
    Inst* callee = call->operand(0);
    if (!callee->is(Op::Func)) return;
    std::vector<Inst*> operands = call->operands();
    std::vector<Inst*> types = ir::paramsOf(callee->type());
    for (std::size_t index = 1; index < operands.size(); ++index) {
      if (!operands[index]->is(Op::Unsize)) continue;
      Inst* array = operands[index]->operand(0);
      // A length that comes from the caller's generic means nothing where the callee stands.
      if (!callee->parent()->isInside(*array->type()->scope())) continue;
      operands[index] = array;
      types[index - 1] = array->type();
    }
    if (operands == call->operands()) return;
    operands.front() = instanceFor(callee, ir::funcType(ir::resultOf(callee->type()), types));
    call->setOperands(operands);
  }

  Inst* instanceFor(Inst* func, Inst* signature) {
    Inst*& instance = instances_[{func->id(), signature->id()}];
    if (instance != nullptr) return instance;
    ir::Cloner cloner(func->module());
    instance = cloner.clone(*func, ir::before(func));
    instance->setName(func->name() + "_sized");
    instance->setType(signature);
    makeInternal(instance);
    std::size_t index = 1;
    for (Inst* param : instance->params().toVector())
      giveLength(param, signature->operand(index++));
    for (const Inst* inst : ir::descendants(*instance)) {
      if (inst->is(Op::Unsize)) work_.push(*inst);
    }
    // A recursive call may pass another length, so it must start from the original again.
    for (Inst* user : instance->users()) {
      if (user->is(Op::Call) && user->operand(0) == instance) user->setOperand(0, func);
    }
    originals_.add(*func);
    return instance;
  }

  static void giveLength(Inst* param, Inst* sized) {
    if (sized == param->type()) return;
    Inst* unsize = ir::Builder(ir::atStart(param->parent())).emit(Op::Unsize, param->type(), {});
    param->module().replaceUses(param, unsize);
    param->setType(sized);
    unsize->setOperands({param});
  }

  /// In the order that they were met, so a caller goes before the callees that only it kept.
  void eraseUnusedOriginals() {
    for (Inst* func : originals_) {
      if (!func->isUsed() && !isExternal(*func)) func->module().erase(func);
    }
  }

  WorkList work_;
  std::map<std::pair<std::uint32_t, std::uint32_t>, Inst*> instances_;
  ir::Snapshot originals_;
};

} // namespace

Changed specializeOnLengths(ir::Module& module) {
  return LengthSpecializer(module).run();
}

} // namespace passproof::passes
