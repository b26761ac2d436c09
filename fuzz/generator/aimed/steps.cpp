#include "passproof/fuzz/generator/aimed/steps.h"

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

/// Changes one thing about a copy of an instruction, and keeps it as defined as it was.
void varyCopy(Writer& at, Inst* copy) {
  if (copy->is(Op::Load) || (copy->is(Op::Store) && at.source.percent(40))) {
    for (Inst* decoration : copy->decorations().toVector()) at.world.module.erase(decoration);
    copy->setFlags(0);
    qualified(at, copy);
    return;
  }
  const bool isTotal = copy->has(ir::Pure) && !copy->has(ir::MayTrap) && ir::isLanewise(copy->op());
  if (!isTotal && !copy->is(Op::Call) && !copy->is(Op::Store)) return;
  const std::size_t first = isTotal && !copy->is(Op::Math) ? 0 : 1;
  if (first == copy->operandCount()) return;
  const std::size_t index = first + at.source.below(copy->operandCount() - first);
  const std::size_t last = copy->operandCount() - 1;
  Inst* old = copy->operand(index);
  if (index != last && ir::sameType(old->type(), copy->operand(last)->type())) {
    copy->setOperand(index, copy->operand(last));
    copy->setOperand(last, old);
  } else if (isTotal && copy->has(ir::MayWrap) && at.source.percent(40)) {
    const bool isSigned = ir::isSigned(copy->type());
    Inst* lane = ir::intType(at.world.module, ir::bitWidth(copy->type()), !isSigned);
    copy->setType(ir::withLanesOf(lane, copy->type()));
  } else {
    const bool isCode = ir::resolve(old->type())->is(Op::FuncType);
    if (Inst* other = isCode ? at.pick(old->type()) : operandOf(at, old->type())) {
      copy->setOperand(index, other);
    }
    copy->moveTo(at.builder.place());
  }
}

/// Does again what was done before, or nearly that.
void repeatStep(Writer& at) {
  Inst* const* earlier = at.pickFrom(at.scope.repeatable, [](const Inst*) { return true; });
  if (earlier == nullptr) return;
  const Inst& original = **earlier;
  if (!original.has(ir::Pure) && at.source.percent(45)) storeStep(at);
  Inst* copy = ir::Cloner(at.world.module).clone(original, at.builder.place());
  if (at.source.percent(50)) varyCopy(at, copy);
  at.keep(copy);
  if (copy->type() != nullptr && !copy->type()->is(Op::VoidType)) observe(at, copy);
}

// clang-format off
constexpr auto kSteps = std::to_array<Step>({
    //                  generics dispatch arrays memory control values
    {observeStep,       {1,      2,       2,     1,     6,      0}},
    {markStep,          {0,      0,       0,     0,     6,      0}},
    {wordStep,          {1,      1,       1,     1,     5,      1}},
    {valueStep,         {1,      2,       2,     0,     2,      0}},
    {repeatStep,        {2,      2,       3,     9,     1,      3}},
    {chainStep,         {1,      0,       0,     1,     1,      36}},
    {constantChainStep, {0,      0,       0,     0,     1,      9}},
    {riskyChainStep,    {0,      0,       0,     1,     1,      4}},
    {compositeStep,     {1,      0,       2,     1,     1,      12}},
    {payloadStep,       {0,      5,       0,     0,     0,      2}},
    {lengthStep,        {1,      0,       2,     1,     1,      1}},
    {variableStep,      {1,      1,       2,     4,     4,      0}},
    {loadStep,          {1,      1,       2,     11,    4,      1}},
    {storeStep,         {1,      1,       2,     12,    4,      0}},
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

void exercise(Writer& at, Inst* subject) {
  if (subject->is(Op::Generic)) subject = instantiate(at, subject);
  if (subject == nullptr) return;
  const Inst* definition = ir::instanceOf(subject).definition;
  if (definition->is(Op::Interface)) return dispatchOn(at, subject);
  const Inst* type = ir::resolve(subject->type());
  if (type->is(Op::TypeKind)) {
    at.scope.types.push_back(subject);
    return at.source.percent(60) ? compareType(at, subject) : observe(at, operandOf(at, subject));
  }
  if (subject->is(Op::Specialize)) at.scope.offer(subject);
  if (type->is(Op::FuncType)) return callFunction(at, subject);
  if (!type->is(Op::PtrType)) return observe(at, subject);
  at.source.percent(50) ? loadThrough(at, subject) : storeThrough(at, subject);
}

} // namespace passproof::fuzz::aimed
