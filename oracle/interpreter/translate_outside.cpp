// Translates the instructions that reach outside one invocation.

#include <utility>

#include "passproof/oracle/interpreter/translator.h"
#include "passproof/oracle/statics/reads.h"

namespace passproof::oracle {

using ir::Inst;
using ir::Op;

void Translator::placeResults() {
  const auto cellsOf = [this](const Port& port) {
    return lowHalf(code_.cells[operand(*port.values.front()).at].bits);
  };
  for (const Port& port : interface_.outputs) {
    if (!port.values.front()->isUsed()) initialize(*port.values.front());
    outputs_.push_back({cellsOf(port), port.type});
  }
  for (const Port& port : interface_.shared) {
    shared_.push_back(
        {cellsOf(port), naturalLeaves(*port.type), leavesRead(*port.values.front(), *port.type)});
  }
}

Translator::Slot Translator::translateExternal(const Inst& inst) {
  if (inst.is(Op::Discard) || inst.is(Op::Demote)) {
    emit({.action = Action::Discard, .a = inst.is(Op::Demote) ? 1U : 0U});
    return {};
  }
  std::vector<TypedCells> operands;
  for (const ir::Use& use : inst.operandUses().subspan(1)) {
    const Slot value = operand(*use.value());
    operands.push_back({value.at, value.type});
  }
  const auto emitNamed = [&](const Slot& result, std::uint32_t to) {
    code_.named.emplace_back(inst, std::move(operands), TypedCells{result.at, result.type});
    emit({.action = Action::Named, .to = to, .a = lowHalf(code_.named.size() - 1)});
    return result;
  };
  if (inst.has(ir::NoResult)) return emitNamed({}, 0);
  const Type& type = typeOf(inst);
  if (!inst.is(Op::Atomic)) return emitNamed(fresh(type), 0);

  const Slot pointer = operand(inst, 1);
  const bool inBuffer = ir::isBuffer(pointer.type->space);
  const Slot old = inBuffer ? fresh(type) : loadLocal(pointer, type);
  if (inBuffer) accessBuffer(Action::Read, pointer, old, 0);
  const Slot stored = fresh(type);
  emitNamed(old, stored.at);
  if (code_.named.back().word == "load") return old;
  if (inBuffer) {
    accessBuffer(Action::Write, pointer, stored, 0);
  } else {
    storeLocal(pointer, stored);
  }
  return old;
}

} // namespace passproof::oracle
