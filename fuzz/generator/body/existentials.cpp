#include "passproof/fuzz/generator/body/existentials.h"

#include <algorithm>

#include "passproof/fuzz/generator/body/blocks.h"
#include "passproof/fuzz/generator/body/calls.h"
#include "passproof/fuzz/generator/body/expressions.h"
#include "passproof/fuzz/generator/body/sum.h"
#include "passproof/fuzz/generator/body/tables.h"
#include "passproof/fuzz/generator/body/values.h"
#include "passproof/ir/constants.h"
#include "passproof/ir/generics.h"
#include "passproof/ir/slang/out/forms.h"
#include "passproof/ir/types.h"

namespace passproof::fuzz::generator {
namespace {

Inst* pickExistential(Body& body) {
  const auto isFull = [](Inst* type) {
    return type->is(Op::AnyType) && ir::slang::out::optionalContent(type) == nullptr;
  };
  if (Inst* known = body.pool().pickWhere(isFull); known != nullptr && body.source().percent(50)) {
    return known;
  }
  Inst* type = ir::anyType(pickWitness(body, nullptr)->interface);
  if (!canMake(body, type)) return nullptr;
  Inst* first = makeExistential(body, type, 1);
  if (body.source().percent(15)) return body.pool().add(first);
  Inst* second = makeExistential(body, type, 1);
  return body.pool().add(body.builder().select(chooseCondition(body), first, second));
}

/// Calls the latest generic that takes a table of this interface, on the opened type.
void callGenericOn(Body& body, const Witness& opened) {
  const auto fits = [&](const Callable& callable) {
    if (!callable.definition->is(Op::Generic) ||
        body.cost().repeated(callable.cost) > kDearestCall) {
      return false;
    }
    return std::ranges::any_of(callable.definition->params().toVector(), [&](const Inst* param) {
      return param->type()->is(Op::TableType) && param->type()->operand(0) == opened.interface;
    });
  };
  const std::vector<Callable>& callables = body.environment().callables;
  const auto found = std::find_if(callables.rbegin(), callables.rend(), fits);
  if (found == callables.rend()) return;
  if (Inst* callee = instantiate(body, found->definition, &opened)) {
    invoke(body, callee, found->cost);
  }
}

/// Applies a generic table to the opened type, so that a struct and a table exist only at run time.
/// That struct is a known one exactly when the arguments turn out to be the same.
void wrapOpened(Body& body, const Witness& opened) {
  for (const Witness& known : body.program().environment.witnesses) {
    if (known.interface != opened.interface || !known.table->is(Op::Specialize)) continue;
    std::vector<Inst*> arguments{opened.type, opened.table};
    arguments.resize(known.table->operandCount() - 1);
    Inst* table = ir::specialize(known.table->operand(0), arguments);
    Inst* type = ir::resolve(table->type())->operand(1);
    callThrough(body, {opened.interface, type, table, false}, nullptr);
    absorb(body,
           body.builder().emit(Op::SameType, ir::boolType(body.module()), {type, known.type}));
    return;
  }
}

} // namespace

Inst* makeExistential(Body& body, Inst* type, unsigned depth) {
  std::optional<Witness> witness = pickWitness(body, type->operand(0));
  if (!witness->boxable || !canMake(body, witness->type)) {
    witness =
        *std::find_if(body.environment().witnesses.begin(), body.environment().witnesses.end(),
                      [&](const Witness& it) { return it.interface == type->operand(0); });
  }
  return body.builder().makeAny(chooseValue(body, witness->type, depth), witness->table);
}

Inst* openExistential(Body& body, Inst* existential) {
  Inst* opened = body.pool().add(body.builder().valueOf(existential));
  body.learn(ir::tableOf(existential));
  // Slang has no name for the type.
  if (!body.settings().forSlang) body.learnType(ir::typeOf(existential));
  return opened;
}

void dispatchStatement(Body& body) {
  Inst* existential = pickExistential(body);
  if (existential == nullptr) return computeStatement(body);
  if (body.slots().size() < 4 && body.source().percent(20)) body.slots().add(existential);
  Inst* opened = openExistential(body, existential);
  if (const std::optional<Witness> witness = pickWitness(body, nullptr, ir::typeOf(existential))) {
    callThrough(body, *witness, opened);
    if (body.features().muchDispatch) callThrough(body, *witness, opened);
    if (body.source().percent(35)) callGenericOn(body, *witness);
    if (body.source().percent(35) && !body.settings().forSlang) wrapOpened(body, *witness);
  }
  if (!body.environment().callables.empty() && body.source().percent(20)) callStatement(body);
}

void typeTestStatement(Body& body) {
  Inst* existential = pickExistential(body);
  if (existential == nullptr) return computeStatement(body);
  std::vector<Inst*> known;
  for (const Witness& witness : body.program().environment.witnesses) {
    if (witness.interface == ir::resolve(existential->type())->operand(0)) {
      known.push_back(witness.type);
    }
  }
  Inst* type = body.source().pick(known);
  Inst* test = body.builder().emit(Op::SameType, ir::boolType(body.module()),
                                   {ir::typeOf(existential), type});
  guarded(body, test, [&] {
    if (body.settings().features.typeAssumptions) {
      absorb(body,
             body.pool().add(
                 body.builder().emit(Op::AssumeType, type, {body.builder().valueOf(existential)})),
             true);
    }
    absorbWord(body, body.u32(body.source().between(1, 60)));
  });
}

void optionalStatement(Body& body) {
  Inst* full = pickExistential(body);
  if (full == nullptr) return computeStatement(body);
  Inst* optional = body.builder().select(chooseCondition(body), full, ir::zeroConst(full->type()));
  if (body.source().percent(40)) {
    optional = body.builder().load(body.builder().var(full->type(), optional));
  }
  guarded(body, body.builder().emit(Op::HasValue, ir::boolType(body.module()), {optional}), [&] {
    openExistential(body, optional);
    absorbWord(body, body.u32(body.source().between(1, 60)));
  });
}

} // namespace passproof::fuzz::generator
