// The instructions that derivatives are written in.

#include <array>

#include "passproof/ir/slang/in/body.h"

namespace passproof::ir::slang::in {
namespace {

Value makePair(const Operation& operation) {
  return operation.values.assemble(operation.type(), operation.operands());
}

/// Of a pair, or of a pointer to one.
template <std::uint32_t kIndex> Value halfOfPair(const Operation& operation) {
  const Value pair = operation[0];
  if (pair.type->shape == Type::Shape::Pointer) return operation.values.addressOf(pair, kIndex);
  return operation.values.member(pair, kIndex);
}

Value detachValue(const Operation& operation) {
  return operation.detached(operation[0]);
}

Value firstOperand(const Operation& operation) {
  return operation[0];
}

void addElements(Values& values, const Value& value, std::optional<Value>& sum) {
  if (value.type->isList()) {
    for (const Value& member : values.members(value)) addElements(values, member, sum);
  } else if (sum) {
    sum->inst = values.context().source.spirv.arithmetic(values.builder(), spv::Op::OpFAdd,
                                                         value.type->ir, {sum->inst, value.inst});
  } else {
    sum = value;
  }
}

Value sumElements(const Operation& operation) {
  std::optional<Value> sum;
  addElements(operation.values, operation[0], sum);
  return sum.value_or(operation.values.zero(operation.type()));
}

constexpr auto kPairRules = std::to_array<Rule>({
    {"MakeDiffPair", makePair},
    {"MakeDiffRefPair", makePair},
    {"GetPrimal", halfOfPair<0>},
    {"GetPrimalRef", halfOfPair<0>},
    {"GetDifferential", halfOfPair<1>},
    {"GetDifferentialPtr", halfOfPair<1>},
    {"detachDerivative", detachValue},
    {"checkpointObj", firstOperand},
    {"loopExitValue", firstOperand},
    {"SumVectorElements", sumElements},
    {"SumMatrixElements", sumElements},
});

} // namespace

std::span<const Rule> pairRules() {
  return kPairRules;
}

} // namespace passproof::ir::slang::in
