#include "passproof/fuzz/generator/aimed/steps.h"

namespace passproof::fuzz::aimed {
namespace {

bool isTableOf(const Value& value, const Inst* interface) {
  return value.type->is(Op::TableType) && value.type->operand(0) == interface;
}

bool isErased(const Value& table) {
  return table.type->operand(1)->is(Op::VoidType);
}

Inst* scalarArgument(Context& at, Inst* type) {
  if (type == at.world.word()) {
    return !at.scope.lengths.empty() && at.source.percent(45)
               ? at.source.pick(at.scope.lengths)
               : at.world.u32(at.source.between(1, 3));
  }
  Inst* outer = at.pickWhere(
      [&](const Value& it) { return it.type == type && !it.inst->scope()->is(Op::Func); });
  if (outer != nullptr && at.source.percent(45)) return outer;
  if (!type->is(Op::IntType) || at.source.percent(30)) return constantOf(at, type);
  // These differ only in their upper bits, or only in their spelling.
  const std::uint64_t top = std::uint64_t{1} << (ir::bitWidth(type) - 1);
  if (at.source.percent(20)) return ir::zeroConst(type);
  return ir::literal(type, at.source.pick<std::uint64_t>({0, 1, top, top + 1}));
}

/// Null if no table fits. A table parameter follows the type that it is about.
Inst* genericArgument(Context& at, Inst* param, Inst*& lastType) {
  Inst* type = param->type();
  if (type->is(Op::TableType)) {
    const bool isAboutParam = type->operand(1)->is(Op::Param);
    const Inst* wanted = isAboutParam ? ir::tableType(type->operand(0), lastType) : type;
    // Nothing lowers a generic over an erased table that is known only at run time.
    return at.pickWhere([&](const Value& it) {
      return it.type == wanted &&
             (!isErased(it) || it.inst->is(Op::Table) || it.inst->parent()->is(Op::Generic));
    });
  }
  if (!type->is(Op::TypeKind)) return scalarArgument(at, type);
  const Inst* next = param->next();
  if (next == nullptr || !next->is(Op::Param) || !next->type()->is(Op::TableType) ||
      next->type()->operand(1) != param) {
    return lastType = dataType(at);
  }
  const Value* table = at.pickFrom(
      at.scope.values, [&](const Value& it) { return isTableOf(it, next->type()->operand(0)); });
  return lastType = table != nullptr ? table->type->operand(1) : nullptr;
}

const Inst* earlierInstance(Context& at, const Inst* generic) {
  const auto isInstance = [&](const Inst* it) {
    return it->is(Op::Specialize) && it->operand(0) == generic;
  };
  if (Inst* const* type = at.pickFrom(at.scope.types, isInstance)) return *type;
  return at.pickWhere([&](const Value& it) { return isInstance(it.inst); });
}

/// Zero has two spellings, which are one argument.
Inst* respelt(Inst* argument) {
  if (ir::literalBits(*argument) != 0) return argument;
  return argument->is(Op::Zero) ? ir::literal(argument->type(), 0)
                                : ir::zeroConst(argument->type());
}

Inst* dataArgument(Writer& at, Inst* type) {
  // A call is specialised on some of its tables, and not on others.
  return type->is(Op::TableType) && at.source.percent(30) ? freshValue(at, type)
                                                          : operandOf(at, type);
}

/// With `first` as the first argument, if that is given. Null if a function to pass is missing.
Inst* emitCall(Writer& at, Inst* callee, Inst* first = nullptr) {
  std::vector<Inst*> arguments;
  for (Inst* type : ir::paramsOf(ir::resolve(callee->type()))) {
    Inst* argument = arguments.empty() ? first : nullptr;
    for (Inst* earlier : arguments) {
      if (type->is(Op::PtrType) && ir::sameType(earlier->type(), type) && at.source.percent(45)) {
        // The same place, but not always the same instruction.
        const bool isCopied = earlier->is(Op::Address) && at.source.percent(50);
        argument =
            isCopied ? at.builder.address(earlier->operand(0), earlier->operands(1)) : earlier;
      }
    }
    if (argument == nullptr)
      argument = type->is(Op::FuncType) ? at.pick(type) : dataArgument(at, type);
    if (argument == nullptr) return nullptr;
    arguments.push_back(argument);
  }
  for (std::size_t index = first != nullptr ? 1 : 0; index < arguments.size(); ++index) {
    for (Inst* other : std::vector(arguments)) {
      if (ir::sameType(ir::pointeeOf(other->type()), arguments[index]->type()) &&
          hasParts(arguments[index]->type()) &&
          !ir::resolve(arguments[index]->type())->is(Op::UnsizedType) && at.source.percent(60)) {
        arguments[index] = at.builder.load(other);
      }
    }
  }
  return at.builder.call(callee, arguments);
}

void observeCall(Writer& at, Inst* call) {
  if (call == nullptr) return;
  const bool isVoid = call->type()->is(Op::VoidType);
  if (!isVoid && at.source.percent(12)) {
    overwriteVariable(at, call);
  } else if (!isVoid &&
             at.source.percent(at.world.topic == Topic::Memory && at.isMain() ? 65 : 92)) {
    observe(at, call);
  }
  // What the callee did to memory has to show too, and often only what it did through one pointer.
  std::vector<Inst*> pointers = call->operands(1);
  std::erase_if(pointers, [](const Inst* it) { return ir::pointeeOf(it->type()) == nullptr; });
  if (pointers.size() > 1 && at.source.percent(30)) pointers = {at.source.pick(pointers)};
  for (Inst* argument : pointers) {
    if (at.source.percent(isVoid ? 10 : 20)) continue;
    const bool widens = argument->is(Op::Address) && at.source.percent(30);
    loadThrough(at, widens ? argument->operand(0) : argument);
  }
}

void useEntry(Writer& at, Inst* table, const ir::Member& requirement, unsigned depth) {
  Inst* entry = ir::lookup(table, requirement.key);
  const Inst* type = ir::resolve(requirement.type);
  if (type->is(Op::TypeKind)) return compareType(at, entry);
  if (type->is(Op::FuncType)) {
    // A method behind an id can be called, but not lowered as an argument.
    if (!ir::resolve(table->type())->is(Op::IdType) && !ir::isCom(table->type()) &&
        at.sometimes(Feature::CodeArguments, 50)) {
      at.scope.offer(entry);
    }
    if (type->operandCount() > 2 && at.isMain() && at.source.percent(35)) callFunction(at, entry);
    return callFunction(at, entry);
  }
  if (!type->is(Op::TableType) && !type->is(Op::IdType)) return observe(at, entry);
  if (depth >= 2) return;
  if (at.source.percent(40)) at.scope.offer(entry);
  useEntry(at, entry, at.source.pick(ir::requirementsOf(entry)), depth + 1);
}

/// A table that is built from a run-time type may not, or the types behind its interface would have
/// no end.
bool isBoxable(const Value& table) {
  const Inst& inst = *table.inst;
  const bool isBuilt = inst.is(Op::Specialize) || inst.is(Op::Table);
  if (inst.is(Op::Specialize) && !fitsBuffer(table.type->operand(1))) return false;
  return !isErased(table) && (!isBuilt || isClosed(inst));
}

Inst* someExistential(Writer& at) {
  Inst* const* type = at.pickFrom(at.scope.types, [](Inst* it) { return it->is(Op::AnyType); });
  if (type == nullptr) return nullptr;
  Inst* known = at.pick(*type);
  return known != nullptr && at.source.percent(50) ? known : eitherOf(at, *type);
}

/// If two types are the same, gives a value of one the other.
void assumeType(Writer& at, Inst* value, Inst* type) {
  Inst* test = at.builder.emit(Op::SameType, ir::boolType(at.world.module), {value->type(), type});
  guarded(at, test,
          [&] { observe(at, at.scope.offer(at.builder.emit(Op::AssumeType, type, {value}))); });
}

/// Does something that takes the type inside an existential, and perhaps that inside a second.
void useExistential(Writer& at, Inst* existential) {
  Inst* value = openExistential(at, existential);
  Inst* type = value->type();
  Inst* table = ir::tableOf(existential);
  if (at.source.percent(70)) useTable(at, table);
  if (at.source.percent(12))
    observe(at, at.builder.emit(Op::HasValue, ir::boolType(at.world.module), {existential}));
  if (ir::isCom(existential->type()) || at.source.percent(30)) return observe(at, value);
  if (at.source.percent(30)) {
    Inst* second = openExistential(at, eitherOf(at, existential->type()));
    if (!at.world.hasOpenLengths && at.source.percent(60))
      observe(at,
              at.builder.emit(Op::SameType, ir::boolType(at.world.module), {type, second->type()}));
  }
  if (!at.scope.generics.empty() && at.source.percent(75)) {
    return exercise(at, at.source.pick(at.scope.generics));
  }
  switch (at.source.below(6)) {
  case 0: return assumeType(at, value, dataType(at));
  case 1: return assumeType(at, operandOf(at, dataType(at)), type);
  case 2: return observe(at, at.scope.offer(at.builder.makeAny(value, table)));
  case 3: return storeThrough(at, newVariable(at, ir::arrayType(type, 2)));
  case 4: {
    Inst* again = at.builder.select(anyCondition(at), table,
                                    at.source.percent(70) ? at.pick(table->type()) : table);
    return useTable(at, at.scope.offer(again));
  }
  default: return observe(at, eitherOf(at, at.source.percent(50) ? type : ir::arrayType(type, 2)));
  }
}

/// A table that nothing names, but whose id is in a payload.
Inst* tableFromWords(Writer& at, Inst* type) {
  const auto number = [&] { return constantOf(at, ir::idType(type->operand(0)))->operand(0); };
  Inst* first = number();
  Inst* second = number();
  Inst* id = at.builder.select(unknownCondition(at), first, second);
  Inst* words = at.builder.construct(ir::payloadType(at.world.module, 2), {id, at.world.u32(0)});
  return at.scope.offer(at.builder.emit(Op::Unpack, type, {words}));
}

/// Sends a table through a payload, and takes it back as a table or as an id.
Inst* throughPayload(Writer& at, Inst* table) {
  Inst* type = ir::resolve(table->type());
  Inst* packed = at.builder.emit(Op::Pack, ir::payloadType(at.world.module, 2), {table});
  if (at.source.percent(30)) observe(at, packed);
  Inst* interface = type->operand(0);
  Inst* back = at.source.percent(50) ? ir::idType(interface)
                                     : ir::tableType(interface, ir::voidType(at.world.module));
  return at.scope.offer(at.builder.emit(Op::Unpack, back, {packed}));
}

} // namespace

Inst* instantiate(Context& at, Inst* generic) {
  const Inst* definition = ir::instanceOf(generic).definition;
  if (!definition->is(Op::Generic)) return generic;
  std::vector<Inst*> arguments;
  Inst* lastType = nullptr;
  // Often all arguments but one are those of an earlier instance.
  const Inst* model = at.source.percent(55) ? earlierInstance(at, generic) : nullptr;
  const std::size_t changed = model != nullptr ? 1 + at.source.below(model->operandCount()) : 0;
  for (Inst* param : definition->params()) {
    const std::size_t index = arguments.size() + 1;
    Inst* kept = model != nullptr && index != changed ? model->operand(index) : nullptr;
    if (kept != nullptr && param->type()->is(Op::TypeKind)) lastType = kept;
    if (kept != nullptr && param->type()->is(Op::TableType) &&
        param->type()->operand(1)->is(Op::Param) &&
        !ir::sameType(ir::resolve(kept->type())->operand(1), lastType)) {
      kept = nullptr;
    }
    arguments.push_back(kept != nullptr ? respelt(kept) : genericArgument(at, param, lastType));
    if (arguments.back() == nullptr) return nullptr;
  }
  return instantiate(at, ir::specialize(generic, arguments));
}

void callFunction(Writer& at, Inst* callee) {
  Inst* call = emitCall(at, callee);
  if (call == nullptr) return;
  observeCall(at, at.keep(call));
  if (at.isMain() && call->operandCount() > 1 && at.source.percent(35)) repeat(at, *call, 100);
}

void useTable(Writer& at, Inst* table) {
  const std::vector<ir::Member> requirements = ir::requirementsOf(table);
  const ir::Member chosen = at.source.pick(requirements);
  useEntry(at, table, chosen, 0);
  // Then one that could be taken for it, or else any other.
  const bool wantsAlike = at.source.percent(75);
  const ir::Member* other = at.pickFrom(requirements, [&](const ir::Member& it) {
    return it.key != chosen.key && (!wantsAlike || it.type->op() == chosen.type->op());
  });
  if (other != nullptr && at.source.percent(at.isMain() ? 80 : 30)) useEntry(at, table, *other, 0);
  // A method costs far more to define than to call.
  for (const ir::Member& rest : requirements) {
    if (at.isMain() && at.world.usedKeys.insert(rest.key).second && rest.key != chosen.key &&
        (other == nullptr || rest.key != other->key))
      useEntry(at, table, rest, 0);
  }
}

Inst* newExistential(Writer& at, Inst* type) {
  const Inst* last =
      at.pickWhere([&](const Value& it) { return it.type == type && it.inst->is(Op::MakeAny); });
  const bool differs = last != nullptr && at.source.percent(85);
  const auto fits = [&](const Value& it) {
    return isTableOf(it, type->operand(0)) && isBoxable(it);
  };
  Inst* table = at.pickWhere(
      [&](const Value& it) { return fits(it) && (!differs || it.inst != last->operand(1)); });
  if (table == nullptr) table = at.pickWhere(fits);
  if (table == nullptr) return ir::zeroConst(type);
  Inst* value = operandOf(at, ir::resolve(table->type())->operand(1));
  return at.scope.offer(at.builder.makeAny(value, table));
}

Inst* openExistential(Writer& at, Inst* existential) {
  at.scope.types.push_back(ir::typeOf(existential));
  at.scope.offer(ir::tableOf(existential));
  return at.scope.offer(at.builder.valueOf(existential));
}

void dispatchOn(Writer& at, Inst* interface) {
  const Value* found =
      at.pickFrom(at.scope.values, [&](const Value& it) { return isTableOf(it, interface); });
  if (found == nullptr) return;
  const Value known = *found;
  if (!isErased(known) && at.sometimes(Feature::Existentials, 85)) {
    Inst* type = ir::anyType(interface);
    const bool isKnown = at.source.percent(at.world.topic == Topic::Dispatch ? 15 : 60);
    return useExistential(at, isKnown ? newExistential(at, type) : eitherOf(at, type));
  }
  const bool hasIds = constantOf(at, ir::idType(interface)) != nullptr && isErased(known);
  if (hasIds && at.source.percent(15)) return useTable(at, tableFromWords(at, known.type));
  Inst* table =
      freshValue(at, hasIds && at.source.percent(45) ? ir::idType(interface) : known.type);
  if (hasIds && ir::resolve(table->type())->is(Op::IdType) && at.source.percent(35)) {
    table = throughPayload(at, table);
  }
  useTable(at, table);
}

void compareType(Writer& at, Inst* type) {
  if (at.world.hasOpenLengths) return;
  Inst* other = dataType(at);
  // Another instance of its generic is the easiest to take for it.
  if (type->is(Op::Specialize) && at.source.percent(70)) {
    Inst* sibling = instantiate(at, type->operand(0));
    if (sibling != nullptr) other = sibling;
  } else if (type->is(Op::ArrayType) && at.source.percent(60)) {
    other = arrayOf(at, type->operand(0));
  } else if (at.source.percent(20)) {
    other = arrayOf(at, at.source.percent(50) ? type : other);
    type = arrayOf(at, type);
  }
  if (at.source.percent(50)) std::swap(type, other);
  observe(at, at.builder.emit(Op::SameType, ir::boolType(at.world.module), {type, other}));
}

void callStep(Writer& at) {
  Inst* callee = at.pickOf(Op::FuncType);
  if (!at.scope.generics.empty() && (callee == nullptr || at.source.percent(65))) {
    return exercise(at, at.source.pick(at.scope.generics));
  }
  if (callee != nullptr) callFunction(at, callee);
}

void recursionStep(Writer& at) {
  if (at.isInLoop || !std::exchange(at.mayRecurse, false)) return;
  const World& world = at.world;
  Inst* depth = at.builder.compute(Op::And, {*at.func->params().begin(), world.u32(3)});
  guarded(at, at.builder.compute(Op::Ne, {depth, world.u32(0)}), [&] {
    observeCall(at, emitCall(at, at.func, at.builder.compute(Op::Sub, {depth, world.u32(1)})));
  });
}

void tableStep(Writer& at) {
  Inst* table = at.pickWhere(
      [](const Value& it) { return it.type->is(Op::TableType) || it.type->is(Op::IdType); });
  if (table != nullptr) useTable(at, table);
}

void dispatchStep(Writer& at) {
  if (Inst* known = at.pickOf(Op::AnyType); known != nullptr && at.source.percent(40)) {
    return useExistential(at, known);
  }
  if (!at.scope.interfaces.empty()) dispatchOn(at, at.source.pick(at.scope.interfaces));
}

void typeTestStep(Writer& at) {
  Inst* existential = at.source.percent(60) ? someExistential(at) : nullptr;
  if (existential == nullptr) {
    if (at.world.hasOpenLengths || at.source.percent(75)) return compareType(at, dataType(at));
    Inst* value = operandOf(at, dataType(at));
    return assumeType(at, value, dataType(at));
  }
  if (at.world.hasOpenLengths) return;
  const Inst* interface = ir::resolve(existential->type())->operand(0);
  const Value* table =
      at.pickFrom(at.scope.values, [&](const Value& it) { return isTableOf(it, interface); });
  Inst* type = table != nullptr ? table->type->operand(1) : dataType(at);
  if (at.source.percent(60)) return assumeType(at, openExistential(at, existential), type);
  Inst* inside = ir::typeOf(existential);
  if (at.source.percent(50)) std::swap(inside, type);
  observe(at, at.builder.emit(Op::SameType, ir::boolType(at.world.module), {inside, type}));
}

void optionalStep(Writer& at) {
  if (Inst* table = at.pickOf(Op::TableType); table != nullptr && at.source.percent(30)) {
    Inst* isThere = unknownCondition(at);
    Inst* none =
        at.source.percent(50) ? ir::zeroConst(table->type()) : ir::undefConst(table->type());
    Inst* optional = at.builder.select(isThere, table, none);
    return guarded(at, isThere, [&] { useTable(at, at.scope.offer(optional)); });
  }
  Inst* full = someExistential(at);
  if (full == nullptr) return;
  // It stays out of scope, where every existential can be opened.
  Inst* optional = full;
  if (at.source.percent(80)) {
    optional = at.builder.select(anyCondition(at), full, ir::zeroConst(full->type()));
  }
  Inst* test = at.builder.emit(Op::HasValue, ir::boolType(at.world.module), {optional});
  if (at.source.percent(50)) return observe(at, test);
  guarded(at, test, [&] { observe(at, optional); });
}

} // namespace passproof::fuzz::aimed
