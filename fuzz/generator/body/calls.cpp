#include "passproof/fuzz/generator/body/calls.h"

#include <algorithm>

#include "passproof/fuzz/generator/body/expressions.h"
#include "passproof/fuzz/generator/body/memory.h"
#include "passproof/fuzz/generator/body/sum.h"
#include "passproof/fuzz/generator/body/tables.h"
#include "passproof/fuzz/generator/body/values.h"
#include "passproof/fuzz/generator/slang/definitions.h"
#include "passproof/ir/generics.h"
#include "passproof/ir/types.h"

namespace passproof::fuzz::generator {
namespace {

/// A value loaded from a variable that has changed since.
Inst* overwrittenCopy(Body& body, Inst* type) {
  Inst* var = newVariable(body, type);
  Inst* copy = body.builder().load(var);
  body.builder().store(var, makeValue(body, type, 1));
  return copy;
}

Inst* chooseArgument(Body& body, Inst* type) {
  type = ir::resolve(type);
  if (type->is(Op::TableType)) return chooseTable(body, type);
  if (type->is(Op::ArrayType) && body.source().percent(8)) return overwrittenCopy(body, type);
  if (!type->is(Op::FuncType) && !type->is(Op::UnsizedType)) return chooseValue(body, type);
  if (Inst* passedOn = body.pool().pick(type); passedOn != nullptr && body.source().percent(70)) {
    return passedOn;
  }
  if (type->is(Op::UnsizedType)) {
    Inst* array = ir::arrayType(type->operand(0), body.source().between(1, 4));
    return body.builder().emit(Op::Unsize, type, {chooseValue(body, array)});
  }
  std::vector<Callable> funcs;
  for (const Callable& callable : body.environment().callables) {
    if (ir::sameType(callable.definition->type(), type)) funcs.push_back(callable);
  }
  const Callable chosen = body.source().pick(funcs);
  body.cost().charge(2 * chosen.cost);
  return chosen.definition;
}

} // namespace

Inst* instantiate(Body& body, Inst* generic, const Witness* preferred) {
  const Inst* definition = ir::instanceOf(generic).definition;
  if (!definition->is(Op::Generic)) return generic;
  std::vector<Inst*> arguments;
  for (const Inst* param : definition->params()) {
    if (ir::isScalar(param->type()) && param->type() != ir::u32Type(body.module())) {
      arguments.push_back(chooseConstant(body.program(), body.source(), param->type()));
    } else if (param->type()->is(Op::IntType)) {
      const bool passOn = !body.environment().lengths.empty() && body.source().percent(50);
      arguments.push_back(passOn ? body.environment().lengths.front()
                                 : body.u32(body.source().between(1, 4)));
    } else if (param->type()->is(Op::TypeKind)) {
      arguments.push_back(chooseTypeArgument(body.types()));
    } else {
      Inst* interface = param->type()->operand(0);
      const bool fits = preferred != nullptr && preferred->interface == interface;
      std::optional<Witness> witness = fits ? *preferred : pickWitness(body, interface);
      // The callee may put what it is given into an existential.
      for (int tries = 0; witness && !(witness->boxable && canMake(body, witness->type)); ++tries) {
        witness = tries < 8 ? pickWitness(body, interface) : std::nullopt;
      }
      if (!witness) return nullptr;
      arguments.back() = witness->type;
      arguments.push_back(witness->table);
    }
  }
  return instantiate(body, ir::specialize(generic, arguments), preferred);
}

Inst* invoke(Body& body, Inst* callee, std::uint32_t cost, Inst* self) {
  const std::vector<Inst*> params = ir::paramsOf(callee->type());
  if (!std::all_of(params.begin(), params.end(), [&](Inst* type) { return canMake(body, type); })) {
    return nullptr;
  }
  if (!admitsUse(body.program(), callee)) return nullptr;
  const auto isPointer = [](const Inst* type) { return type->is(Op::PtrType); };
  const bool onePointer = std::count_if(params.begin(), params.end(), isPointer) == 1;
  std::vector<Inst*> arguments;
  std::vector<Inst*> passed;
  for (Inst* type : params) {
    if (isPointer(type)) {
      arguments.push_back(pointerArgument(body, type, passed, onePointer));
    } else {
      arguments.push_back(arguments.empty() && self != nullptr ? self : chooseArgument(body, type));
    }
  }
  body.cost().charge(cost);
  Inst* result = body.builder().call(callee, arguments);
  return result->type()->is(Op::VoidType) ? nullptr : body.pool().add(result, cost);
}

void callFunction(Body& body, const Callable& callable) {
  body.beginStatement();
  Inst* callee = instantiate(body, callable.definition);
  if (callee == nullptr) return;
  Inst* result = invoke(body, callee, callable.cost);
  if (result != nullptr && body.depth() == 0) absorb(body, result);
  // One callee twice, or twice specialised, is where caches and state go wrong.
  const bool takesCode = std::ranges::any_of(ir::paramsOf(callee->type()), [](const Inst* type) {
    return type->is(Op::FuncType) || type->is(Op::TableType);
  });
  if (body.source().percent(takesCode || body.settings().forSlang ? 80 : 20) &&
      body.cost().repeated(callable.cost) <= kDearestCall / 2) {
    Inst* again = body.source().percent(50) ? instantiate(body, callable.definition) : callee;
    if (again != nullptr) invoke(body, again, callable.cost);
  }
}

void callStatement(Body& body) {
  const Callable callable = body.source().pick(body.environment().callables);
  if (body.cost().repeated(callable.cost) > kDearestCall) return computeStatement(body);
  callFunction(body, callable);
}

} // namespace passproof::fuzz::generator
