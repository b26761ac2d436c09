#include "passproof/oracle/prover/symbolic/composites.h"

#include <utility>

#include "passproof/oracle/prover/symbolic/pointers.h"
#include "passproof/oracle/prover/symbolic/typed_values.h"
#include "passproof/oracle/prover/terms/give_up.h"

namespace passproof::oracle::prover {
namespace {

const Variant& sizedArrayIn(const Box& unsized) {
  if (unsized.variants.size() != 1) {
    throw GiveUp(Reason::Unsupported, "an unsized array of several lengths");
  }
  return unsized.variants[0];
}

} // namespace

using ir::Op;

Value Composites::select(const Site& site) {
  Value conditions = site.operand(0);
  for (Scalar& lane : conditions) {
    lane = path_.narrow(lane);
    path_.consume({&lane, 1});
  }
  Value result = site.operand(1);
  const Value otherwise = site.operand(2);
  for (std::size_t leaf = 0; leaf < result.size(); ++leaf) {
    const Scalar& taken = conditions[conditions.size() > 1 ? leaf : 0];
    result[leaf] = boxes_.choose(taken.bits, result[leaf], otherwise[leaf]);
    const Term isUndefined = path_.undefinedUnlessSteering(taken);
    result[leaf].undefined = undefinedIf(graph_, isUndefined, result[leaf].undefined);
    if (isUndefined != kFalse) result[leaf].constrained = path_.constrain();
  }
  return result;
}

Value Composites::construct(const Site& site) {
  const Type& type = site.type();
  graph_.spend(type.leafCount / 8);
  Value result;
  result.reserve(type.leafCount);
  Value member;
  for (std::uint32_t index = 0; index < type.count; ++index) {
    if (index == 0 || !site.inst().is(Op::Splat)) member = site.operand(index);
    result.insert(result.end(), member.begin(), member.end());
  }
  return result;
}

Value Composites::extract(const Site& site) {
  Value whole = site.operand(0);
  const Type* type = &site.operandType(0);
  if (type->is(Op::UnsizedType)) {
    const Variant& sized = sizedArrayIn(boxes_[whole[0]]);
    type = &statics_.shapeOf(*sized.tag);
    whole = sized.value;
  }
  Term outside = kFalse;
  const std::vector<Target> targets = addressing_.follow(site, 1, *type, {{kTrue, {}}}, outside);
  path_.hazard(outside);
  if (targets.empty()) throw Trap();
  const std::uint32_t size = site.type().leafCount;
  return gather(boxes_, targets, [&](const Target& target) {
    const auto first = whole.begin() + target.location.leaf;
    return Value(first, first + size);
  });
}

Value Composites::insert(const Site& site) {
  Value whole = site.operand(0);
  const Type& type = site.operandType(0);
  if (type.is(Op::UnsizedType)) {
    throw GiveUp(Reason::Unsupported, "an insert into an unsized array");
  }
  const Value part = site.operand(1);
  Term outside = kFalse;
  for (const Target& target : addressing_.follow(site, 2, type, {{kTrue, {}}}, outside)) {
    scatter(graph_, boxes_, whole, target.location.leaf, target.guard, part);
  }
  path_.hazard(outside);
  return whole;
}

Value Composites::unsize(const Site& site) {
  const Type& type = site.operandType(0);
  Value source = site.operand(0);
  if (type.is(Op::PtrType)) {
    std::vector<Target> targets = boxes_[source[0]].targets;
    for (Target& target : targets) target.location.count = type.element->count;
    if (type.element->count == 0) throw GiveUp(Reason::Unsupported, "a pointer to an empty array");
    return pointerTo(boxes_, std::move(targets), source[0].undefined);
  }
  Scalar leaf = handleOf(graph_, type.identity);
  leaf.box = boxes_.add({.variants = {{type.identity, std::move(source)}}});
  return {leaf};
}

Value Composites::length(const Site& site) {
  const Type& type = site.operandType(0);
  const Type& array = type.is(Op::PtrType) ? *type.element : type;
  const auto word = [&](std::uint32_t count) {
    return Value{definedScalar(graph_, graph_.constant(32, count))};
  };
  if (!array.is(Op::UnsizedType)) return word(array.count);
  const Scalar leaf = site.operand(0).at(0);
  if (!type.is(Op::PtrType)) return word(statics_.shapeOf(*sizedArrayIn(boxes_[leaf]).tag).count);
  return gather(boxes_, addressing_.accessed(site), [&](const Target& target) {
    return Value{definedScalar(graph_, addressing_.elementCount(target.location, array))};
  });
}

} // namespace passproof::oracle::prover
