#include "passproof/oracle/prover/traces.h"

#include <algorithm>
#include <functional>
#include <vector>

#include "passproof/oracle/prover/terms/functions.h"

namespace passproof::oracle::prover {
namespace {

void forEachBuffer(Trace& trace, const std::function<void(Buffer&)>& visit) {
  std::ranges::for_each(trace.buffers, visit);
  for (LoopSummary& loop : trace.loops) {
    for (auto& [port, buffer] : loop.buffers) {
      visit(buffer.first);
      visit(buffer.next);
    }
  }
}

void forEachTerm(Trace& trace, const std::function<void(Term&)>& visit) {
  const auto visitAll = [&](auto&... terms) { (visit(terms), ...); };
  const auto visitScalar = [&](Scalar& leaf) {
    visitAll(leaf.bits, leaf.undefined, leaf.computed, leaf.constrained);
  };
  visitAll(trace.ends, trace.stopped, trace.demoted, trace.effects);
  std::ranges::for_each(trace.result, visitScalar);
  for (auto& [key, output] : trace.outputs) std::ranges::for_each(output, visitScalar);
  for (Hazard& hazard : trace.hazards) visitAll(hazard.condition, hazard.cause, hazard.subject);
  std::ranges::for_each(trace.cuts, visit);
  for (LoopSummary& loop : trace.loops) {
    visitAll(loop.entered, loop.repeats);
    for (LoopSummary::Carried& value : loop.values)
      visitAll(value.variable, value.first, value.next);
  }
  forEachBuffer(trace, [&](Buffer& buffer) {
    for (Buffer::Write& write : buffer.writes) {
      visitAll(write.guard, write.index, write.history);
      visitScalar(write.word);
    }
  });
}

std::vector<Term> coneOf(const Graph& graph, Trace& trace) {
  std::vector<Term> roots;
  forEachTerm(trace, [&](Term& term) { roots.push_back(term); });
  return graph.cone(roots);
}

/// A relaxed copy, or the condition that marks what an identity of floats has hidden.
bool isLoss(const Node& node) {
  if (node.kind != Kind::Apply) return false;
  const Function function = Function::fromPayload(node.payload);
  return function.role == Function::Role::Relaxed ||
         (function.role == Function::Role::Undefined && function.op != ir::Op::Math);
}

} // namespace

void substitute(Substitution& replace, const std::map<std::uint64_t, std::uint64_t>& arrays,
                Trace& trace) {
  forEachTerm(trace, [&](Term& term) { term = replace(term); });
  forEachBuffer(trace, [&](Buffer& buffer) {
    for (Buffer::Write& write : buffer.writes) {
      if (write.index == kNoTerm && arrays.contains(write.source)) {
        write.source = arrays.at(write.source);
      }
    }
  });
}

void dropLossesThatAfterLacks(Graph& graph, Trace& before, Trace& after) {
  Term first = kTrue;
  while (first < graph.size() && !isLoss(graph[first])) ++first;
  if (first == graph.size()) return;
  const std::vector<Term> kept = coneOf(graph, after);
  Substitution exact(graph);
  exact.letOperationsVanish();
  for (const Term term : coneOf(graph, before)) {
    if (!isLoss(graph[term])) continue;
    const Term loss = exact(term);
    if (std::ranges::binary_search(kept, loss)) continue;
    const bool isCopy = Function::fromPayload(graph[term].payload).role == Function::Role::Relaxed;
    exact.set(term, isCopy ? graph[loss].operands[0] : kFalse);
  }
  substitute(exact, {}, before);
}

} // namespace passproof::oracle::prover
