#include "passproof/ir/spirv/in/rays.h"

#include <limits>

#include "passproof/ir/constants.h"
#include "passproof/ir/outside/emit.h"
#include "passproof/ir/spirv/in/descriptors.h"
#include "passproof/ir/spirv/in/mesh.h"
#include "passproof/ir/spirv/in/records.h"
#include "passproof/ir/types.h"

namespace passproof::ir::spirv {
namespace {

/// The other shader may read and write the buffers that this one does.
void startShader(Builder& builder, outside::Handover kind, InstSpan operands) {
  outside::emit(builder, Op::Effect, nullptr, kind, operands);
  const auto scope = static_cast<std::uint64_t>(spv::Scope::ShaderCallKHR);
  outside::emitBarrier(builder, outside::Barrier{outside::BarrierKind::Memory, {}, {scope, 0}}, 0);
}

Inst* reply(Builder& builder, Inst* type) {
  return outside::emit(builder, Op::Observe, type, outside::Handover::Reply, {});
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
  startShader(builder, outside::Handover::Intersection, params);
  Inst* isAccepted = reply(builder, boolType(module));
  builder.store(nearest, builder.select(isAccepted, distance, limit));
  builder.ret(isAccepted);
  return func;
}

} // namespace

void callShader(Builder& builder, outside::Handover kind, std::vector<Inst*> operands,
                Inst* payload) {
  constexpr std::size_t kCullMask = 2;
  operands.push_back(builder.load(payload));
  if (kind == outside::Handover::Ray) {
    if (operands.size() < 11 || operands[0]->type() != descriptorType(builder.module()))
      throw Unsupported("a ray through something that is no scene");
    usable(builder, operands[0], true);
    // Of the mask, the record's offset and stride, and the miss index, only the low bits count.
    std::size_t place = kCullMask;
    for (const std::uint64_t mask : {0xFFU, 0xFU, 0xFU, 0xFFFFU}) {
      Inst*& operand = operands[place++];
      if (!isIntLike(operand->type())) throw Unsupported("a ray with an operand of the wrong type");
      operand = builder.compute(Op::And, {operand, literal(operand->type(), mask)});
    }
  }
  startShader(builder, kind, operands);
  builder.store(payload, reply(builder, pointeeOf(payload->type())));
}

Inst* reportHit(Stage& stage, Builder& builder, Inst* distance, Inst* kind) {
  if (!distance->type()->is(Op::FloatType))
    throw Unsupported("a hit at a distance that is no float");
  if (stage.report == nullptr)
    stage.report = makeReporter(stage, builder.module(), distance->type());
  return builder.call(stage.report, {distance, builder.bitcast(u32Type(builder.module()), kind)});
}

void endHit(Stage& stage, Builder& builder, bool endsRay) {
  handOverRecords(stage, builder);
  if (endsRay) outside::emit(builder, Op::Effect, nullptr, outside::Handover::EndOfRay, {});
  builder.emit(Op::Discard, nullptr, {});
}

} // namespace passproof::ir::spirv
