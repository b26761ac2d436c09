// Where variables live. Most are lists of leaves. Workgroup memory is words, as a buffer is, and so
// is a large local array in a program whose loops are summarised: a loop then carries it whole, and
// a store at a computed index does not touch each element.

#include <algorithm>

#include "passproof/oracle/prover/symbolic/machine.h"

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

Value Machine::variableInPort(const Site& site, std::uint32_t port) {
  const Value pointer = pointerToPort(port);
  Buffer& memory = trace_.buffers[port];
  memory.writes.push_back({.guard = path_, .word = undefinedScalar(graph_, 32)});
  if (site.inst.operandCount() == 0) return pointer;
  const Value first = operand(site, 0);
  const Location start = boxes_[pointer[0]].targets[0].location;
  std::size_t index = 0;
  for (const Leaf& leaf : bufferLeaves(*typeOf(site, site.inst).element)) {
    const Location at = advance(start, graph_.constant(32, 1), leaf.offset);
    memory.store(graph_, path_, at, toStored(graph_, first[index++]));
  }
  return pointer;
}

/// Ports go by the order in which variables are first met, which is what pairs those of two sides.
std::optional<std::uint32_t> Machine::localPortFor(const Site& site, const Type& type) {
  if (policy_.mode < LoopPolicy::Mode::Summarise || type.leafCount < kLeastLargeLeaves ||
      !type.isPlain || !hasComputedIndex(site.inst) || !liesApart(type)) {
    return std::nullopt;
  }
  // With recursion, one instruction has a live variable at each depth.
  const std::pair key(&site.inst, depth_);
  auto place = std::ranges::find(largeLocals_, key);
  if (place == largeLocals_.end()) place = largeLocals_.insert(place, key);
  return inputs_.localPort(static_cast<std::uint32_t>(place - largeLocals_.begin()));
}

Value Machine::variable(const Site& site) {
  const Type& pointer = typeOf(site, site.inst);
  const bool mayBeWords =
      pointer.space == ir::Space::Function || pointer.space == ir::Space::Private;
  if (const auto port = mayBeWords ? localPortFor(site, *pointer.element) : std::nullopt) {
    return variableInPort(site, *port);
  }
  return allocate(site.inst.operandCount() > 0 ? operand(site, 0) : filled(*pointer.element, true));
}

Value Machine::globalVariable(const Site& site) {
  const Type& pointer = typeOf(site, site.inst);
  if (pointer.space != ir::Space::Workgroup) return variable(site);
  const std::optional<std::uint32_t> port = inputs_.workgroupPortOf(site.inst);
  if (port && liesApart(*pointer.element)) return variableInPort(site, *port);
  if (specSizes_ == SpecSizes::OnlyRanges) specSizes_ = SpecSizes::Other;
  hasHiddenSharing_ = true;
  return variable(site);
}

} // namespace passproof::oracle::prover
