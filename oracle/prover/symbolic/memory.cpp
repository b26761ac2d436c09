// Paths into composites, pointers, loads and stores.

#include <algorithm>
#include <utility>

#include "passproof/ir/types.h"
#include "passproof/oracle/prover/symbolic/machine.h"
#include "passproof/oracle/prover/terms/functions.h"

namespace passproof::oracle::prover {

using ir::Op;

Location Machine::advance(Location location, Term index, std::uint32_t stride) {
  // Whole words are kept apart, so that an aligned access needs no division.
  Term& part = stride % 4 == 0 ? location.word : location.byte;
  const std::uint32_t step = stride % 4 == 0 ? stride / 4 : stride;
  part = graph_.binary(Kind::Add, part, graph_.binaryWith(Kind::Mul, index, step));
  return location;
}

Term Machine::elementCount(const Location& array, const Type& type) {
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
Term Machine::specialisedCount(const Site& site, std::size_t step) {
  if (specSizes_ != SpecSizes::OnlyRanges || !site.inst.is(Op::Address)) return kNoTerm;
  Inst* type = ir::pointeeOf(site.inst.operand(0)->type());
  for (std::size_t earlier = 1; earlier < step; ++earlier) {
    type = ir::typeAtPath(type, {site.inst.operand(earlier)});
  }
  if (!type->is(Op::ArrayType) || type->operand(1)->is(Op::Const)) return kNoTerm;
  const Term count = valueOf(site, *type->operand(1)).at(0).bits;
  if (graph_.width(count) > 32) throw GiveUp(Reason::SpecConstantInType, "a length of 64 bits");
  return graph_.resize(count, 32);
}

void Machine::index(const Target& from, const Type& type, Term count, Scalar position,
                    std::vector<Target>& targets, Term& outside) {
  const unsigned width = std::max(graph_.width(position.bits), 32U);
  const Term wide = graph_.resize(position.bits, width, Kind::SExt);
  if (count == kNoTerm) count = elementCount(from.location, type);
  const Term beyond = graph_.invert(graph_.binary(Kind::ULt, wide, graph_.resize(count, width)));
  const Term wrong = graph_.either(beyond, graph_.nonZero(position.undefined));
  // Arrays of one length share the condition, so that it does not repeat their guards.
  const bool sameForAll = !type.is(Op::UnsizedType);
  outside = graph_.either(outside, sameForAll ? wrong : graph_.both(wrong, from.guard));
  Location element = from.location;
  element.count = 0;
  if (element.inBuffer) {
    const std::uint32_t stride = bufferStride(type, element.matrix);
    targets.push_back({from.guard, advance(element, graph_.resize(wide, 32), stride)});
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

std::vector<Target> Machine::follow(const Site& site, std::size_t first, const Type& type,
                                    std::vector<Target> targets, Term& outside) {
  const Type* current = &type;
  for (std::size_t step = first; step < site.inst.operandCount(); ++step) {
    if (!current->is(Op::Struct)) {
      const Scalar position = scalarOperand(site, step);
      std::vector<Target> elements;
      const Term count = specialisedCount(site, step);
      for (const Target& target : targets) {
        index(target, *current, count, position, elements, outside);
      }
      targets = std::move(elements);
      current = current->element;
      continue;
    }
    const Field& field = current->fields[current->fieldIndex(site.inst.operand(step))];
    for (auto& [guard, location] : targets) {
      if (location.inBuffer) {
        location = advance(location, graph_.constant(32, 1), field.offset);
        location.matrix = field.matrix;
      } else {
        location.leaf += field.firstLeaf;
      }
    }
    current = field.type;
  }
  return targets;
}

Value Machine::pointerTo(std::vector<Target> targets, Term outside) {
  return {{kFalse, outside, kFalse, boxes_.add({.targets = std::move(targets)})}};
}

Value Machine::pointerToGlobal(const Inst& global) {
  if (const auto known = globals_.find(&global); known != globals_.end()) return known->second;
  if (ir::spaceOf(global.storedType()) == ir::Space::Input) {
    throw GiveUp(Reason::Unsupported, "a stage input of another entry point");
  }
  return globals_[&global] = pointerToPort(inputs_.portOf(keyOf(global)));
}

Value Machine::pointerToPort(std::uint32_t port) {
  const Term zero = graph_.zero(32);
  const Location start{.inBuffer = true, .object = port, .word = zero, .byte = zero};
  return pointerTo({{kTrue, start}}, kFalse);
}

Value Machine::allocate(Value leaves) {
  const Location start{.object = static_cast<std::uint32_t>(variables_.size())};
  variables_.push_back({std::move(leaves), path_});
  return pointerTo({{kTrue, start}}, kFalse);
}

Value Machine::address(const Site& site) {
  const Scalar base = scalarOperand(site, 0);
  Term outside = base.undefined;
  auto targets = follow(site, 1, *operandType(site, 0).element, boxes_[base].targets, outside);
  // Optimisers hoist these freely, so in `after` only an access counts.
  if (side_ == Side::After) return pointerTo(std::move(targets), outside);
  hazard(outside);
  return pointerTo(std::move(targets), kFalse);
}

/// The places that an operand can point to on this path.
std::vector<Target> Machine::accessed(const Site& site, std::size_t index) {
  const Scalar pointer = scalarOperand(site, index);
  hazard(pointer.undefined);
  std::vector<Target> targets;
  for (Target target : boxes_[pointer].targets) {
    target.guard = graph_.assuming(path_, target.guard);
    target.location.word = graph_.assuming(path_, target.location.word);
    target.location.byte = graph_.assuming(path_, target.location.byte);
    if (target.guard != kFalse) targets.push_back(target);
  }
  if (targets.empty()) throw Trap();
  return targets;
}

Value Machine::gather(const std::vector<Target>& targets,
                      const std::function<Value(const Target&)>& read) {
  Value result = read(targets[0]);
  for (const Target& target : std::span(targets).subspan(1)) {
    result = boxes_.choose(target.guard, read(target), result);
  }
  return result;
}

void Machine::scatter(Value& leaves, std::uint32_t first, Term guard, const Value& value) {
  graph_.spend(value.size() / 8);
  for (const Scalar& leaf : value) {
    Scalar& cell = leaves.at(first++);
    cell = boxes_.choose(guard, leaf, cell);
  }
}

Value Machine::loadBuffer(const Site& site, const Target& target, const Type& type) {
  const Term path = graph_.both(target.guard, path_);
  Value value;
  for (const Leaf& leaf : bufferLeaves(type, target.location.matrix)) {
    const Location at = advance(target.location, graph_.constant(32, 1), leaf.offset);
    const unsigned size = storedWidth(leaf.type->width);
    Scalar stored = trace_.buffers[at.object].load(graph_, path, at, size);
    if (site.inst.has(ir::Volatile)) {
      const Term acting = graph_.without(path, trace_.demoted);
      if (acting != kFalse)
        addAccess(acting, "load", at, {definedScalar(graph_, graph_.zero(size))});
      const Term history = graph_.assuming(path, trace_.effects);
      stored.bits =
          Function{.role = Function::Role::Volatile}.apply(graph_, size, {stored.bits, history});
    }
    value.push_back(fromStored(graph_, stored, leaf.type->width));
  }
  return value;
}

Value Machine::load(const Site& site) {
  const Type& type = typeOf(site, site.inst);
  graph_.spend(type.leafCount / 8);
  return gather(accessed(site), [&](const Target& target) {
    if (type.is(Op::UnsizedType) || (target.location.inBuffer && !type.isPlain)) {
      throw GiveUp(Reason::Unsupported, "a load of what has no fixed layout");
    }
    if (target.location.inBuffer) return loadBuffer(site, target, type);
    const auto first = variables_.at(target.location.object).leaves.begin() + target.location.leaf;
    Value value(first, first + type.leafCount);
    // What other paths left in the variable would otherwise pile up in every copy.
    for (Scalar& leaf : value) leaf = narrowed(graph_, path_, leaf);
    return value;
  });
}

void Machine::store(const Site& site) {
  const Type& type = *operandType(site, 0).element;
  const Value value = relax(site, type, operand(site, 1));
  for (const auto& [guard, location] : accessed(site)) {
    if (type.is(Op::UnsizedType) || (location.inBuffer && !type.isPlain)) {
      throw GiveUp(Reason::Unsupported, "a store of what has no fixed layout");
    }
    if (!location.inBuffer) {
      Variable& variable = variables_.at(location.object);
      const Term here = graph_.assuming(variable.birth, path_);
      scatter(variable.leaves, location.leaf, graph_.both(guard, here), value);
      continue;
    }
    // A demoted run goes on using its own variables, also those that are kept as words.
    const Term path =
        graph_.both(guard, inputs_.isInternal(location.object) ? path_ : actingPath());
    if (path == kFalse) continue;
    if (!inputs_.mayWrite(side_, location.object)) hazard(path);
    std::size_t index = 0;
    for (const Leaf& leaf : bufferLeaves(type, location.matrix)) {
      const Location at = advance(location, graph_.constant(32, 1), leaf.offset);
      const Scalar stored = toStored(graph_, narrowed(graph_, path, value[index++]));
      storeToBuffer(path, at, stored);
      if (site.inst.has(ir::Volatile)) addAccess(path, "store", at, {stored});
    }
  }
}

} // namespace passproof::oracle::prover
