#include "passproof/oracle/prover/decide.h"

#include <algorithm>
#include <bit>
#include <iterator>
#include <set>

#include "passproof/oracle/prover/solver/invert.h"

namespace passproof::oracle::prover {
namespace {

using Status = Answer::Status;

constexpr std::uint32_t kShortBuffer = 64;
constexpr std::uint32_t kLongBuffer = 1U << 16U;
constexpr std::uint32_t kLongestBuffer = 1U << 18U;
constexpr unsigned kSuspectLanes = 4;
/// A lane of random words and buffers that are not short.
constexpr unsigned kPlainLane = 5;
constexpr unsigned kMaxBoundaries = 3;
/// Z3 does work that its limit does not count, so a larger query is not asked.
constexpr std::size_t kMaxQueryTerms = 20'000;

std::vector<std::uint32_t> outsideWordsOf(const Model& model) {
  std::vector<std::uint32_t> words;
  for (const std::uint64_t value : model.unknowns) {
    for (const std::uint64_t half : {value & UINT32_MAX, value >> 32U}) {
      if (half != 0 && std::ranges::count(words, half) == 0)
        words.push_back(static_cast<std::uint32_t>(half));
    }
  }
  return words;
}

} // namespace

Decider::Decider(Workspace& workspace, Tools& tools)
    : graph_(workspace.graph), inputs_(workspace.inputs), tools_(tools),
      simulation_(newSimulation()) {}

Simulation Decider::newSimulation() {
  Simulation simulation(graph_);
  // Most lanes need room for the program to run at all.
  Lanes lengths{};
  for (unsigned lane = 0; lane < kLaneCount; ++lane) {
    lengths.at(lane) = lane % 8 == 7 ? lane / 3 : lane % 8 == 6 ? kLongBuffer : kShortBuffer;
  }
  for (const Term spare : inputs_.spareWords()) simulation.set(spare, lengths);
  return simulation;
}

// These two stay out of diagrams, which a long list of unrelated conditions would blow up.
Term Decider::all(Term left, Term right) {
  return graph_.make({Kind::Select, 1, {left, right, kFalse}});
}
Term Decider::any(Term left, Term right) {
  return graph_.make({Kind::Select, 1, {left, kTrue, right}});
}

Term Decider::violation(const Claims& claims, std::span<const Claim> open) {
  std::vector<Term> defined = {kTrue};
  for (const Hazard& hazard : claims.hazardsOfBefore) {
    defined.push_back(excluding(defined.back(), {&hazard, 1}));
  }
  Term broken = kFalse;
  for (const Claim& claim : open) {
    const Term equal = graph_.verbatim({Kind::Eq, 1, {claim.before, claim.after}});
    const Term inScope = all(claim.scope.care, defined.at(claim.scope.hazards));
    broken = any(all(graph_.invert(equal), inScope), broken);
  }
  return broken;
}

std::vector<Input> Decider::inputsOf(const Model& model) const {
  std::vector<Input> inputs = {inputs_.inputOf(model, kShortBuffer)};
  Input longer = inputs_.inputOf(model, kLongBuffer);
  if (longer != inputs[0]) inputs.push_back(std::move(longer));
  return inputs;
}

Search Decider::simulate(Simulation& simulation, Term condition) {
  Search search;
  std::uint64_t lanes = simulation.lanesWhere(condition);
  for (unsigned count = 0; lanes != 0 && count < kSuspectLanes; ++count, lanes &= lanes - 1) {
    const auto lane = static_cast<unsigned>(std::countr_zero(lanes));
    search.status = Status::Yes;
    search.inputs.push_back(
        inputs_.inputOf(simulation.modelOf(lane, std::array{condition}), kLongBuffer));
  }
  return search;
}

Search Decider::solve(std::string_view name, Term condition, std::uint64_t limit) {
  const Answer answer = tools_.solver.solve(graph_, {name, {condition}, limit});
  if (answer.status != Status::Yes) return {answer.status};
  Search search{.status = Status::Yes,
                .inputs = inputsOf(answer.model),
                .outsideWords = outsideWordsOf(answer.model)};
  if (search.inputs.size() == 1) return search;
  // Cutting the buffers short may have lost what the model showed.
  for (const std::uint32_t words : {kShortBuffer, kLongBuffer / 16, kLongestBuffer}) {
    const Answer shorter = tools_.solver.solve(
        graph_, {"shorter", {condition, inputs_.lengthsWithin(words)}, limit / 8});
    if (shorter.status == Status::No) continue;
    if (shorter.status == Status::Yes)
      search.inputs.insert(search.inputs.begin(), inputs_.inputOf(shorter.model, words));
    return search;
  }
  search.needsLongBuffer = true;
  return search;
}

void Decider::sweepClaims(Claims& claims, std::span<const Claim> open, Effort effort) {
  SweepRoots before;
  SweepRoots after;
  std::set<Hazard::Risk> openRisks;
  // Not `claim.after`, which for a risk holds the subjects of `before` too.
  const auto addAfter = [](std::vector<Term>& roots, const Claim& claim) {
    roots.push_back(claim.risk ? claim.risk->condition : claim.after);
    if (claim.risk) roots.push_back(claim.risk->subject);
  };
  for (const Claim& claim : open) {
    before.open.insert(before.open.end(), {claim.before, claim.scope.care});
    addAfter(after.open, claim);
    if (claim.risk) openRisks.insert(claim.risk->risk);
  }
  for (const Hazard& hazard : claims.hazardsOfBefore) {
    if (hazard.isCertain()) before.others.push_back(hazard.condition);
    if (openRisks.contains(hazard.risk))
      before.open.insert(before.open.end(), {hazard.condition, hazard.subject});
  }
  for (const Claim& claim : claims.list) {
    before.others.push_back(claim.before);
    addAfter(after.others, claim);
  }
  Substitution merged = sweep(graph_, simulation_, tools_.lemmas, before, after, effort);
  const auto merge = [&](Hazard& hazard) {
    for (Term* term : {&hazard.condition, &hazard.cause, &hazard.subject}) *term = merged(*term);
  };
  for (Hazard& hazard : claims.hazardsOfBefore) {
    if (hazard.isCertain() || openRisks.contains(hazard.risk)) merge(hazard);
  }
  claims.list.clear();
  for (Claim claim : open) {
    if (claim.risk) merge(*claim.risk);
    claims.list.push_back({{merged(claim.scope.care), claim.scope.hazards},
                           merged(claim.before),
                           claim.risk ? claim.risk->condition : merged(claim.after),
                           merged(claim.cause),
                           claim.risk});
  }
}

/// A comparison that only one side makes may go wrong on a single input: the one at its boundary.
Search Decider::aimAtBoundaries(Term broken, std::span<const Claim> open) {
  std::array<std::vector<Term>, 2> sides;
  for (const Claim& claim : open) {
    sides[0].push_back(claim.before);
    sides[1].push_back(claim.after);
  }
  std::vector<Term> unshared;
  std::ranges::set_symmetric_difference(graph_.cone(sides[0]), graph_.cone(sides[1]),
                                        std::back_inserter(unshared));
  unsigned tried = 0;
  for (const Term term : unshared) {
    const Node test = graph_[term];
    const auto limit = isComparison(test.kind) ? graph_.valueOf(test.operands[1]) : std::nullopt;
    if (!limit) continue;
    if (++tried > kMaxBoundaries) break;
    for (std::uint64_t below = 0; below < (test.kind == Kind::Eq ? 1U : 2U); ++below) {
      const auto setting = invert(graph_, tools_.solver, simulation_, kPlainLane, test.operands[0],
                                  *limit - below, tools_.budget / 16);
      if (!setting) continue;
      Simulation aimed = newSimulation();
      Lanes values{};
      values.fill(setting->value);
      aimed.set(setting->input, values);
      if (Search found = simulate(aimed, broken); found.status == Status::Yes) return found;
    }
  }
  return {};
}

Search Decider::findViolation(Claims claims, Effort effort) {
  std::vector<Claim> open = claims.open(graph_);
  if (open.empty()) return {Status::No};
  if (Search found = simulate(violation(claims, open)); found.status == Status::Yes) return found;
  sweepClaims(claims, open, effort);
  open = claims.open(graph_);
  if (open.empty()) return {Status::No};

  if (effort == Effort::Quick) return {};
  const Term broken = violation(claims, open);
  if (graph_.cone(std::array{broken}).size() > kMaxQueryTerms) return {};
  const Query outline{"outline", {broken}, tools_.budget / 4, true};
  if (tools_.solver.solve(graph_, outline).status == Status::No) return {Status::No};
  if (Search found = aimAtBoundaries(broken, open); found.status == Status::Yes) return found;
  return solve("refinement", broken, tools_.budget);
}

Term Decider::excluding(Term condition, std::span<const Hazard> hazards) {
  for (const Hazard& hazard : hazards) {
    if (hazard.isCertain())
      condition = graph_.make({Kind::Select, 1, {hazard.condition, kFalse, condition}});
  }
  return condition;
}

Search Decider::simulateInput(Term condition, std::span<const Hazard> hazards) {
  return simulate(excluding(condition, hazards));
}

bool Decider::isImpossible(Term condition, std::span<const Hazard> hazards) {
  std::uint64_t lanes = simulation_.lanesWhere(condition);
  for (const Hazard& hazard : hazards) {
    if (hazard.isCertain()) lanes &= ~simulation_.lanesWhere(hazard.condition);
  }
  return lanes == 0 && findInput(condition, hazards).status == Status::No;
}

Search Decider::findInput(Term condition, std::span<const Hazard> hazards) {
  condition = excluding(condition, hazards);
  if (Search found = simulate(condition); found.status == Status::Yes) return found;
  if (graph_.cone(std::array{condition}).size() > kMaxQueryTerms) return {};
  return solve("defined", condition, tools_.budget / 4);
}

} // namespace passproof::oracle::prover
