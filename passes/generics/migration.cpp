#include "passproof/passes/generics/migration.h"

#include <map>
#include <utility>

#include "passproof/ir/builder.h"
#include "passproof/ir/generics.h"
#include "passproof/passes/support/work_list.h"

namespace passproof::passes {
namespace {

using ir::Inst;
using ir::Op;

/// Equal for two values exactly when one can stand for the other.
std::vector<std::uint32_t> contentsOf(const Inst& value) {
  std::vector<std::uint32_t> contents{static_cast<std::uint32_t>(value.op()), value.flags(),
                                      value.type()->id()};
  for (const ir::Use& use : value.operandUses()) contents.push_back(use.value()->id());
  // A table's entries may be listed in any order.
  std::map<std::uint32_t, std::uint32_t> entries;
  for (const Inst* entry : value.children()) {
    entries.emplace(entry->operand(0)->id(), entry->operand(1)->id());
  }
  for (const auto& [key, entry] : entries) contents.insert(contents.end(), {key, entry});
  return contents;
}

bool liesUnderTableParam(const Inst& inst) {
  for (const Inst* scope = inst.scope(); scope->is(Op::Generic); scope = scope->scope()) {
    for (const Inst* param : scope->params()) {
      if (ir::resolve(param->type())->is(Op::TableType)) return true;
    }
  }
  return false;
}

} // namespace

Inst* makeTwinGeneric(Inst* generic, std::string name) {
  Inst* twin = ir::makeGeneric(ir::before(generic), std::move(name));
  ir::Cloner(generic->module()).cloneAll(generic->params().toVector(), ir::atEnd(twin));
  return twin;
}

bool tableIdentityMatters(const ir::Module& module) {
  bool testsTypes = false;
  bool typesTakeTables = false;
  for (const Inst* inst : ir::descendants(*module.root())) {
    testsTypes = testsTypes || inst->is(Op::SameType);
    if (inst->is(Op::Struct) || inst->is(Op::Interface)) {
      typesTakeTables = typesTakeTables || liesUnderTableParam(*inst);
    }
  }
  return testsTypes && typesTakeTables;
}

ChildMigration::ChildMigration(const Inst& source, Inst* target, Tables tables)
    : target_(target), tables_(tables), cloner_(target->module()) {
  Inst* counterpart = target->firstChild();
  for (const Inst* param : source.params()) {
    cloner_.map(param, counterpart);
    counterpart = counterpart->next();
  }
}

std::size_t ChildMigration::migrate(ir::InstSpan children) {
  const std::vector<Inst*> copies = cloner_.cloneAll(children, ir::atEnd(target_));
  for (std::size_t index = 0; index < copies.size(); ++index) {
    originals_[copies[index]->id()] = {children[index]};
  }
  return deduplicate();
}

bool ChildMigration::canMerge(const Inst& value) const {
  if (value.parent() != target_ || !value.decorations().empty()) return false;
  return value.has(ir::Pure) || (value.is(Op::Table) && tables_ == Tables::Merge);
}

std::size_t ChildMigration::deduplicate() {
  std::size_t merged = 0;
  std::map<std::vector<std::uint32_t>, ir::Ref> representatives;
  WorkList work(target_->module());
  for (const Inst* child : target_->body()) work.push(*child);
  while (Inst* value = work.pop()) {
    if (value->is(Op::Entry)) value = value->parent();
    if (!canMerge(*value)) continue;
    ir::Ref& representative = representatives[contentsOf(*value)];
    Inst* other = representative.get();
    // The older of the two stands earlier, so it is ahead of the users of both.
    if (other == nullptr || other->id() > value->id()) {
      representative = value;
      value = other;
    }
    if (value == nullptr || value == representative.get()) continue;
    // Merging this can make its users equal in turn.
    work.pushUsers(*value);
    merge(value, representative.get());
    ++merged;
  }
  return merged;
}

void ChildMigration::merge(Inst* duplicate, Inst* survivor) {
  for (const Inst* original : std::exchange(originals_[duplicate->id()], {})) {
    cloner_.map(original, survivor);
    originals_[survivor->id()].push_back(original);
  }
  duplicate->module().replace(duplicate, survivor);
}

} // namespace passproof::passes
