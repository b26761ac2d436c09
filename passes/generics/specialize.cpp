#include "passproof/passes/generics/specializer.h"
#include "passproof/passes/pass.h"
#include "passproof/passes/support/liveness.h"
#include "passproof/passes/support/rewrite.h"

namespace passproof::passes {
namespace {

using ir::Inst;
using ir::Op;

/// Whether this instruction shows that some table may be needed at run time.
bool keepsTables(const Inst& inst, const Liveness& liveness) {
  if (inst.is(Op::AnyType) || inst.is(Op::IdType) || inst.is(Op::ComWitness)) return true;
  if (!inst.is(Op::TableType)) return false;
  for (const ir::Use* use : inst.uses()) {
    const Inst* user = use->user();
    const bool onlyDeclares = user->is(Op::Table) || user->is(Op::Requirement) ||
                              (user->is(Op::Param) && !isLocal(*user));
    if (!onlyDeclares && liveness.contains(*user)) return true;
  }
  return false;
}

/// Whether a generic may have to stay: for an argument known only at run time, or because an
/// interface that stays applies it to its conforming type.
bool needsGenerics(const ir::Module& module) {
  const Liveness liveness(module, Liveness::Entries::All);
  bool inInterface = false;
  bool tablesStay = false;
  for (const Inst* inst : liveness.insts()) {
    if (inst->is(Op::Specialize)) {
      if (isRunTime(*inst)) return true;
      inInterface = inInterface || inst->scope()->is(Op::Interface);
    }
    tablesStay = tablesStay || inst->is(Op::SequentialId) || keepsTables(*inst, liveness);
  }
  return inInterface && tablesStay;
}

Changed specializeWithin(ir::Module& module, Specializer::Reach reach) {
  Specializer specializer(module, reach);
  while (specializer.next() != nullptr) {
  }
  if (!specializer.hasChanged()) return Changed::No;
  // What was not reached may still name a type by its generic, where the rest now names the copy.
  eraseDeadDefinitions(module, Liveness::Entries::All);
  return Changed::Yes;
}

} // namespace

/// Replaces each specialisation on known arguments by a copy of the generic's members, each lookup
/// in a known table by its entry, and each call with known function or table arguments by a call to
/// a copy that has them built in. Equal arguments share one copy, so types stay the same or
/// different as they were.
///
/// While some generic has to stay, only functions are copied: a copied struct or table would not be
/// the one that the generic gives at run time. `lower-existentials` finishes such programs.
Changed specializeGenerics(ir::Module& module) {
  Changed changed = Changed::No;
  if (needsGenerics(module)) {
    changed = specializeWithin(module, Specializer::Reach::Functions);
    if (needsGenerics(module)) return changed;
  }
  return changed |= specializeWithin(module, Specializer::Reach::Everything);
}

} // namespace passproof::passes
