#include "passproof/fuzz/generator/body/tables.h"

#include "passproof/fuzz/generator/body/calls.h"
#include "passproof/fuzz/generator/body/sum.h"
#include "passproof/fuzz/generator/body/values.h"
#include "passproof/fuzz/generator/slang/definitions.h"
#include "passproof/ir/generics.h"
#include "passproof/ir/types.h"

namespace passproof::fuzz::generator {

std::optional<Witness> pickWitness(Body& body, Inst* interface, Inst* type) {
  std::vector<Witness> found;
  for (const Witness& witness : body.environment().witnesses) {
    if (interface != nullptr && witness.interface != interface) continue;
    if (type != nullptr && witness.type != type) continue;
    const bool isLocal = !witness.table->scope()->is(Op::Module);
    found.insert(found.end(), isLocal ? 3 : 1, witness);
  }
  if (found.empty()) return std::nullopt;
  return body.source().pick(found);
}

Inst* chooseTable(Body& body, Inst* type) {
  Inst* first = pickWitness(body, type->operand(0), type->operand(1))->table;
  Inst* second = pickWitness(body, type->operand(0), type->operand(1))->table;
  return first == second ? first : body.builder().select(chooseCondition(body), first, second);
}

void callThrough(Body& body, const Witness& witness, Inst* self) {
  std::vector<ir::Member> usable;
  for (const ir::Member& requirement : ir::requirementsOf(witness.table)) {
    const bool isValue =
        !requirement.type->is(Op::TypeKind) && !requirement.type->is(Op::TableType);
    if (isValue) usable.push_back(requirement);
  }
  const ir::Member chosen = body.source().pick(usable);
  Inst* entry = ir::lookup(witness.table, chosen.key);
  if (!admitsUse(body.program(), entry)) return;
  if (!chosen.type->is(Op::FuncType)) return absorb(body, entry);
  const std::uint32_t cost = body.program().methodCosts[witness.interface->id()];
  const bool isStatic = !ir::sameType(ir::paramsOf(chosen.type).front(), witness.type);
  if (body.cost().repeated(cost) <= 2 * kDearestCall) {
    invoke(body, entry, cost, isStatic ? nullptr : self);
  }
}

void callMethod(Body& body) {
  const std::optional<Witness> witness = pickWitness(body, nullptr);
  if (!witness) return;
  const bool dynamic = body.features().tableValues && witness->table->is(Op::Table) &&
                       witness->table->scope()->is(Op::Module);
  Witness chosen = *witness;
  if (dynamic) chosen.table = chooseTable(body, witness->table->type());
  if (chosen.table->is(Op::Select)) body.learn(chosen.table);
  callThrough(body, chosen, nullptr);
}

Inst* wordFromAbstract(Body& body, Inst* value) {
  const std::optional<Witness> witness = pickWitness(body, nullptr, ir::resolve(value->type()));
  if (!witness) return nullptr;
  body.cost().charge(body.program().methodCosts[witness->interface->id()]);
  const ir::Member get = ir::requirementsOf(witness->table).front();
  return body.builder().call(ir::lookup(witness->table, get.key), {value});
}

} // namespace passproof::fuzz::generator
