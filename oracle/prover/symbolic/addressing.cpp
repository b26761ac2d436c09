#include "passproof/oracle/prover/symbolic/addressing.h"

#include <algorithm>
#include <utility>

#include "passproof/ir/types.h"
#include "passproof/oracle/prover/symbolic/pointers.h"
#include "passproof/oracle/prover/terms/give_up.h"

namespace passproof::oracle::prover {
namespace {

void enterField(Graph& graph, Location& location, const Field& field) {
  if (location.inBuffer) {
    location = advance(graph, location, field.offset);
    location.matrix = field.matrix;
  } else {
    location.leaf += field.firstLeaf;
  }
}

} // namespace

using ir::Op;

Value Addressing::address(const Site& site) {
  const Scalar base = site.scalarOperand(0);
  Term outside = base.undefined;
  auto targets = follow(site, 1, *site.operandType(0).element, boxes_[base].targets, outside);
  // Optimisers hoist these freely, so only an access counts.
  return pointerTo(boxes_, std::move(targets), outside);
}

std::vector<Target> Addressing::accessed(const Site& site, std::size_t operand) {
  const Scalar pointer = site.scalarOperand(operand);
  path_.hazard(pointer.undefined);
  const Term here = path_.condition();
  std::vector<Target> targets;
  for (Target target : boxes_[pointer].targets) {
    target.guard = graph_.assuming(here, target.guard);
    target.location.word = graph_.assuming(here, target.location.word);
    target.location.byte = graph_.assuming(here, target.location.byte);
    if (target.guard != kFalse) targets.push_back(target);
  }
  if (targets.empty()) throw Trap();
  return targets;
}

std::vector<Target> Addressing::follow(const Site& site, std::size_t first, const Type& type,
                                       std::vector<Target> targets, Term& outside) {
  const Type* current = &type;
  for (std::size_t step = first; step < site.inst().operandCount(); ++step) {
    if (current->is(Op::Struct)) {
      const Field& field = current->fields[current->fieldIndex(site.inst().operand(step))];
      for (Target& target : targets) enterField(graph_, target.location, field);
      current = field.type;
      continue;
    }
    const Scalar position = site.scalarOperand(step);
    const Term count = specialisedCount(site, step);
    std::vector<Target> elements;
    for (const Target& target : targets) {
      index(target, *current, count, position, elements, outside);
    }
    targets = std::move(elements);
    current = current->element;
  }
  return targets;
}

Term Addressing::elementCount(const Location& array, const Type& type) {
  if (!type.is(Op::UnsizedType)) return graph_.constant(32, type.count);
  if (array.count != 0 || !array.inBuffer) return graph_.constant(32, array.count);
  const std::uint32_t stride = bufferStride(type, array.matrix);
  if (stride == 0 || !graph_.is(array.word, Kind::Const) || !graph_.is(array.byte, Kind::Const)) {
    throw GiveUp(Reason::Unsupported, "an unsized array with no fixed place or size");
  }
  // An index in range would no longer keep an access within the buffer.
  if (bufferExtent(*type.element, array.matrix) > stride) {
    throw GiveUp(Reason::Unsupported, "an unsized array whose elements overlap");
  }
  const Term words = graph_.subtract(inputs_.lengthOf(array.object), array.word);
  if (stride % 4 == 0 && graph_.isZero(array.byte)) {
    return graph_.binaryWith(Kind::UDiv, words, stride / 4);
  }
  const Term bytes = graph_.subtract(graph_.binaryWith(Kind::Mul, words, 4), array.byte);
  return graph_.binaryWith(Kind::UDiv, bytes, stride);
}

/// The length of the array that an `address` indexes with this operand, if that is no literal.
Term Addressing::specialisedCount(const Site& site, std::size_t step) {
  const ir::Inst& inst = site.inst();
  if (!coversSpecSizes_ || !inst.is(Op::Address)) return kNoTerm;
  ir::Inst* type = ir::pointeeOf(inst.operand(0)->type());
  for (std::size_t earlier = 1; earlier < step; ++earlier) {
    type = ir::typeAtPath(type, {inst.operand(earlier)});
  }
  if (!type->is(Op::ArrayType) || type->operand(1)->is(Op::Const)) return kNoTerm;
  const Term count = site.valueOf(*type->operand(1)).at(0).bits;
  if (graph_.width(count) > 32) throw GiveUp(Reason::SpecConstantInType, "a length of 64 bits");
  return graph_.resize(count, 32);
}

void Addressing::index(const Target& from, const Type& type, Term count, Scalar position,
                       std::vector<Target>& targets, Term& outside) {
  const unsigned width = std::max(graph_.width(position.bits), 32U);
  const Term wide = graph_.resize(position.bits, width, Kind::SExt);
  if (count == kNoTerm) count = elementCount(from.location, type);
  const Term beyond = graph_.invert(graph_.binary(Kind::ULt, wide, graph_.resize(count, width)));
  const Term wrong = graph_.either(beyond, path_.whollyUndefined(position));
  // Arrays of one length share the condition, so that it does not repeat their guards.
  const bool sameForAll = !type.is(Op::UnsizedType);
  outside = graph_.either(outside, sameForAll ? wrong : graph_.both(wrong, from.guard));
  Location element = from.location;
  element.count = 0;
  if (element.inBuffer) {
    element.isInTail = element.isInTail || (!sameForAll && from.location.count == 0);
    const std::uint32_t stride = bufferStride(type, element.matrix);
    targets.push_back({from.guard, advance(graph_, element, graph_.resize(wide, 32), stride)});
    return;
  }
  const std::uint64_t end = std::min(graph_[count].payload - 1, graph_.facts(wide).upper) + 1;
  for (std::uint64_t at = graph_.valueOf(wide).value_or(0); at < end && !graph_.isZero(count);
       ++at) {
    const Term guard = graph_.both(graph_.binaryWith(Kind::Eq, wide, at), from.guard);
    graph_.spend(1);
    element.leaf = from.location.leaf + static_cast<std::uint32_t>(at) * type.element->leafCount;
    if (guard != kFalse) targets.push_back({guard, element});
  }
}

} // namespace passproof::oracle::prover
