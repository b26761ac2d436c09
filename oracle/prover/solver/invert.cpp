#include "passproof/oracle/prover/solver/invert.h"

#include <algorithm>
#include <map>
#include <set>

namespace passproof::oracle::prover {
namespace {

constexpr unsigned kMaxStages = 24;
constexpr std::size_t kMaxStageTerms = 16;

/// The first input beneath `term`, and the terms that depend on it. Empty if one is uninterpreted.
std::set<Term> dependentsOfOneInput(const Graph& graph, Term term) {
  std::set<Term> dependents;
  for (const Term part : graph.cone(std::array{term})) {
    const Node& node = graph[part];
    const bool isInput = node.kind == Kind::Variable || node.kind == Kind::Read;
    if (std::ranges::any_of(node.operands, [&](Term t) { return dependents.contains(t); })) {
      if (node.kind <= Kind::Apply) return {};
      dependents.insert(part);
    } else if (dependents.empty() && isInput && node.width == 32) {
      dependents.insert(part);
    }
  }
  return dependents;
}

/// From `term` down to the next one through which all of its dependence passes, which comes last.
std::vector<Term> stageBeneath(const Graph& graph, const std::set<Term>& dependents, Term term) {
  std::vector<Term> stage;
  std::set<Term> frontier = {term};
  do {
    stage.push_back(frontier.extract(std::prev(frontier.end())).value());
    for (const Term operand : graph[stage.back()].operands) {
      if (dependents.contains(operand)) frontier.insert(operand);
    }
  } while (frontier.size() > 1);
  stage.push_back(*frontier.begin());
  return stage;
}

} // namespace

std::optional<Setting> invert(const Graph& graph, Solver& solver, Simulation& simulation,
                              unsigned lane, Term term, std::uint64_t wanted, std::uint64_t limit) {
  const std::set<Term> dependents = dependentsOfOneInput(graph, term);
  for (unsigned count = 0; count < kMaxStages && !dependents.empty(); ++count) {
    if (term == *dependents.begin()) return Setting{term, wanted};
    const std::vector<Term> stage = stageBeneath(graph, dependents, term);
    if (stage.size() > kMaxStageTerms) break;
    Graph copy;
    std::map<Term, Term> copies = {{kNoTerm, kNoTerm},
                                   {stage.back(), copy.variable(graph.width(stage.back()), 0)}};
    for (auto part = stage.rbegin() + 1; part != stage.rend(); ++part) {
      Node node = graph[*part];
      for (Term& operand : node.operands) {
        operand = copies.contains(operand)
                      ? copies.at(operand)
                      : copy.constant(graph.width(operand), simulation.valuesOf(operand).at(lane));
      }
      copies[*part] = copy.verbatim(node);
    }
    const Term goal = copy.binaryWith(Kind::Eq, copies.at(term), wanted);
    Answer answer = solver.solve(copy, {"inverse", {goal}, limit});
    if (answer.status != Answer::Status::Yes) break;
    term = stage.back();
    wanted = answer.model.variables[0];
  }
  return std::nullopt;
}

} // namespace passproof::oracle::prover
