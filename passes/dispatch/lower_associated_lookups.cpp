#include <map>
#include <set>

#include "passproof/ir/constants.h"
#include "passproof/ir/generics.h"
#include "passproof/ir/types.h"
#include "passproof/ir/walk.h"
#include "passproof/passes/dispatch/id_switch.h"
#include "passproof/passes/pass.h"
#include "passproof/passes/support/rewrite.h"

namespace passproof::passes {
namespace {

using ir::Inst;
using ir::Op;

/// Whether values of this type become ids.
bool becomesId(Inst* type) {
  return type->is(Op::TableType) && type->operand(1)->is(Op::VoidType) && !ir::isCom(type);
}

/// One past the highest, or the first that is free if that would wrap around.
std::uint32_t nextId(const std::set<std::uint32_t>& taken) {
  std::uint32_t id = taken.empty() || *taken.rbegin() == UINT32_MAX ? 1 : *taken.rbegin() + 1;
  while (taken.contains(id)) ++id;
  return id;
}

/// Gives each table that can become an id, and has none, the next one of its interface.
bool numberTables(ir::Module& module) {
  std::unordered_map<const Inst*, std::set<std::uint32_t>> taken;
  const auto idsBeside = [&taken](const Inst* table) -> std::set<std::uint32_t>& {
    return taken[ir::resolve(ir::resolve(table->type())->operand(0))];
  };
  std::vector<Inst*> unnumbered;
  for (Inst* table : module.root()->children()) {
    if (!table->is(Op::Table)) continue;
    if (const Inst* decoration = table->decoration(Op::SequentialId)) {
      idsBeside(table).insert(static_cast<std::uint32_t>(ir::knownBits(*decoration->operand(0))));
    } else if (becomesId(ir::resolve(table->type()))) {
      unnumbered.push_back(table);
    }
  }
  for (Inst* table : unnumbered) {
    const std::uint32_t id = nextId(idsBeside(table));
    idsBeside(table).insert(id);
    table->decorate(Op::SequentialId, {ir::literal(ir::u32Type(module), id)});
  }
  return !unnumbered.empty();
}

class TableLowering {
public:
  explicit TableLowering(ir::Module& module) : module_(&module), switches_(module) {}

  bool run() {
    const std::vector<Inst*> insts = ir::descendants(*module_->root());
    // All types come first, because a lookup finds its interface through its table's type.
    for (Inst* inst : insts) {
      if (inst->storedType() == nullptr || inst->is(Op::Table)) continue;
      if (!inst->parent()->is(Op::Interface)) inst->setType(noting(inst->type(), nullptr));
    }
    for (Inst* inst : insts) {
      for (std::size_t index = 0; index < inst->operandCount(); ++index) {
        if (isConformance(*inst, inst->operand(index))) continue;
        inst->setOperand(index, noting(inst->operand(index), isLocal(*inst) ? inst : nullptr));
      }
    }
    return hasChanged_;
  }

private:
  /// Conformances stay in interfaces and tables, for `dce` to remove once nothing looks them up.
  static bool isConformance(const Inst& user, Inst* operand) {
    if (user.is(Op::Requirement)) return ir::resolve(operand)->is(Op::TableType);
    return user.is(Op::Entry) && !operand->is(Op::Key) &&
           ir::resolve(operand->type())->is(Op::TableType);
  }

  Inst* noting(Inst* value, Inst* user) {
    Inst* lowered = lower(ir::resolve(value), user);
    hasChanged_ = hasChanged_ || lowered != value;
    return lowered;
  }

  /// What has to be computed goes in front of `user`, which is null outside functions.
  Inst* lower(Inst* value, Inst* user) {
    if (value->is(Op::Table)) return becomesId(ir::resolve(value->type())) ? idOf(*value) : value;
    if (becomesId(value)) return ir::idType(value->operand(0));
    value = rebuildBefore(user, value, [&](Inst* part) { return lower(part, user); });
    if (!value->is(Op::Lookup)) return value;

    Inst* id = value->operand(0);
    Inst* idType = ir::resolve(id->type());
    Inst* found = ir::resolve(value->type());
    if (!idType->is(Op::IdType) || ir::isCom(idType) || !becomesId(found)) return value;
    if (user == nullptr) throw ir::Error("cannot lower a lookup through an id outside a function");
    return ir::Builder(ir::before(user)).call(mappingFor(idType, value->operand(1), found), {id});
  }

  Inst* idOf(const Inst& table) {
    const std::uint64_t id = ir::knownBits(*table.decoration(Op::SequentialId)->operand(0));
    Inst* u32 = ir::u32Type(*module_);
    return ir::compositeConst(ir::idType(ir::resolve(table.type())->operand(0)),
                              {ir::literal(u32, id), ir::literal(u32, 0)});
  }

  /// The function from the id of a table to the id of the table that it has under `key`.
  Inst* mappingFor(Inst* idType, Inst* key, const Inst* found) {
    Inst*& mapping = mappings_[{idType->id(), key->id()}];
    if (mapping == nullptr) {
      mapping = switches_.make(idType, *key, ir::idType(found->operand(0)), {},
                               [&](ir::Builder&, Inst* table, const std::vector<Inst*>&) {
                                 return lower(ir::resolve(ir::lookup(table, key)), nullptr);
                               });
    }
    return mapping;
  }

  ir::Module* module_;
  IdSwitches switches_;
  std::map<std::pair<std::uint32_t, std::uint32_t>, Inst*> mappings_;
  bool hasChanged_ = false;
};

} // namespace

/// Turns each run-time table into its id, `const<id<@I>>(n, 0)`, and each run-time lookup of an
/// associated table into a call of a function from id to id. Methods and constants are then looked
/// up through the id, which stands for the same table. COM tables, and the table that a
/// `com_witness` decoration names, stay as the host needs them.
Changed lowerAssociatedLookups(ir::Module& module) {
  const bool numbered = numberTables(module);
  return changedIf(TableLowering(module).run() || numbered);
}

} // namespace passproof::passes
