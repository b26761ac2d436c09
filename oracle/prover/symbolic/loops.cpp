// Unrolling a loop, and summarising one for induction.

#include <algorithm>
#include <utility>

#include "passproof/oracle/prover/symbolic/machine.h"

namespace passproof::oracle::prover {
namespace {

/// For a loop that counts towards a constant, but may leave early.
constexpr std::uint32_t kMaxCountedIterations = 64;
constexpr std::uint32_t kMaxIterations = 20'000;
/// A longer loop is summarised even if its trip count is constant.
constexpr std::uint32_t kMaxShortIterations = 16;

/// Whether a path tests atoms that the one before it did not. One that does not can only shrink a
/// few times, so a loop over a masked count is followed to its end.
bool testsMore(const Graph& graph, Term path, Term earlier) {
  const auto newest = [&](Term term) {
    return graph.is(term, Kind::Branch) ? graph[term].operands[0] : term;
  };
  return newest(path) > newest(earlier) ||
         (graph.facts(path).support & ~graph.facts(earlier).support) != 0;
}

} // namespace

/// The machine at a loop's header.
struct Machine::Checkpoint {
  /// Its slots are only those of the loop's own steps, as no iteration changes the others.
  Frame frame;
  Trace trace;
  std::vector<Variable> variables;
  /// What has been replaced by variables so far. Each key counts terms of `carriedScalars`.
  std::map<std::size_t, LoopSummary::Carried> values;
  std::map<std::uint32_t, LoopSummary::CarriedBuffer> buffers;
};

/// Returns the path that takes the back edge.
Term Machine::runIteration(Frame& frame, std::uint32_t header) {
  frame.loopIsCounted = false;
  runBlock(frame, header);
  runBlocks(frame, header + 1, frame.plan->blocks[header].loopEnd);
  return frame.arrivals[header];
}

void Machine::runLoop(Frame& frame, std::uint32_t header) {
  const auto outer = std::exchange(frame.loop, header);
  const bool outerIsCounted = frame.loopIsCounted;
  if (policy_.mode >= LoopPolicy::Mode::Summarise) {
    summarise(frame, header);
  } else {
    unroll(frame, header);
  }
  frame.arrivals[header] = kFalse;
  for (Variants& waiting : frame.argumentsOf(header)) waiting.clear();
  frame.loop = outer;
  frame.loopIsCounted = outerIsCounted;
}

void Machine::unroll(Frame& frame, std::uint32_t header) {
  std::uint32_t open = 0;
  for (std::uint32_t iteration = 0;; ++iteration) {
    const Term entered = frame.arrivals[header];
    const Term repeats = runIteration(frame, header);
    if (repeats == kFalse) return;
    if (policy_.mostRounds-- == 0) throw GiveUp(Reason::LoopBound, "the loops take many rounds");
    if (testsMore(graph_, repeats, entered)) ++open;
    const bool willEnd = frame.loopIsCounted && open <= kMaxCountedIterations &&
                         policy_.mode != LoopPolicy::Mode::StrictBound;
    if ((willEnd || open <= policy_.bound) &&
        iteration <= std::max(kMaxIterations, policy_.bound)) {
      continue;
    }
    if (policy_.mode == LoopPolicy::Mode::Exhaust) {
      throw GiveUp(Reason::LoopBound, "a loop's trip count is not known");
    }
    trace_.cuts.push_back(repeats);
    return;
  }
}

/// All that an iteration can hand to the next, apart from buffers and effects.
std::vector<Scalar*> Machine::carriedScalars(Frame& frame, std::uint32_t header,
                                             std::size_t variables) {
  std::vector<Scalar*> scalars;
  for (Variants& waiting : frame.argumentsOf(header)) {
    if (waiting.size() != 1) {
      throw GiveUp(Reason::Loop, "a loop carries a value whose type is known only at run time");
    }
    for (Scalar& leaf : waiting[0].value) scalars.push_back(&leaf);
  }
  for (Variable& variable : std::span(variables_).first(variables)) {
    for (Scalar& leaf : variable.leaves) scalars.push_back(&leaf);
  }
  graph_.spend(scalars.size() / 4);
  return scalars;
}

Machine::Checkpoint Machine::checkpoint(Frame& frame, std::uint32_t header) {
  const std::vector<Plan::Block>& blocks = frame.plan->blocks;
  std::vector<Variants> slots = std::exchange(frame.slots, {});
  Checkpoint saved{frame, trace_, variables_};
  saved.frame.slots.assign(slots.begin() + blocks[header].first,
                           slots.begin() + blocks[blocks[header].loopEnd].first);
  frame.slots = std::move(slots);
  graph_.spend((saved.frame.slots.size() + blocks.size() + trace_.hazards.size()) / 2);
  return saved;
}

void Machine::restore(Frame& frame, std::uint32_t header, const Checkpoint& saved) {
  std::vector<Variants> slots = std::exchange(frame.slots, {});
  frame = saved.frame;
  std::ranges::move(frame.slots, slots.begin() + frame.plan->blocks[header].first);
  frame.slots = std::move(slots);
  trace_ = saved.trace;
  variables_ = saved.variables;
}

/// After an iteration from `general`: notes the next value of what that has as variables, and makes
/// variables of whatever else changed. Returns whether there were any.
bool Machine::widen(Frame& frame, std::uint32_t header, Checkpoint& general) {
  const Term entered = general.frame.arrivals[header];
  const std::size_t variables = general.variables.size();
  const Term repeats = frame.arrivals[header];
  const auto next = carriedScalars(frame, header, variables);
  variables_.swap(general.variables);
  const auto current = carriedScalars(general.frame, header, variables);
  variables_.swap(general.variables);
  bool widened = false;
  const auto widenTerm = [&](std::size_t slot, Term& value, Term nextValue) {
    if (general.values.contains(slot)) {
      general.values.at(slot).next = nextValue;
    } else if (value != nextValue &&
               graph_.assuming(repeats, value) != graph_.assuming(repeats, nextValue)) {
      const Term variable = inputs_.freshVariable(graph_.width(value));
      general.values[slot] = {.variable = variable, .first = value};
      value = graph_.choose(entered, variable, value);
      widened = true;
    }
  };
  std::size_t key = 0;
  widenTerm(key, general.trace.effects, trace_.effects);
  widenTerm(++key, general.trace.demoted, trace_.demoted);
  for (std::size_t index = 0; index < current.size(); ++index) {
    if (current[index]->box != next.at(index)->box) {
      throw GiveUp(Reason::Loop, "a loop changes an existential");
    }
    for (const auto part : kScalarParts)
      widenTerm(++key, current[index]->*part, next[index]->*part);
  }
  for (std::uint32_t port = 0; port < trace_.buffers.size(); ++port) {
    Buffer& buffer = general.trace.buffers[port];
    if (general.buffers.contains(port)) {
      general.buffers.at(port).next = trace_.buffers[port];
    } else if (buffer != trace_.buffers[port]) {
      general.buffers[port] = {.source = inputs_.freshArrays(), .first = buffer};
      buffer.writes.push_back({.guard = entered, .source = general.buffers[port].source});
      widened = true;
    }
  }
  return widened;
}

void Machine::summarise(Frame& frame, std::uint32_t header) {
  Checkpoint general = checkpoint(frame, header);
  const Term entered = frame.arrivals[header];
  if (runIteration(frame, header) == kFalse) return;
  widen(frame, header, general);
  const std::uint32_t most = policy_.mode == LoopPolicy::Mode::Summarise ? kMaxShortIterations : 0;
  for (std::uint32_t done = 1; frame.arrivals[header] == entered && done <= most; ++done) {
    if (runIteration(frame, header) == kFalse) return;
  }

  const std::size_t index = general.trace.loops.size();
  const auto parent = std::exchange(enclosingLoop_, index);
  general.trace.loops.emplace_back();
  ++summarisedDepth_;
  do {
    restore(frame, header, general);
    if (runIteration(frame, header) == kFalse) {
      throw GiveUp(Reason::Loop, "a loop's first iteration repeats, but no general one does");
    }
  } while (widen(frame, header, general));
  --summarisedDepth_;
  enclosingLoop_ = parent;

  LoopSummary& summary = trace_.loops[index];
  summary = {.entered = entered,
             .repeats = frame.arrivals[header],
             .buffers = std::move(general.buffers),
             .parent = parent,
             .hazardsAtEntry = general.trace.hazards.size(),
             .hazardsAtEnd = trace_.hazards.size(),
             .loopsAtEnd = trace_.loops.size()};
  for (const auto& [key, carried] : general.values) summary.values.push_back(carried);
}

} // namespace passproof::oracle::prover
