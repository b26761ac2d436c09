#include "passproof/fuzz/generator/aimed/steps.h"

#include <algorithm>
#include <numeric>

#include "passproof/ir/clone.h"

namespace passproof::fuzz::aimed {
namespace {

bool isData(const Value& value) {
  return !value.type->is(Op::PtrType) && !value.type->is(Op::FuncType);
}

/// After a loop, that is often a value from inside it.
void observeStep(Writer& at) {
  Inst* value =
      at.pickWhere([](const Value& it) { return isData(it) && it.inst->scope()->is(Op::Func); });
  if (value != nullptr) observe(at, value);
}

/// Shows that this place ran.
void markStep(Writer& at) {
  observe(at, at.world.u32(at.world.freshNumber()));
}

void wordStep(Writer& at) {
  const Op op = at.source.pick({Op::Add, Op::Add, Op::Sub, Op::Xor, Op::Mul});
  Inst* left = operandOf(at, at.world.word());
  Inst* result = at.keep(at.builder.compute(op, {left, operandOf(at, at.world.word())}));
  if (at.source.percent(40)) observe(at, result);
}

void valueStep(Writer& at) {
  Inst* type = dataType(at);
  Inst* value = at.source.percent(40) ? eitherOf(at, type) : freshValue(at, type);
  if (at.source.percent(40)) observe(at, value);
}

/// Swaps two operands of one type, or gives the instruction another operand.
void varyOperand(Writer& at, Inst* copy, std::size_t first) {
  if (first == copy->operandCount()) return;
  const std::size_t index = first + at.source.below(copy->operandCount() - first);
  const std::size_t last = copy->operandCount() - 1;
  Inst* old = copy->operand(index);
  if (index != last && ir::sameType(old->type(), copy->operand(last)->type())) {
    copy->setOperand(index, copy->operand(last));
    copy->setOperand(last, old);
    return;
  }
  const bool isCode = ir::resolve(old->type())->is(Op::FuncType);
  if (Inst* other = isCode ? at.pick(old->type()) : operandOf(at, old->type())) {
    copy->setOperand(index, other);
  }
  copy->moveTo(at.builder.place());
}

/// Changes one thing about a copy of an instruction, but nothing that could make it trap.
void varyCopy(Writer& at, Inst* copy) {
  if (copy->is(Op::Load) || (copy->is(Op::Store) && at.source.percent(40))) {
    for (Inst* decoration : copy->decorations().toVector()) at.world.module.erase(decoration);
    copy->setFlags(0);
    qualified(at, copy);
    return;
  }
  if (copy->is(Op::Call) || copy->is(Op::Store) || copy->is(Op::Math))
    return varyOperand(at, copy, 1);
  if (!ir::isLanewise(copy->op()) && !copy->is(Op::Select)) return;
  Inst* type = copy->type();
  const ir::Typing typing = ir::info(copy->op()).typing;
  if (typing == ir::Typing::IntToInt) {
    copy->setType(ir::withLanesOf(integerType(at), type));
  } else if (typing <= ir::Typing::Shift && ir::isIntLike(type) && at.source.percent(20)) {
    copy->setType(ir::withLanesOf(
        ir::intType(at.world.module, ir::bitWidth(type), !ir::isSigned(type)), type));
  } else if (copy->flags() != 0) {
    copy->setFlags(0);
  } else if (!copy->has(ir::MayTrap)) {
    varyOperand(at, copy, 0);
  }
}

/// Does again what was done before, or nearly that.
void repeatStep(Writer& at) {
  const bool wantsCall = at.source.percent(50);
  Inst* const* earlier = at.pickFrom(
      at.scope.repeatable, [&](const Inst* it) { return !wantsCall || it->is(Op::Call); });
  if (earlier != nullptr) repeat(at, **earlier, 40);
}

/// Two operations that are nearly the same.
void twinStep(Writer& at) {
  chainStep(at);
  repeat(at, *at.scope.repeatable.back(), 90);
}

// clang-format off
constexpr auto kSteps = std::to_array<Step>({
    //                  generics dispatch arrays memory control values
    {observeStep,       {1,      2,       2,     1,     6,      0}},
    {markStep,          {0,      0,       0,     0,     6,      0}},
    {wordStep,          {1,      1,       1,     1,     5,      1}},
    {valueStep,         {1,      2,       2,     0,     2,      0}},
    {repeatStep,        {2,      2,       3,     10,    1,      1}},
    {twinStep,          {0,      0,       0,     5,     0,      2}},
    {chainStep,         {1,      0,       0,     0,     1,      20}},
    {constantChainStep, {0,      0,       0,     0,     1,      10}},
    {riskyChainStep,    {0,      0,       0,     1,     1,      7}},
    {compositeStep,     {1,      0,       2,     1,     1,      20}},
    {payloadStep,       {0,      5,       0,     0,     0,      2}},
    {lengthStep,        {1,      0,       2,     1,     1,      1}},
    {indirectIndexStep, {1,      0,       5,     0,     0,      0}},
    {variableStep,      {1,      1,       2,     4,     4,      0}},
    {interferenceStep,  {0,      0,       1,     12,    1,      0}},
    {loadStep,          {1,      1,       2,     8,     4,      1}},
    {storeStep,         {1,      1,       2,     8,     4,      0}},
    {outsideStep,       {0,      0,       0,     2,     1,      0}},
    {callStep,          {12,     5,       16,    9,     4,      1}},
    {recursionStep,     {8,      4,       8,     8,     8,      0}},
    {tableStep,         {4,      7,       2,     2,     2,      1}},
    {dispatchStep,      {1,      10,      1,     1,     3,      6}},
    {typeTestStep,      {4,      4,       0,     0,     0,      1}},
    {optionalStep,      {0,      2,       0,     0,     0,      1}},
});
// clang-format on

} // namespace

std::span<const Step> allSteps() {
  return kSteps;
}

void writeStep(Writer& at) {
  const std::vector<unsigned>& weights = at.world.stepWeights;
  const unsigned total = std::accumulate(weights.begin(), weights.end(), 0U);
  if (total == 0) return markStep(at);
  unsigned ticket = at.source.byte() * total / 256;
  std::size_t index = 0;
  for (; ticket >= weights[index]; ++index) ticket -= weights[index];
  kSteps.at(index).write(at);
}

void repeat(Writer& at, const Inst& original, unsigned variedPercent) {
  // What a call touches is behind an argument, or in a global.
  const bool wantsGlobal = at.source.percent(40);
  const std::vector<Inst*> operands = original.operands();
  Inst* pointer = original.has(ir::Pure) ? nullptr : at.pickWhere([&](const Value& it) {
    return wantsGlobal ? it.inst->is(Op::Global)
                       : it.type->is(Op::PtrType) && std::ranges::count(operands, it.inst) != 0;
  });
  if (pointer != nullptr && at.source.percent(65)) storeThrough(at, pointer);
  Inst* copy = ir::Cloner(at.world.module).clone(original, at.builder.place());
  if (at.source.percent(variedPercent)) varyCopy(at, copy);
  at.keep(copy);
  if (copy->type() != nullptr && !copy->type()->is(Op::VoidType)) observe(at, copy);
  if (pointer != nullptr && copy->is(Op::Call) && at.source.percent(60)) loadThrough(at, pointer);
}

void exercise(Writer& at, Inst* subject) {
  if (subject->is(Op::Generic)) subject = instantiate(at, subject);
  if (subject == nullptr) return;
  const Inst* definition = ir::instanceOf(subject).definition;
  if (definition->is(Op::Interface)) return dispatchOn(at, subject);
  const Inst* type = ir::resolve(subject->type());
  if (type->is(Op::TypeKind)) {
    at.scope.types.push_back(subject);
    if (subject->is(Op::ArrayType) && at.source.percent(30))
      return measureInCallee(at, operandOf(at, subject));
    if (at.source.percent(45)) return compareType(at, subject);
    observe(at, operandOf(at, subject));
    Inst* sibling = subject->is(Op::Specialize) ? instantiate(at, subject->operand(0)) : nullptr;
    if (sibling != nullptr && sibling != subject) observe(at, operandOf(at, sibling));
    return;
  }
  if (subject->is(Op::Specialize)) at.scope.offer(subject);
  if (type->is(Op::FuncType)) return callFunction(at, subject);
  if (type->is(Op::ArrayType) && at.source.percent(8)) indirectIndexStep(at);
  if (!type->is(Op::PtrType)) return observe(at, subject);
  const bool hasRival = subject->is(Op::Param) && at.pickWhere([&](const Value& it) {
    return it.inst != subject && it.type->is(Op::PtrType) &&
           ir::spaceOf(it.type) == ir::spaceOf(subject->type());
  }) != nullptr;
  if (at.source.percent(hasRival ? 55 : (at.world.topic == Topic::Memory ? 35 : 10)))
    return accessTwice(at, subject);
  at.source.percent(50) ? loadThrough(at, subject) : storeThrough(at, subject);
}

} // namespace passproof::fuzz::aimed
