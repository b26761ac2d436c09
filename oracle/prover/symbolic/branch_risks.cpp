#include "passproof/oracle/prover/symbolic/branch_risks.h"

#include <algorithm>
#include <array>
#include <set>

#include "passproof/oracle/prover/terms/functions.h"

namespace passproof::oracle::prover {

/// Only a function of a record, or a loop's variable, can be such a value.
bool BranchRisks::mayComeFromMemory(Term term) {
  while (fromMemory_.size() <= term) {
    const Node& node = graph_[static_cast<Term>(fromMemory_.size())];
    const bool isSource = node.kind == Kind::Variable ||
                          (node.kind == Kind::Apply &&
                           Function::fromPayload(node.payload).role == Function::Role::Unknown);
    fromMemory_.push_back(isSource || std::ranges::any_of(node.operands, [this](Term operand) {
                            return operand != kNoTerm && fromMemory_[operand];
                          }));
  }
  return fromMemory_[term];
}

void BranchRisks::note(Term condition) {
  if (!isOn_ || !mayComeFromMemory(condition)) return;
  std::set<Term> atoms;
  std::set<Term> seen;
  for (std::vector pending{condition}; !pending.empty();) {
    const Term term = pending.back();
    pending.pop_back();
    if (graph_.is(term, Kind::Const) || !seen.insert(term).second) continue;
    if (graph_.is(term, Kind::Branch)) {
      pending.insert(pending.end(), graph_[term].operands.begin(), graph_[term].operands.end());
    } else if (mayComeFromMemory(term)) {
      atoms.insert(term);
    }
  }
  for (const Term atom : atoms) {
    const Term ifSet = graph_.cofactorAnywhere(condition, atom, true);
    const Term ifClear = graph_.cofactorAnywhere(condition, atom, false);
    const Term matters = graph_.choose(ifSet, graph_.invert(ifClear), ifClear);
    path_.risk(Hazard::Risk::Steers,
               outside_.acrossInvocations(outside_.extend(kNoTerm, "test", std::array{atom})),
               matters);
  }
}

} // namespace passproof::oracle::prover
