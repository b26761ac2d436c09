// A ray query object is 64 bits of state. Each command gives an unknown next state, and each
// question is an unknown function of the state.

#include "passproof/ir/constants.h"
#include "passproof/ir/outside/emit.h"
#include "passproof/ir/spirv/in/descriptors.h"
#include "passproof/ir/spirv/in/outside.h"
#include "passproof/ir/types.h"

namespace passproof::ir::spirv {

namespace {

/// Most questions have an answer only in some states. `operands` starts with the state.
void promiseAnswer(Builder& builder, const Instruction& source, InstSpan operands) {
  Module& module = builder.module();
  std::vector<Inst*> question(operands.begin(), operands.end());
  question.push_back(u32Const(module, static_cast<std::uint32_t>(source.opcode())));
  outside::emitPromise(builder, outside::Promise::RayQuestion, question);

  const bool isAboutCommitted = operands.size() == 2 &&
                                !outside::changesRayState(source.opcode()) &&
                                literalBits(*operands[1]) == 1;
  if (!isAboutCommitted || source.is(spv::Op::OpRayQueryGetIntersectionTypeKHR)) return;
  Inst* kind = outside::emit(
      builder, Op::Opaque, u32Type(module),
      outside::Zero{outside::RayAnswer{spv::Op::OpRayQueryGetIntersectionTypeKHR}}, operands);
  outside::emitPromise(builder, outside::Promise::RayHit,
                       {builder.compute(Op::Ne, {kind, u32Const(module, 0)})});
}

} // namespace

bool translateRayQuery(Locals& locals, const Instruction& source) {
  using enum spv::Op;
  const spv::Op opcode = source.opcode();
  const bool commands = outside::changesRayState(opcode);
  // A replay traces an empty scene, where these two are zero.
  const bool findsNothing =
      source.is(OpRayQueryProceedKHR) || source.is(OpRayQueryGetIntersectionTypeKHR);
  const bool asks = outside::hasRayAnswer(opcode);
  if (!commands && !asks) return false;

  Builder& builder = locals.builder();
  Inst* query = locals.value(source[0]);
  Inst* stateType = intType(locals.module(), 64, false);
  if (pointeeOf(query->type()) != stateType) refuse(source, "an operand that is no ray query");
  std::vector<Inst*> operands;
  if (!source.is(OpRayQueryInitializeKHR)) operands.push_back(builder.load(query));
  for (const Id id : source.from(1)) operands.push_back(locals.value(id));
  if (source.is(OpRayQueryInitializeKHR)) {
    Inst* scene = locals.value(source[1]);
    if (scene->type() != descriptorType(locals.module()))
      refuse(source, "an operand that is no scene");
    // Vulkan lets a scene differ between invocations without a decoration.
    usable(builder, scene, true);
  } else {
    promiseAnswer(builder, source, operands);
  }
  if (asks) {
    const outside::RayAnswer answer{opcode};
    const auto operation = findsNothing ? outside::Operation(outside::Zero{answer}) : answer;
    locals.bindMove(source,
                    outside::emit(builder, Op::Opaque, locals.definitions().type(source.type()),
                                  operation, operands));
  }
  if (commands) {
    builder.store(
        query, outside::emit(builder, Op::Opaque, stateType, outside::RayState{opcode}, operands));
  }
  return true;
}

} // namespace passproof::ir::spirv
