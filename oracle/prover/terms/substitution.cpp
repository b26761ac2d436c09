#include "passproof/oracle/prover/terms/substitution.h"

#include "passproof/oracle/prover/terms/reals.h"

namespace passproof::oracle::prover {

void Substitution::set(Term term, Term replacement) {
  if (term >= results_.size()) results_.resize(graph_->size());
  results_[term] = replacement;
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
      results_[top] = node.kind == Kind::Apply ? reapply(*graph_, node) : graph_->make(node);
    }
  }
  return results_[term];
}

} // namespace passproof::oracle::prover
