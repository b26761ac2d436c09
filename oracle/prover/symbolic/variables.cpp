#include "passproof/oracle/prover/symbolic/variables.h"

#include <utility>

#include "passproof/oracle/prover/symbolic/pointers.h"

namespace passproof::oracle::prover {

Value Variables::allocate(Value leaves) {
  const Location start{.object = static_cast<std::uint32_t>(stack_.size())};
  stack_.push_back({std::move(leaves), path_.condition()});
  return pointerTo(boxes_, {{kTrue, start}}, kFalse);
}

Value Variables::load(const Location& at, const Type& type) const {
  const auto first = stack_.at(at.object).leaves.begin() + at.leaf;
  Value value(first, first + type.leafCount);
  // What other paths left in the variable would otherwise pile up in every copy.
  for (Scalar& leaf : value) leaf = path_.narrow(leaf);
  return value;
}

void Variables::store(const Target& target, const Value& value) {
  Variable& variable = stack_.at(target.location.object);
  const Term here = graph_.assuming(variable.birth, path_.condition());
  const Term guard = graph_.both(target.guard, here);
  scatter(graph_, boxes_, variable.leaves, target.location.leaf, guard, value);
}

} // namespace passproof::oracle::prover
