#include <map>

#include <fmt/core.h>

#include "passproof/ir/generics.h"
#include "passproof/ir/text.h"
#include "passproof/ir/types.h"
#include "passproof/ir/walk.h"
#include "passproof/passes/dispatch/id_switch.h"
#include "passproof/passes/pass.h"
#include "passproof/passes/support/rewrite.h"
#include "passproof/passes/support/work_list.h"

namespace passproof::passes {
namespace {

using ir::Inst;
using ir::Op;

bool isPlainId(Inst* type) {
  return type->is(Op::IdType) && !ir::isCom(type);
}

bool isDispatched(const Inst& value) {
  return value.is(Op::Lookup) && isPlainId(ir::resolve(value.operand(0)->type()));
}

class DispatchLowering {
public:
  explicit DispatchLowering(ir::Module& module) : switches_(module), work_(WorkList::all(module)) {}

  bool run() {
    bool changed = false;
    while (Inst* inst = work_.pop()) {
      if (inst->is(Op::Call)) changed |= lowerMethodCall(inst);
      changed |= rewriteOperands(
          inst, [&](Inst* value) { return lowerConstants(ir::resolve(value), inst); });
    }
    return changed;
  }

private:
  bool lowerMethodCall(Inst* call) {
    Inst* method = ir::resolve(call->operand(0));
    if (!isDispatched(*method)) return false;
    std::vector<Inst*> operands = call->operands();
    operands.front() = method->operand(0);
    operands.insert(operands.begin(), dispatcherFor(*method));
    call->setOperands(operands);
    return true;
  }

  Inst* lowerConstants(Inst* value, Inst* user) {
    value = rebuildBefore(user, value, [&](Inst* part) { return lowerConstants(part, user); });
    if (!isDispatched(*value)) return value;
    if (!isLocal(*user) || ir::resolve(value->type())->is(Op::FuncType)) {
      throw ir::Error(fmt::format("cannot lower a lookup through an id that is not called or "
                                  "computed with: {}",
                                  ir::describe(*user)),
                      user->position());
    }
    return ir::Builder(ir::before(user)).call(dispatcherFor(*value), {value->operand(0)});
  }

  /// A function of the id, and of a method's arguments, that does what the entry would.
  Inst* dispatcherFor(const Inst& lookup) {
    Inst* idType = ir::resolve(lookup.operand(0)->type());
    Inst* key = lookup.operand(1);
    Inst*& dispatcher = dispatchers_[{idType->id(), key->id()}];
    if (dispatcher != nullptr) return dispatcher;

    Inst* type = ir::resolve(lookup.type());
    const bool isMethod = type->is(Op::FuncType);
    const auto writeCase = [&](ir::Builder& builder, Inst* table,
                               const std::vector<Inst*>& params) {
      Inst* entry = ir::findEntry(*table, key);
      return isMethod ? builder.call(entry, params) : entry;
    };
    dispatcher = switches_.make(idType, *key, isMethod ? ir::resultOf(type) : type,
                                ir::paramsOf(type), writeCase);
    for (const Inst* inst : ir::descendants(*dispatcher)) work_.push(*inst);
    return dispatcher;
  }

  IdSwitches switches_;
  WorkList work_;
  std::map<std::pair<std::uint32_t, std::uint32_t>, Inst*> dispatchers_;
};

} // namespace

/// Replaces each lookup through an id, of a method or a constant, by a call of a function that
/// switches on the id. Its cases are all the tables that the id can stand for. After that an id is
/// only two words, so its type becomes `vec<u32, 2>`.
Changed lowerDispatch(ir::Module& module) {
  Changed changed = changedIf(DispatchLowering(module).run());
  for (Inst* type : ir::snapshot(module.root()->hoisted())) {
    if (!isPlainId(type) || !type->isUsed()) continue;
    module.replace(type, ir::vectorType(ir::u32Type(module), 2));
    changed = Changed::Yes;
  }
  return changed;
}

} // namespace passproof::passes
