#include <algorithm>

#include "passproof/fuzz/generator/aimed/definitions.h"
#include "passproof/fuzz/generator/aimed/function.h"
#include "passproof/fuzz/generator/aimed/steps.h"
#include "passproof/ir/clone.h"

namespace passproof::fuzz::aimed {
namespace {

constexpr std::size_t kBodyBytes = 36;

/// To a local, or to a global or a part of one.
Inst* pointerParam(Context& at) {
  const Inst* global = at.pickWhere([](const Value& it) { return it.inst->is(Op::Global); });
  Inst* type =
      global != nullptr && at.source.percent(80) ? global->type() : ir::ptrType(dataType(at));
  Inst* pointee = ir::pointeeOf(type);
  while (hasParts(pointee) && !pointee->is(Op::IdType) && at.source.percent(78)) {
    pointee = at.source.pick(partTypes(pointee));
  }
  return ir::ptrType(pointee, ir::spaceOf(type));
}

Inst* arrayParam(Context& at) {
  Inst* const* known = at.pickFrom(at.scope.types, [](Inst* it) { return it->is(Op::ArrayType); });
  if (known != nullptr && at.source.percent(60)) return *known;
  return arrayOf(at, at.source.percent(60) ? at.world.word() : dataType(at));
}

Inst* paramType(Context& at) {
  const World& world = at.world;
  const auto chance = [&](const PerTopic& percents) {
    return at.source.percent(world.odds(percents));
  };
  // It may then pass its own parameter on.
  if (const Inst* earlier = at.pickOf(Op::FuncType); earlier != nullptr && at.source.percent(40)) {
    const std::vector<Inst*> params = ir::paramsOf(ir::resolve(earlier->type()));
    if (!params.empty()) return at.source.pick(params);
  }
  if (at.sometimes(Feature::CodeArguments, 50)) {
    const Inst* code = at.pickWhere(
        [](const Value& it) { return it.type->is(Op::FuncType) || it.type->is(Op::TableType); });
    if (code != nullptr) return ir::resolve(code->type());
  }
  if (chance({8, 15, 10, 65, 20, 0})) return pointerParam(at);
  if (chance({4, 6, 40, 2, 2, 0})) return ir::unsizedType(arrayParam(at)->operand(0));
  if (chance({15, 6, 75, 2, 2, 0})) return arrayParam(at);
  return at.source.percent(45) ? world.word() : dataType(at);
}

Inst* signature(Context& at) {
  World& world = at.world;
  std::vector<Inst*> params = at.scope.typeParams;
  Inst* type = nullptr;
  for (std::uint32_t count = at.source.pick({0U, 1U, 1U, 2U, 2U, 2U, 3U}); count > 0; --count) {
    if (params.size() >= 3) break;
    const bool isData = type != nullptr && hasParts(type) && !type->is(Op::UnsizedType);
    if (isData && at.source.percent(20)) {
      // The value may then have been loaded through the pointer.
      type = ir::ptrType(type);
    } else if (type == nullptr ||
               !at.source.percent(type->is(Op::PtrType) || type->is(Op::TableType) ||
                                          type->is(Op::FuncType)
                                      ? 60
                                      : 30)) {
      type = paramType(at);
    }
    params.insert(params.begin() + at.source.below(params.size() + 1), type);
  }
  if (at.sometimes(Feature::Recursion, 70)) params.insert(params.begin(), world.word());
  Inst* result = world.word();
  if (at.source.percent(world.topic == Topic::Arrays ? 45 : 4)) {
    result = arrayParam(at);
  } else if (at.source.percent(25)) {
    result = dataType(at);
  } else if (at.source.percent(world.topic == Topic::Memory ? 35 : 5)) {
    result = ir::voidType(world.module);
  }
  return ir::funcType(result, params);
}

bool canExport(const Inst& func) {
  const auto comesFromOutside = [](Inst* type) {
    return fitsBuffer(type->is(Op::UnsizedType) ? type->operand(0) : type);
  };
  return isClosed(func) && std::ranges::all_of(func.type()->operands(), comesFromOutside);
}

Inst* makeFunction(Context& at, Inst* type, ir::Place place, std::uint32_t size,
                   std::vector<Inst*> agenda) {
  Inst* func = ir::makeFunc(place, at.world.freshName("f"), ir::resultOf(type), ir::paramsOf(type));
  if (at.source.percent(10)) func->decorate(Op::NoInline);
  if (at.sometimes(Feature::Exports, 55) && canExport(*func)) func->decorate(Op::Export);
  writeBody({at.world, at.scope, at.source.split(kBodyBytes)}, func, size, std::move(agenda));
  return func;
}

Inst* outerOperand(Context& at, Inst* type) {
  Inst* known = at.pick(type);
  return known != nullptr && at.source.percent(70) ? known : constantOf(at, type);
}

Inst* outerValue(Context& at, ir::Builder& builder) {
  World& world = at.world;
  if (Inst* table = at.pickOf(Op::TableType); table != nullptr && at.source.percent(20)) {
    Inst* condition = outerOperand(at, ir::boolType(world.module));
    return builder.select(condition, table, at.pick(table->type()));
  }
  Inst* left = at.pickOf(Op::IntType);
  if (left == nullptr) left = world.u32(at.source.between(1, 3));
  Inst* type = ir::resolve(left->type());
  Inst* right =
      at.source.percent(65) ? ir::literal(type, at.source.between(1, 2)) : outerOperand(at, type);
  switch (at.source.below(10)) {
  case 0: return builder.emit(Op::SConvert, integerType(at), {left});
  case 1: return builder.construct(ir::arrayType(type, 2), {left, right});
  case 2: return builder.select(outerOperand(at, ir::boolType(world.module)), left, right);
  default:
    return builder.compute(at.source.pick({Op::Add, Op::Add, Op::Sub, Op::Mul, Op::Xor, Op::ULt}),
                           {left, right});
  }
}

/// Changes one thing about a pure instruction.
void varyValue(Context& at, Inst* value) {
  const std::size_t last = value->operandCount() - 1;
  const std::uint32_t kind = at.source.below(4);
  if (value->is(Op::SConvert)) {
    value->setType(ir::intType(at.world.module, at.source.pick({16U, 32U}), kind < 2));
  } else if (kind == 0) {
    Inst* moved = value->operand(last);
    value->setOperand(last, value->operand(last - 1));
    value->setOperand(last - 1, moved);
  } else if (kind == 1 && value->has(ir::MayWrap)) {
    Inst* type = value->type();
    value->setType(ir::intType(at.world.module, ir::bitWidth(type), !ir::isSigned(type)));
  } else {
    value->setOperand(last, outerOperand(at, value->operand(last)->type()));
  }
}

bool isLength(const Scope& scope, const Inst& value) {
  return value.is(Op::Add) && value.type() == value.operand(0)->type() &&
         std::ranges::count(scope.lengths, value.operand(0)) != 0 &&
         ir::literalBits(*value.operand(1)).value_or(0) == 1;
}

/// A generic's parameters and members, and what they let the code inside it mention.
class GenericWriter {
public:
  GenericWriter(Context& outer, Scope visible, ir::Place place)
      : at_{outer.world, outer.scope, outer.source}, visible_(std::move(visible)),
        generic_(ir::makeGeneric(place, outer.world.freshName("g"))) {}

