#include <algorithm>

#include "passproof/fuzz/generator/aimed/steps.h"
#include "passproof/fuzz/generator/aimed/writer.h"

namespace passproof::fuzz::aimed {
namespace {

Inst* loadInput(Writer& at, Inst* type) {
  return at.scope.offer(at.builder.load(at.world.newBuffer("in", type)));
}

Inst* unknownBit(Writer& at) {
  if (!at.scope.bits.empty() && at.source.percent(65)) return at.source.pick(at.scope.bits);
  return at.scope.bits.emplace_back(
      at.builder.compute(Op::And, {unknownWord(at), at.world.u32(1)}));
}

/// `whole` is what has this type, if that is an unsized array.
Inst* stepInto(Writer& at, Inst* type, Inst* whole) {
  if (ir::isStruct(type)) return at.source.pick(ir::fieldsOf(type)).key;
  // A buffer is as long as the program needs.
  const bool isBuffer = type->is(Op::UnsizedType) && ir::pointeeOf(whole->type()) != nullptr;
  const std::optional<std::uint64_t> count = isBuffer ? 2 : ir::memberCount(type);
  if (at.source.percent(count ? 75 : 35)) {
    return indexConstant(at, at.source.below(count.value_or(1)));
  }
  if (count) return *count > 1 ? unknownBit(at) : at.world.u32(0);
  Inst* length = type->is(Op::UnsizedType) ? at.builder.emit(Op::Length, at.world.word(), {whole})
                                           : type->operand(1);
  return at.source.percent(50) ? at.builder.compute(Op::Sub, {length, at.world.u32(1)})
                               : at.builder.compute(Op::URem, {unknownWord(at), length});
}

bool leadsTo(Inst* type, const Inst* wanted) {
  return ir::resolve(type) == wanted ||
         std::ranges::any_of(partTypes(type), [&](Inst* part) { return leadsTo(part, wanted); });
}

/// To a part that `leadsTo` has found.
std::vector<Inst*> pathTo(Writer& at, Inst* whole, Inst* type, const Inst* wanted) {
  std::vector<Inst*> path;
  for (type = ir::resolve(type); type != wanted;
       type = ir::resolve(ir::typeAtPath(type, {path.back()}))) {
    std::vector<ir::Member> fields = ir::fieldsOf(type);
    std::erase_if(fields, [&](const ir::Member& field) { return !leadsTo(field.type, wanted); });
    path.push_back(fields.empty() ? stepInto(at, type, whole) : at.source.pick(fields).key);
  }
  return path;
}

/// A signature names a space other than that of locals only where a global has such a part.
Inst* pointerOperand(Writer& at, Inst* type) {
  Inst* pointee = type->operand(0);
  const ir::Space space = ir::spaceOf(type);
  // A new address of the same place is harder to see through than the same address again.
  const bool wantsRoot = at.source.percent(50);
  Inst* whole = at.pickWhere([&](const Value& value) {
    return value.type->is(Op::PtrType) && !(wantsRoot && value.inst->is(Op::Address)) &&
           ir::spaceOf(value.type) == space && leadsTo(value.type->operand(0), pointee);
  });
  if (space == ir::Space::Function && (whole == nullptr || at.source.percent(40))) {
    whole = newVariable(at, at.source.percent(55) ? ir::arrayType(pointee, 2) : pointee);
  }
  const std::vector<Inst*> path = pathTo(at, whole, ir::pointeeOf(whole->type()), pointee);
  return path.empty() ? whole : at.scope.offer(at.builder.address(whole, path));
}

Inst* unsizedOperand(Writer& at, Inst* type) {
  Inst* array = at.pickWhere([&](const Value& value) {
    return value.type->is(Op::ArrayType) && value.type->operand(0) == type->operand(0);
  });
  if (array == nullptr || at.source.percent(60)) {
    array = operandOf(at, arrayOf(at, type->operand(0)));
  }
  return at.scope.offer(at.builder.emit(Op::Unsize, type, {array}));
}

/// A call of a method that gives this type, from what is at hand. Null if there is none.
Inst* resultOfMethod(Writer& at, const Inst* type) {
  const auto isAtHand = [&](Inst* param) {
    return ir::isScalar(param) || at.pick(param) != nullptr;
  };
  for (const Value& table : std::vector(at.scope.values)) {
    if (!table.type->is(Op::TableType)) continue;
    for (const ir::Member& method : ir::requirementsOf(table.inst)) {
      if (!method.type->is(Op::FuncType) || ir::resolve(ir::resultOf(method.type)) != type)
        continue;
      const std::vector<Inst*> params = ir::paramsOf(method.type);
      if (!std::ranges::all_of(params, isAtHand)) continue;
      std::vector<Inst*> arguments = params;
      for (Inst*& argument : arguments)
        argument = ir::isScalar(argument) ? operandOf(at, argument) : at.pick(argument);
      return at.scope.offer(at.builder.call(ir::lookup(table.inst, method.key), arguments));
    }
  }
  return nullptr;
}

/// For a type that nothing here can build.
Inst* abstractOperand(Writer& at, Inst* type) {
  if (Inst* known = at.pick(type)) return known;
  if (Inst* whole = at.pickWhere([&](const Value& value) { return leadsTo(value.type, type); })) {
    return at.scope.offer(at.builder.extract(whole, pathTo(at, whole, whole->type(), type)));
  }
  Inst* result = resultOfMethod(at, type);
  return result != nullptr ? result : ir::zeroConst(type);
}

Inst* buildComposite(Writer& at, Inst* type) {
  const std::vector<Inst*> parts = partTypes(type);
  const std::optional<std::uint64_t> count = ir::memberCount(type);
  if (!count || (!ir::isStruct(type) && at.source.percent(15))) {
    Inst* same = at.builder.emit(Op::Splat, type, {operandOf(at, parts.front())});
    if (at.source.percent(count ? 60 : 25)) return same;
    Inst* other = operandOf(at, parts.front());
    return at.builder.insert(same, other, {stepInto(at, type, same)});
  }
  std::vector<Inst*> members;
  while (members.size() < *count) {
    members.push_back(operandOf(at, parts[members.size() % parts.size()]));
  }
  return at.builder.construct(type, members);
}

/// One of two tables or ids, which differ if they can.
Inst* eitherTable(Writer& at, Inst* type) {
  const auto draw = [&] {
    Inst* known = type->is(Op::IdType) ? constantOf(at, type) : nullptr;
    return known != nullptr ? known : abstractOperand(at, type);
  };
  Inst* first = draw();
  Inst* second = draw();
  for (int tries = 0; second == first && tries < 3; ++tries) second = draw();
  if (first == second) return first;
  return at.scope.offer(at.builder.select(unknownCondition(at), first, second));
}

} // namespace

Inst* Writer::keep(Inst* inst) {
  scope.repeatable.push_back(inst);
  return inst->type() != nullptr && !inst->type()->is(Op::VoidType) ? scope.offer(inst) : inst;
}

Inst* operandOf(Writer& at, Inst* type) {
  type = ir::resolve(type);
  if (type->is(Op::PtrType)) return pointerOperand(at, type);
  if (Inst* known = at.pick(type); known != nullptr && at.source.percent(55)) return known;
  Inst* constant = at.source.percent(ir::isScalar(type) ? 80 : 50) ? constantOf(at, type) : nullptr;
  return constant != nullptr ? constant : freshValue(at, type);
}

Inst* freshValue(Writer& at, Inst* type) {
  type = ir::resolve(type);
  if (type->is(Op::UnsizedType)) return unsizedOperand(at, type);
  if (type->is(Op::AnyType)) return newExistential(at, type);
  if (type->is(Op::TableType) || type->is(Op::IdType)) return eitherTable(at, type);
  if (type->is(Op::BoolType)) return unknownCondition(at);
  if (at.isMain() && fitsBuffer(type) && at.source.percent(ir::isScalar(type) ? 100 : 55)) {
    return loadInput(at, type);
  }
  if (ir::isScalar(type)) return scalarFromWord(at, type, unknownWord(at));
  if (!hasParts(type) && !ir::isStruct(type)) return abstractOperand(at, type);
  return at.scope.offer(buildComposite(at, type));
}

Inst* unknownWord(Writer& at) {
  Inst* known = at.pickWhere([&](const Value& value) {
    return value.type == at.world.word() && value.inst->parent()->is(Op::Block);
  });
  return known != nullptr ? known : loadInput(at, at.world.word());
}

Inst* unknownCondition(Writer& at) {
  const World& world = at.world;
  Inst* word = at.input != nullptr ? at.input : unknownWord(at);
  Inst* bit = at.builder.compute(Op::And, {word, world.u32(1U << at.source.below(4))});
  return at.scope.offer(at.builder.compute(at.source.pick({Op::Eq, Op::Ne}), {bit, world.u32(0)}));
}

Inst* anyCondition(Writer& at) {
  World& world = at.world;
  if (at.sometimes(Feature::KnownConditions, 25)) return constantOf(at, ir::boolType(world.module));
  if (Inst* known = at.pickOf(Op::BoolType); known != nullptr && at.source.percent(30))
    return known;
  // A block's parameter may be a loop's counter, or get a constant on each edge.
  Inst* varying = at.pickWhere([&](const Value& value) {
    return value.type == world.word() && value.inst->is(Op::Param) &&
           value.inst->parent()->is(Op::Block) && value.inst->parent()->previous() != nullptr;
  });
  if (varying == nullptr || at.source.percent(35)) return unknownCondition(at);
  const Op op = at.source.pick({Op::Eq, Op::Eq, Op::Ne, Op::ULt});
  return at.scope.offer(
      at.builder.compute(op, {varying, world.u32(at.source.pick({0U, 1U, 1U, 2U}))}));
}

Inst* eitherOf(Writer& at, Inst* type) {
  Inst* first = operandOf(at, type);
  Inst* second = at.source.percent(70) ? freshValue(at, type) : operandOf(at, type);
  return at.scope.offer(at.builder.select(anyCondition(at), first, second));
}

Inst* scalarFromWord(Writer& at, Inst* type, Inst* word) {
  type = ir::resolve(type);
  if (type->is(Op::BoolType)) {
    Inst* bit = at.builder.compute(Op::And, {word, at.world.u32(1)});
    return at.builder.compute(Op::Ne, {bit, at.world.u32(0)});
  }
  if (type->is(Op::FloatType)) return at.builder.emit(Op::SToF, type, {word});
  if (ir::bitWidth(type) == 32) return at.builder.bitcast(type, word);
  return at.builder.emit(Op::SConvert, type, {word});
}

std::vector<Inst*> pathInto(Writer& at, Inst* whole, unsigned onwardPercent) {
  Inst* pointee = ir::pointeeOf(whole->type());
  Inst* type = ir::resolve(pointee != nullptr ? pointee : whole->type());
  std::vector<Inst*> path;
  do {
    path.push_back(stepInto(at, type, whole));
    type = ir::resolve(ir::typeAtPath(type, {path.back()}));
  } while (hasParts(type) && !type->is(Op::IdType) && at.source.percent(onwardPercent));
  return path;
}

} // namespace passproof::fuzz::aimed
