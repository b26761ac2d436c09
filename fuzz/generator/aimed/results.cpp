#include "passproof/fuzz/generator/aimed/steps.h"
#include "passproof/fuzz/generator/aimed/writer.h"
#include "passproof/ir/control.h"

namespace passproof::fuzz::aimed {
namespace {

void addToSum(Writer& at, Inst* word) {
  Inst* sum = at.currentSum();
  // The order of the terms shows, and so does how often each comes.
  if (!sum->has(ir::IsConstant) && at.source.percent(at.isInLoop ? 60 : 15)) {
    sum = at.builder.compute(Op::Mul, {sum, at.world.u32(3)});
  }
  const Op op = at.isInLoop ? Op::Add : at.source.pick({Op::Sub, Op::Sub, Op::Add, Op::Xor});
  sum = at.builder.emit(op, at.world.word(), {word, sum});
  if (at.sumVariable != nullptr) {
    at.builder.store(at.sumVariable, sum);
  } else {
    at.sum = sum;
  }
}

Inst* wordFromScalar(Writer& at, Inst* scalar) {
  World& world = at.world;
  const unsigned width = ir::bitWidth(scalar->type());
  if (width == 1) return at.builder.select(scalar, world.u32(world.freshNumber()), world.u32(0));
  if (ir::isFloatLike(scalar->type())) {
    scalar = at.builder.bitcast(ir::intType(world.module, width, false), scalar);
  }
  if (width == 64) {
    scalar = at.builder.compute(Op::Add,
                                {scalar, at.builder.compute(Op::LShr, {scalar, world.u32(32)})});
  }
  return width == 32 ? scalar : at.builder.emit(Op::UConvert, world.word(), {scalar});
}

/// Through a method that takes the value alone and gives a word, if a table has one.
void observeAbstract(Writer& at, Inst* value, Inst* type) {
  Inst* table = at.pickWhere(
      [&](const Value& it) { return it.type->is(Op::TableType) && it.type->operand(1) == type; });
  if (table == nullptr) return;
  const Inst* wanted = ir::funcType(at.world.word(), {type});
  const std::vector<ir::Member> requirements = ir::requirementsOf(table);
  const ir::Member* method = at.pickFrom(
      requirements, [&](const ir::Member& it) { return ir::resolve(it.type) == wanted; });
  if (method != nullptr) addToSum(at, at.builder.call(ir::lookup(table, method->key), {value}));
}

bool getsOwnBuffer(Writer& at, const Inst& value, Inst* type) {
  if (!at.isMain() || !fitsBuffer(type)) return false;
  // What may be loose or undefined would blur all else in the sum.
  const bool mayBlur =
      value.has(ir::MayBeUndefined) || (value.flags() & ~unsigned{ir::Volatile}) != 0;
  if (at.world.topic == Topic::Values || mayBlur) return true;
  // A store would come between the accesses that are to meet, and in a loop only the last shows.
  const bool isWord = type == at.world.word();
  return isWord ? !at.isInLoop && at.world.topic != Topic::Memory && at.source.percent(50)
                : !at.isInLoop || at.source.percent(40);
}

} // namespace

void observe(Writer& at, Inst* value) {
  Inst* type = ir::resolve(value->type());
  if (getsOwnBuffer(at, *value, type)) {
    at.builder.store(at.world.newBuffer("out", type), value);
  } else if (ir::isScalar(type)) {
    addToSum(at, wordFromScalar(at, value));
  } else if (type->is(Op::AnyType)) {
    observe(at, openExistential(at, value));
  } else if (type->is(Op::TableType) || type->is(Op::IdType)) {
    useTable(at, value);
  } else if (hasParts(type)) {
    if (type->is(Op::UnsizedType) && at.source.percent(50)) {
      addToSum(at, at.builder.emit(Op::Length, at.world.word(), {value}));
    }
    for (std::uint32_t count = at.source.pick({1U, 1U, 2U}); count > 0; --count) {
      observe(at, at.builder.extract(value, pathInto(at, value, 90)));
    }
  } else {
    observeAbstract(at, value, type);
  }
}

Inst* carrierOfSum(Writer& at, Inst* type) {
  if (ir::isScalar(type)) return scalarFromWord(at, type, at.currentSum());
  Inst* whole = operandOf(at, type);
  if (!hasParts(type) || ir::resolve(type)->is(Op::IdType) || at.source.percent(15)) return whole;
  const std::vector<Inst*> path = pathInto(at, whole, 100);
  Inst* leaf = ir::typeAtPath(type, path);
  return ir::isScalar(leaf) ? at.builder.insert(whole, carrierOfSum(at, leaf), path) : whole;
}

void guarded(Writer& at, Inst* condition, const std::function<void()>& inside) {
  Inst* terminator = at.builder.place().before;
  Inst* head = terminator->parent();
  Inst* merge = ir::splitBlock(terminator);
  Inst* arm = ir::makeBlock(ir::before(merge));
  Inst* branch = ir::Builder(ir::atEnd(head)).ifElse(condition, arm, merge, merge);
  Inst* jump = ir::Builder(ir::atEnd(arm)).br(merge);

  const Scope outer = at.scope;
  Inst* sumBefore = at.sum;
  at.builder.moveTo(ir::before(jump));
  inside();
  if (at.sum != sumBefore) {
    ir::setArguments(ir::splitEdge(branch, merge)->lastChild(), {sumBefore});
    ir::setArguments(jump, {at.sum});
    at.sum = ir::addParam(merge, at.world.word());
  }
  at.scope = outer;
  at.builder.moveTo(ir::before(terminator));
}

} // namespace passproof::fuzz::aimed
