// The instructions that give a value.

#include <algorithm>
#include <utility>

#include "passproof/ir/constants.h"
#include "passproof/ir/math.h"
#include "passproof/ir/op_groups.h"
#include "passproof/oracle/prover/symbolic/machine.h"
#include "passproof/oracle/prover/symbolic/relaxed.h"
#include "passproof/oracle/statics/integers.h"

namespace passproof::oracle::prover {

using ir::ExternalOp;
using ir::MemoryOp;
using ir::Op;
using ir::ValueOp;

Value Machine::compute(const Site& site) {
  const bool converts =
      site.inst.is(Op::UConvert) || site.inst.is(Op::SConvert) || site.inst.is(Op::FConvert);
  if (converts && site.inst.has(ir::Relaxed) &&
      operandType(site, 0).lane().width == typeOf(site, site.inst).lane().width) {
    Value copy = relax(site, typeOf(site, site.inst), operand(site, 0));
    for (Scalar& lane : copy) lane.computed = site.inst.is(Op::FConvert) ? kTrue : lane.computed;
    return copy;
  }
  if (ir::isLanewise(site.inst.op())) return computeLanes(site);
  return relax(site, typeOf(site, site.inst), computeWhole(site));
}

/// For an instruction that only moves its value.
Value Machine::relax(const Site& site, const Type& type, Value value) {
  if (!site.inst.has(ir::Relaxed)) return value;
  std::size_t index = 0;
  for (const Leaf& leaf : naturalLeaves(type)) {
    Scalar& scalar = value[index++];
    if (leaf.type->width <= 16) continue;
    scalar = narrowed(graph_, path_, scalar);
    scalar.bits = relaxedCopy(
        graph_, leaf.type->is(Op::FloatType) ? Number::Float : Number::Integer, scalar.bits);
  }
  return value;
}

Value Machine::computeWhole(const Site& site) {
  const Op op = site.inst.op();
  switch (static_cast<ValueOp>(op)) {
  case ValueOp::Bitcast: return bitcast(site);
  case ValueOp::Select: return select(site);
  case ValueOp::Construct:
  case ValueOp::Splat: return construct(site);
  case ValueOp::Extract: return extract(site);
  case ValueOp::Insert: return insert(site);
  case ValueOp::Relayout: return operand(site, 0);
  case ValueOp::Unsize: return unsize(site);
  case ValueOp::Length: return length(site);
  case ValueOp::MakeAny: return makeAny(site);
  case ValueOp::ValueOf: return openValue(site);
  case ValueOp::HasValue: return {fromStored(graph_, scalarOperand(site, 0), 1)};
  case ValueOp::SameType: {
    const Scalar left = scalarOperand(site, 0);
    const Scalar right = scalarOperand(site, 1);
    return {integerOperation(graph_, side_, {Op::Eq, 0, 1, {left, right}}).value};
  }
  case ValueOp::AssumeType:
    if (&operandType(site, 0) != &typeOf(site, site.inst)) throw Trap();
    return operand(site, 0);
  case ValueOp::Pack: return pack(site);
  case ValueOp::Unpack: return unpack(site);
  }
  switch (static_cast<MemoryOp>(op)) {
  case MemoryOp::Var: return variable(site);
  case MemoryOp::Address: return address(site);
  case MemoryOp::Load: return load(site);
  case MemoryOp::Store:
  case MemoryOp::Call: break; // `perform` takes these.
  }
  switch (static_cast<ExternalOp>(op)) {
  case ExternalOp::Opaque:
  case ExternalOp::Observe:
  case ExternalOp::Collective: return unknownValue(site);
  case ExternalOp::Atomic: return atomic(site);
  case ExternalOp::Effect:
  case ExternalOp::Barrier:
  case ExternalOp::Discard:
  case ExternalOp::Demote: break; // `performEffect` takes these.
  }
  throw GiveUp(Reason::Unsupported, "the prover lacks " + std::string(ir::info(op).text));
}

Value Machine::computeLanes(const Site& site) {
  const Type& type = typeOf(site, site.inst);
  Operation operation{.op = site.inst.op(), .flags = site.inst.flags(), .width = type.lane().width};
  const bool isMath = site.inst.is(Op::Math);
  if (isMath) {
    operation.function =
        static_cast<std::uint8_t>(*ir::findMathFunction(site.inst.operand(0)->name()));
  }
  std::array<Value, 4> operands;
  const std::size_t count = site.inst.operandCount() - (isMath ? 1 : 0);
  for (std::size_t index = 0; index < count; ++index) {
    operands.at(index) = operand(site, index + (isMath ? 1 : 0));
  }
  const bool takesIntegers =
      isIntegerOp(operation.op) || ir::info(operation.op).typing == ir::Typing::IntToFloat;
  const Number number = takesIntegers ? Number::Integer : Number::Float;
  Value result;
  for (std::uint32_t lane = 0; lane < type.leafCount; ++lane) {
    for (std::size_t index = 0; index < count; ++index) {
      const Value& lanes = operands.at(index);
      Scalar& scalar = operation.operands.at(index);
      scalar = narrowed(graph_, path_, lanes[lanes.size() > 1 ? lane : 0]);
      if (site.inst.has(ir::Relaxed)) scalar.bits = beforeRelaxedCopy(graph_, number, scalar.bits);
    }
    const Outcome outcome = isIntegerOp(operation.op) ? integerOperation(graph_, side_, operation)
                                                      : floats_.operation(side_, operation);
    hazard(outcome.trap);
    result.push_back(outcome.value);
  }
  return result;
}

Value Machine::bitcast(const Site& site) {
  const unsigned width = typeOf(site, site.inst).lane().width;
  Value source = operand(site, 0);
  if (operandType(site, 0).lane().width == width) return source;
  Value result;
  for (const Scalar& lane : source) {
    const Scalar part = narrowed(graph_, path_, lane);
    const unsigned size = graph_.width(part.bits);
    if (size > width) {
      for (unsigned low = 0; low < size; low += width) {
        result.push_back(extractScalar(graph_, part, low, width));
      }
    } else if (result.empty() || graph_.width(result.back().bits) == width) {
      result.push_back(part);
    } else {
      result.back() = concatScalars(graph_, result.back(), part);
    }
  }
  return result;
}

Value Machine::select(const Site& site) {
  Value conditions = operand(site, 0);
  for (Scalar& lane : conditions) lane = narrowed(graph_, path_, lane);
  Value result = operand(site, 1);
  const Value otherwise = operand(site, 2);
  for (std::size_t leaf = 0; leaf < result.size(); ++leaf) {
    const Scalar& taken = conditions[conditions.size() > 1 ? leaf : 0];
    result[leaf] = boxes_.choose(taken.bits, result[leaf], otherwise[leaf]);
    result[leaf].undefined = undefinedIf(graph_, taken.undefined, result[leaf].undefined);
  }
  return result;
}

Value Machine::construct(const Site& site) {
  const Type& type = typeOf(site, site.inst);
  graph_.spend(type.leafCount / 8);
  Value result;
  result.reserve(type.leafCount);
  Value member;
  for (std::uint32_t index = 0; index < type.count; ++index) {
    if (index == 0 || !site.inst.is(Op::Splat)) member = operand(site, index);
    result.insert(result.end(), member.begin(), member.end());
  }
  return result;
}

Value Machine::extract(const Site& site) {
  Value whole = operand(site, 0);
  const Type* type = &operandType(site, 0);
  if (type->is(Op::UnsizedType)) {
    const Variants& sized = boxes_[whole[0]].variants;
    if (sized.size() != 1) throw GiveUp(Reason::Unsupported, "an unsized array of several lengths");
    type = &statics_.shapeOf(*sized[0].tag);
    whole = sized[0].value;
  }
  Term outside = kFalse;
  const std::vector<Target> targets = follow(site, 1, *type, {{kTrue, {}}}, outside);
  hazard(outside);
  if (targets.empty()) throw Trap();
  const std::uint32_t size = typeOf(site, site.inst).leafCount;
  return gather(targets, [&](const Target& target) {
    const auto first = whole.begin() + target.location.leaf;
    return Value(first, first + size);
  });
}

Value Machine::insert(const Site& site) {
  Value whole = operand(site, 0);
  const Type& type = operandType(site, 0);
  if (type.is(Op::UnsizedType))
    throw GiveUp(Reason::Unsupported, "an insert into an unsized array");
  const Value part = operand(site, 1);
  Term outside = kFalse;
  for (const Target& target : follow(site, 2, type, {{kTrue, {}}}, outside)) {
    scatter(whole, target.location.leaf, target.guard, part);
  }
  hazard(outside);
  return whole;
}

Value Machine::unsize(const Site& site) {
  const Type& type = operandType(site, 0);
  Value source = operand(site, 0);
  if (type.is(Op::PtrType)) {
    std::vector<Target> targets = boxes_[source[0]].targets;
    for (Target& target : targets) target.location.count = type.element->count;
    if (type.element->count == 0) throw GiveUp(Reason::Unsupported, "a pointer to an empty array");
    return pointerTo(std::move(targets), source[0].undefined);
  }
  Scalar leaf = handleOf(type.identity);
  leaf.box = boxes_.add({.variants = {{type.identity, std::move(source)}}});
  return {leaf};
}

Value Machine::length(const Site& site) {
  const Type& type = operandType(site, 0);
  const Type& array = type.is(Op::PtrType) ? *type.element : type;
  const auto word = [&](std::uint32_t count) {
    return Value{definedScalar(graph_, graph_.constant(32, count))};
  };
  if (!array.is(Op::UnsizedType)) return word(array.count);
  const Scalar leaf = operand(site, 0).at(0);
  if (type.is(Op::PtrType)) {
    return gather(accessed(site), [&](const Target& target) {
      return Value{definedScalar(graph_, elementCount(target.location, array))};
    });
  }
  const Variants& sized = boxes_[leaf].variants;
  if (sized.size() != 1) throw GiveUp(Reason::Unsupported, "an unsized array of several lengths");
  return word(statics_.shapeOf(*sized[0].tag).count);
}

Value Machine::makeAny(const Site& site) {
  const Static& type = *operandType(site, 0).identity;
  const Value contents = operand(site, 0);
  const std::vector<Meaning> tables = meaningsOf(operand(site, 1).at(0), operandType(site, 1));
  std::optional<Scalar> result;
  for (const Meaning& table : tables) {
    if (table.value == nullptr) {
      // Whether this is undefined behaviour or only its use is left open, so it is never proved.
      if (graph_.both(table.guard, path_) == kFalse) continue;
      throw GiveUp(Reason::Unsupported, "an existential made without a table");
    }
    const Static* opened = statics_.opened(type, *table.value);
    Scalar leaf = handleOf(opened);
    leaf.box = boxes_.add({.variants = {{opened, contents}}});
    result = result ? boxes_.choose(table.guard, leaf, *result) : leaf;
  }
  return {result.value()};
}

Value Machine::openValue(const Site& site) {
  const Scalar existential = operand(site, 0).at(0);
  const Type& type = typeOf(site, site.inst);
  std::optional<Value> result;
  for (const Meaning& meaning : meaningsOf(existential, operandType(site, 0))) {
    if (meaning.value == nullptr) hazard(meaning.guard);
    // The type was bound to this existential, so other types are off the path.
    if (meaning.value == nullptr || meaning.value->operands[0] != type.identity) continue;
    const Value& contents = variantOf(boxes_[existential].variants, meaning.value);
    result = result ? boxes_.choose(meaning.guard, contents, *result) : contents;
  }
  if (!result) throw GiveUp(Reason::Unsupported, "an existential of another type at run time");
  return *result;
}

/// The first word of a table's id: 0 for none.
Scalar Machine::idOf(Scalar table) {
  Term id = graph_.zero(32);
  for (const std::uint64_t handle : possibleValues(table.bits)) {
    const Static* known = statics_.byIndex(static_cast<std::uint32_t>(handle));
    if (known == nullptr) continue;
    const Inst* number = known->definition->decoration(Op::SequentialId);
    if (number == nullptr || known->environment != nullptr) {
      throw GiveUp(Reason::Unsupported, "a packed table that has no id");
    }
    const Term matches = graph_.binaryWith(Kind::Eq, table.bits, handle);
    id = graph_.choose(matches, graph_.constant(32, ir::knownBits(*number->operand(0))), id);
  }
  return {id, table.undefined};
}

Value Machine::pack(const Site& site) {
  if (operandType(site, 0).naturalSize > typeOf(site, site.inst).naturalSize) throw Trap();
  const Value source = operand(site, 0);
  // By word: its fields so far, from the bottom.
  Value words(typeOf(site, site.inst).leafCount);
  const auto append = [&](Scalar& word, unsigned at, std::optional<Scalar> field) {
    const unsigned used = graph_.width(word.bits);
    if (used < at) {
      const Scalar padding = undefinedScalar(graph_, at - used);
      word = used == 0 ? padding : concatScalars(graph_, word, padding);
    }
    if (field) word = at == 0 ? *field : concatScalars(graph_, word, *field);
  };
  std::size_t index = 0;
  for (const Leaf& leaf : naturalLeaves(operandType(site, 0))) {
    Scalar field = narrowed(graph_, path_, source[index++]);
    if (leaf.type->is(Op::TableType)) {
      const Scalar id = idOf(field);
      field = concatScalars(graph_, id, {graph_.zero(32), id.undefined});
    } else if (!leaf.type->isScalar()) {
      throw GiveUp(Reason::Unsupported, "a payload that holds more than numbers and tables");
    }
    field = toStored(graph_, field);
    const unsigned size = graph_.width(field.bits);
    for (unsigned low = 0; low < size; low += 32) {
      append(words.at(leaf.offset / 4 + low / 32), leaf.offset % 4 * 8,
             extractScalar(graph_, field, low, std::min(size, 32U)));
    }
  }
  for (Scalar& word : words) append(word, 32, std::nullopt);
  return words;
}

Value Machine::unpack(const Site& site) {
  if (typeOf(site, site.inst).naturalSize > operandType(site, 0).naturalSize) throw Trap();
  const Value words = operand(site, 0);
  Value result;
  for (const Leaf& leaf : naturalLeaves(typeOf(site, site.inst))) {
    const auto word = [&](unsigned index) {
      return narrowed(graph_, path_, words.at(leaf.offset / 4 + index));
    };
    Scalar field = word(0);
    if (leaf.type->is(Op::TableType)) {
      field = exposed(graph_, field);
      Term table = graph_.zero(kHandleWidth);
      for (const Meaning& meaning : tablesOf(field.bits, *leaf.type->identity->operands[0])) {
        table = graph_.choose(meaning.guard, handleOf(meaning.value).bits, table);
      }
      result.push_back(
          {table, undefinedIf(graph_, graph_.nonZero(field.undefined), graph_.zero(32))});
      continue;
    }
    if (!leaf.type->isScalar()) {
      throw GiveUp(Reason::Unsupported, "a payload that holds more than numbers and tables");
    }
    const unsigned width = leaf.type->width;
    if (width == 64) field = concatScalars(graph_, field, word(1));
    field = extractScalar(graph_, field, leaf.offset % 4 * 8, storedWidth(width));
    result.push_back(fromStored(graph_, field, width));
  }
  return result;
}

} // namespace passproof::oracle::prover
