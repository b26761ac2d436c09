#include "passproof/passes/dispatch/id_switch.h"

#include "passproof/ir/constants.h"
#include "passproof/ir/generics.h"

namespace passproof::passes {

using ir::Inst;
using ir::Op;

IdSwitches::IdSwitches(const ir::Module& module) {
  for (Inst* table : module.root()->children()) {
    if (table->decoration(Op::SequentialId) == nullptr) continue;
    tablesByInterface_[ir::resolve(table->type())->operand(0)].push_back(table);
  }
}

Inst* IdSwitches::make(Inst* idType, const Inst& key, Inst* result, std::vector<Inst*> params,
                       const CaseWriter& writeCase) {
  ir::Module& module = idType->module();
  const Inst* interface = idType->operand(0);
  params.insert(params.begin(), idType);
  Inst* func =
      ir::makeFunc(ir::atEnd(module.root()), interface->name() + "_" + key.name(), result, params);
  Inst* id = func->firstChild()->firstChild();
  id->setName("id");
  params = ir::Chain<Inst>(id->next()).toVector();

  std::vector<ir::Case> cases;
  for (Inst* table : tablesByInterface_[interface]) {
    const Inst* number = table->decoration(Op::SequentialId)->operand(0);
    cases.push_back({ir::u32Const(module, static_cast<std::uint32_t>(ir::knownBits(*number))),
                     ir::makeBlock(ir::atEnd(func))});
    ir::Builder builder(ir::atEnd(cases.back().target));
    Inst* value = writeCase(builder, table, params);
    builder.ret(result->is(Op::VoidType) ? nullptr : value);
  }
  Inst* none = ir::makeBlock(ir::atEnd(func));
  ir::Builder(ir::atEnd(none)).unreachable();
  ir::Builder builder(ir::atEnd(func->firstChild()));
  builder.switchOn(builder.extract(id, {ir::u32Const(module, 0)}), none, none, cases);
  return func;
}

} // namespace passproof::passes
