#include "passproof/ir/outside/operation.h"

#include <spirv/unified1/spirv.hpp11>

namespace passproof::ir::outside {
namespace {

bool liesBetween(spv::Op opcode, spv::Op first, spv::Op last) {
  return opcode >= first && opcode <= last;
}

} // namespace

bool is(const Atomic& atomic, AtomicKind kind) {
  const auto* known = std::get_if<AtomicKind>(&atomic.kind);
  return known != nullptr && *known == kind;
}

bool hasCondition(Promise promise) {
  return promise <= Promise::RayHit;
}

bool isMemoryOnly(BarrierKind kind) {
  switch (kind) {
  case BarrierKind::Memory:
  case BarrierKind::BeforeAtomic:
  case BarrierKind::AfterAtomic: return true;
  case BarrierKind::Control:
  case BarrierKind::BeginInterlock:
  case BarrierKind::EndInterlock: break;
  }
  return false;
}

unsigned axesOf(Dimension dimension) {
  switch (dimension) {
  case Dimension::Line:
  case Dimension::Buffer: return 1;
  case Dimension::Plane:
  case Dimension::Rect:
  case Dimension::Subpass: return 2;
  case Dimension::Volume:
  case Dimension::Cube: break;
  }
  return 3;
}

bool isDerivative(spv::Op opcode) {
  return liesBetween(opcode, spv::Op::OpDPdx, spv::Op::OpFwidthCoarse);
}

bool isSubgroupOperation(spv::Op opcode) {
  using enum spv::Op;
  return liesBetween(opcode, OpGroupNonUniformElect, OpGroupNonUniformQuadSwap) ||
         liesBetween(opcode, OpSubgroupBallotKHR, OpSubgroupFirstInvocationKHR) ||
         liesBetween(opcode, OpSubgroupAllKHR, OpSubgroupReadInvocationKHR);
}

bool hasRayAnswer(spv::Op opcode) {
  using enum spv::Op;
  return opcode == OpRayQueryProceedKHR || opcode == OpRayQueryGetIntersectionTypeKHR ||
         liesBetween(opcode, OpRayQueryGetRayTMinKHR, OpRayQueryGetIntersectionWorldToObjectKHR);
}

bool changesRayState(spv::Op opcode) {
  return liesBetween(opcode, spv::Op::OpRayQueryInitializeKHR, spv::Op::OpRayQueryProceedKHR);
}

} // namespace passproof::ir::outside
