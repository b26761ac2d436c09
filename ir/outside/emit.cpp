#include "passproof/ir/outside/emit.h"

#include <spirv/unified1/spirv.hpp11>

#include "passproof/ir/constants.h"

namespace passproof::ir::outside {

Inst* emit(Builder& builder, Op op, Inst* type, const Operation& operation, InstSpan arguments) {
  std::vector<Inst*> operands{builder.module().string(spell(operation))};
  operands.insert(operands.end(), arguments.begin(), arguments.end());
  return builder.emit(op, type, operands);
}

void emitQuiet(Builder& builder, std::string note, InstSpan arguments) {
  emit(builder, Op::Effect, nullptr, Quiet{std::move(note)}, arguments);
}

void emitPromise(Builder& builder, Promise promise, InstSpan arguments) {
  emit(builder, Op::Effect, nullptr, promise, arguments);
}

void emitBarrier(Builder& builder, const Operation& barrier, std::uint64_t semantics) {
  emit(builder, Op::Barrier, nullptr, barrier, {u32Const(builder.module(), coveredBy(semantics))});
}

void emitSpirvBarrier(Builder& builder, std::optional<std::uint64_t> waitsFor, std::uint64_t scope,
                      std::uint64_t semantics) {
  const BarrierKind kind = waitsFor ? BarrierKind::Control : BarrierKind::Memory;
  emitBarrier(builder, Barrier{kind, waitsFor, {scope, semantics}}, semantics);
}

std::uint32_t coveredBy(std::uint64_t semantics) {
  const auto names = [semantics](spv::MemorySemanticsMask memory) {
    return (semantics & static_cast<std::uint32_t>(memory)) != 0;
  };
  return (names(spv::MemorySemanticsMask::WorkgroupMemory) ? kCoversWorkgroup : 0) |
         (names(spv::MemorySemanticsMask::UniformMemory) ? kCoversStorage : 0);
}

} // namespace passproof::ir::outside
