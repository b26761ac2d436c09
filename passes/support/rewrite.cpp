#include "passproof/passes/support/rewrite.h"

#include <algorithm>

#include "passproof/ir/builder.h"
#include "passproof/ir/generics.h"
#include "passproof/ir/walk.h"

namespace passproof::passes {

using ir::Inst;
using ir::Op;

Inst* rebuild(Inst* value, const ValueMap& map) {
  if (!value->has(ir::Hoistable)) return value;
  Inst* type = value->storedType() != nullptr ? map(value->storedType()) : nullptr;
  bool changed = type != value->storedType();
  std::vector<Inst*> operands = value->operands();
  for (Inst*& operand : operands) {
    Inst* mapped = map(operand);
    changed = changed || mapped != operand;
    operand = mapped;
  }
  return changed ? value->module().intern(value->op(), operands, type, value->bits()) : value;
}

Inst* rebuildBefore(Inst* user, Inst* value, const ValueMap& map) {
  if (!value->is(Op::Composite)) return rebuild(value, map);
  Inst* type = map(value->storedType());
  std::vector<Inst*> members = value->operands();
  for (Inst*& member : members) member = map(member);
  const bool isComputed = std::ranges::any_of(
      members, [](const Inst* member) { return isLocal(*member) && !member->has(ir::IsConstant); });
  return isComputed ? ir::Builder(ir::before(user)).construct(type, members)
                    : value->module().intern(Op::Composite, members, type);
}

bool rewriteOperands(Inst* user, const ValueMap& map) {
  bool changed = false;
  if (Inst* type = user->storedType()) {
    Inst* mapped = map(type);
    changed = mapped != type;
    if (changed) user->setType(mapped);
  }
  for (std::size_t index = 0; index < user->operandCount(); ++index) {
    Inst* mapped = map(user->operand(index));
    if (mapped == user->operand(index)) continue;
    user->setOperand(index, mapped);
    changed = true;
  }
  for (Inst* decoration : user->decorations()) changed |= rewriteOperands(decoration, map);
  return changed;
}

bool rewriteTree(Inst* root, const ValueMap& map) {
  bool changed = rewriteOperands(root, map);
  for (Inst* inst : ir::descendants(*root)) changed |= rewriteOperands(inst, map);
  return changed;
}

bool isLocal(const Inst& value) {
  const Inst* scope = value.scope();
  return scope != nullptr && scope->is(Op::Func);
}

bool isTableValue(const Inst& value) {
  if (value.is(Op::Table) || (value.is(Op::Param) && !isLocal(value))) return false;
  const Inst* type = ir::resolve(value.storedType());
  return type != nullptr && (type->is(Op::TableType) || type->is(Op::IdType));
}

bool isRunTime(const Inst& value) {
  if (isLocal(value) || value.is(Op::TypeOf) || value.is(Op::TableOf)) return true;
  if (!value.has(ir::Hoistable)) return false;
  const bool opensTables = value.is(Op::Lookup) || value.is(Op::Specialize);
  for (const ir::Use& use : value.operandUses()) {
    if (isRunTime(*use.value()) || (opensTables && isTableValue(*use.value()))) return true;
  }
  return value.storedType() != nullptr && isRunTime(*value.storedType());
}

void makeInternal(Inst* definition) {
  for (const Op op : {Op::EntryPoint, Op::Export, Op::SequentialId}) {
    if (Inst* decoration = definition->decoration(op)) definition->module().erase(decoration);
  }
}

} // namespace passproof::passes