  Inst* write(std::uint32_t size) {
    for (std::uint32_t count = at_.source.pick({1U, 1U, 2U, 2U, 3U}); count > 0; --count)
      addParam();
    generic_->setOperand(0, yielded(size));
    if (at_.sometimes(Feature::Shuffled, 30)) shuffleBody(generic_, at_.source);
    return generic_;
  }

  [[nodiscard]] const ByteSource& rest() const { return at_.source; }

private:
  [[nodiscard]] ir::Place place() const { return ir::atEnd(generic_); }

  Inst* param(Inst* type, const char* stem) {
    Inst* added = ir::addParam(generic_, type);
    added->setName(at_.world.freshName(stem));
    for (Scope* scope : {&at_.scope, &visible_}) {
      if (type->is(Op::TypeKind)) {
        scope->types.push_back(added);
        scope->typeParams.push_back(added);
      } else {
        scope->offer(added);
        if (type == at_.world.word()) scope->lengths.push_back(added);
      }
    }
    if (at_.source.percent(type->is(Op::TypeKind) ? 25 : 75)) agenda_.push_back(added);
    if (type == at_.world.word() && at_.source.percent(20))
      agenda_.push_back(ir::arrayType(type, added));
    return added;
  }

  void addParam() {
    World& world = at_.world;
    const Inst* table = at_.pickWhere(
        [](const Value& it) { return it.type->is(Op::TableType) && isClosed(*it.type); });
    if (table != nullptr && at_.source.percent(world.topic == Topic::Dispatch ? 80 : 50)) {
      Inst* type = ir::resolve(table->type());
      if (!type->operand(1)->is(Op::VoidType) && at_.source.percent(85)) {
        type = ir::tableType(type->operand(0), param(ir::typeKind(world.module), "T"));
      }
      param(type, "w");
      for (int count = 0; count < 3 && at_.source.percent(count == 0 ? 25 : 50); ++count)
        param(type, "w");
    } else if (at_.source.percent(35)) {
      param(ir::typeKind(world.module), "T");
    } else {
      Inst* type = at_.source.percent(60) ? world.word() : scalarType(at_);
      if (at_.source.percent(12)) type = ir::intType(world.module, 64, true);
      param(type, "N");
    }
  }

