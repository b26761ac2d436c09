#include "passproof/oracle/prover/symbolic/allocator.h"

#include <algorithm>

#include "passproof/ir/types.h"
#include "passproof/oracle/prover/symbolic/pointers.h"
#include "passproof/oracle/prover/symbolic/typed_values.h"

namespace passproof::oracle::prover {
namespace {

constexpr std::uint32_t kLeastLargeLeaves = 48;

/// Whether no two scalars overlap, which strides and offsets could make them do.
bool liesApart(const Type& type, MatrixLayout matrix = {}) {
  if (!type.isComposite()) return true;
  if (!type.is(ir::Op::Struct)) {
    return !matrix.rowMajor && bufferStride(type, matrix) >= bufferExtent(*type.element, matrix) &&
           liesApart(*type.element, matrix);
  }
  std::uint64_t end = 0;
  for (const Field& field : type.fields) {
    if (field.offset < end || !liesApart(*field.type, field.matrix)) return false;
    end = field.offset + bufferExtent(*field.type, field.matrix);
  }
  return true;
}

bool hasComputedIndex(const ir::Inst& pointer) {
  const auto isComputed = [](const ir::Use& use) { return isRuntimeValue(*use.value()); };
  return std::ranges::any_of(pointer.uses(), [&](const ir::Use* use) {
    const ir::Inst& user = *use->user();
    return user.is(ir::Op::Address) &&
           std::ranges::any_of(user.operandUses().subspan(1), isComputed);
  });
}

} // namespace

Value Allocator::variable(const Site& site) {
  const Type& pointer = site.type();
  const bool mayBeWords =
      pointer.space == ir::Space::Function || pointer.space == ir::Space::Private;
  if (const auto port = mayBeWords ? localPortFor(site.inst(), *pointer.element) : std::nullopt) {
    return variableInPort(site, *port);
  }
  const bool hasFirstValue = site.inst().operandCount() > 0;
  return variables_.allocate(hasFirstValue ? site.operand(0)
                                           : filled(graph_, *pointer.element, true));
}

void Allocator::makeGlobal(const Site& site) {
  const ir::Inst& global = site.inst();
  if (!global.isUsed() && ir::spaceOf(global.storedType()) != ir::Space::Output) return;
  const Type& pointer = site.type();
  if (ir::isBuffer(pointer.space)) return;
  if (pointer.space != ir::Space::Input) {
    globals_[&global] = globalVariable(site);
  } else if (const auto input = inputs_.findPort(keyOf(global))) {
    globals_[&global] = variables_.allocate(inputs_.valueOf(*input, *pointer.element));
  }
}

Value Allocator::pointerToGlobal(const ir::Inst& global) {
  if (const auto known = globals_.find(&global); known != globals_.end()) return known->second;
  if (ir::spaceOf(global.storedType()) == ir::Space::Input) {
    throw GiveUp(Reason::Unsupported, "a stage input of another entry point");
  }
  return globals_[&global] = pointerToPort(graph_, boxes_, inputs_.portOf(keyOf(global)));
}

Value Allocator::globalVariable(const Site& site) {
  const Type& pointer = site.type();
  if (pointer.space != ir::Space::Workgroup) return variable(site);
  const std::optional<std::uint32_t> port = inputs_.workgroupPortOf(site.inst());
  if (port && liesApart(*pointer.element)) return variableInPort(site, *port);
  addressing_.stopCoveringSpecSizes();
  hasHiddenSharing_ = true;
  return variable(site);
}

Value Allocator::variableInPort(const Site& site, std::uint32_t port) {
  Value pointer = pointerToPort(graph_, boxes_, port);
  ports_.makeUndefined(port);
  if (site.inst().operandCount() == 0) return pointer;
  const Value first = site.operand(0);
  ports_.initialise(locationOf(boxes_, pointer), *site.type().element, first);
  return pointer;
}

/// Ports go by the order in which variables are first met, which is what pairs those of two sides.
std::optional<std::uint32_t> Allocator::localPortFor(const ir::Inst& inst, const Type& type) {
  if (!summarisesLoops_ || type.leafCount < kLeastLargeLeaves || !type.isPlain ||
      !hasComputedIndex(inst) || !liesApart(type)) {
    return std::nullopt;
  }
  // With recursion, one instruction has a live variable at each depth.
  const std::pair key(&inst, nesting_.depth());
  auto place = std::ranges::find(largeLocals_, key);
  if (place == largeLocals_.end()) place = largeLocals_.insert(place, key);
  return inputs_.localPort(static_cast<std::uint32_t>(place - largeLocals_.begin()));
}

} // namespace passproof::oracle::prover
