#include <algorithm>

#include "passproof/fuzz/generator/body.h"
#include "passproof/fuzz/generator/slang/definitions.h"
#include "passproof/ir/constants.h"
#include "passproof/ir/generics.h"
#include "passproof/ir/types.h"

namespace passproof::fuzz::generator {
namespace {

/// The most statements that the calls at one place may run, which keeps running time linear in
/// the program's size.
constexpr std::uint32_t kDearestCall = 100;

} // namespace

/// A null interface or type stands for any. Witnesses from nearby come first.
std::optional<Witness> Body::pickWitness(Inst* interface, Inst* type) {
  std::vector<Witness> found;
  for (const Witness& witness : environment_.witnesses) {
    if (interface != nullptr && witness.interface != interface) continue;
    if (type != nullptr && witness.type != type) continue;
    const bool isLocal = !witness.table->scope()->is(Op::Module);
    found.insert(found.end(), isLocal ? 3 : 1, witness);
  }
  if (found.empty()) return std::nullopt;
  return source_.pick(found);
}

/// Specialises until a function comes out. A table parameter follows the type that it is about.
Inst* Body::instantiate(Inst* generic, const Witness* preferred) {
  const Inst* definition = ir::instanceOf(generic).definition;
  if (!definition->is(Op::Generic)) return generic;
  std::vector<Inst*> arguments;
  for (const Inst* param : definition->params()) {
    if (ir::isScalar(param->type()) && param->type() != ir::u32Type(program_.module)) {
      arguments.push_back(chooseConstant(program_, source_, param->type()));
    } else if (param->type()->is(Op::IntType)) {
      const bool passOn = !environment_.lengths.empty() && source_.percent(50);
      arguments.push_back(passOn ? environment_.lengths.front() : u32(source_.between(1, 4)));
    } else if (param->type()->is(Op::TypeKind)) {
      arguments.push_back(chooseTypeArgument(types()));
    } else {
      Inst* interface = param->type()->operand(0);
      const bool fits = preferred != nullptr && preferred->interface == interface;
      std::optional<Witness> witness = fits ? *preferred : pickWitness(interface);
      // The callee may put what it is given into an existential.
      for (int tries = 0; witness && !(witness->boxable && canMake(witness->type)); ++tries) {
        witness = tries < 8 ? pickWitness(interface) : std::nullopt;
      }
      if (!witness) return nullptr;
      arguments.back() = witness->type;
      arguments.push_back(witness->table);
    }
  }
  return instantiate(ir::specialize(generic, arguments), preferred);
}

/// A value loaded from a variable that has changed since.
Inst* Body::overwrittenCopy(Inst* type) {
  Inst* var = newVariable(type);
  Inst* copy = builder_.load(var);
  builder_.store(var, make(type, 1));
  return copy;
}

Inst* Body::argument(Inst* type) {
  type = ir::resolve(type);
  if (type->is(Op::TableType)) return makeTable(type);
  if (type->is(Op::ArrayType) && source_.percent(8)) return overwrittenCopy(type);
  if (!type->is(Op::FuncType) && !type->is(Op::UnsizedType)) return value(type);
  if (Inst* passedOn = pick(type); passedOn != nullptr && source_.percent(70)) return passedOn;
  if (type->is(Op::UnsizedType)) {
    Inst* array = ir::arrayType(type->operand(0), source_.between(1, 4));
    return builder_.emit(Op::Unsize, type, {value(array)});
  }
  std::vector<Callable> funcs;
  for (const Callable& callable : environment_.callables) {
    if (ir::sameType(callable.definition->type(), type)) funcs.push_back(callable);
  }
  const Callable chosen = source_.pick(funcs);
  cost_ += 2 * chosen.cost * repeats_;
  return chosen.definition;
}

/// Calls with `self`, if given, as the first argument. Null if there is no result, or no call.
Inst* Body::invoke(Inst* callee, std::uint32_t cost, Inst* self) {
  const std::vector<Inst*> params = ir::paramsOf(callee->type());
  if (!std::all_of(params.begin(), params.end(), [&](Inst* type) { return canMake(type); })) {
    return nullptr;
  }
  if (!admitsUse(program_, callee)) return nullptr;
  const auto isPointer = [](const Inst* type) { return type->is(Op::PtrType); };
  const bool onePointer = std::count_if(params.begin(), params.end(), isPointer) == 1;
  std::vector<Inst*> arguments;
  std::vector<Inst*> passed;
  for (Inst* type : params) {
    if (isPointer(type)) {
      arguments.push_back(pointerArgument(type, passed, onePointer));
    } else {
      arguments.push_back(arguments.empty() && self != nullptr ? self : argument(type));
    }
  }
  cost_ += cost * repeats_;
  Inst* result = builder_.call(callee, arguments);
  return result->type()->is(Op::VoidType) ? nullptr : add(result, cost);
}

void Body::call(const Callable& callable) {
  source_ = bytes_.split(16);
  Inst* callee = instantiate(callable.definition);
  if (callee == nullptr) return;
  Inst* result = invoke(callee, callable.cost);
  if (result != nullptr && nesting_ == 0) absorb(result);
  // One callee twice, or twice specialised, is where caches and state go wrong.
  const bool takesCode = std::ranges::any_of(ir::paramsOf(callee->type()), [](const Inst* type) {
    return type->is(Op::FuncType) || type->is(Op::TableType);
  });
  if (source_.percent(takesCode || program_.settings.forSlang ? 80 : 20) &&
      callable.cost * repeats_ <= kDearestCall / 2) {
    Inst* again = source_.percent(50) ? instantiate(callable.definition) : callee;
    if (again != nullptr) invoke(again, callable.cost);
  }
}

void Body::callStatement() {
  const Callable callable = source_.pick(environment_.callables);
  if (callable.cost * repeats_ > kDearestCall) return computeStatement();
  call(callable);
}

/// Uses one method or constant of a table.
void Body::callThrough(const Witness& witness, Inst* self) {
  std::vector<ir::Member> usable;
  for (const ir::Member& requirement : ir::requirementsOf(witness.table)) {
    const bool isValue =
        !requirement.type->is(Op::TypeKind) && !requirement.type->is(Op::TableType);
    if (isValue) usable.push_back(requirement);
  }
  const ir::Member chosen = source_.pick(usable);
  Inst* entry = ir::lookup(witness.table, chosen.key);
  if (!admitsUse(program_, entry)) return;
  if (!chosen.type->is(Op::FuncType)) return absorb(entry);
  const std::uint32_t cost = program_.methodCosts[witness.interface->id()];
  const bool isStatic = !ir::sameType(ir::paramsOf(chosen.type).front(), witness.type);
  if (cost * repeats_ <= 2 * kDearestCall) invoke(entry, cost, isStatic ? nullptr : self);
}

void Body::callMethod() {
  const std::optional<Witness> witness = pickWitness(nullptr);
  if (!witness) return;
  const bool dynamic = program_.features.tableValues && witness->table->is(Op::Table) &&
                       witness->table->scope()->is(Op::Module);
  Witness chosen = *witness;
  if (dynamic) chosen.table = makeTable(witness->table->type());
  if (chosen.table->is(Op::Select)) environment_.learn(chosen.table);
  callThrough(chosen, nullptr);
}

Inst* Body::makeTable(Inst* type) {
  Inst* first = pickWitness(type->operand(0), type->operand(1))->table;
  Inst* second = pickWitness(type->operand(0), type->operand(1))->table;
  return first == second ? first : builder_.select(condition(), first, second);
}

Inst* Body::makeExistential(Inst* type, unsigned depth) {
  std::optional<Witness> witness = pickWitness(type->operand(0));
  if (!witness->boxable || !canMake(witness->type)) {
    witness = *std::find_if(environment_.witnesses.begin(), environment_.witnesses.end(),
                            [&](const Witness& it) { return it.interface == type->operand(0); });
  }
  return builder_.makeAny(value(witness->type, depth), witness->table);
}

Inst* Body::open(Inst* existential) {
  Inst* opened = add(builder_.valueOf(existential));
  environment_.learn(ir::tableOf(existential));
  // Slang has no name for the type.
  if (!program_.settings.forSlang) environment_.types.push_back(ir::typeOf(existential));
  return opened;
}

/// Through the first method of an interface, which always gives a word. Null if none is known.
Inst* Body::wordFromAbstract(Inst* value) {
  const std::optional<Witness> witness = pickWitness(nullptr, ir::resolve(value->type()));
  if (!witness) return nullptr;
  cost_ += program_.methodCosts[witness->interface->id()] * repeats_;
  const ir::Member get = ir::requirementsOf(witness->table).front();
  return builder_.call(ir::lookup(witness->table, get.key), {value});
}

/// Calls the latest generic that takes a table of this interface, on the opened type.
void Body::callGenericOn(const Witness& opened) {
  const auto fits = [&](const Callable& callable) {
    if (!callable.definition->is(Op::Generic) || callable.cost * repeats_ > kDearestCall) {
      return false;
    }
    return std::ranges::any_of(callable.definition->params().toVector(), [&](const Inst* param) {
      return param->type()->is(Op::TableType) && param->type()->operand(0) == opened.interface;
    });
  };
  const std::vector<Callable>& callables = environment_.callables;
  const auto found = std::find_if(callables.rbegin(), callables.rend(), fits);
  if (found == callables.rend()) return;
  if (Inst* callee = instantiate(found->definition, &opened)) invoke(callee, found->cost);
}

/// Applies a generic table to the opened type, so that a struct and a table exist only at run time.
/// That struct is a known one exactly when the arguments turn out to be the same.
void Body::wrapOpened(const Witness& opened) {
  for (const Witness& known : program_.environment.witnesses) {
    if (known.interface != opened.interface || !known.table->is(Op::Specialize)) continue;
    std::vector<Inst*> arguments{opened.type, opened.table};
    arguments.resize(known.table->operandCount() - 1);
    Inst* table = ir::specialize(known.table->operand(0), arguments);
    Inst* type = ir::resolve(table->type())->operand(1);
    callThrough({opened.interface, type, table, false}, nullptr);
    absorb(builder_.emit(Op::SameType, ir::boolType(program_.module), {type, known.type}));
    return;
  }
}

void Body::dispatchStatement() {
  Inst* existential = pickExistential();
  if (existential == nullptr) return computeStatement();
  if (slots_.size() < 4 && source_.percent(20)) addSlot(existential);
  Inst* opened = open(existential);
  if (const std::optional<Witness> witness = pickWitness(nullptr, ir::typeOf(existential))) {
    callThrough(*witness, opened);
    if (program_.features.muchDispatch) callThrough(*witness, opened);
    if (source_.percent(35)) callGenericOn(*witness);
    if (source_.percent(35) && !program_.settings.forSlang) wrapOpened(*witness);
  }
  if (!environment_.callables.empty() && source_.percent(20)) callStatement();
}

void Body::typeTestStatement() {
  Inst* existential = pickExistential();
  if (existential == nullptr) return computeStatement();
  std::vector<Inst*> known;
  for (const Witness& witness : program_.environment.witnesses) {
    if (witness.interface == ir::resolve(existential->type())->operand(0)) {
      known.push_back(witness.type);
    }
  }
  Inst* type = source_.pick(known);
  Inst* test =
      builder_.emit(Op::SameType, ir::boolType(program_.module), {ir::typeOf(existential), type});
  guarded(test, [&] {
    if (program_.settings.features.typeAssumptions) {
      absorb(add(builder_.emit(Op::AssumeType, type, {builder_.valueOf(existential)})), true);
    }
    absorbWord(u32(source_.between(1, 60)));
  });
}

/// An existential that may be empty. It stays out of the pool, whose values can all be opened.
void Body::optionalStatement() {
  Inst* full = pickExistential();
  if (full == nullptr) return computeStatement();
  Inst* optional = builder_.select(condition(), full, ir::zeroConst(full->type()));
  if (source_.percent(40)) optional = builder_.load(builder_.var(full->type(), optional));
  guarded(builder_.emit(Op::HasValue, ir::boolType(program_.module), {optional}), [&] {
    open(optional);
    absorbWord(u32(source_.between(1, 60)));
  });
}

} // namespace passproof::fuzz::generator
