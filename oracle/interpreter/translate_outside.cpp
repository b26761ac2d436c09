// Translates the instructions that reach outside one invocation.

#include <utility>
#include <vector>

#include "passproof/ir/op_groups.h"
#include "passproof/oracle/interpreter/emit_access.h"
#include "passproof/oracle/interpreter/translate.h"

namespace passproof::oracle {
namespace {

using ir::Inst;

/// Those after the name.
std::vector<TypedCells> namedOperands(Scope& scope, const Inst& inst) {
  std::vector<TypedCells> operands;
  for (const ir::Use& use : inst.operandUses().subspan(1)) {
    const Slot value = scope.operand(*use.value());
    operands.push_back({value.at, value.type});
  }
  return operands;
}

const NamedStep& emitNamed(Emitter& out, NamedStep named, std::uint32_t to = 0) {
  std::vector<NamedStep>& list = out.code().named;
  list.push_back(std::move(named));
  out.emit({.action = Action::Named, .to = to, .a = lowHalf(list.size() - 1)});
  return list.back();
}

Slot translateNamed(Scope& scope, const Inst& inst) {
  std::vector<TypedCells> operands = namedOperands(scope, inst);
  const Slot result = inst.has(ir::NoResult) ? Slot{} : scope.emitter().fresh(scope.typeOf(inst));
  emitNamed(scope.emitter(), {inst, std::move(operands), {result.at, result.type}});
  return result;
}

/// No invocation pauses between the load and the store.
Slot translateAtomic(Scope& scope, const Inst& inst) {
  Emitter& out = scope.emitter();
  std::vector<TypedCells> operands = namedOperands(scope, inst);
  const Type& type = scope.typeOf(inst);
  const Slot pointer = scope.operand(inst, 1);
  const Slot old = emitLoad(out, pointer, type, 0);
  const Slot stored = out.fresh(type);
  const NamedStep& named = emitNamed(out, {inst, std::move(operands), {old.at, &type}}, stored.at);
  if (named.atomic != ir::outside::AtomicKind::Load) emitStore(out, pointer, stored, 0);
  return old;
}

} // namespace

Slot translateExternal(Scope& scope, const Inst& inst) {
  switch (static_cast<ir::ExternalOp>(inst.op())) {
  case ir::ExternalOp::Opaque:
  case ir::ExternalOp::Observe:
  case ir::ExternalOp::Collective:
  case ir::ExternalOp::Effect:
  case ir::ExternalOp::Barrier: return translateNamed(scope, inst);
  case ir::ExternalOp::Atomic: return translateAtomic(scope, inst);
  case ir::ExternalOp::Discard: scope.emitter().emit({.action = Action::Discard, .a = 0}); break;
  case ir::ExternalOp::Demote: scope.emitter().emit({.action = Action::Discard, .a = 1}); break;
  }
  return {};
}

} // namespace passproof::oracle
