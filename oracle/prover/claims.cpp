#include "passproof/oracle/prover/claims.h"

#include <map>
#include <tuple>

#include "passproof/oracle/prover/terms/give_up.h"

namespace passproof::oracle::prover {
namespace {

/// Whether a constant NaN may have been folded, so that `after` can have any other in its place.
bool mayBeFoldedNan(const Graph& graph, const Scalar& scalar, const Scalar& after) {
  return scalar.computed != after.computed && scalar.bits != after.bits &&
         (graph.facts(scalar.bits).leafKinds & bitOf(Kind::Const)) != 0;
}

/// A claim that a condition never holds can be met by the hazards of `before`, as when a branch on
/// an undefined value became a `select`.
void exclude(std::vector<Claim>& claims, Scope scope, Term condition) {
  claims.push_back({scope, kFalse, condition, condition});
}

void compareMasks(Graph& graph, std::vector<Claim>& claims, Scope scope, Term before, Term after) {
  if (before == after) return;
  if ((graph.facts(before).leafKinds | graph.facts(after).leafKinds) != bitOf(Kind::Const)) {
    claims.push_back({scope, before, graph.binary(Kind::Or, after, before)});
    return;
  }
  exclude(claims, scope, graph.mapLeaves(after, [&](Term mask) {
    return graph.nonZero(graph.binary(Kind::And, mask, graph.invert(before)));
  }));
}

void compareScalars(Graph& graph, std::vector<Claim>& claims, Scope scope, Scalar before,
                    Scalar after) {
  const unsigned width = graph.width(before.bits);
  if (graph.width(after.bits) != width)
    throw GiveUp(Reason::Signature, "the results differ in type");
  before = narrowed(graph, scope.care, before);
  after = narrowed(graph, scope.care, after);
  if (before.constrained != kFalse && before.constrained != after.constrained) {
    const Term isFreer = graph.without(
        graph.both(before.constrained, graph.nonZero(after.undefined)), after.constrained);
    exclude(claims, scope, isFreer);
  }
  const bool freeAlike = before.computed == after.computed || after.computed == kFalse;
  if (graph.isZero(before.undefined) && freeAlike && !mayBeFoldedNan(graph, before, after)) {
    claims.push_back({scope, before.bits, after.bits});
    return compareMasks(graph, claims, scope, before.undefined, after.undefined);
  }
  if (before.bits == after.bits && freeAlike) {
    return compareMasks(graph, claims, scope, before.undefined, after.undefined);
  }
  if (before.computed != kFalse) {
    // A NaN of any sign and payload is still no infinity.
    const auto isSurelyNan = [&](const Scalar& value) {
      return graph.without(isNan(graph, value.bits), graph.nonZero(value.undefined));
    };
    const Term wasNan = graph.both(isSurelyNan(before), before.computed);
    exclude(claims, scope, graph.without(wasNan, isSurelyNan(after)));
  }
  // The claim above is all that constrains the bits of a NaN.
  const Term constrained = before.constrained;
  before = exposed(graph, before);
  before.constrained = constrained;
  scope.care =
      graph.without(scope.care, graph.binary(Kind::Eq, freeBits(graph, before), graph.ones(width)));
  before = narrowed(graph, scope.care, before);
  after = narrowed(graph, scope.care, exposed(graph, after));
  const Term free = freeBits(graph, before);
  const auto whereDefined = [&](Term bits) { return graph.binary(Kind::Or, bits, free); };
  compareMasks(graph, claims, scope, before.undefined, after.undefined);
  claims.push_back({scope, whereDefined(before.bits), whereDefined(after.bits)});
}

/// The result and the stage outputs. One that `after` lacks is undefined.
void compareValues(Graph& graph, std::vector<Claim>& claims, Scope scope, const Trace& before,
                   const Trace& after) {
  const auto compare = [&](const Value& first, const Value& second) {
    for (std::size_t leaf = 0; leaf < first.size(); ++leaf) {
      const unsigned width = graph.width(first[leaf].bits);
      compareScalars(graph, claims, scope, first[leaf],
                     leaf < second.size() ? second[leaf] : undefinedScalar(graph, width));
    }
  };
  if (before.result.size() != after.result.size()) {
    throw GiveUp(Reason::Signature, "the results differ in type");
  }
  compare(before.result, after.result);
  for (const auto& [key, value] : before.outputs) {
    const auto other = after.outputs.find(key);
    compare(value, other != after.outputs.end() ? other->second : Value());
  }
}

/// Whether a few hazards cover a condition between them.
bool isCoveredJointly(Graph& graph, std::span<const Hazard> hazards, Term condition) {
  constexpr unsigned kMaxHazards = 24;
  unsigned used = 0;
  for (const Hazard& hazard : hazards) {
    if (!hazard.isCertain() ||
        (graph.facts(hazard.cause).support & graph.facts(condition).support) == 0)
      continue;
    condition = graph.without(condition, hazard.condition);
    if (condition == kFalse || graph.is(condition, Kind::Select) || ++used == kMaxHazards) break;
  }
  return condition == kFalse;
}

/// The part of a hazard of `after` that those of `before` with a like cause do not cover.
Term uncovered(Graph& graph, std::span<const Hazard> hazards, Term condition, Term cause) {
  graph.spend(hazards.size() / 16);
  for (const bool exactly : {true, false}) {
    for (const Hazard& hazard : hazards) {
      const bool related = (graph.facts(hazard.cause).support & graph.facts(cause).support) != 0;
      if (!hazard.isCertain() || (exactly ? hazard.cause != cause : !related)) continue;
      // What is left of it after a partial cover is only harder to match.
      const Term rest = graph.without(condition, hazard.condition);
      if (rest == kFalse) return kFalse;
      if (exactly) condition = rest;
    }
  }
  return isCoveredJointly(graph, hazards, condition) ? kFalse : condition;
}

/// The part of `condition` on which `before` does not run the risk that `after` does.
Term unshared(Graph& graph, std::span<const Hazard> hazards, const Hazard& risk, Term condition) {
  constexpr std::size_t kMostCompared = 64;
  graph.spend(hazards.size() / 16);
  const bool isShort = risk.risk == Hazard::Risk::Short;
  std::vector<const Hazard*> alike;
  for (const Hazard& hazard : hazards) {
    if (hazard.risk != risk.risk || hazard.port != risk.port) continue;
    const auto longest = graph.valueOf(hazard.subject);
    const bool covers =
        hazard.subject == risk.subject ||
        (isShort && longest &&
         (graph.isOnes(hazard.subject) || *longest >= graph.facts(risk.subject).upper));
    if (!covers) {
      if (!longest || !graph.is(risk.subject, Kind::Const)) alike.push_back(&hazard);
      continue;
    }
    const Term rest = graph.without(condition, hazard.condition);
    if (rest == kFalse) return kFalse;
    // What is the same within each of two groups of invocations may differ between them.
    if (risk.risk != Hazard::Risk::Divergent) condition = rest;
  }
  if (risk.risk == Hazard::Risk::Divergent) return condition;
  // These stay out of diagrams, and are left to the solver.
  const auto select = [&](Term test, Term ifTrue, Term ifFalse) {
    return graph.make({Kind::Select, 1, {test, ifTrue, ifFalse}});
  };
  for (const Hazard* hazard : std::span(alike).first(std::min(alike.size(), kMostCompared))) {
    const Term falls = isShort
                           ? graph.binary(Kind::ULt, hazard->subject, risk.subject)
                           : graph.invert(graph.binary(Kind::Eq, hazard->subject, risk.subject));
    condition = select(hazard->condition, select(falls, condition, kFalse), condition);
  }
  return condition;
}

} // namespace

void Claims::compareOutputs(Workspace& workspace, const Trace& before, const Trace& after) {
  const Scope scope{before.ends, before.hazards.size()};
  list.push_back({scope, before.ends, after.ends});
  if (before.ends == kFalse || after.ends == kFalse) return;
  list.push_back({scope, before.effects, after.effects});
  Graph& graph = workspace.graph;
  for (std::size_t axis = 0; axis < before.workgroupSize.size(); ++axis) {
    list.push_back({scope, before.workgroupSize[axis].bits, after.workgroupSize[axis].bits});
  }
  const Term discarded = graph.either(before.stopped, before.demoted);
  list.push_back({scope, discarded, graph.either(after.stopped, after.demoted)});
  const Scope kept{graph.without(before.ends, discarded), scope.hazards};
  if (kept.care != kFalse) compareValues(graph, list, kept, before, after);
  for (std::uint32_t port = 0; port < before.buffers.size(); ++port) {
    const bool isFootprint = workspace.inputs.isFootprint(port);
    if (workspace.inputs.isInternal(port) && !isFootprint) continue;
    const Term anyIndex = workspace.inputs.freshVariable(32);
    for (const auto& [first, second] :
         wordsToCompare(graph, scope.care, before.buffers[port], after.buffers[port], anyIndex)) {
      if (isFootprint) {
        compareMasks(graph, list, scope, first.bits, second.bits);
      } else {
        compareScalars(graph, list, scope, first, second);
      }
    }
  }
}

Claims unrolledClaims(Workspace& workspace, const Trace& before, const Trace& after) {
  Claims claims{.hazardsOfBefore = before.hazards};
  for (const Hazard& hazard : after.hazards) {
    claims.excludeHazard({before.ends, before.hazards.size()}, hazard);
  }
  claims.compareOutputs(workspace, before, after);
  return claims;
}

std::vector<Claim> Claims::open(Graph& graph) const {
  const auto keyOf = [](const Hazard& hazard) {
    return std::tuple(hazard.condition, hazard.subject, hazard.risk, hazard.port);
  };
  std::map<decltype(keyOf({})), std::size_t> firstPlaces;
  for (std::size_t place = 0; place < hazardsOfBefore.size(); ++place)
    firstPlaces.emplace(keyOf(hazardsOfBefore[place]), place);

  std::vector<Claim> claims;
  for (Claim claim : list) {
    if (claim.before == claim.after || claim.scope.care == kFalse) continue;
    if (claim.cause != kNoTerm) {
      const auto same = firstPlaces.find(keyOf(claim.risk.value_or(Hazard{claim.after})));
      if (same != firstPlaces.end() && same->second < claim.scope.hazards) continue;
      const auto earlier = std::span(hazardsOfBefore).first(claim.scope.hazards);
      claim.after = graph.both(claim.after, claim.scope.care);
      if (claim.risk) claim.after = unshared(graph, earlier, *claim.risk, claim.after);
      if (claim.after != kFalse) claim.after = uncovered(graph, earlier, claim.after, claim.cause);

    } else {
      claim.before = graph.assuming(claim.scope.care, claim.before);
      claim.after = graph.assuming(claim.scope.care, claim.after);
    }
    if (claim.before != claim.after) claims.push_back(claim);
  }
  return claims;
}

} // namespace passproof::oracle::prover
