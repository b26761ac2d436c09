#include <algorithm>
#include <functional>

#include "passproof/fuzz/generator/aimed/definitions.h"
#include "passproof/fuzz/generator/aimed/function.h"
#include "passproof/fuzz/generator/aimed/types.h"
#include "passproof/ir/clone.h"

namespace passproof::fuzz::aimed {
namespace {

constexpr std::size_t kMethodBytes = 8;

/// A table of the interface that is in scope.
const Value* tableOf(Context& at, const Inst* interface) {
  return at.pickFrom(at.scope.values, [&](const Value& it) {
    return it.type->is(Op::TableType) && it.type->operand(0) == interface;
  });
}

/// Writes the requirements of one interface. They come in runs of one type.
class RequirementWriter {
public:
  RequirementWriter(Context& at, Inst* interface, bool isErased, Inst* argument)
      : at_(at), world_(at.world), interface_(interface), isErased_(isErased) {
    if (!isErased) ownTypes_.push_back(interface->firstChild());
    if (argument != nullptr) ownTypes_.push_back(argument);
  }

  void write(std::uint32_t count) {
    // Through this one, a value of the conforming type can be observed.
    Inst* type = isErased_ ? constantType() : ir::funcType(world_.word(), {ownTypes_.front()});
    require(type);
    if (at_.sometimes(Feature::Related, 90) && !at_.scope.interfaces.empty()) {
      Inst* other = at_.scope.interfaces.back();
      addConformances(other);
      if (at_.source.percent(35)) addConformances(other);
    }
    // Nothing but `zero` makes a value of an associated type that no method gives.
    if (!isErased_ && !world_.has(Feature::Com) && at_.sometimes(Feature::Existentials, 10)) {
      ownTypes_.push_back(
          ir::lookup(interface_->firstChild()->next(), require(ir::typeKind(world_.module))));
      require(ir::funcType(world_.word(), {ownTypes_.back()}));
    }
    for (; count > 0; --count) {
      if (!at_.source.percent(35)) type = at_.source.percent(35) ? constantType() : methodType();
      require(type);
    }
    if (isErased_ && isClosed(*interface_) && at_.source.percent(25)) {
      require(ir::tableType(interface_, ir::voidType(world_.module)));
    }
  }

private:
  Inst* require(Inst* type) {
    Inst* key = world_.keyFor(*interface_, at_.source);
    ir::addRequirement(interface_, key, type);
    return key;
  }

  void addConformances(Inst* other) {
    Inst* subject = tableOf(at_, other)->type->operand(1);
    if (!isErased_ && at_.source.percent(85)) subject = ownTypes_.front();
    if (subject->is(Op::Param) && at_.source.percent(65)) {
      Inst* self = subject;
      subject = ir::lookup(self->next(), require(ir::typeKind(world_.module)));
      ownTypes_.push_back(subject);
      require(ir::funcType(subject, {self}));
    }
    if (other->is(Op::Specialize) && at_.source.percent(60)) {
      // Other instances of it, over the conforming type.
      std::vector<Inst*> arguments = other->operands(1);
      arguments.front() = subject;
      for (std::uint32_t length = 1; length <= arguments.size(); ++length) {
        if (arguments.size() > 1) arguments.back() = world_.u32(length);
        require(ir::tableType(ir::specialize(other->operand(0), arguments), subject));
      }
    }
    require(ir::tableType(other, subject));
    if (at_.source.percent(isErased_ ? 50 : 25)) require(ir::tableType(other, subject));
  }

  Inst* plainType() {
    Inst* type = at_.source.percent(60) ? world_.word() : dataType(at_);
    return fitsBuffer(type) ? type : scalarType(at_);
  }

  Inst* constantType() {
    return !ownTypes_.empty() && at_.source.percent(15) ? at_.source.pick(ownTypes_) : plainType();
  }

  Inst* dataInMethod() {
    if (ownTypes_.empty() || at_.source.percent(35)) {
      if (!at_.scope.interfaces.empty() && !at_.world.has(Feature::Com) && at_.source.percent(30))
        return dataType(at_);
      const bool isArray = at_.source.percent(world_.topic == Topic::Arrays ? 70 : 10);
      return isArray ? ir::arrayType(world_.word(), 2) : plainType();
    }
    Inst* type = at_.source.pick(ownTypes_);
    if (!at_.scope.generics.empty() && at_.source.percent(35)) {
      Inst* box = at_.scope.generics.front();
      if (box->params().toVector().size() == 1) return ir::specialize(box, {type});
    }
    return at_.source.percent(20) ? ir::arrayType(type, 2) : type;
  }

