// The instructions by which one stage gives work to another.

#include <limits>

#include "passproof/ir/constants.h"
#include "passproof/ir/outside/emit.h"
#include "passproof/ir/spirv/in/descriptors.h"
#include "passproof/ir/spirv/in/mesh.h"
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

/// A hit that does not lie on the ray, as far as that still reaches, is no event at all.
Inst* makeReporter(Stage& stage, Module& module, Inst* real) {
  Inst* func = makeFunc(atEnd(module.root()), "report", boolType(module), {real, u32Type(module)});
  Inst* nearest = makeGlobal(module, "report.nearest", ptrType(real, Space::Private),
                             floatConst(real, std::numeric_limits<double>::infinity()));
  const std::vector<Inst*> params = func->params().toVector();
  Inst* distance = params[0];
  Inst* onRay = makeBlock(atEnd(func));
  Inst* offRay = makeBlock(atEnd(func));
  Builder builder(atEnd(func->firstChild()));
  Inst* limit = builder.load(nearest);
  Inst* isOnRay =
      builder.compute(Op::FLe, {readBuiltIn(builder, spv::BuiltIn::RayTminKHR, real), distance});
  for (Inst* end : {readBuiltIn(builder, spv::BuiltIn::RayTmaxKHR, real), limit})
    isOnRay = builder.compute(Op::And, {isOnRay, builder.compute(Op::FLe, {distance, end})});
  builder.ifElse(isOnRay, onRay, offRay, offRay);
  Builder(atEnd(offRay)).ret(boolConst(module, false));

  builder.moveTo(atEnd(onRay));
  handOverRecords(stage, builder);
  callShader(builder, Handover::Intersection, params);
  Inst* isAccepted = reply(builder, boolType(module));
  builder.store(nearest, builder.select(isAccepted, distance, limit));
  builder.ret(isAccepted);
  return func;
}

void reportIntersection(Locals& locals, const Instruction& source) {
  Builder& builder = locals.builder();
  Stage& stage = locals.definitions().stage();
  Inst* distance = locals.value(source[0]);
  if (!distance->type()->is(Op::FloatType)) refuse(source, "an operand of the wrong type");
  if (stage.report == nullptr)
    stage.report = makeReporter(stage, locals.module(), distance->type());
  Inst* isAccepted = builder.call(
      stage.report, {distance, builder.bitcast(u32Type(locals.module()), locals.value(source[1]))});
  for (const Instruction* variable : locals.index().variables()) {
    if (locals.index().find(variable->result(), spv::Decoration::BuiltIn) !=
        static_cast<std::uint32_t>(spv::BuiltIn::RayTmaxKHR))
      continue;
    Inst* limit = locals.value(variable->result());
    builder.store(limit, builder.select(isAccepted, distance, builder.load(limit)));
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
  case OpIgnoreIntersectionKHR: endHit(locals, false); break;
  case OpTerminateRayNV:
  case OpTerminateRayKHR: endHit(locals, true); break;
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
