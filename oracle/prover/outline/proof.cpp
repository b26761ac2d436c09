#include "passproof/oracle/prover/outline/proof.h"

#include <algorithm>
#include <array>

#include "passproof/oracle/prover/induction.h"
#include "passproof/oracle/prover/outline/outline.h"
#include "passproof/oracle/prover/terms/give_up.h"

namespace passproof::oracle::prover {
namespace {

using Pair = std::array<const ir::Inst*, 2>;
using Mode = LoopPolicy::Mode;

/// Both sides, on a graph of their own. Without `guesses`, they serve only to make those.
struct Traces {
  Traces(Pair pair, Mode mode, const LoopGuesses* guesses)
      : workspace(pair, Graph::Style::Polynomial) {
    const LoopPolicy policy{.mode = mode, .isForOutline = true, .guesses = guesses};
    workspace.graph.allowWork(workFor(pair));
    if (guesses == nullptr) workspace.undefinedUses.turnOff();
    before = evaluate(workspace, Side::Before, *pair[0], policy);
    after = evaluate(workspace, Side::After, *pair[1], policy);
  }

  Workspace workspace;
  Trace before;
  Trace after;
};

bool holdsInStep(Pair pair, Mode mode, const LoopGuesses& guesses, Tools& tools) {
  Traces traces(pair, mode, &guesses);
  std::optional<Claims> claims =
      inductionClaims(traces.workspace, std::move(traces.before), std::move(traces.after), guesses);
  return claims &&
         Decider(traces.workspace, tools).findViolation(std::move(*claims), Effort::Quick).status ==
             Answer::Status::No;
}

bool holds(Pair pair, Mode mode, Tools& tools) try {
  if (loopsUnder(*pair[1]) == 0) return holdsInStep(pair, mode, {}, tools);
  Traces apart(pair, mode, nullptr);
  return std::ranges::any_of(std::array{Guide::Simulation, Guide::Terms}, [&](Guide guide) {
    const std::optional<LoopGuesses> guesses =
        guessLoops(apart.workspace, apart.before, apart.after, guide);
    return guesses && holdsInStep(pair, mode, *guesses, tools);
  });
} catch (const GiveUp&) {
  return false;
}

/// Nothing if the other way of outlining them is worth a try.
std::optional<bool> holdsHiding(Pair pair, bool hidesFixedArrays, Tools& tools) try {
  std::array modes = {Mode::SummariseAll, Mode::Summarise};
  const std::uint64_t loops = loopsUnder(*pair[0]);
  // A pass that leaves fewer loops has probably unrolled some.
  if (loops != loopsUnder(*pair[1])) std::ranges::reverse(modes);
  const std::array<Outline, 2> outlines = outlinesOf(*pair[0], *pair[1], hidesFixedArrays);
  for (const Mode mode : std::span(modes).first(loops == 0 ? 1 : 2)) {
    if (holds({outlines[0].entry, outlines[1].entry}, mode, tools)) return true;
  }
  return outlines[0].hidesFixedArrays ? std::nullopt : std::optional(false);
} catch (const GiveUp&) {
  return std::nullopt;
} catch (const ir::Unsupported&) {
  return std::nullopt;
}

} // namespace

bool holdsInOutline(const ir::Inst& before, const ir::Inst& after, Tools& tools) {
  if (!canOutline(before.module()) || !canOutline(after.module())) return false;
  const std::optional<bool> first = holdsHiding({&before, &after}, true, tools);
  return first ? *first : holdsHiding({&before, &after}, false, tools).value_or(false);
}

} // namespace passproof::oracle::prover
