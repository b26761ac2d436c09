#include "passproof/passes/generics/migration.h"
#include "passproof/passes/pass.h"

namespace passproof::passes {
namespace {

using ir::Inst;

/// Outer generics go first, because what merges there can make values in inner ones equal.
Changed dedupeGenericsIn(const Inst& parent, ChildMigration::Tables tables) {
  Changed changed = Changed::No;
  ir::Module& module = parent.module();
  for (Inst* generic : parent.children().toVector()) {
    if (!generic->is(ir::Op::Generic)) continue;
    Inst* twin = makeTwinGeneric(generic, generic->name());
    ChildMigration migration(*generic, twin, tables);
    if (migration.migrate(generic->body().toVector()) == 0) {
      module.erase(twin);
      changed |= dedupeGenericsIn(*generic, tables);
      continue;
    }
    twin->setOperand(0, migration.migrated(generic->operand(0)));
    twin->setPosition(generic->position());
    module.replace(generic, twin);
    dedupeGenericsIn(*twin, tables);
    changed = Changed::Yes;
  }
  return changed;
}

} // namespace

/// Merges equal values in the body of each generic. A pure instruction depends on its operands
/// alone, and a table on its type and entries, unless a type test could tell two such tables apart.
Changed dedupeGenericChildren(ir::Module& module) {
  return dedupeGenericsIn(*module.root(), tableIdentityMatters(module)
                                              ? ChildMigration::Tables::KeepIdentity
                                              : ChildMigration::Tables::Merge);
}

} // namespace passproof::passes
