// The decision diagrams of `Graph`. Newer atoms are nearer the root, so that a path condition
// grows, and a variable is assigned under it, without copying what was there.

#include <algorithm>
#include <array>
#include <unordered_map>

#include "passproof/ir/error.h"
#include "passproof/oracle/prover/terms/graph.h"

namespace passproof::oracle::prover {
namespace {

/// A leaf that stands for any value.
constexpr Term kIgnored = 3;
/// What `unify` gives for diagrams that disagree.
constexpr Term kConflict = 4;

/// Diagrams can grow exponentially, so an operation that takes more steps makes a `Select`.
constexpr unsigned kStepsPerOperation = 2000;

} // namespace

Term Graph::topAtom(Term term) const {
  if (facts_[term].support == 0) return kNoTerm;
  return is(term, Kind::Branch) ? nodes_[term].operands[0] : term;
}

Term Graph::cofactor(Term term, Term atom, bool value) const {
  if (term == atom) return value ? kTrue : kFalse;
  const Node& node = nodes_[term];
  if (node.kind != Kind::Branch || node.operands[0] != atom) return term;
  return node.operands[value ? 1 : 2];
}

Term Graph::branch(Term atom, Term ifTrue, Term ifFalse) {
  if (ifTrue == kNoTerm || ifFalse == kNoTerm) return kNoTerm;
  if (ifTrue == ifFalse) return ifTrue;
  if (ifTrue == kTrue && ifFalse == kFalse) return atom;
  return intern({.kind = Kind::Branch,
                 .width = std::max(nodes_[ifTrue].width, nodes_[ifFalse].width),
                 .operands = {atom, ifTrue, ifFalse}});
}

bool Graph::takeStep() {
  if (stepsLeft_ == 0) return false;
  --stepsLeft_;
  spend(1);
  return true;
}

Term Graph::chooseStep(Term condition, Term ifTrue, Term ifFalse) {
  if (condition == kTrue || ifTrue == ifFalse) return ifTrue;
  if (condition == kFalse) return ifFalse;
  if (ifTrue == kTrue && ifFalse == kFalse) return condition;
  const std::array key = {condition, ifTrue, ifFalse};
  if (const Term known = chosen_.find(key)) return known;
  if (!takeStep()) return kNoTerm;
  const Term atom = std::max({topAtom(condition), topAtom(ifTrue), topAtom(ifFalse)});
  const auto side = [&](bool value) {
    return chooseStep(cofactor(condition, atom, value), cofactor(ifTrue, atom, value),
                      cofactor(ifFalse, atom, value));
  };
  const Term high = side(true);
  const Term result = branch(atom, high, side(false));
  if (result != kNoTerm) chosen_.set(key, result);
  return result;
}

Term Graph::choose(Term condition, Term ifTrue, Term ifFalse) {
  PASSPROOF_ASSERT(width(condition) == 1 && width(ifTrue) == width(ifFalse));
  if (condition == kTrue || ifTrue == ifFalse) return ifTrue;
  if (condition == kFalse) return ifFalse;
  // Asking again must give the same term, even if the cache would now let the diagram be finished.
  const std::array key = {condition, ifTrue, ifFalse};
  if (const Term known = overflowed_.find(key)) return known;
  stepsLeft_ = style_ == Style::Plain ? 0 : kStepsPerOperation;
  if (const Term result = chooseStep(condition, ifTrue, ifFalse)) return result;
  const Term result = intern({.kind = Kind::Select,
                              .width = nodes_[ifTrue].width,
                              .operands = {condition, ifTrue, ifFalse}});
  overflowed_.set(key, result);
  return result;
}

Term Graph::cofactorAnywhere(Term diagram, Term atom, bool value) {
  std::unordered_map<Term, Term> known;
  const auto visit = [&](const auto& self, Term term) -> Term {
    if (topAtom(term) <= atom) return cofactor(term, atom, value);
    if (!is(term, Kind::Branch)) return term;
    if (const auto found = known.find(term); found != known.end()) return found->second;
    spend(1);
    const auto [top, ifTrue, ifFalse] = nodes_[term].operands;
    const Term high = self(self, ifTrue);
    const Term result = branch(top, high, self(self, ifFalse));
    return known[term] = result;
  };
  return visit(visit, diagram);
}

Term Graph::mapLeaves(Term choice, const std::function<Term(Term)>& change) {
  std::unordered_map<Term, Term> known;
  const auto visit = [&](const auto& self, Term term) -> Term {
    if (!is(term, Kind::Branch)) return change(term);
    if (const auto found = known.find(term); found != known.end()) return found->second;
    spend(1);
    const auto [atom, ifTrue, ifFalse] = nodes_[term].operands;
    const Term high = self(self, ifTrue);
    const Term result = choose(atom, high, self(self, ifFalse));
    return known[term] = result;
  };
  return visit(visit, choice);
}

/// One diagram that agrees with both wherever they are not ignored.
Term Graph::unify(Term left, Term right) {
  if (left == right || right == kIgnored) return left;
  if (left == kIgnored) return right;
  const Term atom = std::max(topAtom(left), topAtom(right));
  if (atom == kNoTerm) return kConflict;
  const std::array key = {left, right, kNoTerm};
  if (const Term known = unified_.find(key)) return known;
  if (!takeStep()) return kNoTerm;
  Term result = unify(cofactor(left, atom, true), cofactor(right, atom, true));
  if (result != kNoTerm && result != kConflict) {
    const Term low = unify(cofactor(left, atom, false), cofactor(right, atom, false));
    result = low == kConflict ? kConflict : branch(atom, result, low);
  }
  if (result != kNoTerm) unified_.set(key, result);
  return result;
}

/// Fills the ignored leaves so that each test that can go does, the newest first.
Term Graph::minimise(Term partial) {
  if (!is(partial, Kind::Branch)) return partial;
  const std::array key = {partial, kNoTerm, kNoTerm};
  if (const Term known = minimised_.find(key)) return known;
  if (!takeStep()) return kNoTerm;
  const auto [atom, ifTrue, ifFalse] = nodes_[partial].operands;
  Term result = unify(ifTrue, ifFalse);
  if (result == kConflict) {
    const Term high = minimise(ifTrue);
    result = branch(atom, high, minimise(ifFalse));
  } else {
    result = minimise(result);
  }
  if (result != kNoTerm) minimised_.set(key, result);
  return result;
}

/// A value that was stored in a diagram too large to make can still be loaded on the same path.
Term Graph::narrowSelect(Term care, Term select) {
  const auto [condition, ifTrue, ifFalse] = nodes_[select].operands;
  if ((facts_[care].support & facts_[condition].support) == 0) return select;
  const Term taken = narrow(care, condition);
  if (!is(taken, Kind::Const)) return select;
  return assuming(care, taken == kTrue ? ifTrue : ifFalse);
}

Term Graph::narrow(Term care, Term value) {
  const std::array key = {care, value, kNoTerm};
  if (const Term known = narrowed_.find(key)) return known;
  stepsLeft_ = kStepsPerOperation;
  Term result = minimise(chooseStep(care, value, kIgnored));
  if (result == kNoTerm) result = value;
  narrowed_.set(key, result);
  return result;
}

} // namespace passproof::oracle::prover
