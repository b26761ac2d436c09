#include "passproof/oracle/prover/symbolic/value.h"

#include <algorithm>
#include <set>
#include <utility>

#include "passproof/oracle/interpreter/cell.h"

namespace passproof::oracle::prover {

/// Tests each leaf of a choice, so that the same test is found however the choice was narrowed.
Term isNan(Graph& graph, Term bits) {
  const unsigned width = graph.width(bits);
  const std::uint64_t infinity = ir::lowMask(width) & ~nanFreedom(width);
  return graph.mapLeaves(bits, [&](Term leaf) {
    const Term size = graph.binaryWith(Kind::And, leaf, ir::lowMask(width - 1));
    return graph.invert(graph.binaryWith(Kind::ULt, size, infinity + 1));
  });
}

Scalar exposed(Graph& graph, Scalar scalar) {
  if (scalar.computed == kFalse) return scalar;
  const Term isFree = graph.both(isNan(graph, scalar.bits), scalar.computed);
  const Term free =
      graph.binaryWith(Kind::Or, scalar.undefined, nanFreedom(graph.width(scalar.bits)));
  // No payload of a NaN is zero.
  return {scalar.bits, graph.choose(isFree, free, scalar.undefined), kFalse, 0,
          isFree == kFalse ? scalar.constrained : kTrue};
}

Term freeBits(Graph& graph, const Scalar& scalar) {
  return graph.choose(scalar.constrained, graph.zero(graph.width(scalar.undefined)),
                      scalar.undefined);
}

Scalar definedScalar(Graph& graph, Term bits) {
  return {bits, graph.zero(graph.width(bits))};
}

Scalar undefinedScalar(Graph& graph, unsigned width) {
  return {graph.undefinedBits(width), graph.ones(width)};
}

Scalar narrowed(Graph& graph, Term care, Scalar scalar) {
  return {graph.assuming(care, scalar.bits), graph.assuming(care, scalar.undefined),
          graph.assuming(care, scalar.computed), scalar.box,
          graph.assuming(care, scalar.constrained)};
}

Scalar chooseScalar(Graph& graph, Term condition, Scalar ifTrue, Scalar ifFalse) {
  // Where an undefined side is to be given bits, these are the ones that optimisers pick.
  const auto isPicked = [&](const Scalar& side) {
    return graph.isOnes(side.undefined) && side.constrained == kFalse &&
           graph.is(side.bits, Kind::Const);
  };
  if (isPicked(ifTrue)) ifTrue = {ifFalse.bits, ifTrue.undefined, ifFalse.computed};
  if (isPicked(ifFalse)) ifFalse = {ifTrue.bits, ifFalse.undefined, ifTrue.computed};
  // It says nothing of a side that is defined.
  if (graph.isZero(ifTrue.undefined)) ifTrue.constrained = ifFalse.constrained;
  if (graph.isZero(ifFalse.undefined)) ifFalse.constrained = ifTrue.constrained;
  return {graph.choose(condition, ifTrue.bits, ifFalse.bits),
          graph.choose(condition, ifTrue.undefined, ifFalse.undefined),
          graph.choose(condition, ifTrue.computed, ifFalse.computed), 0,
          graph.choose(condition, ifTrue.constrained, ifFalse.constrained)};
}

Scalar extractScalar(Graph& graph, Scalar whole, unsigned low, unsigned width) {
  if (width == graph.width(whole.bits)) return whole;
  whole = exposed(graph, whole);
  return {graph.extract(whole.bits, low, width), graph.extract(whole.undefined, low, width), kFalse,
          0, whole.constrained};
}

Scalar concatScalars(Graph& graph, Scalar low, Scalar high) {
  low = exposed(graph, low);
  high = exposed(graph, high);
  return {graph.concat(low.bits, high.bits), graph.concat(low.undefined, high.undefined), kFalse, 0,
          graph.either(low.constrained, high.constrained)};
}

Term undefinedIf(Graph& graph, Term condition, Term mask) {
  return condition == kFalse ? mask : graph.choose(condition, graph.ones(graph.width(mask)), mask);
}

Term unionOfMasks(Graph& graph, Term left, Term right) {
  if (left == right ||
      (graph.facts(left).leafKinds | graph.facts(right).leafKinds) != bitOf(Kind::Const))
    return graph.binary(Kind::Or, left, right);
  // Choices keep each leaf of `left` apart, so this is one operation on diagrams for each constant.
  std::set<Term> leaves;
  graph.mapLeaves(left, [&](Term leaf) { return *leaves.insert(leaf).first; });
  Term result = right;
  for (const Term leaf : leaves) {
    const Term where = graph.mapLeaves(left, [&](Term it) { return it == leaf ? kTrue : kFalse; });
    result = graph.choose(
        where, graph.mapLeaves(right, [&](Term it) { return graph.binary(Kind::Or, it, leaf); }),
        result);
  }
  return result;
}

Scalar toStored(Graph& graph, Scalar scalar) {
  if (graph.width(scalar.bits) != 1) return scalar;
  return {graph.resize(scalar.bits, 32), graph.resize(scalar.undefined, 32), kFalse, 0,
          scalar.constrained};
}

Scalar fromStored(Graph& graph, Scalar stored, unsigned width) {
  if (width != 1) return stored;
  stored = exposed(graph, stored);
  return {graph.nonZero(stored.bits), graph.nonZero(stored.undefined), kFalse, 0,
          stored.constrained};
}

std::uint32_t Boxes::add(Box box) {
  graph_.spend(1 + box.targets.size());
  boxes_.push_back(std::move(box));
  return static_cast<std::uint32_t>(boxes_.size() - 1);
}

Scalar Boxes::choose(Term condition, Scalar ifTrue, Scalar ifFalse) {
  if (condition == kTrue || ifTrue == ifFalse) return ifTrue;
  if (condition == kFalse) return ifFalse;
  Scalar result = chooseScalar(graph_, condition, ifTrue, ifFalse);
  if (ifTrue.box == ifFalse.box || ifTrue.box == 0 || ifFalse.box == 0) {
    result.box = std::max(ifTrue.box, ifFalse.box);
    return result;
  }
  Box box = (*this)[ifFalse];
  for (const Variant& variant : (*this)[ifTrue].variants) assign(box.variants, condition, variant);
  for (Target& target : box.targets) target.guard = graph_.without(target.guard, condition);
  for (const Target& target : (*this)[ifTrue].targets) {
    const Term guard = graph_.both(target.guard, condition);
    const auto same = std::ranges::find(box.targets, target.location, &Target::location);
    if (same == box.targets.end()) {
      box.targets.push_back({guard, target.location});
    } else {
      same->guard = graph_.either(same->guard, guard);
    }
  }
  result.box = add(std::move(box));
  return result;
}

Value Boxes::choose(Term condition, Value ifTrue, const Value& ifFalse) {
  PASSPROOF_ASSERT(ifTrue.size() == ifFalse.size());
  graph_.spend(ifTrue.size() / 8);
  for (std::size_t leaf = 0; leaf < ifTrue.size(); ++leaf) {
    ifTrue[leaf] = choose(condition, ifTrue[leaf], ifFalse[leaf]);
  }
  return ifTrue;
}

void Boxes::assign(Variants& variants, Term condition, Variant variant) {
  const auto same = std::ranges::find(variants, variant.tag, &Variant::tag);
  if (same == variants.end()) {
    variants.push_back(std::move(variant));
  } else {
    same->value = choose(condition, std::move(variant.value), same->value);
  }
}

} // namespace passproof::oracle::prover
