#pragma once

#include <cstdint>
#include <optional>

#include "passproof/oracle/prover/claims.h"

namespace passproof::oracle::prover {

/// What tells apart the values that loops carry. Simulation misses what differs on rare inputs
/// alone, such as when a value is undefined. Terms differ for that, but also where a pass rewrote.
enum class Guide : std::uint8_t { Terms, Simulation };

/// For traces whose loops are summarised: claims that together show, by induction over the
/// iterations, that the two run in step and that `after` refines `before`. Which loops and which of
/// their values correspond is a guess, and the claims are what checks it.
///
/// Empty if a loop of `after` has no partner, as nothing then shows that it ends.
std::optional<Claims> inductionClaims(Workspace& workspace, Trace before, Trace after, Guide guide);

/// That guess alone. If the pair is evaluated again with it, what a pass left alone is the same
/// term on both sides, also where terms depend on which came first.
std::optional<LoopGuesses> guessLoops(Workspace& workspace, Trace before, Trace after, Guide guide);
/// The claims for such an evaluation.
std::optional<Claims> inductionClaims(Workspace& workspace, Trace before, Trace after,
                                      const LoopGuesses& guesses);

} // namespace passproof::oracle::prover
