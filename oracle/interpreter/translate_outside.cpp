// Translates the instructions that reach outside one invocation.

#include <utility>
#include <vector>

#include "passproof/ir/op_groups.h"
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

Slot translateNamed(Scope& scope, const Inst& inst) {
  std::vector<TypedCells> operands = namedOperands(scope, inst);
  const Slot result = inst.has(ir::NoResult) ? Slot{} : scope.emitter().fresh(scope.typeOf(inst));
  std::vector<NamedStep>& list = scope.emitter().code().named;
  list.emplace_back(inst, std::move(operands), TypedCells{result.at, result.type});
  scope.emitter().emit({.action = Action::Named, .a = lowHalf(list.size() - 1)});
  return result;
}

} // namespace

Slot translateExternal(Scope& scope, const Inst& inst) {
  switch (static_cast<ir::ExternalOp>(inst.op())) {
  case ir::ExternalOp::Opaque:
  case ir::ExternalOp::Observe:
  case ir::ExternalOp::Collective:
  case ir::ExternalOp::Effect:
  case ir::ExternalOp::Barrier:
  case ir::ExternalOp::Atomic: return translateNamed(scope, inst);
  case ir::ExternalOp::Discard: scope.emitter().emit({.action = Action::Discard, .a = 0}); break;
  case ir::ExternalOp::Demote: scope.emitter().emit({.action = Action::Discard, .a = 1}); break;
  }
  return {};
}

} // namespace passproof::oracle
