#include "passproof/fuzz/generator/aimed/definitions.h"
#include "passproof/fuzz/generator/aimed/types.h"

namespace passproof::fuzz::aimed {
namespace {

using ir::Space;

Inst* contentsOfGlobal(Context& at) {
  Inst* type = at.source.percent(15) ? at.world.word() : dataType(at);
  return fitsBuffer(type) ? type : at.world.word();
}

Inst* contentsOfBuffer(Context& at, Space space) {
  World& world = at.world;
  if (at.source.percent(30)) {
    // Two views can then reach one word by different paths.
    Inst* pair = ir::arrayType(world.word(), 2);
    return at.source.percent(65) ? pair : ir::arrayType(pair, 2);
  }
  if (space != Space::Storage || at.source.percent(65)) return contentsOfGlobal(at);
  Inst* tail = at.sometimes(Feature::Layouts, 60)
                   ? world.module.intern(Op::UnsizedType, {world.word(), world.u32(8)})
                   : ir::unsizedType(world.word());
  if (at.source.percent(65)) return tail;
  Inst* type = ir::makeStruct(world.top(), world.freshName("S"));
  for (Inst* field : {world.word(), tail})
    ir::addField(type, world.keyFor(*type, at.source), field);
  return type;
}

/// A buffer, and often a second one that is, may be, or only seems to be the same memory.
void defineBuffers(Context& at) {
  World& world = at.world;
  Inst* first = at.scope.offer(world.newBuffer("buffer", contentsOfBuffer(at, Space::Storage)));
  if (at.source.percent(15)) return;
  const Space space = at.source.percent(25) ? Space::Uniform : Space::Storage;
  Inst* contents = space == Space::Storage && at.source.percent(40) ? ir::pointeeOf(first->type())
                                                                    : contentsOfBuffer(at, space);
  Inst* second = at.scope.offer(world.newBuffer("view", contents, space));
  if (space == Space::Storage && at.source.percent(15)) second->decorate(Op::ReadOnly);
  Inst* binding = second->decoration(Op::Binding);
  Inst* number = first->decoration(Op::Binding)->operand(1);
  const std::uint32_t kind = at.source.below(16);
  if (kind < 11) binding->setOperands({world.u32(kind == 10 ? 1 : 0), number});
  if (kind >= 11 || kind == 0) first->decorate(Op::Aliased);
  if (kind >= 12 || kind == 0) second->decorate(Op::Aliased);
}

void defineGlobal(Context& at, Space space) {
  World& world = at.world;
  Inst* type = space >= Space::Input ? world.word() : contentsOfGlobal(at);
  Inst* global = ir::makeGlobal(world.module, world.freshName("global"), ir::ptrType(type, space));
  if (space >= Space::Input) global->decorate(Op::Location, {world.u32(world.freshNumber())});
  at.scope.offer(global);
}

} // namespace

void definePrivate(Context& at, Inst* type) {
  at.scope.offer(ir::makeGlobal(at.world.module, at.world.freshName("global"),
                                ir::ptrType(type, Space::Private), constantOf(at, type)));
}

void defineGlobals(Context& at) {
  const std::uint32_t kind = at.source.below(16);
  if (kind < 7) return defineBuffers(at);
  Inst* type = contentsOfGlobal(at);
  for (std::uint32_t count = at.source.between(1, 2); count > 0; --count) {
    if (kind < 14) {
      definePrivate(at, type);
    } else {
      defineGlobal(at, at.source.pick({Space::Workgroup, Space::Workgroup, Space::Push,
                                       Space::Input, Space::Output}));
    }
  }
}

void defineSpecConstant(Context& at) {
  World& world = at.world;
  Inst* type = at.source.percent(60) ? world.word() : scalarType(at);
  const bool isLength =
      type == world.word() && !world.has(Feature::Interfaces) && at.source.percent(50);
  for (std::uint32_t id = 0; id == 0 || (id == 1 && at.source.percent(50)); ++id) {
    Inst* spec = world.module.create(world.top(), Op::SpecConst, type,
                                     {isLength ? world.u32(2 + id) : constantOf(at, type)});
    spec->setName(world.freshName("spec"));
    spec->decorate(Op::SpecId, {world.u32(id)});
    at.scope.offer(spec);
    if (isLength) at.scope.lengths.push_back(spec);
  }
  world.hasOpenLengths = isLength;
}

} // namespace passproof::fuzz::aimed
