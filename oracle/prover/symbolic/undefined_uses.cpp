#include "passproof/oracle/prover/symbolic/undefined_uses.h"

#include <algorithm>

#include "passproof/oracle/prover/terms/substitution.h"

namespace passproof::oracle::prover {

bool UndefinedUses::mayHoldUndefined(const Scalar& operand) const {
  if (operand.bits == kNoTerm || graph_.isZero(operand.undefined) || operand.constrained == kTrue)
    return false;
  return graph_.width(operand.bits) == 1 ||
         (graph_.facts(operand.bits).leafKinds & bitOf(Kind::Variable)) != 0;
}

Term UndefinedUses::replaced(Term bits, const std::vector<Term>& operands) {
  const unsigned width = graph_.width(bits);
  const Term shared = graph_.undefinedBits(width);
  if (width == 1 && (graph_.facts(bits).support & graph_.facts(shared).support) == 0) return bits;
  const std::pair use(operands, counts_[operands]);
  const auto known = variables_.find(use);
  const auto number =
      known != variables_.end() ? known->second : static_cast<std::uint32_t>(variables_.size());
  const Term own = graph_.undefinedBitsOfUse(width, number);
  Term result = kNoTerm;
  if (width == 1) {
    Substitution substitution(graph_);
    substitution.set(shared, own);
    result = substitution(bits);
  } else {
    result = graph_.mapLeaves(bits, [&](Term leaf) { return leaf == shared ? own : leaf; });
  }
  if (result != bits) {
    variables_.emplace(use, number);
    ++counts_[operands];
  }
  return result;
}

void UndefinedUses::consume(std::span<Scalar> operands) {
  const auto isCandidate = [this](const Scalar& operand) { return mayHoldUndefined(operand); };
  if (isOff_ || graph_.picksUndefined() || std::ranges::none_of(operands, isCandidate)) return;
  std::vector<Term> key;
  for (const Scalar& operand : operands) key.push_back(operand.bits);
  std::ranges::sort(key);
  for (Scalar& operand : operands) {
    if (isCandidate(operand)) operand.bits = replaced(operand.bits, key);
  }
}

} // namespace passproof::oracle::prover
