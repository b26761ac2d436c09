#include "passproof/passes/control/spills.h"

#include <algorithm>

#include "passproof/ir/builder.h"
#include "passproof/passes/memory/promote.h"

namespace passproof::passes {
namespace {

using ir::Inst;
using ir::Op;

/// Pointers and unsized arrays cannot be stored, so these are worked out again at each use.
bool isRecomputed(const Inst& value) {
  return value.is(Op::Address) || value.is(Op::Unsize);
}

bool dependsOn(const Inst& value, const Region& region) {
  if (!value.has(ir::Hoistable)) return region.contains(value);
  return std::ranges::any_of(ir::realOperands(value),
                             [&](const Inst* part) { return region.contains(*part); });
}

bool canCarryOut(const Inst& value, const Region& region) {
  if (value.has(ir::Hoistable) || !region.contains(value)) return !dependsOn(value, region);
  if (dependsOn(*value.type(), region)) return false;
  return !isRecomputed(value) || std::ranges::all_of(value.operands(), [&](const Inst* operand) {
    return canCarryOut(*operand, region);
  });
}

bool canSpillUse(const ir::Use& use, const Region& region) {
  const Inst& user = *use.user();
  if (user.has(ir::Hoistable)) {
    return std::ranges::all_of(ir::realUsers(user),
                               [&](const Inst* real) { return region.contains(*real); });
  }
  return region.contains(user) || (!use.isType() && canCarryOut(*use.value(), region));
}

/// No pointer can be carried from one iteration to the next, so one variable serves them all.
void hoistVariable(Inst* variable, const Region& region) {
  if (variable->operandCount() == 1) {
    ir::Builder(ir::after(variable)).store(variable, variable->operand(0));
    variable->setOperands({});
  }
  variable->moveTo(ir::before(region.opener()));
}

void useInstead(Inst* user, const Inst* old, Inst* replacement) {
  for (std::size_t index = 0; index < user->operandCount(); ++index) {
    if (user->operand(index) == old) user->setOperand(index, replacement);
  }
}

} // namespace

bool canSpillEscaping(const Region& region) {
  for (const Inst* block : region.blocks()) {
    for (const Inst* inst : block->children()) {
      for (const ir::Use* use : inst->uses()) {
        if (!canSpillUse(*use, region)) return false;
      }
    }
  }
  return true;
}

Inst* Spills::variable(ir::Place place, Inst* type, Inst* first) {
  Inst* variable = ir::Builder(place).var(type, first);
  variables_.add(*variable);
  return variable;
}

void Spills::spillEscaping(const Region& region) {
  // Backwards, because recomputing a value outside makes its operands escape in turn.
  for (auto block = region.blocks().rbegin(); block != region.blocks().rend(); ++block) {
    std::vector<Inst*> insts = (*block)->children().toVector();
    std::ranges::reverse(insts);
    for (Inst* inst : insts) {
      std::vector<Inst*> users = inst->users();
      std::erase_if(users,
                    [&](Inst* it) { return it->has(ir::Hoistable) || region.contains(*it); });
      if (!users.empty()) spill(inst, region, users);
    }
  }
}

void Spills::spill(Inst* value, const Region& region, ir::InstSpan users) {
  if (value->is(Op::Var)) {
    hoistVariable(value, region);
    return;
  }
  if (isRecomputed(*value)) {
    for (Inst* user : users) {
      ir::Builder builder(ir::before(user));
      useInstead(user, value, builder.emit(value->op(), value->type(), value->operands()));
    }
    return;
  }
  Inst* slot = variable(ir::before(region.opener()), value->type());
  slot->setName(value->name());
  ir::Builder(value->is(Op::Param) ? ir::atStart(value->parent()) : ir::after(value))
      .store(slot, value);
  for (Inst* user : users) useInstead(user, value, ir::Builder(ir::before(user)).load(slot));
}

void Spills::restore(Inst* func) {
  std::vector<Inst*> variables;
  for (Inst* variable : variables_) variables.push_back(variable);
  promoteVariables(func, variables);
}

} // namespace passproof::passes