  Inst* methodType() {
    std::vector<Inst*> params;
    for (std::uint32_t count = at_.source.pick({0U, 1U, 1U, 2U, 2U, 2U, 2U, 3U}); count > 0;
         --count) {
      Inst* type = dataInMethod();
      const std::uint32_t kind = mutates_ ? at_.source.below(5) : at_.source.below(16);
      if (kind < 4) type = ir::ptrType(type);
      if (kind == 4) type = ir::unsizedType(type);
      params.push_back(!params.empty() && at_.source.percent(40) ? params.back() : type);
    }
    const bool writes = !params.empty() && params.front()->is(Op::PtrType);
    if (writes && at_.source.percent(60)) return ir::funcType(ir::voidType(world_.module), params);
    return ir::funcType(at_.source.percent(50) ? world_.word() : dataInMethod(), params);
  }

  Context& at_;
  World& world_;
  Inst* interface_;
  bool isErased_;
  /// Whether most of its methods take pointers.
  bool mutates_ = at_.source.percent(30);
  /// The conforming type first, then a generic's argument and associated types.
  std::vector<Inst*> ownTypes_;
};

/// One that has the conformances which the interface asks of it.
Inst* associatedType(Context& at, Inst* table, const Inst* key) {
  const Inst* interface = ir::instanceOf(table->type()->operand(0)).definition;
  for (const Inst* requirement : interface->body()) {
    const Inst* type = requirement->operand(1);
    if (type->is(Op::TableType) && type->operand(1)->is(Op::Lookup) &&
        type->operand(1)->operand(1) == key) {
      const Value* known = at.pickFrom(at.scope.values, [&](const Value& it) {
        return it.type->is(Op::TableType) && it.type->operand(0) == type->operand(0) &&
               isClosed(*it.type);
      });
      if (known != nullptr) return known->type->operand(1);
    }
  }
  return numberType(at);
}

Inst* newMethod(Context& at, Inst* type, Inst* table) {
  const ir::Place place = ir::before(table);
  Inst* func = ir::makeFunc(place, at.world.freshName("m"), ir::resultOf(type), ir::paramsOf(type));
  const std::uint32_t size = at.source.percent(at.world.topic == Topic::Memory ? 70 : 15) ? 3 : 0;
  std::vector<Inst*> agenda;
  // It may use an entry that its own table already has.
  if (const Inst* last = table->lastChild();
      last != nullptr && at.source.percent(isClosed(*table) ? 10 : 40))
    agenda.push_back(ir::lookup(table, last->operand(0)));
  writeBody({at.world, at.scope, at.source.split(kMethodBytes)}, func, size, std::move(agenda));
  return func;
}

Inst* entryOfType(Context& at, Inst* table, Inst* type) {
  const ir::Place place = ir::before(table);
  if (type->is(Op::FuncType)) {
    Inst* known = at.source.percent(25) ? at.pick(type) : nullptr;
    return known != nullptr ? known : newMethod(at, type, table);
  }
  if (type->is(Op::TableType)) {
    // Two conformances of one type can be mixed up only if they differ.
    Inst* known = at.pickWhere([&](const Value& it) {
      return it.type == type && std::ranges::none_of(table->children(), [&](const Inst* entry) {
               return entry->operand(1) == it.inst;
             });
    });
    if (type == table->type()) return known != nullptr ? known : table;
    return known != nullptr ? known : defineTable(at, place, type->operand(0), type->operand(1));
  }
  Inst* value = at.source.percent(40) ? at.pick(type) : nullptr;
  if (value == nullptr && type == at.world.word()) value = at.world.u32(at.world.freshNumber());
  if (value == nullptr) value = constantOf(at, type);
  return value != nullptr ? value : ir::zeroConst(type);
}

/// Some have none, and the others are not in order.
void numberTables(Context& at, const std::vector<Inst*>& tables) {
  std::vector<std::uint32_t> ids{0, 1, 2, 3, 4, 7};
  const bool numbersAll = at.source.percent(50);
  for (Inst* table : tables) {
    if (!numbersAll && at.source.percent(45)) continue;
    const auto id = ids.begin() + at.source.below(ids.size());
    table->decorate(Op::SequentialId, {at.world.u32(*id)});
    ids.erase(id);
  }
}

Inst* conformer(Context& at, Inst* previous) {
  // One type may have two tables, and two types one shape.
  if (previous != nullptr && at.source.percent(at.world.has(Feature::Existentials) ? 35 : 60)) {
    return at.source.percent(65) ? previous : lookalike(at, previous);
  }
  if (at.source.percent(at.scope.interfaces.empty() ? 35 : 15)) return numberType(at);
  // A type that gets a table of an earlier interface must not hold a value behind that one.
  Context plain{at.world, at.scope, at.source.split(8)};
  if (at.world.has(Feature::Related)) std::erase_if(plain.scope.types, std::not_fn(fitsBuffer));
  return plain.source.percent(40) ? dataType(plain) : compositeType(plain, at.world.top());
}

} // namespace

Inst* defineTable(Context& at, ir::Place place, Inst* interface, Inst* type) {
  Inst* table = ir::makeTable(place, at.world.freshName("t"), interface, type);
  // In a generic, a table often passes on the entries of one that it is given.
  Inst* model = isClosed(*table) ? nullptr : at.pick(table->type());
  for (const ir::Member& requirement : ir::requirementsOf(table)) {
    if (!requirement.type->is(Op::TypeKind)) continue;
    Inst* key = requirement.key;
    ir::addEntry(table, key,
                 model != nullptr ? ir::lookup(model, key) : associatedType(at, table, key));
  }
  for (const ir::Member& requirement : ir::requirementsOf(table)) {
    if (requirement.type->is(Op::TypeKind)) continue;
    const bool passesOn = model != nullptr && at.source.percent(75);
    ir::addEntry(table, requirement.key,
                 passesOn ? ir::lookup(model, requirement.key)
                          : entryOfType(at, table, ir::resolve(requirement.type)));
  }
  if (at.sometimes(Feature::Shuffled, 70)) shuffleBody(table, at.source);
  return at.scope.offer(table);
}

Inst* defineTwinTable(Context& at, Inst* table) {
  Inst* twin = ir::Cloner(at.world.module).clone(*table, ir::after(table));
  twin->setName(at.world.freshName("t"));
  const std::vector<Inst*> entries = twin->children().toVector();
  Inst* changed = at.source.pick(entries);
  Inst* value = changed->operand(1);
  if (Inst* type = ir::resolve(value->type()); !type->is(Op::TypeKind) && at.source.percent(60)) {
    Inst* const* other = at.pickFrom(entries, [&](const Inst* it) {
      return it != changed && ir::sameType(it->operand(1)->type(), type);
    });
    if (other != nullptr && at.source.percent(70)) {
      changed->setOperand(1, (*other)->operand(1));
      (*other)->setOperand(1, value);
    } else {
      changed->setOperand(1, entryOfType(at, table, type));
    }
  }
  shuffleBody(twin, at.source);
  return at.scope.offer(twin);
}

Inst* defineInterface(Context& at, std::uint32_t size) {
  World& world = at.world;
  const bool isErased = world.has(Feature::Erased);
  Inst* generic = !isErased && at.sometimes(Feature::Generics, 25)
                      ? ir::makeGeneric(world.top(), world.freshName("G"))
                      : nullptr;
  Inst* argument = generic != nullptr ? ir::addParam(generic, ir::typeKind(world.module)) : nullptr;
  const bool hasLength = generic != nullptr && at.source.percent(50);
  if (hasLength) argument = ir::arrayType(argument, ir::addParam(generic, world.word()));
  Inst* definition = ir::makeInterface(generic != nullptr ? ir::atEnd(generic) : world.top(),
                                       world.freshName("I"));
  RequirementWriter(at, definition, isErased, argument).write(at.source.below(size / 8 + 2));
  if (at.sometimes(Feature::Shuffled, 50)) shuffleBody(definition, at.source);
  const bool isCom = !isErased && at.scope.interfaces.empty() && world.has(Feature::Com);
  if (isCom) definition->decorate(Op::Com);
  Inst* interface = definition;
  if (generic != nullptr) {
    generic->setOperand(0, definition);
    interface = hasLength ? ir::specialize(generic, {scalarType(at), world.u32(2)})
                          : ir::specialize(generic, {scalarType(at)});
  }

  // Its methods see none of its tables, so they do not dispatch on it.
  const Scope before = at.scope;
  std::vector<Value> added;
  std::vector<Inst*> tables;
  Inst* type = nullptr;
  for (std::uint32_t count = at.source.pick({2U, 2U, 2U, 3U}); count > 0; --count) {
    type = isErased ? ir::voidType(world.module) : conformer(at, type);
    const bool isTwin = !tables.empty() && tables.back()->type()->operand(1) == type;
    tables.push_back(isTwin && at.source.percent(30)
                         ? defineTwinTable(at, tables.back())
                         : defineTable(at, world.top(), interface, type));
    added.insert(added.end(), at.scope.values.begin() + std::ssize(before.values),
                 at.scope.values.end());
    at.scope = before;
  }
  at.scope.values.insert(at.scope.values.end(), added.begin(), added.end());
  at.scope.interfaces.push_back(interface);
  if (isErased) {
    for (Inst* table : tables) {
      for (Inst* entry : table->children()) {
        if (entry->operand(1)->type() == table->type())
          entry->setOperand(1, at.source.pick(tables));
      }
    }
    if (at.source.percent(70)) numberTables(at, tables);
  } else {
    at.scope.types.push_back(type);
  }
  const std::size_t typesBefore = at.scope.types.size();
  if (at.source.percent(25)) at.scope.types.push_back(tables.back()->type());
  if (!isErased && world.has(Feature::Existentials))
    at.scope.types.push_back(ir::anyType(interface));
  if (at.scope.types.size() > typesBefore && at.source.percent(35)) {
    Inst* held = at.scope.types[typesBefore + at.source.below(at.scope.types.size() - typesBefore)];
    for (int depth = 0; depth < 2 && at.source.percent(65); ++depth)
      at.scope.types.push_back(held = ir::arrayType(held, 2));
    if (at.source.percent(40)) definePrivate(at, held);
  }
  return interface;
}

} // namespace passproof::fuzz::aimed
