#include "passproof/ir/generics.h"
#include "passproof/passes/generics/migration.h"
#include "passproof/passes/pass.h"

namespace passproof::passes {
namespace {

using ir::Inst;
using ir::Op;

/// `generic` applied to the parameters of `owner`.
Inst* appliedTo(Inst* generic, const Inst& owner) {
  return ir::specialize(generic, owner.params().toVector());
}

bool isMemberOf(const Inst& value, const Inst& generic) {
  return value.parent() == &generic && !value.is(Op::Param) && !value.has(ir::Hoistable);
}

/// Such parameters could not be given to the generic that the member moves to.
bool paramsMentionMembers(const Inst& generic) {
  for (const Inst* param : generic.params()) {
    for (const Inst* operand : ir::realOperands(*param)) {
      if (isMemberOf(*operand, generic)) return true;
    }
  }
  return false;
}

void moveInto(Inst* home, Inst* member, Inst* generic) {
  ChildMigration migration(*generic, home, ChildMigration::Tables::KeepIdentity);
  if (Inst* yielded = generic->operand(0); isMemberOf(*yielded, *generic)) {
    migration.map(yielded, appliedTo(generic, *home));
  }
  migration.migrate({member});
  home->setOperand(0, migration.migrated(member));
  // Within its own generic, the member goes on calling itself by name.
  home->module().replaceUses(appliedTo(home, *home), home->operand(0));
}

Changed hoistMembers(Inst* generic) {
  if (paramsMentionMembers(*generic)) return Changed::No;
  std::vector<Inst*> members = generic->body().toVector();
  std::erase(members, generic->operand(0));

  // All uses change before any member moves, because members may refer to each other.
  std::vector<Inst*> homes;
  for (Inst* member : members) {
    const std::string suffix = member->name().empty() ? "member" : member->name();
    homes.push_back(makeTwinGeneric(generic, generic->name() + "_" + suffix));
    generic->module().replaceUses(member, appliedTo(homes.back(), *generic));
  }
  for (std::size_t index = 0; index < members.size(); ++index) {
    moveInto(homes[index], members[index], generic);
  }
  generic->module().eraseAll(members);
  return changedIf(!members.empty());
}

/// Inner generics go first, so that what leaves them goes on to leave the outer one.
Changed hoistWithin(const Inst& parent) {
  Changed changed = Changed::No;
  for (Inst* generic : parent.children().toVector()) {
    if (!generic->is(Op::Generic)) continue;
    changed |= hoistWithin(*generic);
    changed |= hoistMembers(generic);
  }
  return changed;
}

} // namespace

/// Leaves each generic with only what it yields. Every other member gets a generic of its own, with
/// a function's type inside it too, and its uses become a `specialize` on the old parameters. The
/// new generic takes all of them, used or not, so a struct is one type for each set of arguments as
/// it was before.
Changed hoistFromGenerics(ir::Module& module) {
  return hoistWithin(*module.root());
}

} // namespace passproof::passes
