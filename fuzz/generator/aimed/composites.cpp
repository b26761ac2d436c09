#include <functional>

#include "passproof/fuzz/generator/aimed/steps.h"
#include "passproof/ir/layout.h"

namespace passproof::fuzz::aimed {
namespace {

bool isEditable(Inst* type) {
  type = ir::resolve(type);
  return hasParts(type) && !type->is(Op::IdType) && !type->is(Op::UnsizedType);
}

Inst* editableType(Writer& at) {
  Inst* const* known = at.pickFrom(at.scope.types, isEditable);
  Inst* type = known != nullptr ? *known : ir::arrayType(at.world.word(), 2);
  // Paths can overlap without being equal only where they have two steps.
  return at.source.percent(40) ? ir::arrayType(type, 2) : type;
}

/// The last path again, a longer or a shorter one, or a new one.
std::vector<Inst*> pathNear(Writer& at, Inst* whole, std::vector<Inst*>& last) {
  if (last.empty() || ir::typeAtPath(whole->type(), last) == nullptr || at.source.percent(45)) {
    return last = pathInto(at, whole, 55);
  }
  if (last.size() > 1 && at.source.percent(35)) {
    last.pop_back();
  } else if (Inst* part = ir::typeAtPath(whole->type(), last);
             isEditable(part) && at.source.percent(60)) {
    for (Inst* step : pathInto(at, ir::undefConst(part), 0)) last.push_back(step);
  }
  return last;
}

/// Takes a value apart and puts it together, mostly as it was.
Inst* rebuilt(Writer& at, Inst* whole) {
  Inst* type = ir::resolve(whole->type());
  const std::optional<std::uint64_t> count = ir::memberCount(type);
  if (!count) return whole;
  const std::vector<ir::Member> fields = ir::fieldsOf(type);
  const std::uint32_t odd = at.source.below(2 * *count);
  std::vector<Inst*> members;
  for (std::uint32_t index = 0; index < *count; ++index) {
    Inst* from = whole;
    std::vector<Inst*> path{fields.empty() ? indexConstant(at, index) : fields[index].key};
    if (index == odd && at.source.percent(40)) {
      from = operandOf(at, type);
    } else if (index == odd) {
      const std::vector<Inst*> other = pathInto(at, whole, 50);
      if (ir::sameType(ir::typeAtPath(type, other), ir::typeAtPath(type, path))) path = other;
    }
    members.push_back(at.builder.extract(from, path));
  }
  if (at.source.percent(80)) return at.builder.construct(type, members);
  // Another type may hold the same members, or the first few of them.
  if (Inst* element = ir::elementOf(type)) {
    if (members.size() > 1 && at.source.percent(50)) members.pop_back();
    const auto length = static_cast<std::uint32_t>(members.size());
    return at.builder.construct(ir::arrayType(element, length), members);
  }
  Inst* twin = lookalike(at, type);
  return at.builder.construct(twin, members);
}

Inst* inserted(Writer& at, Inst* whole, std::vector<Inst*>& last) {
  const std::vector<Inst*> path = pathNear(at, whole, last);
  Inst* type = ir::typeAtPath(whole->type(), path);
  if (at.source.percent(70)) return at.builder.insert(whole, operandOf(at, type), path);
  // A part goes back where it came from, or nearly there.
  Inst* from = at.source.percent(70) ? whole : operandOf(at, whole->type());
  std::vector<Inst*> source = pathInto(at, whole, 55);
  if (at.source.percent(50) || !ir::sameType(ir::typeAtPath(from->type(), source), type)) {
    source = path;
  }
  return at.builder.insert(whole, at.builder.extract(from, source), path);
}

Inst* relaidOut(Writer& at, Inst* whole) {
  Inst* type = whole->type();
  Inst* other = at.builder.emit(Op::Relayout, lookalike(at, type), {whole});
  if (at.source.percent(35)) return other;
  return at.builder.emit(Op::Relayout, at.source.percent(60) ? type : lookalike(at, type), {other});
}

std::uint32_t wordsFor(Inst* type) {
  return static_cast<std::uint32_t>((ir::naturalLayout(type)->size + 3) / 4);
}

Inst* packableType(Writer& at) {
  Context plain{at.world, {.types = at.scope.types}, at.source.split(6)};
  if (plain.source.percent(35)) return raggedType(plain, 1);
  if (plain.source.percent(20))
    return plain.source.percent(40) ? ir::boolType(at.world.module) : numberType(plain);
  std::erase_if(plain.scope.types, std::not_fn(fitsBuffer));
  return plain.source.percent(50) ? dataType(plain) : newStruct(plain, at.world.top());
}

void editComposite(Writer& at) {
  Inst* type = editableType(at);
  Inst* value = at.source.percent(50) ? operandOf(at, type) : freshValue(at, type);
  std::vector<Inst*> last;
  for (std::uint32_t count = at.source.between(1, 3); count > 0 && isEditable(value->type());
       --count) {
    const std::uint32_t kind = at.source.below(12);
    if (kind < 5) {
      value = inserted(at, value, last);
    } else if (kind < 9) {
      value = at.builder.extract(value, pathNear(at, value, last));
      last.clear();
    } else {
      value = kind < 11 ? rebuilt(at, value) : relaidOut(at, value);
      last.clear();
    }
  }
  if (isEditable(value->type()) && at.source.percent(50)) {
    value = at.builder.extract(value, pathNear(at, value, last));
  }
  observe(at, at.scope.offer(value));
}

} // namespace

void compositeStep(Writer& at) {
  const bool isBatch = at.world.topic == Topic::Values && at.isMain();
  for (int count = isBatch && at.world.size >= 40 ? 4 : 1; count > 0; --count) editComposite(at);
}

void payloadStep(Writer& at) {
  Inst* type = packableType(at);
  Inst* back = at.source.percent(55) ? type : packableType(at);
  const std::uint32_t words = std::max(wordsFor(type), wordsFor(back)) + at.source.below(2);
  Inst* payload = ir::payloadType(at.world.module, words);
  const std::uint32_t kind = at.source.below(3);
  Inst* packed = kind == 0 ? freshValue(at, payload)
                           : at.builder.emit(Op::Pack, payload, {freshValue(at, type)});
  Inst* result = kind == 1 ? packed : at.builder.emit(Op::Unpack, back, {packed});
  if (kind != 1 && at.source.percent(35)) result = at.builder.emit(Op::Pack, payload, {result});
  observe(at, result);
}

void indirectIndexStep(Writer& at) {
  const auto isArray = [](const Value& it) {
    return it.type->is(Op::ArrayType) || it.type->is(Op::UnsizedType);
  };
  Inst* indices = at.pickWhere(
      [&](const Value& it) { return isArray(it) && it.type->operand(0) == at.world.word(); });
  if (indices == nullptr) return;
  Inst* array = at.pickWhere(isArray);
  Inst* index = at.builder.extract(indices, pathInto(at, indices, 0));
  Inst* length = at.builder.emit(Op::Length, at.world.word(), {array});
  guarded(at, at.builder.compute(Op::ULt, {index, length}),
          [&] { observe(at, at.builder.extract(array, {index})); });
}

void measureInCallee(Writer& at, Inst* array) {
  World& world = at.world;
  Inst* type = ir::unsizedType(ir::resolve(array->type())->operand(0));
  if (!isClosed(*type)) return observe(at, array);
  Inst* callee = ir::makeFunc(world.top(), world.freshName("count"), world.word(), {type});
  ir::Builder inside(ir::atEnd(callee->firstChild()));
  inside.ret(inside.emit(Op::Length, world.word(), callee->params().toVector()));
  observe(at, at.builder.call(callee, {at.builder.emit(Op::Unsize, type, {array})}));
}

void lengthStep(Writer& at) {
  Inst* subject = at.pickWhere([](const Value& value) {
    const Inst* type = value.type->is(Op::PtrType) ? value.type->operand(0) : value.type;
    return type->is(Op::ArrayType) || type->is(Op::UnsizedType);
  });
  if (subject == nullptr || at.source.percent(45)) {
    Inst* array = arrayOf(at, at.world.word());
    // An address that is never accessed may be out of range.
    subject = at.source.percent(40)
                  ? freshValue(at, ir::unsizedType(at.world.word()))
                  : at.builder.address(at.builder.var(ir::arrayType(array, 2)),
                                       {at.source.percent(50) ? at.world.u32(1) : unknownWord(at)});
  }
  observe(at, at.keep(at.builder.emit(Op::Length, at.world.word(), {subject})));
}

} // namespace passproof::fuzz::aimed
