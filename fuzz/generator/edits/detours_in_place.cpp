// Detours within a function.

#include <algorithm>

#include "passproof/fuzz/generator/edits/edits.h"
#include "passproof/ir/constants.h"
#include "passproof/ir/control.h"
#include "passproof/ir/generics.h"
#include "passproof/ir/types.h"

namespace passproof::fuzz::edits {
namespace {

using ir::Inst;
using ir::Op;

bool isUsedData(const Inst& inst) {
  if (!inst.parent()->is(Op::Block) || inst.uses().empty()) return false;
  const Inst* type = ir::resolve(inst.type());
  return !type->is(Op::PtrType) && !type->is(Op::FuncType) && !type->is(Op::UnsizedType);
}

/// Words are most of any program, and would crowd out the rest.
std::vector<Inst*> pickValues(Site& site, std::size_t most) {
  const bool takesWords = site.source.percent(40);
  return site.pickMany(most, [&](const Inst& inst) {
    return isUsedData(inst) && (takesWords || !ir::isLanewise(inst.op()));
  });
}

/// The body is the loop's header, so all that it defines can still be used afterwards.
void wrapInLoop(Site& site, Inst* first, Inst* end) {
  ir::Module& module = site.module;
  Inst* before = first->parent();
  Inst* header = ir::splitBlock(first);
  Inst* merge = ir::splitBlock(end);
  Inst* stay = ir::makeBlock(ir::before(merge));
  Inst* next = ir::makeBlock(ir::before(merge));
  Inst* count = ir::addParam(header, ir::u32Type(module));
  ir::Builder builder(ir::atEnd(before));
  Inst* limit = site.source.percent(70)
                    ? ir::u32Const(module, site.source.pick({0U, 1U, 1U, 2U}))
                    : builder.compute(Op::And, {newInput(builder), ir::u32Const(module, 3)});
  builder.loop(header, merge, next, {ir::u32Const(module, 0)});
  builder.moveTo(ir::atEnd(header));
  builder.ifElse(builder.compute(Op::ULt, {count, limit}), stay, merge, stay);
  ir::Builder(ir::atEnd(stay)).br(next);
  builder.moveTo(ir::atEnd(next));
  builder.br(header, {builder.compute(Op::Add, {count, ir::u32Const(module, 1)})});
}

/// Wraps the value in a few layers, and takes it out again.
Inst* throughLayers(Site& site, ir::Builder& builder, Inst* value, unsigned layers) {
  if (layers == 0) return value;
  ir::Module& module = site.module;
  Inst* type = value->type();
  const bool isClosed = type->parent()->is(Op::Module) && !ir::isCom(type);
  const std::uint32_t kind = isClosed ? site.source.below(3) : 0;
  if (kind == 2) {
    const ir::Place top = ir::atEnd(module.root());
    Inst* table = ir::makeTable(top, "boxed", ir::makeInterface(top, "Boxed"), type);
    Inst* box = throughLayers(site, builder, builder.makeAny(value, table), layers - 1);
    return builder.emit(Op::AssumeType, type, {builder.valueOf(box)});
  }
  Inst* step = ir::u32Const(module, site.source.below(2));
  Inst* whole = nullptr;
  if (kind == 0) {
    whole = builder.construct(ir::arrayType(type, 2), {value, value});
  } else {
    Inst* holder = ir::makeStruct(ir::atEnd(module.root()), "Holder");
    Inst* filler = ir::literal(ir::intType(module, site.source.pick({8U, 32U, 64U}), false), 5);
    ir::addField(holder, ir::makeKey(module, "filler"), filler->type());
    ir::addField(holder, step = ir::makeKey(module, "held"), type);
    whole = builder.construct(holder, {filler, value});
  }
  return builder.extract(throughLayers(site, builder, whole, layers - 1), {step});
}

/// A choice whose arms are empty, and pass the value or, if it is a number, a near one.
Inst* throughArms(Site& site, ir::Builder& builder, Inst* value) {
  ir::Module& module = site.module;
  Inst* other = ir::isIntLike(value->type()) && site.source.percent(70)
                    ? builder.compute(Op::Xor, {value, ir::literal(value->type(), 1)})
                    : value;
  const std::uint32_t count = site.source.between(2, 4);
  Inst* selector = count == 2
                       ? newCondition(builder)
                       : builder.compute(Op::And, {newInput(builder), ir::u32Const(module, 3)});
  Inst* head = builder.place().parent;
  Inst* merge = ir::splitBlock(builder.place().before);
  std::vector<ir::Case> arms;
  for (std::uint32_t index = 0; index < count; ++index) {
    arms.push_back({ir::u32Const(module, index), ir::makeBlock(ir::before(merge))});
    ir::Builder(ir::atEnd(arms.back().target)).br(merge, {site.source.percent(35) ? other : value});
  }
  builder.moveTo(ir::atEnd(head));
  Inst* last = arms.back().target;
  arms.pop_back();
  count == 2 ? builder.ifElse(selector, arms[0].target, last, merge)
             : builder.switchOn(selector, merge, last, arms);
  return ir::addParam(merge, value->type());
}

/// Makes an access or a division conditional. Where it is left out, it would be undefined.
void guard(Site& site, Inst* risky) {
  ir::Module& module = site.module;
  ir::Builder builder(ir::before(risky));
  Inst* condition = newCondition(builder);
  Inst* holder = risky;
  if (risky->is(Op::Load) || risky->is(Op::Store)) {
    holder = builder.address(risky->operand(0)->operand(0), risky->operand(0)->operands(1));
    risky->setOperand(0, holder);
    builder.moveTo(ir::before(holder));
  }
  Inst* safe = holder->operands().back();
  const std::uint64_t bits = holder == risky ? 0 : site.source.pick<std::uint64_t>({4, 100, ~0ULL});
  holder->setOperand(holder->operandCount() - 1,
                     builder.select(condition, safe, ir::literal(safe->type(), bits)));

  const bool returns = risky->isUsed();
  std::vector<Inst*> arguments = risky->operands();
  arguments.push_back(condition);
  std::vector<Inst*> types = arguments;
  for (Inst*& type : types) type = type->type();
  Inst* func = ir::makeFunc(ir::before(risky->scope()), "guarded",
                            returns ? risky->type() : ir::voidType(module), types);
  std::vector<Inst*> params = func->params().toVector();
  Inst* taken = ir::makeBlock(ir::atEnd(func));
  Inst* skipped = ir::makeBlock(ir::atEnd(func));
  ir::Builder(ir::atEnd(func->firstChild())).ifElse(params.back(), taken, skipped, skipped);
  ir::Builder(ir::atEnd(skipped)).ret(returns ? ir::zeroConst(risky->type()) : nullptr);
  module.replaceUses(risky, ir::Builder(ir::before(risky)).call(func, arguments));
  params.pop_back();
  risky->setOperands(params);
  risky->moveTo(ir::atEnd(taken));
  ir::Builder(ir::atEnd(taken)).ret(returns ? risky : nullptr);
}

} // namespace

Inst* newInput(ir::Builder& builder) {
  constexpr std::uint32_t kOwnSet = 3;
  ir::Module& module = builder.module();
  Inst* input =
      ir::makeGlobal(module, "extra", ir::ptrType(ir::u32Type(module), ir::Space::Storage));
  input->decorate(Op::Binding, {ir::u32Const(module, kOwnSet), ir::u32Const(module, input->id())});
  return builder.load(input);
}

Inst* newCondition(ir::Builder& builder) {
  Inst* one = ir::u32Const(builder.module(), 1);
  return builder.compute(Op::Eq, {builder.compute(Op::And, {newInput(builder), one}), one});
}

bool guardOperations(Site& site) {
  const std::vector<Inst*> risky = site.pickMany(2, [](const Inst& inst) {
    if (!inst.parent()->is(Op::Block)) return false;
    if (!inst.is(Op::Load) && !inst.is(Op::Store))
      return ir::info(inst.op()).typing == ir::Typing::Int && inst.has(ir::MayTrap);
    return inst.operand(0)->is(Op::Address) && !inst.operand(0)->operands().back()->is(Op::Key);
  });
  for (Inst* inst : risky) guard(site, inst);
  return !risky.empty();
}

bool wrapInLoops(Site& site) {
  const std::vector<Inst*> firsts = site.pickMany(site.source.between(1, 3), [](const Inst& inst) {
    return inst.parent()->is(Op::Block) && !inst.is(Op::Param) && !inst.has(ir::Terminator) &&
           !ir::isLanewise(inst.op());
  });
  for (Inst* first : firsts) {
    Inst* end = first->next();
    while (!end->has(ir::Terminator) && site.source.percent(80)) end = end->next();
    wrapInLoop(site, first, end);
  }
  return !firsts.empty();
}

bool passThroughMemory(Site& site) {
  const std::vector<Inst*> values = pickValues(site, site.source.between(1, 4));
  const bool isPart = site.source.percent(40);
  for (Inst* value : values) {
    interpose(value, [&](ir::Builder& builder) {
      if (!isPart) return builder.load(builder.var(value->type(), value));
      Inst* pair = builder.var(ir::arrayType(value->type(), 2));
      Inst* part = builder.address(pair, {ir::u32Const(site.module, 1)});
      builder.store(part, value);
      return builder.load(part);
    });
  }
  return !values.empty();
}

bool passThroughComposites(Site& site) {
  const std::vector<Inst*> values = pickValues(site, 3);
  for (Inst* value : values) {
    interpose(value, [&](ir::Builder& builder) {
      return throughLayers(site, builder, value, site.source.between(1, 5));
    });
  }
  return !values.empty();
}

bool passThroughBranches(Site& site) {
  const std::vector<Inst*> values = pickValues(site, 2);
  for (Inst* value : values) {
    interpose(value, [&](ir::Builder& builder) { return throughArms(site, builder, value); });
  }
  return !values.empty();
}

} // namespace passproof::fuzz::edits
