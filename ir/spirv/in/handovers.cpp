// The instructions by which one stage gives work to another.

#include "passproof/ir/constants.h"
#include "passproof/ir/outside/emit.h"
#include "passproof/ir/spirv/in/descriptors.h"
#include "passproof/ir/spirv/in/outside.h"
#include "passproof/ir/spirv/in/records.h"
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

/// The other shader may read and write the buffers that this one does.
void callShader(Builder& builder, Handover kind, InstSpan operands) {
  outside::emit(builder, Op::Effect, nullptr, kind, operands);
  const auto scope = static_cast<std::uint64_t>(spv::Scope::ShaderCallKHR);
  outside::emitBarrier(builder, outside::Barrier{outside::BarrierKind::Memory, {}, {scope, 0}}, 0);
}

Inst* reply(Builder& builder, Inst* type) {
  return outside::emit(builder, Op::Observe, type, Handover::Reply, {});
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
  constexpr std::size_t kCullMask = 2;
  Builder& builder = locals.builder();
  Inst* payload = payloadOf(locals, source, kind == Handover::Ray);
  std::vector<Inst*> operands = valuesOf(locals, source.from(0));
  operands.back() = builder.load(payload);
  if (kind == Handover::Ray) {
    if (operands.size() < 11 || operands[0]->type() != descriptorType(locals.module()))
      refuse(source, "an operand that is no scene");
    usable(builder, operands[0], true);
    // Of the mask, the record's offset and stride, and the miss index, only the low bits count.
    std::size_t place = kCullMask;
    for (const std::uint64_t mask : {0xFFU, 0xFU, 0xFU, 0xFFFFU}) {
      Inst*& operand = operands[place++];
      if (!isIntLike(operand->type())) refuse(source, "an operand of the wrong type");
      operand = builder.compute(Op::And, {operand, literal(operand->type(), mask)});
    }
  }
  callShader(builder, kind, operands);
  builder.store(payload, reply(builder, pointeeOf(payload->type())));
}

void reportIntersection(Locals& locals, const Instruction& source) {
  Builder& builder = locals.builder();
  handOverRecords(locals.definitions().stage(), builder);
  callShader(builder, Handover::Intersection, valuesOf(locals, source.from(0)));
  Inst* isAccepted = reply(builder, boolType(locals.module()));
  for (const Instruction* variable : locals.index().variables()) {
    if (locals.index().find(variable->result(), spv::Decoration::BuiltIn) !=
        static_cast<std::uint32_t>(spv::BuiltIn::RayTmaxKHR))
      continue;
    Inst* limit = locals.value(variable->result());
    builder.store(limit, builder.select(isAccepted, locals.value(source[0]), builder.load(limit)));
  }
  locals.bindMove(source, isAccepted);
}

/// An ignored hit is a discarded one. A ray that is ended has one more effect.
void endHit(Locals& locals, bool endsRay) {
  Builder& builder = locals.builder();
  handOverRecords(locals.definitions().stage(), builder);
  if (endsRay) outside::emit(builder, Op::Effect, nullptr, Handover::EndOfRay, {});
  builder.emit(Op::Discard, nullptr, {});
}

void emitMeshTasks(Locals& locals, const Instruction& source) {
  Builder& builder = locals.builder();
  std::vector<Inst*> operands = valuesOf(locals, source.from(0));
  waitForOutputs(builder);
  if (operands.size() > 3) {
    if (!operands[3]->type()->is(Op::PtrType)) refuse(source, "an operand that is no pointer");
    operands[3] = builder.load(operands[3]);
  }
  outside::emit(builder, Op::Effect, nullptr, Handover::MeshTasks, operands);
  builder.emit(Op::Discard, nullptr, {});
}

/// A clock is an input. No run shows a read that is added or dropped, but it holds a proof back.
void readClock(Locals& locals, const Instruction& source) {
  outside::emitQuiet(locals.builder(), "clock", valuesOf(locals, source.from(0)));
  locals.bindMove(source, reply(locals.builder(), locals.definitions().type(source.type())));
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
  case OpIgnoreIntersectionKHR: endHit(locals, false); break;
  case OpTerminateRayNV:
  case OpTerminateRayKHR: endHit(locals, true); break;
  case OpEmitMeshTasksEXT: emitMeshTasks(locals, source); break;
  case OpSetMeshOutputsEXT:
    outside::emit(locals.builder(), Op::Effect, nullptr, Handover::MeshSize,
                  valuesOf(locals, source.from(0)));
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
