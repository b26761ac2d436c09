#include "passproof/fuzz/generator/aimed/steps.h"
#include "passproof/ir/outside/operation.h"
#include "passproof/ir/outside/sharing.h"

namespace passproof::fuzz::aimed {
namespace {

namespace outside = ir::outside;
using ir::Space;

Inst* rootOf(Inst* pointer) {
  while (pointer->is(Op::Address)) pointer = pointer->operand(0);
  return pointer;
}

bool isWritable(Inst* pointer) {
  pointer = rootOf(pointer);
  const Space space = ir::spaceOf(pointer->type());
  return space != Space::Uniform && space != Space::Push && space != Space::Input &&
         pointer->decoration(Op::ReadOnly) == nullptr;
}

/// Whether it is, or ends in, an unsized array, and so cannot be loaded whole.
bool isOpenEnded(Inst* type) {
  const std::vector<ir::Member> fields = ir::fieldsOf(type);
  return (fields.empty() ? type : fields.back().type)->is(Op::UnsizedType);
}

/// The pointer itself, or one to a part, by one address or a chain of them.
Inst* placeWithin(Writer& at, Inst* pointer) {
  for (Inst* type = ir::pointeeOf(pointer->type());
       hasParts(type) && !type->is(Op::IdType) && (isOpenEnded(type) || at.source.percent(70));
       type = ir::pointeeOf(pointer->type())) {
    pointer = at.scope.offer(at.builder.address(pointer, pathInto(at, pointer, 60)));
  }
  return pointer;
}

Inst* somePointer(Writer& at, bool writes) {
  // Locals are always the nearest, and would crowd out the globals of a program that has those.
  const bool skipsLocals = at.sometimes(Feature::Globals, 65);
  Inst* pointer = at.pickWhere([&](const Value& value) {
    return value.type->is(Op::PtrType) && !(skipsLocals && rootOf(value.inst)->is(Op::Var)) &&
           (!writes || isWritable(value.inst));
  });
  return pointer != nullptr ? pointer : newVariable(at, dataType(at));
}

/// The same steps as lead to `place`, from another root of the same type.
Inst* mirrored(Writer& at, Inst* place, Inst* root) {
  if (!place->is(Op::Address)) return root;
  return at.builder.address(mirrored(at, place->operand(0), root), place->operands(1));
}

/// A pointer that an analysis has to look twice at, to know whether it overlaps `place`.
Inst* rivalOf(Writer& at, Inst* place) {
  Inst* root = rootOf(place);
  const Space space = ir::spaceOf(root->type());
  Inst* other = root->is(Op::Var) ? nullptr : at.pickWhere([&](const Value& it) {
    if (it.inst == root || !it.type->is(Op::PtrType) ||
        (!it.inst->is(Op::Param) && !it.inst->is(Op::Global)))
      return false;
    return ir::spaceOf(it.type) == space ||
           (ir::isBuffer(space) && ir::isBuffer(ir::spaceOf(it.type)));
  });
  if (other == nullptr || at.source.percent(20)) other = root;
  const bool isAlike = ir::sameType(ir::pointeeOf(other->type()), ir::pointeeOf(root->type()));
  return isAlike && at.source.percent(other == root ? 30 : 75) ? mirrored(at, place, other)
                                                               : placeWithin(at, other);
}

void loadAt(Writer& at, Inst* place, unsigned observedPercent) {
  Inst* loaded = at.keep(qualified(at, at.builder.load(place)));
  if (at.source.percent(loaded->has(ir::Volatile) ? 50 : observedPercent)) observe(at, loaded);
}

void storeAt(Writer& at, Inst* place) {
  if (!isWritable(place) || (at.isReader && !rootOf(place)->is(Op::Var)))
    return loadAt(at, place, 100);
  Inst* type = ir::pointeeOf(place->type());
  // In a loop, or in a function that is called twice, a constant would be the same each time.
  const bool varies = at.source.percent(at.isInLoop || !at.isMain() ? 40 : 10);
  Inst* value = varies ? carrierOfSum(at, type) : operandOf(at, type);
  if (ir::sameType(type, at.world.word()) && value->has(ir::IsConstant)) {
    value = at.world.u32(at.world.freshNumber());
    if (varies || at.source.percent(25))
      value = at.builder.compute(Op::Add, {at.builder.load(place), value});
  }
  at.keep(qualified(at, at.builder.store(place, value)));
}

Inst* nameOf(Writer& at, const outside::Operation& operation) {
  return at.world.module.string(outside::spell(operation));
}

void atomicAccess(Writer& at) {
  Inst* pointer = at.pickWhere([](const Value& value) {
    if (!value.type->is(Op::PtrType) || !isWritable(value.inst)) return false;
    return ir::spaceOf(value.type) == Space::Storage || ir::spaceOf(value.type) == Space::Workgroup;
  });
  if (pointer == nullptr) return;
  pointer = placeWithin(at, pointer);
  Inst* word = at.world.word();
  if (!ir::sameType(ir::pointeeOf(pointer->type()), word)) return;
  const auto kind = at.source.pick({outside::AtomicKind::Add, outside::AtomicKind::Exchange});
  Inst* name = nameOf(at, outside::Atomic{kind, {.scope = 1, .semantics = 0}});
  Inst* old = at.keep(at.builder.emit(Op::Atomic, word, {name, pointer, operandOf(at, word)}));
  if (at.source.percent(50)) observe(at, old);
}

/// Memory that only an address reaches, and so only `effect` and `observe`.
void accessByAddress(Writer& at) {
  World& world = at.world;
  Inst* address = ir::literal(ir::intType(world.module, 64, false), 1U << 28U);
  for (std::uint32_t count = at.source.between(1, 3); count > 0; --count) {
    if (at.source.percent(50)) {
      Inst* name = nameOf(at, outside::Addressed{outside::ByAddress::Poke});
      at.keep(
          at.builder.emit(Op::Effect, nullptr, {name, address, world.u32(world.freshNumber())}));
    } else {
      Inst* name = nameOf(at, outside::Addressed{outside::ByAddress::Peek});
      observe(at, at.keep(at.builder.emit(Op::Observe, world.word(), {name, address})));
    }
  }
}

/// It rules out a few inputs.
void promise(Writer& at) {
  Inst* holds = at.builder.compute(Op::Ne, {unknownWord(at), at.world.u32(at.world.freshNumber())});
  at.keep(at.builder.emit(Op::Effect, nullptr, {nameOf(at, outside::Promise::Aligned), holds}));
}

void imageQuery(Writer& at) {
  World& world = at.world;
  Inst* image = ir::compositeConst(ir::vectorType(world.word(), 2),
                                   {world.u32(0x20000 + at.source.below(2)), world.u32(0)});
  const outside::Image query{.verb = outside::ImageVerb::Levels,
                             .dimension = outside::Dimension::Plane,
                             .texel = outside::Texel{outside::TexelKind::Float, 32},
                             .roles = {outside::ImageRole::Image}};
  observe(at, at.keep(at.builder.emit(Op::Opaque, world.word(), {nameOf(at, query), image})));
}

} // namespace

Inst* newVariable(Writer& at, Inst* type) {
  Inst* first = operandOf(at, type);
  const bool isDeclaredWithIt = at.source.percent(65);
  Inst* variable = at.scope.offer(at.builder.var(type, isDeclaredWithIt ? first : nullptr));
  if (!isDeclaredWithIt && !(fitsBuffer(type) && at.sometimes(Feature::Undefined, 40))) {
    at.builder.store(variable, first);
  }
  // The next iteration must not see this.
  if (at.isInLoop && isDeclaredWithIt && ir::isIntLike(type) && at.source.percent(50)) {
    Inst* step = ir::literal(ir::resolve(type), at.world.freshNumber());
    at.builder.store(variable, at.builder.compute(Op::Add, {at.builder.load(variable), step}));
  }
  return variable;
}

Inst* qualified(Writer& at, Inst* access) {
  const Space space = ir::spaceOf(access->operand(0)->type());
  // Only in a buffer does the outside see it.
  if (at.sometimes(Feature::Volatile, ir::isBuffer(space) ? 45 : 15))
    access->setFlags(ir::Volatile);
  if (access->is(Op::Load) && access->type() == at.world.word() &&
      at.sometimes(Feature::Loose, 25)) {
    access->setFlags(access->flags() | ir::Relaxed);
  }
  if ((space == Space::Storage || space == Space::Workgroup) &&
      at.sometimes(Feature::Sharing, 50)) {
    using outside::Sharing;
    outside::setSharing(access,
                        at.source.pick({Sharing::Private, Sharing::NonPrivate, Sharing::Subgroup,
                                        Sharing::Workgroup, Sharing::Device}));
  }
  return access;
}

void overwriteVariable(Writer& at, Inst* value) {
  const ir::Place place = at.builder.place();
  Inst* first = constantOf(at, value->type());
  if (first == nullptr) return;
  at.builder.moveTo(ir::before(value));
  Inst* variable = at.scope.offer(at.builder.var(value->type(), first));
  at.builder.moveTo(place);
  loadThrough(at, variable);
  at.builder.store(variable, value);
  loadThrough(at, variable);
}

void loadThrough(Writer& at, Inst* pointer) {
  loadAt(at, placeWithin(at, pointer), 85);
}

void storeThrough(Writer& at, Inst* pointer) {
  storeAt(at, placeWithin(at, pointer));
}

void storeSum(Writer& at) {
  Inst* pointer = at.pickWhere([](const Value& it) {
    return it.type->is(Op::PtrType) && !rootOf(it.inst)->is(Op::Var) && isWritable(it.inst);
  });
  if (pointer == nullptr) return;
  Inst* place = placeWithin(at, pointer);
  at.builder.store(place, carrierOfSum(at, ir::pointeeOf(place->type())));
}

void accessTwice(Writer& at, Inst* pointer) {
  if (at.isReader) return loadThrough(at, pointer);
  Inst* place = placeWithin(at, pointer);
  // A second store may make the first one dead, and a load may take the value of what came first.
  const bool endsInStore = at.source.percent(25);
  endsInStore || at.source.percent(60) ? storeAt(at, place) : loadAt(at, place, 60);
  const auto disturb = [&] {
    endsInStore ? loadAt(at, rivalOf(at, place), 100) : storeAt(at, rivalOf(at, place));
  };
  const std::uint32_t kind = at.source.below(16);
  if (kind < 5 && at.pickOf(Op::FuncType) != nullptr) {
    at.scope.offer(place);
    callStep(at);
  } else if (kind == 5) {
    outsideStep(at);
  } else if (kind == 6 && !endsInStore) {
    guarded(at, unknownCondition(at), disturb);
  } else {
    disturb();
  }
  endsInStore ? storeAt(at, place) : loadAt(at, place, 100);
}

void carryRoundLoop(Writer& at, Inst* cell) {
  World& world = at.world;
  observe(at, at.builder.load(cell));
  Inst* value = world.u32(world.freshNumber());
  if (at.source.percent(40)) {
    at.builder.store(cell, value);
    return;
  }
  Inst* setter = ir::makeFunc(world.top(), world.freshName("set"), ir::voidType(world.module),
                              {cell->type(), world.word()});
  const std::vector<Inst*> params = setter->params().toVector();
  ir::Builder inside(ir::atEnd(setter->firstChild()));
  inside.store(params[0], params[1]);
  inside.ret();
  at.builder.call(setter, {cell, value});
}

void interferenceStep(Writer& at) {
  accessTwice(at, somePointer(at, false));
}

void addressStep(Writer& at) {
  Inst* pointer = at.source.percent(50) ? newVariable(at, dataType(at)) : somePointer(at, false);
  placeWithin(at, pointer);
}

void variableStep(Writer& at) {
  Inst* variable = newVariable(at, at.source.percent(40) ? at.world.word() : dataType(at));
  if (at.source.percent(40)) accessTwice(at, variable);
}

void loadStep(Writer& at) {
  loadThrough(at, somePointer(at, false));
}

void storeStep(Writer& at) {
  storeThrough(at, somePointer(at, true));
}

void outsideStep(Writer& at) {
  switch (at.source.below(8)) {
  case 0: {
    const outside::Barrier barrier{outside::BarrierKind::Control, 2, {2, 0x148}};
    at.keep(at.builder.emit(
        Op::Barrier, nullptr,
        {nameOf(at, barrier), at.world.u32(ir::kCoversWorkgroup | ir::kCoversStorage)}));
    return;
  }
  case 1:
  case 2: return atomicAccess(at);
  case 3: return at.source.percent(50) ? imageQuery(at) : promise(at);
  case 4:
  case 5: {
    const Op op = at.source.pick({Op::Discard, Op::Demote});
    return guarded(at, unknownCondition(at), [&] { at.builder.emit(op, nullptr, {}); });
  }
  default: return accessByAddress(at);
  }
}

} // namespace passproof::fuzz::aimed