  void addTables() {
    const Value* model =
        at_.pickFrom(at_.scope.values, [](const Value& it) { return it.type->is(Op::TableType); });
    if (model == nullptr) return;
    const Inst* type = model->type;
    Inst* table = defineTable(at_, place(), type->operand(0), type->operand(1));
    if (at_.source.percent(50))
      at_.scope.offer(ir::Cloner(at_.world.module).clone(*table, place()));
    agenda_.insert(agenda_.end(), {table, defineTwinTable(at_, table)});
    // A generic may tell the two apart, though their entries are equal.
    for (Inst* other : at_.scope.generics) {
      const std::vector<Inst*> params = other->params().toVector();
      if (params.size() != 2 || !params[1]->type()->is(Op::TableType) ||
          params[1]->type() != ir::tableType(type->operand(0), params[0]) ||
          !other->operand(0)->is(Op::Struct) || at_.world.hasOpenLengths) {
        continue;
      }
      const auto over = [&](Inst* it) { return ir::specialize(other, {type->operand(1), it}); };
      agenda_.push_back(ir::Builder(place()).emit(Op::SameType, ir::boolType(at_.world.module),
                                                  {over(table), over(agenda_.back())}));
      return;
    }
  }

  /// Members that are equal, or nearly so.
  void addTwins() {
    if (at_.pickOf(Op::TableType) != nullptr && at_.source.percent(50)) return addTables();
    for (Inst* value : defineValues(at_, place())) agenda_.push_back(value);
  }

  void addMember(std::uint32_t size) {
    const std::uint32_t kind = at_.source.below(4);
    if (kind == 0) {
      agenda_.push_back(at_.scope.types.emplace_back(newStruct(at_, place())));
      if (at_.source.percent(50)) {
        at_.scope.types.push_back(ir::Cloner(at_.world.module).clone(*agenda_.back(), place()));
      }
    } else if (kind == 1) {
      addTwins();
    } else if (kind == 2 && isClosed(*generic_)) {
      agenda_.push_back(defineGeneric(at_, at_.scope, place(), size / 3));
    } else {
      agenda_.push_back(defineFunction(at_, at_.scope, place(), size / 3));
    }
  }

  Inst* yieldedTable() {
    if (at_.scope.interfaces.empty()) return nullptr;
    Inst* interface = at_.source.pick(at_.scope.interfaces);
    const Value* model = at_.pickFrom(at_.scope.values, [&](const Value& it) {
      return it.type->is(Op::TableType) && it.type->operand(0) == interface;
    });
    Inst* type = model->type->operand(1);
    if (!type->is(Op::VoidType) && at_.source.percent(70)) {
      Context outside{at_.world, visible_, at_.source.split(4)};
      Inst* const* box = outside.pickFrom(
          visible_.generics, [](const Inst* it) { return it->operand(0)->is(Op::Struct); });
      type = box != nullptr ? instantiate(outside, *box) : nullptr;
      if (type == nullptr) type = arrayOf(outside, dataType(outside));
    }
    if (interface->is(Op::Specialize) && !visible_.typeParams.empty() && at_.source.percent(60)) {
      std::vector<Inst*> arguments = interface->operands(1);
      arguments.front() = visible_.typeParams.back();
      interface = ir::specialize(interface->operand(0), arguments);
    }
    return defineTable(at_, place(), interface, type);
  }

  Inst* yielded(std::uint32_t size) {
    const bool isInner = !isClosed(*generic_);
    Context outside{at_.world, visible_, at_.source.split(4)};
    switch (at_.source.below(16)) {
    case 0:
    case 1: return newStruct(outside, place());
    case 2: return at_.source.percent(50) ? arrayOf(outside, dataType(outside)) : dataType(outside);
    case 3: return defineValues(at_, place()).back();
    case 4:
    case 5:
      if (Inst* table = isInner ? nullptr : yieldedTable()) return table;
      break;
    case 6:
    case 7:
      if (isInner) break;
      if (at_.source.percent(60)) defineValues(at_, place());
      return defineGeneric(at_, visible_, place(), size);
    default: break;
    }
    const bool isRich = at_.world.topic == Topic::Generics;
    if (at_.source.percent(isRich ? 85 : 30)) addTwins();
    if (at_.source.percent(isRich ? 60 : 25)) addMember(size);
    return defineFunction(at_, visible_, place(), size / 2, agenda_);
  }

