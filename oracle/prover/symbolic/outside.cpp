#include "passproof/oracle/prover/symbolic/outside.h"

#include <algorithm>
#include <ranges>

#include "passproof/oracle/prover/terms/functions.h"

namespace passproof::oracle::prover {

Term Outside::link(std::uint32_t name, Term record, Term first, Term second) {
  const Function function{.role = Function::Role::Record, .port = name};
  return function.apply(graph_, 64, {record != kNoTerm ? record : graph_.zero(64), first, second});
}

Term Outside::extend(Term record, const std::string& name, std::span<const Term> values) {
  const auto number = static_cast<std::uint32_t>(names_.size() + 1);
  const std::uint32_t known = names_.try_emplace(name, number).first->second;
  std::size_t next = 0;
  const auto take = [&] { return next < values.size() ? values[next++] : kNoTerm; };
  do {
    const Term first = take();
    record = link(known, record, first, take());
  } while (next < values.size());
  return record;
}

/// `after` may define what `before` did not. Taking more of its bits for undefined than are is
/// always safe, and here it gives both the same record.
Scalar Outside::widened(Term record, Scalar value) {
  const auto [first, end] = valuesSeen_.equal_range(record);
  const auto seen = std::ranges::subrange(first, end) | std::views::values;
  if (std::ranges::find(seen, value) != seen.end()) return value;
  for (const Scalar& other : seen) {
    if (graph_.width(other.bits) != graph_.width(value.bits)) continue;
    const bool isFree = other.constrained == kFalse;
    if (other.bits != value.bits && !(isFree && graph_.isOnes(other.undefined))) continue;
    if (!isFree && other.constrained != value.constrained && !graph_.isZero(value.undefined))
      continue;
    return {value.bits, unionOfMasks(graph_, value.undefined, other.undefined), kFalse, 0,
            other.constrained};
  }
  return value;
}

Term Outside::extend(Side side, Term record, Scalar value) {
  value = exposed(graph_, value);
  if (side == Side::Before) {
    valuesSeen_.emplace(record, value);
  } else {
    value = widened(record, value);
  }
  return link(0, record, graph_.binary(Kind::Or, value.bits, freeBits(graph_, value)),
              value.undefined);
}

const ir::outside::Operation& Outside::operationOf(const ir::Inst& inst) {
  const ir::Inst* name = inst.operand(0);
  const auto known = operations_.find(name);
  return known != operations_.end()
             ? known->second
             : operations_[name] = ir::outside::parse(name->name()).operation;
}

Term Outside::resultOf(Term record, std::uint32_t number, const Type& scalar) {
  const Function function{.role = Function::Role::Unknown, .op = scalar.op, .port = number};
  return function.apply(graph_, scalar.width, {record});
}

Term Outside::acrossInvocations(Term record) {
  return Function{.role = Function::Role::Collective, .port = record}.apply(graph_, 64, {record});
}

} // namespace passproof::oracle::prover
