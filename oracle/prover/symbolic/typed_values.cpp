#include "passproof/oracle/prover/symbolic/typed_values.h"

#include <algorithm>

#include "passproof/oracle/prover/terms/give_up.h"
#include "passproof/oracle/statics/statics.h"

namespace passproof::oracle::prover {

Value filled(Graph& graph, const Type& type, bool undefined) {
  graph.spend(type.leafCount / 4);
  Value value;
  for (const Leaf& leaf : naturalLeaves(type)) {
    const unsigned width = leaf.type->isScalar() ? leaf.type->width : kHandleWidth;
    // A handle must be a choice between constants.
    const Scalar open = leaf.type->isScalar() ? undefinedScalar(graph, width)
                                              : Scalar{graph.zero(width), graph.ones(width)};
    value.push_back(undefined ? open : definedScalar(graph, graph.zero(width)));
  }
  return value;
}

Scalar handleOf(Graph& graph, const Static* value) {
  return definedScalar(graph, graph.constant(kHandleWidth, value != nullptr ? value->index : 0));
}

const Value& variantOf(Graph& graph, const Variants& variants, const Static* tag) {
  const auto found = std::ranges::find(variants, tag, &Variant::tag);
  if (found == variants.end()) {
    throw GiveUp(Reason::Unsupported, "a value of another type at run time");
  }
  graph.spend(found->value.size() / 16);
  return found->value;
}

} // namespace passproof::oracle::prover