  Context at_;
  /// What the outside can name: all but the generic's members.
  Scope visible_;
  Inst* generic_;
  std::vector<Inst*> agenda_;
};

} // namespace

Inst* defineFunction(Context& at, const Scope& visible, ir::Place place, std::uint32_t size,
                     std::vector<Inst*> agenda) {
  Context outside{at.world, visible, at.source.split(8)};
  const auto addToAgenda = [&](Op op, unsigned percent) {
    Inst* subject = at.pickWhere([&](const Value& it) { return it.inst->is(op); });
    if (subject != nullptr && at.source.percent(percent)) agenda.push_back(subject);
  };
  addToAgenda(Op::Func, place.parent->is(Op::Module) ? 55 : 25);
  addToAgenda(Op::Global, 65);
  return at.scope.offer(makeFunction(at, signature(outside), place, size, std::move(agenda)));
}

Inst* defineFunctionOfType(Context& at, Inst* type, ir::Place place, std::uint32_t size) {
  return at.scope.offer(makeFunction(at, type, place, size, {}));
}

Inst* defineRelay(Context& at, Inst* callee) {
  Inst* type = ir::resolve(callee->type());
  std::vector<Inst*> params = ir::paramsOf(type);
  const bool isIndirect = at.source.percent(at.world.has(Feature::CodeArguments) ? 75 : 20);
  if (isIndirect) params.push_back(type);
  Inst* relay =
      ir::makeFunc(at.world.top(), at.world.freshName("relay"), ir::resultOf(type), params);
  std::vector<Inst*> arguments = relay->params().toVector();
  if (isIndirect) {
    callee = arguments.back();
    arguments.pop_back();
  }
  for (std::size_t index = 1; index < arguments.size(); ++index) {
    if (params[index] != params[index - 1] || at.source.percent(50)) continue;
    Inst* replaced = std::exchange(arguments[index], arguments[index - 1]);
    if (at.source.percent(60)) arguments[index - 1] = replaced;
  }
  ir::Builder builder(ir::atEnd(relay->firstChild()));
  Inst* result = builder.call(callee, arguments);
  builder.ret(result->type()->is(Op::VoidType) ? nullptr : result);
  return at.scope.offer(relay);
}

Inst* defineGeneric(Context& at, const Scope& visible, ir::Place place, std::uint32_t size) {
  GenericWriter writer(at, visible, place);
  Inst* generic = writer.write(size);
  at.source = writer.rest();
  return at.scope.generics.emplace_back(generic);
}

void defineBox(Context& at) {
  World& world = at.world;
  Inst* generic = ir::makeGeneric(world.top(), world.freshName("Box"));
  Inst* content = ir::addParam(generic, ir::typeKind(world.module));
  if (!at.scope.interfaces.empty() && !world.has(Feature::Erased) && at.source.percent(70)) {
    ir::addParam(generic, ir::tableType(at.source.pick(at.scope.interfaces), content));
  }
  std::vector<Inst*> held{content};
  if (at.source.percent(40)) {
    Inst* second = ir::addParam(generic, at.source.percent(60) ? content->type() : world.word());
    held.push_back(second->type() == world.word() ? ir::arrayType(content, second) : second);
  }
  if (at.source.percent(35)) held[0] = scalarType(at);
  if (held.size() == 1 && at.source.percent(50))
    held.push_back(at.source.percent(65) ? content : scalarType(at));
  Inst* box = ir::makeStruct(ir::atEnd(generic), world.freshName("S"));
  for (Inst* type : held) ir::addField(box, world.keyFor(*box, at.source), type);
  generic->setOperand(0, box);
  at.scope.generics.push_back(generic);
}

std::vector<Inst*> defineValues(Context& at, ir::Place place) {
  ir::Builder builder(place);
  std::vector<Inst*> values{outerValue(at, builder)};
  const auto copy = [&](ir::Place to) { return ir::Cloner(at.world.module).clone(*values[0], to); };
  // One that may overflow is harmless while nothing uses it.
  if (values[0]->has(ir::MayWrap) && at.source.percent(25)) {
    values[0]->setOperand(1, ir::literal(values[0]->type(), ~0ULL));
    copy(ir::before(values[0]))->setFlags(ir::NoUnsignedWrap);
  }
  for (std::uint32_t count = at.source.between(1, 2); count > 0; --count) {
    values.push_back(copy(place));
    if (at.source.percent(values.size() > 2 ? 90 : 20)) varyValue(at, values.back());
  }
  // Merging the first two makes these equal in turn.
  if (values.size() == 2 && values[0]->type() == values[1]->type() &&
      ir::isIntLike(values[0]->type()) && at.source.percent(40)) {
    for (Inst*& value : values)
      value = builder.compute(Op::Mul, {value, ir::literal(value->type(), 3)});
  }
  for (Inst* value : values) {
    at.scope.offer(value);
    if (isLength(at.scope, *value)) at.scope.lengths.push_back(value);
  }
  return values;
}

} // namespace passproof::fuzz::aimed
