#include "passproof/oracle/prover/symbolic/loops.h"

#include <algorithm>
#include <utility>

#include "passproof/oracle/prover/symbolic/general_iteration.h"

namespace passproof::oracle::prover {
namespace {

/// For a loop that counts towards a constant, but may leave early.
constexpr std::uint32_t kMaxCountedIterations = 64;
constexpr std::uint32_t kMaxIterations = 20'000;
/// A longer loop is summarised even if its trip count is constant.
constexpr std::uint32_t kMaxShortIterations = 16;

/// For a loop with the decoration `unroll`.
constexpr std::uint32_t kMaxAskedIterations = 256;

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

void Loops::run(Frame& frame, std::uint32_t header) {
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

/// Returns the path that takes the back edge.
Term Loops::runIteration(Frame& frame, std::uint32_t header) {
  frame.loopIsCounted = false;
  runBody_(frame, header);
  return frame.arrivals[header];
}

void Loops::unroll(Frame& frame, std::uint32_t header) {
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

bool Loops::endsSoon(Frame& frame, std::uint32_t header, GeneralIteration& general) {
  const Term entered = frame.arrivals[header];
  if (runIteration(frame, header) == kFalse) return true;
  general.widen();
  if (policy_.mode != LoopPolicy::Mode::Summarise) return false;
  const std::uint32_t most = !policy_.isForOutline                     ? kMaxShortIterations
                             : frame.plan->blocks[header].asksToUnroll ? kMaxAskedIterations
                                                                       : 0;
  for (std::uint32_t done = 1; frame.arrivals[header] == entered && done <= most; ++done) {
    const Nesting::Context round(nesting_, done);
    if (runIteration(frame, header) == kFalse) return true;
  }
  return false;
}

void Loops::summarise(Frame& frame, std::uint32_t header) {
  GeneralIteration general(graph_, inputs_, frame, header, trace_, variables_);
  const LoopPlace key(frame.plan->steps[frame.plan->blocks[header].first].inst, nesting_.context());
  if (policy_.guesses != nullptr && policy_.guesses->contains(key)) {
    general.widen(policy_.guesses->at(key));
  } else if (const auto known = changes_.find(key); known != changes_.end()) {
    general.widen(known->second);
  } else if (endsSoon(frame, header, general)) {
    return;
  }

  const std::size_t index = general.reserveSummary();
  const auto parent = std::exchange(enclosingLoop_, index);
  nesting_.enterSummarisedLoop();
  do {
    general.restore();
    if (runIteration(frame, header) == kFalse) {
      throw GiveUp(Reason::Loop, "a loop's first iteration repeats, but no general one does");
    }
  } while (general.widen());
  nesting_.leaveSummarisedLoop();
  enclosingLoop_ = parent;
  if (policy_.isForOutline) {
    changes_[key] = general.changes();
    general.assumeEnded();
  }
  trace_.loops[index] = general.takeSummary(parent);
  trace_.loops[index].place = key;
}

} // namespace passproof::oracle::prover
