#include "passproof/passes/support/liveness.h"

#include <utility>

#include "passproof/ir/generics.h"
#include "passproof/ir/types.h"

namespace passproof::passes {
namespace {

using ir::Inst;
using ir::Op;

/// The interface of a table or id type, without its generic arguments.
const Inst* interfaceOf(Inst* type) {
  return ir::instanceOf(ir::resolve(type)->operand(0)).definition;
}

void collectDead(const Inst& parent, const Liveness& liveness, std::vector<Inst*>& dead) {
  for (Inst* child : parent.children()) {
    if (!liveness.contains(*child)) {
      dead.push_back(child);
    } else if (!child->is(Op::Func)) {
      collectDead(*child, liveness, dead);
    }
  }
}

} // namespace

bool isExternal(const Inst& definition) {
  if (definition.is(Op::Global)) {
    const ir::Space space = ir::spaceOf(definition.type());
    return ir::isBuffer(space) || space == ir::Space::Output;
  }
  return definition.is(Op::SpecConst) || definition.decoration(Op::EntryPoint) != nullptr ||
         definition.decoration(Op::Export) != nullptr;
}

Liveness::Liveness(const ir::Module& module, Entries entries) : entries_(entries) {
  for (Inst* definition : module.root()->children()) {
    if (isExternal(*definition)) mark(definition);
    if (definition->decoration(Op::SequentialId) != nullptr) {
      tablesByInterface_[interfaceOf(definition->type())].push_back(definition);
    }
  }
  // NOLINTNEXTLINE(modernize-loop-convert): the list grows meanwhile.
  for (std::size_t index = 0; index < live_.size(); ++index) visit(live_[index]);
}

void Liveness::mark(Inst* inst) {
  if (inst == nullptr || contains(*inst)) return;
  if (inst->id() >= isLive_.size()) isLive_.resize(inst->module().idBound());
  isLive_[inst->id()] = true;
  live_.push_back(inst);
}

void Liveness::visit(Inst* inst) {
  mark(inst->storedType());
  for (const ir::Use& use : inst->operandUses()) mark(use.value());
  for (Inst* decoration : inst->decorations()) mark(decoration);
  // A generic's members are live only through what it yields.
  for (Inst* child : inst->is(Op::Generic) ? inst->params() : inst->children()) visitChild(child);

  if (inst->is(Op::Lookup)) useKey(inst->operand(1));
  if (inst->is(Op::IdType)) release(tablesByInterface_, interfaceOf(inst));
  if (inst->is(Op::Interface) && unpacks_) release(tablesByInterface_, inst);
  if (inst->is(Op::Unpack) && !std::exchange(unpacks_, true)) {
    for (const Inst* earlier : std::vector(live_)) release(tablesByInterface_, earlier);
  }
  // The host may call any method of a COM interface, or of a table that it was handed.
  if (inst->is(Op::Com)) useAllKeys(inst->parent());
  if (inst->is(Op::ComWitness)) useAllKeys(interfaceOf(inst->operand(0)->type()));
}

void Liveness::visitChild(Inst* child) {
  const bool isKeyed = child->is(Op::Entry) || child->is(Op::Requirement);
  if (isKeyed && entries_ == Entries::LookedUp && !usedKeys_.contains(child->operand(0))) {
    entriesByKey_[child->operand(0)].push_back(child);
  } else {
    mark(child);
  }
}

void Liveness::useKey(const Inst* key) {
  if (usedKeys_.insert(key).second) release(entriesByKey_, key);
}

void Liveness::useAllKeys(const Inst* definition) {
  for (const Inst* requirement : definition->body()) useKey(requirement->operand(0));
}

void Liveness::release(Waiting& waiting, const Inst* awaited) {
  if (const auto node = waiting.extract(awaited)) {
    for (Inst* inst : node.mapped()) mark(inst);
  }
}

Changed eraseDeadDefinitions(ir::Module& module, Liveness::Entries entries) {
  std::vector<Inst*> dead;
  collectDead(*module.root(), Liveness(module, entries), dead);
  // A key is printed only where it is mentioned, so losing an unused one is no change.
  bool changed = false;
  for (const Inst* inst : dead) changed = changed || !inst->is(Op::Key);
  if (changed) module.eraseAll(dead);
  return changedIf(changed);
}

} // namespace passproof::passes
