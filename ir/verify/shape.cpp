#include <fmt/core.h>

#include "passproof/ir/control.h"
#include "passproof/ir/verify/rules.h"

namespace passproof::ir::rules {
namespace {

bool mayHold(const Inst& parent, const Inst& child) {
  const bool holdsDefinitions = parent.is(Op::Module) || parent.is(Op::Generic);
  switch (child.op()) {
  case Op::Module: return false;
  case Op::Key:
  case Op::Global:
  case Op::SpecConst: return parent.is(Op::Module);
  case Op::Struct:
  case Op::Interface:
  case Op::Table:
  case Op::Generic:
  case Op::Func: return holdsDefinitions;
  case Op::Field: return parent.is(Op::Struct);
  case Op::Requirement: return parent.is(Op::Interface);
  case Op::Entry: return parent.is(Op::Table);
  case Op::Block: return parent.is(Op::Func);
  case Op::Param: return parent.is(Op::Block) || parent.is(Op::Generic) || parent.is(Op::Interface);
  case Op::Opaque:
  case Op::Address: return parent.is(Op::Block);
  default:
    return child.has(IsDecoration) || parent.is(Op::Block) || (holdsDefinitions && child.has(Pure));
  }
}

bool storesType(const Inst& inst) {
  if (info(inst.op()).typing <= Typing::Memory) return !inst.has(NoResult);
  return inst.is(Op::Func) || inst.is(Op::Table) || inst.is(Op::Param) || inst.is(Op::Global) ||
         inst.is(Op::SpecConst);
}

void checkPlace(const Inst& inst) {
  const Inst& parent = *inst.parent();
  if (!mayHold(parent, inst)) {
    broken(fmt::format("`{}` cannot stand in a {}", info(inst.op()).text, info(parent.op()).text));
  }
  const Inst* previous = inst.previous();
  require(!inst.is(Op::Param) || previous == nullptr || previous->is(Op::Param),
          "parameters come first");
  require(!inst.has(Terminator) || inst.next() == nullptr, "a terminator must end its block");
  require(!inst.is(Op::Block) || terminatorOf(inst) != nullptr, "the block has no terminator");
  require(!inst.is(Op::Func) || inst.firstChild() != nullptr, "the function has no block");
  if (inst.is(Op::Interface)) {
    require(inst.params().toVector().size() == 2, "an interface has exactly two parameters");
  }
}

void checkUseList(const Inst& inst) {
  for (const Use* use : inst.uses()) {
    const Inst* user = use->user();
    const bool isSlot = use->isType() || (use->index() < user->operandCount() &&
                                          &user->operandUses()[use->index()] == use);
    require(use->value() == &inst && isSlot && inst.module().byId(user->id()) == user,
            "its use list is out of step with its users' operands");
  }
}

void checkVisible(const Inst& value, const Inst& from) {
  if (value.scope() == nullptr || !from.isInside(*value.scope())) {
    broken(quote(&value) + " belongs to another function, generic or interface");
  }
  // A value's home is the innermost scope of its parts. The others must be visible too.
  if (!value.has(Hoistable) || value.parent() == value.module().root()) return;
  if (value.storedType() != nullptr) checkVisible(*value.storedType(), from);
  for (const Use& use : value.operandUses()) checkVisible(*use.value(), from);
}

} // namespace

void checkShape(const Inst& inst) {
  checkUseList(inst);
  if (inst.parent() == nullptr) return;
  checkPlace(inst);
  const OpInfo& row = info(inst.op());
  require(inst.operandCount() >= row.minOperands && inst.operandCount() <= row.maxOperands,
          "wrong number of operands");
  require(inst.storedType() != nullptr || !storesType(inst), "the type is missing");
  require(inst.storedType() == nullptr || storesType(inst), "this opcode has no type");

  if (inst.storedType() != nullptr) checkVisible(*inst.storedType(), *inst.parent());
  const Inst& from = inst.is(Op::Generic) ? inst : *inst.scope();
  for (const Use& use : inst.operandUses()) {
    require(use.value() != nullptr, "an operand is missing");
    checkVisible(*use.value(), from);
  }
}

void checkHoisted(const Inst& scope) {
  Module& module = scope.module();
  for (Inst* value : scope.hoisted()) {
    checkUseList(*value);
    if (homeScope(*value) != &scope) broken(quote(value) + " is not in its outermost scope");
    const Inst* canonical =
        value->is(Op::String)
            ? module.string(value->name())
            : module.intern(value->op(), value->operands(), value->storedType(), value->bits());
    if (canonical != value) broken(quote(value) + " exists twice");
  }
}

} // namespace passproof::ir::rules
