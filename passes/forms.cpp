#include "passproof/passes/forms.h"

#include <unordered_set>

#include "passproof/ir/generics.h"
#include "passproof/ir/types.h"
#include "passproof/ir/walk.h"

namespace passproof::passes {
namespace {

using ir::Inst;
using ir::Op;

bool isErasedTable(Inst* type, std::unordered_set<const Inst*>& seen) {
  if (type->is(Op::TableType) && !type->operand(1)->is(Op::VoidType)) return false;
  const Inst* interface = type->operand(0);
  if (!interface->is(Op::Interface)) return false;
  if (!seen.insert(interface).second) return true;
  for (const Inst* requirement : interface->body()) {
    Inst* required = requirement->operand(1);
    if (required->is(Op::TypeKind)) return false;
    if (required->is(Op::TableType) && !isErasedTable(required, seen)) return false;
  }
  return true;
}

/// Whether a use of a table type makes it the type of a run-time value, as opposed to saying what
/// a table or a conformance is.
bool typesRunTimeValue(const ir::Use& use) {
  const Inst* user = use.user();
  if (user->has(ir::Hoistable)) return user->isUsed();
  return !user->is(Op::Table) && !user->parent()->is(Op::Interface);
}

/// A user that holds run-time values of a table type, or any user of an existential type.
const Inst* findValueOf(const Inst& type) {
  for (const ir::Use* use : type.uses()) {
    if (type.is(Op::AnyType) ? !use->user()->has(ir::Hoistable) || use->user()->isUsed()
                             : typesRunTimeValue(*use)) {
      return use->user()->has(ir::Hoistable) ? ir::realUsers(*use->user()).front() : use->user();
    }
  }
  return nullptr;
}

bool isRuledOut(Inst* type, unsigned forms) {
  if (type->is(Op::AnyType)) return !ir::isCom(type);
  if (!type->is(Op::TableType) || ir::isCom(type)) return false;
  return (forms & NoTableValues) != 0 || !isErasedTableType(type);
}

/// A user of a table that is looked up through an id.
const Inst* findConformanceLookup(const Inst& func) {
  for (Inst* value : func.hoisted().toVector()) {
    if (!value->is(Op::Lookup) || !value->isUsed()) continue;
    Inst* subject = ir::resolve(value->operand(0)->type());
    if (subject->is(Op::IdType) && !ir::isCom(subject) &&
        isRuledOut(ir::resolve(value->type()), NoTableValues)) {
      return ir::realUsers(*value).front();
    }
  }
  return nullptr;
}

} // namespace

const Inst* findObstacle(const ir::Module& module, unsigned forms) {
  if ((forms & (NoExistentials | NoTableValues)) == 0) return nullptr;
  for (const Inst* definition : module.root()->children()) {
    if (definition->is(Op::Generic)) return definition;
    if (!definition->is(Op::Func) || (forms & NoTableValues) == 0) continue;
    if (const Inst* user = findConformanceLookup(*definition)) return user;
  }
  for (Inst* type : module.root()->hoisted().toVector()) {
    if (!isRuledOut(type, forms)) continue;
    if (const Inst* user = findValueOf(*type)) return user;
  }
  return nullptr;
}

bool isErasedTableType(Inst* type) {
  std::unordered_set<const Inst*> seen;
  return (type->is(Op::TableType) || type->is(Op::IdType)) && isErasedTable(type, seen);
}

} // namespace passproof::passes
