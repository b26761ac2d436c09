// Barriers, atomics, subgroup operations, and how accesses are shared.

#include "passproof/ir/spirv/out/invocations.h"

#include "passproof/ir/constants.h"
#include "passproof/ir/outside/contracts.h"
#include "passproof/ir/outside/sharing.h"
#include "passproof/ir/spirv/operands.h"
#include "passproof/ir/spirv/out/code.h"
#include "passproof/ir/spirv/out/reach.h"
#include "passproof/ir/types.h"
#include "passproof/ir/walk.h"
#include <algorithm>

namespace passproof::ir::spirv {
namespace {

using outside::AtomicKind;
using outside::BarrierKind;
using outside::Sharing;

outside::Operation operationOf(const Inst& inst) {
  return outside::parse(inst.operand(0)->name()).operation;
}

struct AtomicSpelling {
  spv::Op opcode;
  std::size_t values = 1;
};

std::optional<AtomicSpelling> spellingOfAtomic(const outside::Atomic& atomic) {
  using enum spv::Op;
  switch (std::get<AtomicKind>(atomic.kind)) {
  case AtomicKind::Load: return {{OpAtomicLoad, 0}};
  case AtomicKind::Store: return {{OpAtomicStore}};
  case AtomicKind::Exchange: return {{OpAtomicExchange}};
  case AtomicKind::Compare: return {{OpAtomicCompareExchange, 2}};
  case AtomicKind::Add: return {{OpAtomicIAdd}};
  case AtomicKind::Sub: return {{OpAtomicISub}};
  case AtomicKind::SMin: return {{OpAtomicSMin}};
  case AtomicKind::UMin: return {{OpAtomicUMin}};
  case AtomicKind::SMax: return {{OpAtomicSMax}};
  case AtomicKind::UMax: return {{OpAtomicUMax}};
  case AtomicKind::And: return {{OpAtomicAnd}};
  case AtomicKind::Or: return {{OpAtomicOr}};
  case AtomicKind::Xor: return {{OpAtomicXor}};
  case AtomicKind::FAdd:
  case AtomicKind::FMin:
  case AtomicKind::FMax: break;
  }
  return std::nullopt;
}

bool isComplete(const outside::Ordering& ordering) {
  return ordering.scope && ordering.semantics;
}

bool canSpell(const Inst& inst, const outside::Atomic& atomic) {
  const std::optional<AtomicSpelling> spelling = spellingOfAtomic(atomic);
  return spelling && inst.is(Op::Atomic) && inst.operandCount() == 2 + spelling->values &&
         isComplete(atomic.ordering) &&
         atomic.unequal.has_value() == outside::is(atomic, AtomicKind::Compare) &&
         isIntLike(inst.type()) && bitWidth(inst.type()) >= 32 &&
         !(outside::is(atomic, AtomicKind::Store) && inst.isUsed());
}

bool canSpell(const Inst& inst, const outside::Barrier& barrier) {
  if (!inst.is(Op::Barrier)) return false;
  switch (barrier.kind) {
  case BarrierKind::Control: return barrier.waitsFor && isComplete(barrier.ordering);
  case BarrierKind::Memory: return isComplete(barrier.ordering);
  // The atomic's own semantics say as much.
  case BarrierKind::BeforeAtomic: return inst.next()->is(Op::Atomic);
  case BarrierKind::AfterAtomic:
    return inst.previous() != nullptr && inst.previous()->is(Op::Atomic);
  case BarrierKind::BeginInterlock:
  case BarrierKind::EndInterlock: break;
  }
  return false;
}

/// Unset for the opcodes of extensions.
std::optional<spv::Capability> subgroupCapability(const outside::Subgroup& subgroup) {
  using enum spv::Op;
  using spv::Capability;
  const spv::Op opcode = subgroup.opcode;
  if (opcode > OpGroupNonUniformQuadSwap) return std::nullopt;
  if (opcode >= OpGroupNonUniformQuadBroadcast) return Capability::GroupNonUniformQuad;
  if (subgroup.group == word(spv::GroupOperation::ClusteredReduce))
    return Capability::GroupNonUniformClustered;
  if (opcode >= OpGroupNonUniformIAdd) return Capability::GroupNonUniformArithmetic;
  if (opcode >= OpGroupNonUniformShuffleUp) return Capability::GroupNonUniformShuffleRelative;
  if (opcode >= OpGroupNonUniformShuffle) return Capability::GroupNonUniformShuffle;
  if (opcode >= OpGroupNonUniformBroadcast) return Capability::GroupNonUniformBallot;
  return opcode >= OpGroupNonUniformAll ? Capability::GroupNonUniformVote
                                        : Capability::GroupNonUniform;
}

bool canSpell(const Inst& inst, const outside::Subgroup& subgroup) {
  return inst.is(Op::Collective) && inst.operandCount() > 1 && subgroupCapability(subgroup) &&
         subgroup.group.has_value() == groupOperationAt(subgroup.opcode).has_value();
}

bool hasSpelling(const Inst& inst) {
  if (inst.operandCount() == 0) return false;
  const auto [operation, unread] = outside::parse(inst.operand(0)->name());
  if (!unread.empty()) return false;
  if (const auto* atomic = std::get_if<outside::Atomic>(&operation)) return canSpell(inst, *atomic);
  if (const auto* barrier = std::get_if<outside::Barrier>(&operation))
    return canSpell(inst, *barrier);
  if (const auto* group = std::get_if<outside::Subgroup>(&operation)) return canSpell(inst, *group);
  return std::holds_alternative<outside::Promise>(operation) && inst.is(Op::Effect);
}

/// Whether some access through this pointer, or into it, is ordered with other invocations.
bool hasSharedAccess(const Inst& pointer) {
  return std::ranges::any_of(pointer.users(), [](const Inst* user) {
    if (user->is(Op::Address)) return hasSharedAccess(*user);
    return (user->is(Op::Load) || user->is(Op::Store)) &&
           outside::sharingOf(*user) != outside::Sharing::Private;
  });
}

spv::Scope scopeOf(Sharing sharing) {
  if (sharing == Sharing::Subgroup) return spv::Scope::Subgroup;
  return sharing == Sharing::Workgroup ? spv::Scope::Workgroup : spv::Scope::QueueFamily;
}

} // namespace

void requireSpelling(const Inst& inst) {
  if (!hasSpelling(inst)) cannotEmit("an operation that the IR knows only by name", inst);
}

bool contractSays(const Inst& entry, std::string_view subject, std::string_view word) {
  return std::ranges::any_of(entry.decorations().toVector(), [&](const Inst* mark) {
    return mark->is(Op::Contract) && mark->operand(0)->name() == subject &&
           outside::hasWord(mark->operand(1)->name(), word);
  });
}

/// It holds for every access to the buffer, and to order more is always right.
bool needsCoherent(const Inst& buffer) {
  if (hasSharedAccess(buffer)) return true;
  const Inst* binding = buffer.decoration(Op::Binding);
  if (binding == nullptr) return false;
  const std::string key = std::to_string(knownBits(*binding->operand(0))) + "." +
                          std::to_string(knownBits(*binding->operand(1)));
  return std::ranges::any_of(buffer.module().roots(), [&](const Inst* entry) {
    return contractSays(*entry, key, "coherent");
  });
}

bool meetsOtherInvocations(const Inst& inst) {
  std::vector<const Inst*> reached{&inst};
  for (std::size_t next = 0; next < reached.size(); ++next) {
    const Inst& current = *reached[next];
    if (current.is(Op::Barrier) || current.is(Op::Collective)) return true;
    if (!current.is(Op::Call)) continue;
    for (const Inst* inner : descendants(*current.operand(0))) {
      const bool matters = inner->is(Op::Call) || info(inner->op()).typing == Typing::External;
      if (matters && std::ranges::count(reached, inner) == 0) reached.push_back(inner);
    }
  }
  return false;
}

Id CodeWriter::setting(const Inst& place, std::uint64_t number) {
  return declarations_.constant(u32Const(place.module(), word(number)));
}

Id CodeWriter::memoryScope(const Inst& place, std::uint64_t scope) {
  if (scope == word(spv::Scope::Subgroup)) writer_.require(spv::Capability::GroupNonUniform);
  if (scope == word(spv::Scope::Device) && writer_.hasVulkanModel()) {
    writer_.require(spv::Capability::VulkanMemoryModelDeviceScope);
  }
  return setting(place, scope);
}

Words CodeWriter::withMemoryOperands(Words operands, const Inst& access) {
  using Mask = spv::MemoryAccessMask;
  const Space space = spaceOf(access.operand(0)->type());
  // In the older model, the declaration says how an access is shared.
  const bool saysSharing =
      writer_.hasVulkanModel() && (space == Space::Workgroup || space == Space::Storage);
  const Sharing sharing = saysSharing ? outside::sharingOf(access) : Sharing::Private;

  std::uint32_t mask = access.has(Volatile) ? word(Mask::Volatile) : 0;
  if (sharing != Sharing::Private) mask |= word(Mask::NonPrivatePointer);
  if (sharing >= Sharing::Subgroup) {
    mask |= word(access.is(Op::Store) ? Mask::MakePointerAvailable : Mask::MakePointerVisible);
  }
  if (mask != 0) operands.push_back(mask);
  if (sharing >= Sharing::Subgroup) operands.push_back(memoryScope(access, word(scopeOf(sharing))));
  return operands;
}

void CodeWriter::barrier(const Inst& inst) {
  const auto barrier = std::get<outside::Barrier>(operationOf(inst));
  const bool waits = barrier.kind == BarrierKind::Control;
  if (!waits && barrier.kind != BarrierKind::Memory) return;
  Words operands{memoryScope(inst, *barrier.ordering.scope),
                 setting(inst, *barrier.ordering.semantics)};
  if (waits) operands.insert(operands.begin(), memoryScope(inst, *barrier.waitsFor));
  append(*code_, waits ? spv::Op::OpControlBarrier : spv::Op::OpMemoryBarrier, operands);
}

Id CodeWriter::atomic(const Inst& inst) {
  const auto atomic = std::get<outside::Atomic>(operationOf(inst));
  const spv::Op opcode = spellingOfAtomic(atomic)->opcode;
  if (bitWidth(inst.type()) == 64) writer_.require(spv::Capability::Int64Atomics);
  const Id type = declarations_.type(inst.type());

  Words operands{accessChain(pointer(inst.operand(1))), memoryScope(inst, *atomic.ordering.scope),
                 setting(inst, *atomic.ordering.semantics)};
  if (atomic.unequal) operands.push_back(setting(inst, *atomic.unequal));
  for (Inst* operand : inst.operands(2)) {
    // The IR lets signedness differ.
    operands.push_back(convert(value(operand), declarations_.shape(operand->type()),
                               declarations_.shape(inst.type()), inst));
  }
  if (opcode != spv::Op::OpAtomicStore) return emit(opcode, type, operands);
  append(*code_, opcode, operands);
  return 0;
}

Id CodeWriter::collective(const Inst& inst) {
  const auto subgroup = std::get<outside::Subgroup>(operationOf(inst));
  writer_.require(*subgroupCapability(subgroup));
  Words operands = valuesOf(inst.operands(1));
  // It follows the scope.
  if (subgroup.group) operands.insert(operands.begin() + 1, word(*subgroup.group));
  return emit(subgroup.opcode, declarations_.type(inst.type()), operands);
}

} // namespace passproof::ir::spirv
