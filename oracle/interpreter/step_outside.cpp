#include "passproof/oracle/interpreter/step_outside.h"

#include "passproof/ir/outside/contracts.h"
#include "passproof/oracle/interpreter/arithmetic.h"
#include "passproof/oracle/interpreter/effects.h"
#include "passproof/oracle/interpreter/faults.h"
#include "passproof/oracle/interpreter/named_values.h"
#include "passproof/oracle/interpreter/program.h"
#include "passproof/oracle/interpreter/step_atomic.h"
#include "passproof/oracle/interpreter/step_image.h"
#include "passproof/oracle/interpreter/step_memory.h"
#include "passproof/oracle/launch_keys.h"

namespace passproof::oracle {
namespace {

namespace outside = ir::outside;
using outside::BarrierKind;
using outside::Promise;

/// After this many atomics, an invocation lets the others run.
constexpr std::uint32_t kAtomicsInATurn = 16;

bool waitAt(InvocationState& state, const Step& step) {
  state.waitsAt = step.a;
  return pauseAt(state, Pause::Waits);
}

bool afterAtomic(InvocationState& state) {
  const bool givesWay =
      state.settings().schedule == Schedule::Lockstep || state.meetings % kAtomicsInATurn == 0;
  return !state.shared.hasRivals || !givesWay || pauseAt(state, Pause::Yields);
}

/// Stands for the calls that are under way. It is never 0.
std::uint64_t callOf(const InvocationState& state) {
  std::uint64_t hash = 0;
  for (const Frame frame : state.stack) hash = Choice::scramble(hash + frame.resume);
  return hash | 1U;
}

bool accessByAddress(InvocationState& state, const NamedStep& named) {
  const auto& access = std::get<outside::Addressed>(named.operation);
  const bool writes = named.meaning == Meaning::Poke;
  const TypedCells value = writes ? named.operands[1] : named.result;
  auto scalar = SharedScalar::atAddress(state, state.cells[named.operands[0].at], value.type->width,
                                        {access.origin, access.isRestricted, callOf(state)});
  if (!scalar) return false;
  if (writes) {
    scalar->store(access.sharing, state.cells[value.at]);
  } else {
    state.cells[value.at] = scalar->load(access.sharing);
  }
  return true;
}

bool alterByAddress(InvocationState& state, const NamedStep& named) {
  // A load has its type from the instruction that takes up its result.
  const Type* type = named.operands.size() > 1
                         ? named.operands[1].type
                         : state.program.statics().typeOfValue(*state.place()->next(), nullptr);
  if (type == nullptr || !type->isScalar())
    throw ir::Unsupported("an atomic load with no result", state.place()->position());
  auto scalar = SharedScalar::atAddress(state, state.cells[named.operands[0].at], type->width,
                                        {.call = callOf(state)});
  if (!scalar) return false;
  state.oldValue =
      performAtomic(state, named, *scalar, *type, std::span(named.operands).subspan(1));
  return afterAtomic(state);
}

bool alterThroughPointer(InvocationState& state, const NamedStep& named) {
  const Type& type = *named.result.type;
  const auto arguments = std::span(named.operands).subspan(1);
  const Cell pointer = state.cells[named.operands[0].at];
  const ir::Space space = named.operands[0].type->space;
  const bool writes = named.atomic != outside::AtomicKind::Load;
  Cell& result = state.cells[named.result.at];
  if (state.isDiscarded) {
    result = arbitraryScalar(state, type.width);
    return true;
  }
  if (!isUsable(state, pointer, true)) return false;
  if (!ir::isBuffer(space) && space != ir::Space::Workgroup) {
    Cell& own = state.cells.at(lowHalf(pointer.bits));
    result = own;
    if (writes) own = updatedValue(state, named, type, own, arguments);
    return true;
  }
  auto scalar = space == ir::Space::Workgroup
                    ? SharedScalar::inWorkgroup(state, lowHalf(pointer.bits))
                    : SharedScalar::inBuffer(state, highHalf(pointer.bits), lowHalf(pointer.bits),
                                             type.width, writes);
  if (!scalar) return false;
  result = performAtomic(state, named, *scalar, type, arguments);
  return afterAtomic(state);
}

bool reachBarrier(InvocationState& state, const Step& step, const NamedStep& named) {
  if (!state.shared.hasRivals) return true;
  switch (std::get<outside::Barrier>(named.operation).kind) {
  case BarrierKind::Control: ++state.meetings; return waitAt(state, step);
  case BarrierKind::Memory: state.shared.races.memoryBarrier(state.number, named.fence); break;
  // An atomic orders memory by its own semantics, and no two fragments of a run share a pixel.
  case BarrierKind::BeforeAtomic:
  case BarrierKind::AfterAtomic:
  case BarrierKind::BeginInterlock:
  case BarrierKind::EndInterlock: break;
  }
  return true;
}

bool require(InvocationState& state, const NamedStep& named, const char* breach) {
  const Cell holds = state.cells[named.operands[0].at];
  return steerBy(state, holds, breach) && (holds.bits != 0 || trap(state, breach));
}

void noteDescriptor(InvocationState& state, const NamedStep& named) {
  const std::uint32_t binding = lowHalf(state.cells[named.operands[0].at].bits);
  const Cell index = state.cells[named.operands[1].at];
  if (!state.program.interface().says(keyOfBinding(binding), outside::kUnsizedWord)) return;
  // Of one that is not settled, `before` may have used any, and `after` none for certain.
  const std::uint32_t last = index.doubt == 0                        ? lowHalf(index.bits)
                             : state.settings().role == Role::Before ? UINT32_MAX
                                                                     : 0;
  DescriptorUse& use = state.observation().descriptors[binding];
  if (last >= use.index) use = {last, state.place()};
}

bool keepPromise(InvocationState& state, const Step& step, const NamedStep& named) {
  switch (std::get<Promise>(named.operation)) {
  case Promise::Aligned:
    return require(state, named, "an address that is less aligned than promised");
  case Promise::Readable:
    return require(state, named, "a read of memory that is marked NonReadable");
  case Promise::Writable:
    return state.isDiscarded ||
           require(state, named, "a write to memory that is marked NonWritable");
  case Promise::Pure:
    return require(state, named, "an effect in a function that is marked Pure or Const");
  case Promise::InRange: return require(state, named, kBadAccess);
  case Promise::RayHit:
    return require(state, named, "a question about a hit that a ray query does not have");
  case Promise::Descriptor: noteDescriptor(state, named); break;
  case Promise::Uniform: return !state.shared.hasRivals || waitAt(state, step);
  case Promise::Distinct:
  case Promise::RayQuestion: break;
  }
  return true;
}

} // namespace

bool performNamed(InvocationState& state, const Step& step) {
  const NamedStep& named = state.code.named[step.a];
  state.fuel.spend(8);
  if (state.isDiscarded && ir::has(named.op, ir::NoResult) && named.meaning != Meaning::Promise) {
    state.oldValue = Cell::undefined(0);
    return true;
  }
  switch (named.meaning) {
  case Meaning::ImageValue:
    if (named.op == ir::Op::Collective && !state.shared.launch.isSolo()) return waitAt(state, step);
    return evaluateNamed(state, named);
  case Meaning::Unmodelled:
    state.observation().undecided = state.observation().storedDefinedBits = true;
    return named.result.type == nullptr || evaluateNamed(state, named);
  case Meaning::UnknownValue:
  case Meaning::Reply:
  case Meaning::Zero:
  case Meaning::StartsAsHelper:
  case Meaning::OldValue: return evaluateNamed(state, named);
  case Meaning::Derivative:
    return state.shared.launch.isSolo() ? evaluateNamed(state, named) : waitAt(state, step);
  case Meaning::Subgroup:
    if (state.shared.hasRivals) ++state.meetings;
    return waitAt(state, step);
  case Meaning::Peek:
  case Meaning::Poke: return accessByAddress(state, named);
  case Meaning::Alter: return alterByAddress(state, named);
  case Meaning::Atomic: return alterThroughPointer(state, named);
  case Meaning::Barrier: return reachBarrier(state, step, named);
  case Meaning::Promise: return keepPromise(state, step, named);
  case Meaning::ImageWrite:
    return writeImage(state, named) && (!named.atomic || afterAtomic(state));
  case Meaning::Effect: recordEffect(state, named); break;
  case Meaning::Quiet: break;
  }
  return true;
}

} // namespace passproof::oracle
