#include "passproof/oracle/prover/terms/substitution.h"

#include <utility>

#include "passproof/oracle/prover/terms/functions.h"

namespace passproof::oracle::prover {

void Substitution::set(Term term, Term replacement) {
  if (term >= results_.size()) results_.resize(graph_->size());
  results_[term] = replacement;
}

/// Makes an `Apply` node again after its operands were replaced.
Term Substitution::reapply(Node node) {
  Function function = Function::fromPayload(node.payload);
  auto& [first, second, third] = node.operands;
  if (function.role == Function::Role::Collective) function.port = first;
  const bool commutes =
      (function.role == Function::Role::Float || function.role == Function::Role::Undefined) &&
      (ir::has(function.op, ir::Commutative) || function.op == ir::Op::Fma);
  if (commutes && second < first) std::swap(first, second);
  const Term plain = function.apply(*graph_, node.width, node.operands);
  const auto [equal, isWorse, isBetter] = graph_->firstEqualReal(plain, false);
  const Node& found = (*graph_)[equal];
  const bool isAsLoose =
      found.kind == Kind::Apply && Function::fromPayload(found.payload).flags == function.flags;
  return !isBetter && (operationsMayVanish_ || (isAsLoose && !isWorse)) ? equal : plain;
}

Term Substitution::operator()(Term term) {
  if (term >= results_.size()) results_.resize(graph_->size());
  if (term == kNoTerm || results_[term] != kNoTerm) return results_[term];
  std::vector<Term> pending = {term};
  while (!pending.empty()) {
    const Term top = pending.back();
    Node node = (*graph_)[top];
    for (Term& operand : node.operands) {
      if (operand != kNoTerm && results_[operand] == kNoTerm) pending.push_back(operand);
      operand = results_[operand];
    }
    if (pending.back() != top) continue;
    pending.pop_back();
    if (results_[top] != kNoTerm) continue;
    if (node.kind == Kind::Read && arrays_.contains(node.payload)) {
      node.payload = arrays_.at(node.payload);
    }
    if (node == (*graph_)[top]) {
      results_[top] = top;
    } else {
      results_[top] = node.kind == Kind::Apply ? reapply(node) : graph_->make(node);
    }
  }
  return results_[term];
}

} // namespace passproof::oracle::prover
