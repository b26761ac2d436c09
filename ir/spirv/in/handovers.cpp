// The instructions by which one stage gives work to another.

#include "passproof/ir/constants.h"
#include "passproof/ir/outside/emit.h"
#include "passproof/ir/spirv/in/mesh.h"
#include "passproof/ir/spirv/in/outside.h"
#include "passproof/ir/spirv/in/rays.h"
#include "passproof/ir/spirv/in/stage.h"
#include "passproof/ir/types.h"

namespace passproof::ir::spirv {
namespace {

using outside::Handover;

std::vector<Inst*> valuesOf(Locals& locals, std::span<const Id> ids) {
  std::vector<Inst*> values;
  for (const Id id : ids) values.push_back(locals.value(id));
  return values;
}

/// NVIDIA's instructions name the payload by its location.
Inst* payloadOf(Locals& locals, const Instruction& source, bool isRay) {
  using enum spv::StorageClass;
  Inst* last = locals.value(source[source.size() - 1]);
  if (last->type()->is(Op::PtrType)) return last;
  for (const Instruction* variable : locals.index().variables()) {
    const auto storage = static_cast<spv::StorageClass>((*variable)[0]);
    const bool fits = isRay ? storage == RayPayloadKHR || storage == IncomingRayPayloadKHR
                            : storage == CallableDataKHR || storage == IncomingCallableDataKHR;
    const auto location = locals.index().find(variable->result(), spv::Decoration::Location);
    if (fits && location && location == literalBits(*last)) return locals.value(variable->result());
  }
  refuse(source, "a location that no payload has");
}

void callWithPayload(Locals& locals, const Instruction& source, Handover kind) {
  Inst* payload = payloadOf(locals, source, kind == Handover::Ray);
  callShader(locals.builder(), kind, valuesOf(locals, source.from(0).first(source.size() - 1)),
             payload);
}

void reportIntersection(Locals& locals, const Instruction& source) {
  Builder& builder = locals.builder();
  Inst* distance = locals.value(source[0]);
  Inst* isAccepted =
      reportHit(locals.definitions().stage(), builder, distance, locals.value(source[1]));
  for (const Instruction* variable : locals.index().variables()) {
    if (locals.index().find(variable->result(), spv::Decoration::BuiltIn) !=
        static_cast<std::uint32_t>(spv::BuiltIn::RayTmaxKHR))
      continue;
    Inst* limit = locals.value(variable->result());
    builder.store(limit, builder.select(isAccepted, distance, builder.load(limit)));
  }
  locals.bindMove(source, isAccepted);
}

void emitMeshTasks(Locals& locals, const Instruction& source) {
  Builder& builder = locals.builder();
  std::vector<Inst*> operands = valuesOf(locals, source.from(0));
  if (operands.size() < 3) refuse(source, "too few operands");
  waitForOutputs(builder);
  // With no workgroup to start, neither the other counts nor the payload reach anything.
  Inst* starts = isFirstInvocation(builder);
  for (Inst* count : std::span(operands).first(3))
    starts = builder.compute(Op::And,
                             {starts, builder.compute(Op::Ne, {count, zeroConst(count->type())})});
  // No count may pass the device's limit.
  outside::emitQuiet(builder, "task counts", {operands[0], operands[1], operands[2]});
  if (operands.size() > 3) {
    if (!operands[3]->type()->is(Op::PtrType)) refuse(source, "an operand that is no pointer");
    operands[3] = builder.load(operands[3]);
  }
  for (Inst*& operand : operands)
    operand = builder.select(starts, operand, zeroConst(operand->type()));
  outside::emit(builder, Op::Effect, nullptr, Handover::MeshTasks, operands);
  builder.emit(Op::Discard, nullptr, {});
}

/// A clock is an input. No run shows a read that is added or dropped, but it holds a proof back.
void readClock(Locals& locals, const Instruction& source) {
  outside::emitQuiet(locals.builder(), "clock", valuesOf(locals, source.from(0)));
  locals.bindMove(source,
                  outside::emit(locals.builder(), Op::Observe,
                                locals.definitions().type(source.type()), Handover::Reply, {}));
}

void emitOrEnd(Locals& locals, const Instruction& source, bool emits) {
  Module& module = locals.module();
  Stage& stage = locals.definitions().stage();
  if (stage.model != spv::ExecutionModel::Geometry) refuse(source);
  if (stage.emit == nullptr) {
    stage.emit = makeFunc(atEnd(module.root()), "emit", voidType(module),
                          {u32Type(module), boolType(module)});
  }
  const auto stream =
      static_cast<std::uint32_t>(source.size() != 0 ? locals.settingAt(source, 0) : 0);
  // Streams have no order among them, and each takes only its own outputs. No run models that.
  if (stream != 0)
    outside::emit(locals.builder(), Op::Effect, nullptr, outside::Cooperative{"stream"}, {});
  locals.builder().call(stage.emit, {u32Const(module, stream), boolConst(module, emits)});
}

} // namespace

bool translateHandover(Locals& locals, const Instruction& source) {
  using enum spv::Op;
  switch (source.opcode()) {
  case OpTraceNV:
  case OpTraceMotionNV:
  case OpTraceRayMotionNV:
  case OpTraceRayKHR: callWithPayload(locals, source, Handover::Ray); break;
  case OpExecuteCallableNV:
  case OpExecuteCallableKHR: callWithPayload(locals, source, Handover::Callable); break;
  case OpReportIntersectionKHR: reportIntersection(locals, source); break;
  case OpIgnoreIntersectionNV:
  case OpIgnoreIntersectionKHR:
    endHit(locals.definitions().stage(), locals.builder(), false);
    break;
  case OpTerminateRayNV:
  case OpTerminateRayKHR: endHit(locals.definitions().stage(), locals.builder(), true); break;
  case OpEmitMeshTasksEXT: emitMeshTasks(locals, source); break;
  case OpSetMeshOutputsEXT:
    setMeshSize(locals.definitions().stage(), locals.builder(), locals.value(source[0]),
                locals.value(source[1]));
    break;
  case OpReadClockKHR: readClock(locals, source); break;
  case OpEmitVertex:
  case OpEmitStreamVertex: emitOrEnd(locals, source, true); break;
  case OpEndPrimitive:
  case OpEndStreamPrimitive: emitOrEnd(locals, source, false); break;
  default: return false;
  }
  return true;
}

} // namespace passproof::ir::spirv
