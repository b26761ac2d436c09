#include "passproof/oracle/evidence/overlaps.h"

#include <algorithm>
#include <set>

#include "passproof/ir/constants.h"
#include "passproof/ir/outside/contracts.h"
#include "passproof/ir/outside/operation.h"
#include "passproof/ir/types.h"
#include "passproof/oracle/launch_keys.h"

namespace passproof::oracle {
namespace {

using ir::Inst;
using ir::Op;

bool isAliased(const Interface& interface, const std::string& key) {
  const Port* port = interface.find(key);
  return (port != nullptr && port->isAliased) || interface.says(key, "Aliased");
}

/// The binding of the array that an instruction picks an element of.
const Inst* arrayIndexedBy(const Inst& inst) {
  if (!inst.is(Op::Effect) || inst.operandCount() < 2) return nullptr;
  return operationOf(inst) == ir::outside::Operation(ir::outside::Promise::Descriptor)
             ? inst.operand(1)
             : nullptr;
}

bool accessesResource(const Line& line) {
  const Inst& inst = *line.inst;
  if (inst.is(Op::Load) || inst.is(Op::Store))
    return ir::isBuffer(ir::spaceOf(inst.operand(0)->type()));
  return inst.is(Op::Atomic) || inst.is(Op::Effect) || inst.is(Op::Observe);
}

/// The `aliased` buffer that it loads or stores. An access by address stands for itself.
const Inst* aliasedMemoryOf(const Inst& inst) {
  if (inst.is(Op::Load) || inst.is(Op::Store)) {
    const Inst* base = inst.operand(0);
    while (base->is(Op::Address)) base = base->operand(0);
    return base->is(Op::Global) && base->decoration(Op::Aliased) != nullptr ? base : nullptr;
  }
  if (!inst.is(Op::Effect) && !inst.is(Op::Observe)) return nullptr;
  const ir::outside::Operation operation = operationOf(inst);
  const auto* access = std::get_if<ir::outside::Addressed>(&operation);
  return access != nullptr && !access->isRestricted ? &inst : nullptr;
}

/// How often a read follows a write, where more than one memory is accessed.
unsigned readsAfterWrites(const std::vector<Line>& lines) {
  std::set<const Inst*> memories;
  unsigned turns = 0;
  bool hasWritten = false;
  for (const Line& line : lines) {
    const Inst* memory = aliasedMemoryOf(*line.inst);
    if (memory == nullptr) continue;
    memories.insert(memory);
    const bool writes = line.inst->is(Op::Store) || line.inst->is(Op::Effect);
    if (hasWritten && !writes) ++turns;
    hasWritten = writes;
  }
  return memories.size() > 1 ? turns : 0;
}

} // namespace

bool reordersAliased(const Changes& changes) {
  return readsAfterWrites(changes.allBefore) != readsAfterWrites(changes.all);
}

bool mayConfuseElements(const Interface& before, const Changes& changes) {
  const auto picksAliased = [&before](const Line& line) {
    const Inst* binding = arrayIndexedBy(*line.inst);
    if (binding == nullptr) return false;
    if (const auto number = ir::literalBits(*binding))
      return isAliased(before, keyOfBinding(static_cast<std::uint32_t>(*number)));
    return std::ranges::any_of(before.contracts, [&before](const auto& contract) {
      return isAliased(before, contract.first);
    });
  };
  return (std::ranges::any_of(changes.all, picksAliased) ||
          std::ranges::any_of(changes.removed, picksAliased)) &&
         std::ranges::any_of(changes.removed, accessesResource);
}

} // namespace passproof::oracle
