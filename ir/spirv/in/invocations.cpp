// What depends on the invocations around this one: derivatives, subgroup operations,
// interpolation and helpers.

#include <array>
#include <utility>

#include "passproof/ir/constants.h"
#include "passproof/ir/outside/emit.h"
#include "passproof/ir/spirv/in/outside.h"
#include "passproof/ir/spirv/names.h"
#include "passproof/ir/spirv/operands.h"
#include "passproof/ir/types.h"

namespace passproof::ir::spirv {
namespace {

constexpr auto kInterpolations = std::to_array<std::pair<std::uint32_t, outside::InterpolateAt>>({
    {GLSLstd450InterpolateAtCentroid, outside::InterpolateAt::Centroid},
    {GLSLstd450InterpolateAtSample, outside::InterpolateAt::Sample},
    {GLSLstd450InterpolateAtOffset, outside::InterpolateAt::Offset},
});

Inst* translateCollective(Locals& locals, const Instruction& source) {
  const std::optional<std::size_t> kindAt = groupOperationAt(source.opcode());
  outside::Subgroup subgroup{source.opcode()};
  if (kindAt) subgroup.group = source[*kindAt];
  std::vector<Inst*> operands;
  for (std::size_t index = 0; index < source.size(); ++index) {
    if (index != kindAt) operands.push_back(locals.value(source[index]));
  }
  Inst* type = locals.definitions().type(source.type());
  outside::Operation operation = subgroup;
  if (outside::isDerivative(source.opcode())) operation = outside::Derivative{source.opcode()};
  return outside::emit(locals.builder(), Op::Collective, type, operation, operands);
}

std::optional<outside::InterpolateAt> interpolationOf(const Index& index,
                                                      const Instruction& source) {
  if (!source.is(spv::Op::OpExtInst)) return std::nullopt;
  for (const auto& [number, at] : kInterpolations) {
    if (source[1] == number && index.instructionSet(source[0]) == InstructionSet::Glsl) return at;
  }
  return std::nullopt;
}

/// A function of which input it is, not of that input's value.
Inst* interpolate(Locals& locals, const Instruction& source, outside::InterpolateAt at) {
  using enum spv::Op;
  std::vector<Inst*> operands;
  for (const Id id : source.from(3)) operands.push_back(locals.value(id));
  const Instruction* origin = &locals.originalOf(source[2]);
  // Until it is legalised, HLSL names the input by a load of it.
  if (origin->is(OpLoad)) origin = &locals.originalOf((*origin)[0]);
  for (; origin->is(OpAccessChain) || origin->is(OpInBoundsAccessChain);
       origin = &locals.originalOf((*origin)[0])) {
    auto place = operands.begin();
    for (const Id id : origin->from(1)) place = operands.insert(place, locals.value(id)) + 1;
  }
  const Index& index = locals.index();
  const auto location = index.find(origin->result(), spv::Decoration::Location);
  if (!origin->is(OpVariable) || !location ||
      static_cast<spv::StorageClass>((*origin)[0]) != spv::StorageClass::Input) {
    refuse(source, glslName(source[1]) + " of what is no input variable with a Location");
  }
  const std::uint32_t component =
      index.find(origin->result(), spv::Decoration::Component).value_or(0);
  return outside::emit(locals.builder(), Op::Opaque, locals.definitions().type(source.type()),
                       outside::Interpolation{at, *location, component}, operands);
}

void demote(Locals& locals) {
  Builder& builder = locals.builder();
  Inst* yes = boolConst(locals.module(), true);
  builder.emit(Op::Demote, nullptr, {});
  builder.store(locals.definitions().demotedFlag(), yes);
  // Only a volatile read of the built-in is sure to see the change.
  const Id helper = locals.index().helperInvocation();
  if (helper != 0 && locals.index().has(helper, spv::Decoration::Volatile)) {
    builder.store(locals.value(helper), yes);
  }
}

Inst* isHelper(Locals& locals) {
  Builder& builder = locals.builder();
  Inst* atFirst = outside::emit(builder, Op::Opaque, boolType(locals.module()),
                                outside::Zero{outside::Condition::StartsAsHelper}, {});
  return builder.compute(Op::Or, {atFirst, builder.load(locals.definitions().demotedFlag())});
}

} // namespace

bool translateInvocations(Locals& locals, const Instruction& source) {
  using enum spv::Op;
  if (source.is(OpDemoteToHelperInvocation)) {
    demote(locals);
  } else if (source.is(OpIsHelperInvocationEXT)) {
    locals.bindMove(source, isHelper(locals));
  } else if (outside::isDerivative(source.opcode()) ||
             outside::isSubgroupOperation(source.opcode())) {
    locals.bindMove(source, translateCollective(locals, source));
  } else if (const auto at = interpolationOf(locals.index(), source)) {
    locals.bindMove(source, interpolate(locals, source, *at));
  } else {
    return false;
  }
  return true;
}

} // namespace passproof::ir::spirv
