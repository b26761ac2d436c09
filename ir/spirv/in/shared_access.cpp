// Barriers and atomics.

#include <algorithm>
#include <array>
#include <utility>

#include "passproof/ir/constants.h"
#include "passproof/ir/outside/emit.h"
#include "passproof/ir/spirv/in/addresses.h"
#include "passproof/ir/spirv/in/outside.h"
#include "passproof/ir/spirv/in/promises.h"
#include "passproof/ir/spirv/in/stage.h"
#include "passproof/ir/types.h"

namespace passproof::ir::spirv {
namespace {

using outside::AtomicKind;
using outside::BarrierKind;

constexpr auto kAtomicKinds = std::to_array<std::pair<spv::Op, AtomicKind>>({
    {spv::Op::OpAtomicLoad, AtomicKind::Load},
    {spv::Op::OpAtomicStore, AtomicKind::Store},
    {spv::Op::OpAtomicExchange, AtomicKind::Exchange},
    {spv::Op::OpAtomicCompareExchange, AtomicKind::Compare},
    {spv::Op::OpAtomicIIncrement, AtomicKind::Add},
    {spv::Op::OpAtomicIDecrement, AtomicKind::Sub},
    {spv::Op::OpAtomicIAdd, AtomicKind::Add},
    {spv::Op::OpAtomicISub, AtomicKind::Sub},
    {spv::Op::OpAtomicSMin, AtomicKind::SMin},
    {spv::Op::OpAtomicUMin, AtomicKind::UMin},
    {spv::Op::OpAtomicSMax, AtomicKind::SMax},
    {spv::Op::OpAtomicUMax, AtomicKind::UMax},
    {spv::Op::OpAtomicAnd, AtomicKind::And},
    {spv::Op::OpAtomicOr, AtomicKind::Or},
    {spv::Op::OpAtomicXor, AtomicKind::Xor},
    {spv::Op::OpAtomicFAddEXT, AtomicKind::FAdd},
    {spv::Op::OpAtomicFMinEXT, AtomicKind::FMin},
    {spv::Op::OpAtomicFMaxEXT, AtomicKind::FMax},
});

void addBarrier(Locals& locals, BarrierKind kind, std::uint64_t semantics = 0) {
  outside::emitBarrier(locals.builder(), outside::Barrier{kind}, semantics);
}

void translateBarrier(Locals& locals, const Instruction& source) {
  const bool waits = source.is(spv::Op::OpControlBarrier);
  const auto waitsFor = waits ? std::optional(locals.settingAt(source, 0)) : std::nullopt;
  // There a barrier orders the outputs, whatever its operands say.
  if (waits && locals.definitions().stage().model == spv::ExecutionModel::TessellationControl)
    waitForOutputs(locals.builder());
  const std::uint64_t scope = locals.settingAt(source, waits ? 1 : 0);
  outside::emitSpirvBarrier(locals.builder(), waitsFor, scope,
                            locals.settingAt(source, waits ? 2 : 1));
}

void translateAtomic(Locals& locals, Pointers& pointers, const Instruction& source,
                     AtomicKind kind) {
  using enum spv::Op;
  const std::uint64_t scope = locals.settingAt(source, 1);
  const std::uint64_t semantics = locals.settingAt(source, 2);
  const bool compares = source.is(OpAtomicCompareExchange);
  outside::Atomic atomic{kind, {scope, semantics}};
  if (compares) atomic.unequal = locals.settingAt(source, 3);
  std::vector<Inst*> arguments;
  for (const Id id : source.from(compares ? 4 : 3)) arguments.push_back(locals.value(id));
  if (source.is(OpAtomicIIncrement) || source.is(OpAtomicIDecrement)) {
    Inst* type = locals.definitions().type(source.type());
    if (!type->is(Op::IntType)) refuse(source, "a result of the wrong type");
    arguments.push_back(literal(type, 1));
  }

  // One that orders other memory too is a barrier for that.
  const bool orders = outside::coveredBy(semantics) != 0;
  if (orders) addBarrier(locals, BarrierKind::BeforeAtomic, semantics);
  Inst* result = nullptr;
  const bool reads = kind != AtomicKind::Store;
  const bool writes = kind != AtomicKind::Load;
  if (locals.originalOf(source[0]).is(OpImageTexelPointer)) {
    result = imageAtomic(locals, pointers, source[0], atomic, arguments);
  } else if (isAddress(locals, source[0])) {
    Inst* type = locals.definitions().type(locals.typeOf(source[0])[1]);
    promiseAccess(locals.builder(), locals.placingOf(source[0]).flags, reads, writes);
    arguments.insert(arguments.begin(), locals.value(source[0]));
    outside::emit(locals.builder(), Op::Effect, nullptr, outside::Alter{atomic}, arguments);
    result = outside::emit(locals.builder(), Op::Observe, type, outside::OldValue::Number, {});
  } else {
    Inst* pointer = locals.value(source[0]);
    if (!pointer->type()->is(Op::PtrType)) refuse(source, "an operand that is no pointer");
    promiseAccess(locals.builder(), pointers.flagsOfPointer(source, source[0]), reads, writes);
    arguments.insert(arguments.begin(), pointer);
    result =
        outside::emit(locals.builder(), Op::Atomic, pointeeOf(pointer->type()), atomic, arguments);
  }
  if (orders) addBarrier(locals, BarrierKind::AfterAtomic, semantics);
  if (source.result() != 0) locals.bindMove(source, result);
}

} // namespace

bool isAtomic(spv::Op opcode) {
  return std::ranges::count(kAtomicKinds, opcode, &std::pair<spv::Op, AtomicKind>::first) != 0;
}

bool translateSharedAccess(Locals& locals, Pointers& pointers, const Instruction& source) {
  using enum spv::Op;
  switch (source.opcode()) {
  case OpControlBarrier:
  case OpMemoryBarrier: translateBarrier(locals, source); return true;
  case OpBeginInvocationInterlockEXT: addBarrier(locals, BarrierKind::BeginInterlock); return true;
  case OpEndInvocationInterlockEXT: addBarrier(locals, BarrierKind::EndInterlock); return true;
  default: break;
  }
  for (const auto& [opcode, kind] : kAtomicKinds) {
    if (!source.is(opcode)) continue;
    translateAtomic(locals, pointers, source, kind);
    return true;
  }
  return false;
}

} // namespace passproof::ir::spirv
