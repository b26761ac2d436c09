#include "passproof/oracle/prover/symbolic/general_iteration.h"

#include <algorithm>
#include <span>
#include <utility>

#include "passproof/oracle/prover/terms/give_up.h"

namespace passproof::oracle::prover {
namespace {

/// All that an iteration can hand to the next, apart from buffers and effects.
template <typename SomeVariable>
auto carriedScalars(Graph& graph, std::span<Variants> arguments,
                    std::span<SomeVariable> variables) {
  std::vector<decltype(variables[0].leaves.data())> scalars;
  for (Variants& waiting : arguments) {
    if (waiting.size() != 1) {
      throw GiveUp(Reason::Loop, "a loop carries a value whose type is known only at run time");
    }
    for (Scalar& leaf : waiting[0].value) scalars.push_back(&leaf);
  }
  for (SomeVariable& variable : variables) {
    for (auto& leaf : variable.leaves) scalars.push_back(&leaf);
  }
  graph.spend(scalars.size() / 4);
  return scalars;
}

Frame copyWithSlotsOfLoop(Frame& frame, std::uint32_t header) {
  const std::vector<Plan::Block>& blocks = frame.plan->blocks;
  std::vector<Variants> slots = std::exchange(frame.slots, {});
  Frame copy = frame;
  copy.slots.assign(slots.begin() + blocks[header].first,
                    slots.begin() + blocks[blocks[header].loopEnd].first);
  frame.slots = std::move(slots);
  return copy;
}

} // namespace

GeneralIteration::GeneralIteration(Graph& graph, Inputs& inputs, Frame& frame, std::uint32_t header,
                                   Trace& trace, Variables& variables)
    : graph_(graph), inputs_(inputs), frame_(frame), header_(header), trace_(trace),
      variables_(variables), savedFrame_(copyWithSlotsOfLoop(frame, header)), savedTrace_(trace),
      savedVariables_(variables.all()) {
  graph.spend((savedFrame_.slots.size() + frame.plan->blocks.size() + trace.hazards.size()) / 2);
}

std::size_t GeneralIteration::reserveSummary() {
  savedTrace_.loops.emplace_back();
  return savedTrace_.loops.size() - 1;
}

void GeneralIteration::restore() {
  std::vector<Variants> slots = std::exchange(frame_.slots, {});
  frame_ = savedFrame_;
  std::ranges::move(frame_.slots, slots.begin() + frame_.plan->blocks[header_].first);
  frame_.slots = std::move(slots);
  trace_ = savedTrace_;
  variables_.restore(savedVariables_);
}

bool GeneralIteration::widen() {
  const auto next = carriedScalars(graph_, frame_.argumentsOf(header_),
                                   std::span(variables_.all()).first(savedVariables_.size()));
  const auto current =
      carriedScalars(graph_, savedFrame_.argumentsOf(header_), std::span(savedVariables_));
  std::size_t key = 0;
  bool widened = widenTerm(key++, savedTrace_.effects, trace_.effects);
  widened |= widenTerm(key++, savedTrace_.demoted, trace_.demoted);
  for (std::size_t index = 0; index < current.size(); ++index) {
    if (current[index]->box != next.at(index)->box) {
      throw GiveUp(Reason::Loop, "a loop changes an existential");
    }
    for (const auto part : kScalarParts) {
      widened |= widenTerm(key++, current[index]->*part, next[index]->*part);
    }
  }
  for (std::uint32_t port = 0; port < trace_.buffers.size(); ++port) widened |= widenBuffer(port);
  return widened;
}

bool GeneralIteration::widenTerm(std::size_t key, Term& value, Term next) {
  if (const auto known = values_.find(key); known != values_.end()) {
    known->second.next = next;
    return false;
  }
  const Term repeats = frame_.arrivals[header_];
  if (value == next || graph_.assuming(repeats, value) == graph_.assuming(repeats, next)) {
    return false;
  }
  makeVariable(key, value, inputs_.freshVariable(graph_.width(value)));
  return true;
}

void GeneralIteration::makeVariable(std::size_t key, Term& value, Term variable) {
  values_[key] = {.variable = variable, .first = value, .key = key};
  value = graph_.choose(entered(), variable, value);
}

std::vector<Term*> GeneralIteration::savedTerms() {
  std::vector<Term*> terms{&savedTrace_.effects, &savedTrace_.demoted};
  for (Scalar* scalar :
       carriedScalars(graph_, savedFrame_.argumentsOf(header_), std::span(savedVariables_))) {
    for (const auto part : kScalarParts) terms.push_back(&(scalar->*part));
  }
  return terms;
}

void GeneralIteration::widen(const std::vector<std::size_t>& keys) {
  const std::vector<Term*> terms = savedTerms();
  for (const std::size_t key : keys) {
    if (key < terms.size())
      makeVariable(key, *terms[key], inputs_.freshVariable(graph_.width(*terms[key])));
  }
}

void GeneralIteration::widen(const LoopGuess& guess) {
  const std::vector<Term*> terms = savedTerms();
  for (const auto& [key, number] : guess.classes) {
    if (key < terms.size())
      makeVariable(key, *terms[key], graph_.sharedVariable(graph_.width(*terms[key]), number));
  }
}

std::vector<std::size_t> GeneralIteration::changes() const {
  std::vector<std::size_t> keys;
  keys.reserve(values_.size());
  for (const auto& [key, carried] : values_) keys.push_back(key);
  return keys;
}

void GeneralIteration::assumeEnded() {
  const Term ended = graph_.invert(frame_.arrivals[header_]);
  const auto settle = [&](Value& value, Term where = kTrue) {
    const Term care = graph_.both(ended, where);
    for (Scalar& leaf : value) leaf = narrowed(graph_, care, leaf);
  };
  for (std::uint32_t block = 0; block < frame_.arrivals.size(); ++block) {
    if (block == header_ || frame_.arrivals[block] == savedFrame_.arrivals[block]) continue;
    frame_.arrivals[block] = graph_.assuming(ended, frame_.arrivals[block]);
    for (Variants& waiting : frame_.argumentsOf(block)) {
      for (Variant& argument : waiting) settle(argument.value, frame_.arrivals[block]);
    }
  }
  const std::vector<Plan::Block>& blocks = frame_.plan->blocks;
  for (std::uint32_t step = blocks[header_].first; step < blocks[blocks[header_].loopEnd].first;
       ++step) {
    if (!frame_.plan->steps[step].outlivesLoop) continue;
    for (Variant& variant : frame_.slots[step]) settle(variant.value, entered());
  }
  for (std::size_t index = 0; index < savedVariables_.size(); ++index) {
    Value& leaves = variables_.leavesOf(index);
    if (leaves != savedVariables_[index].leaves) settle(leaves, savedVariables_[index].birth);
  }
  settle(frame_.result, frame_.returned);
  for (Term* term : {&frame_.returned, &trace_.effects, &trace_.stopped, &trace_.demoted})
    *term = graph_.assuming(ended, *term);
}

bool GeneralIteration::widenBuffer(std::uint32_t port) {
  if (const auto known = buffers_.find(port); known != buffers_.end()) {
    known->second.next = trace_.buffers[port];
    return false;
  }
  Buffer& buffer = savedTrace_.buffers[port];
  if (buffer == trace_.buffers[port]) return false;
  const std::uint64_t source = inputs_.freshArrays();
  buffers_[port] = {.source = source, .first = buffer};
  buffer.writes.push_back({.guard = entered(), .source = source});
  return true;
}

LoopSummary GeneralIteration::takeSummary(std::optional<std::size_t> parent) {
  LoopSummary summary{.entered = entered(),
                      .repeats = frame_.arrivals[header_],
                      .buffers = std::move(buffers_),
                      .parent = parent,
                      .hazardsAtEntry = savedTrace_.hazards.size(),
                      .hazardsAtEnd = trace_.hazards.size(),
                      .loopsAtEnd = trace_.loops.size()};
  for (const auto& [key, carried] : values_) summary.values.push_back(carried);
  return summary;
}

} // namespace passproof::oracle::prover
