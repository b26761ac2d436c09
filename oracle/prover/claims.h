#pragma once

#include <cstddef>
#include <optional>
#include <vector>

#include "passproof/oracle/prover/symbolic/trace.h"

namespace passproof::oracle::prover {

/// The inputs that a claim is about.
struct Scope {
  Term care = kTrue;
  /// It leaves out the inputs of this many of the first hazards of `before`.
  std::size_t hazards = 0;
};

/// Two terms are equal throughout a scope.
struct Claim {
  Scope scope;
  Term before = kNoTerm;
  Term after = kNoTerm;
  /// If `after` is a hazard's condition, and `before` false: that hazard's cause.
  Term cause = kNoTerm;
  /// That hazard, if it is not certain.
  std::optional<Hazard> risk;
};

/// What has to be shown of a pair.
struct Claims {
  std::vector<Hazard> hazardsOfBefore;
  std::vector<Claim> list;

  void excludeHazard(Scope scope, const Hazard& ofAfter) {
    list.push_back({scope, kFalse, ofAfter.condition, ofAfter.cause,
                    ofAfter.isCertain() ? std::nullopt : std::optional(ofAfter)});
  }
  /// Where `before` ends, `after` does too, with the same effects and every defined output bit.
  void compareOutputs(Workspace& workspace, const Trace& before, const Trace& after);

  /// Those that the graph does not settle alone, narrowed to their scopes.
  [[nodiscard]] std::vector<Claim> open(Graph& graph) const;
};

/// For traces whose loops are unrolled. They are about the inputs on which `before` ends.
Claims unrolledClaims(Workspace& workspace, const Trace& before, const Trace& after);

} // namespace passproof::oracle::prover
