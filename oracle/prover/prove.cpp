#include <algorithm>
#include <array>
#include <optional>
#include <utility>

#include <fmt/core.h>

#include "passproof/oracle/prove.h"
#include "passproof/oracle/prover/decide.h"
#include "passproof/oracle/prover/induction.h"
#include "passproof/oracle/prover/outline/proof.h"
#include "passproof/oracle/prover/terms/give_up.h"
#include "passproof/oracle/prover/traces.h"

namespace passproof::oracle {
namespace prover {
namespace {

/// The bound to fall back on when the one that was asked for takes too much work.
constexpr std::uint32_t kSmallBound = 2;
/// Where all loops together take more rounds, induction is likely to be cheaper than unrolling.
constexpr std::uint32_t kFewRounds = 100;

/// In instructions, types and constants. Past this, outlines are tried first.
constexpr std::uint32_t kLargeModule = 150;

using Pair = std::array<const ir::Inst*, 2>;

Proof unproved(Reason reason, std::string detail, std::vector<Input> suspects = {}) {
  return {.reason = reason, .detail = std::move(detail), .suspects = std::move(suspects)};
}

Proof unproved(Reason reason, std::vector<Input> suspects = {}) {
  return unproved(reason, std::string(sentenceOf(reason)), std::move(suspects));
}

Proof fromFailure(Search search, bool usesUndefined) {
  if (search.status == Answer::Status::Undecided) {
    return unproved(Reason::SolverBudget);
  }
  Proof proof = unproved(Reason::UnconfirmedDifference, std::move(search.inputs));
  proof.outsideWords = std::move(search.outsideWords);
  proof.needsLongBuffer = search.needsLongBuffer;
  proof.usesUndefined = usesUndefined;
  return proof;
}

/// One way of treating loops, on a graph of its own.
class Attempt {
public:
  Attempt(Pair pair, Tools& tools)
      : pair_(pair), tools_(tools), workspace_(pair), decider_(workspace_, tools) {
    workspace_.graph.allowWork(workFor(pair));
  }

  Proof byUnrolling(LoopPolicy policy, Effort effort) {
    Trace before = evaluateBefore(policy);
    const std::uint32_t bound = policy.bound;
    Trace after = evaluate(workspace_, Side::After, *pair_[1], policy);
    if (!after.cuts.empty() && after.cuts != before.cuts && outlasts(before, after)) {
      // The bound limits `before` alone.
      policy.bound = 2 * bound + 2;
      after = evaluate(workspace_, Side::After, *pair_[1], policy);
      if (outlasts(before, after)) {
        return unproved(Reason::LoopBound, "`after` can loop far more often than `before`",
                        suspects_);
      }
    }
    dropLossesThatAfterLacks(workspace_.graph, before, after);
    Search search = decider_.findViolation(unrolledClaims(workspace_, before, after), effort);
    if (search.status != Answer::Status::No)
      return fromFailure(std::move(search), !workspace_.undefinedUses.isEmpty());
    if (before.cuts.empty() || !canBeCut(before)) return unlessVacuous(before);
    if (policy.mode == LoopPolicy::Mode::StrictBound && !findsRunWithinBound(before)) {
      return unproved(Reason::NoRunWithinBound,
                      fmt::format("no input was found on which `before` stays within {} rounds of "
                                  "each loop",
                                  bound),
                      suspects_);
    }
    return {.status = Proof::Status::Bounded,
            .reason = Reason::LoopBound,
            .detail = fmt::format("proved for up to {} rounds of each loop", bound),
            .bound = bound,
            .suspects = suspects_};
  }

  /// `repeatsUnrolling` is whether to go on with a `before` that has no loop left to summarise.
  Proof byInduction(LoopPolicy policy, Effort effort, bool repeatsUnrolling) {
    const Trace before = evaluateBefore(policy);
    if (before.loops.empty() && !repeatsUnrolling)
      return unproved(Reason::Induction, "there is no loop");
    const Trace after = evaluate(workspace_, Side::After, *pair_[1], policy);
    const auto holds = [&](Guide guide, Effort most) {
      auto claims = inductionClaims(workspace_, before, after, guide);
      return claims &&
             decider_.findViolation(std::move(*claims), most).status == Answer::Status::No;
    };
    if ((!after.loops.empty() && holds(Guide::Terms, Effort::Quick)) ||
        holds(Guide::Simulation, effort)) {
      return unlessVacuous(before);
    }
    return unproved(Reason::Induction);
  }

  Proof definedInputs(LoopPolicy policy) {
    const Trace trace = evaluate(workspace_, Side::Before, *pair_[0], policy);
    return {.suspects = decider_.findInput(trace.ends, trace.hazards).inputs};
  }

private:
  Trace evaluateBefore(LoopPolicy policy) {
    policy.undefinedBits = tools_.undefinedBits;
    Trace trace = evaluate(workspace_, Side::Before, *pair_[0], policy);
    tools_.metConstrained = tools_.metConstrained || trace.constrainsUndefined;
    return trace;
  }

  /// Whether simulation finds `after` cut short where `before` ends. If it misses such an input,
  /// the claim that `after` ends fails instead.
  bool outlasts(const Trace& before, const Trace& after) {
    const Term stranded = workspace_.graph.without(before.ends, after.ends);
    Search search = decider_.simulateInput(stranded, before.hazards);
    suspects_ = std::move(search.inputs);
    return search.status == Answer::Status::Yes;
  }

  /// An input past the bound is also worth a run.
  bool canBeCut(const Trace& before) {
    Term cut = kFalse;
    for (const Term part : before.cuts) cut = workspace_.graph.either(cut, part);
    Search search = decider_.findInput(cut, before.hazards);
    suspects_ = std::move(search.inputs);
    return search.status != Answer::Status::No;
  }

  /// `findDefinedInputs` keeps only to the bound that was asked for, so a proof for a smaller one
  /// brings its own run.
  bool findsRunWithinBound(const Trace& before) {
    const Search search = decider_.findInput(before.ends, before.hazards);
    suspects_.insert(suspects_.end(), search.inputs.begin(), search.inputs.end());
    return search.status == Answer::Status::Yes;
  }

  Proof unlessVacuous(const Trace& before) {
    if (decider_.isImpossible(before.ends, before.hazards)) {
      return unproved(Reason::Vacuous);
    }
    return {.status = Proof::Status::Proved};
  }

  Pair pair_;
  Tools& tools_;
  Workspace workspace_;
  Decider decider_;
  std::vector<Input> suspects_;
};

template <typename Method> Proof attempt(Pair pair, Tools& tools, Method method) {
  try {
    Attempt fresh(pair, tools);
    return method(fresh);
  } catch (const GiveUp& failure) {
    return unproved(failure.reason(), failure.what());
  } catch (const ir::Unsupported& failure) {
    return unproved(Reason::Unsupported, failure.what());
  }
}

/// Tries the cheaper ways first.
Proof provePair(Pair pair, Tools& tools, std::uint32_t bound) {
  using Mode = LoopPolicy::Mode;
  const auto unroll = [&](LoopPolicy policy, Effort effort) {
    return attempt(pair, tools, [&](Attempt& fresh) { return fresh.byUnrolling(policy, effort); });
  };
  const auto induce = [&](Effort effort, Mode mode = Mode::Summarise, bool isFirst = false) {
    const auto method = [&](Attempt& fresh) { return fresh.byInduction({mode}, effort, isFirst); };
    return attempt(pair, tools, method).status == Proof::Status::Proved;
  };
  Proof proof = unroll({Mode::Exhaust, std::min(bound, kSmallBound), kFewRounds}, Effort::Quick);
  if (proof.reason == Reason::LoopBound) {
    if (induce(Effort::Quick, Mode::Summarise, true)) return {.status = Proof::Status::Proved};
    proof = unroll({Mode::Exhaust, bound}, Effort::Quick);
  }
  const bool isOpen = proof.reason == Reason::SolverBudget;
  if (isOpen && induce(Effort::Quick)) return {.status = Proof::Status::Proved};
  // Unrolling folds floats, and so rounds them, where the program has a variable.
  if ((isOpen || proof.reason == Reason::UnconfirmedDifference) &&
      induce(Effort::Quick, Mode::SummariseAll)) {
    return {.status = Proof::Status::Proved};
  }
  if (isOpen) proof = unroll({Mode::Exhaust, bound}, Effort::Full);
  const bool hasOpenLoop = proof.reason == Reason::LoopBound;
  if (!hasOpenLoop && proof.reason != Reason::WorkLimit) return proof;

  if (induce(Effort::Full)) return {.status = Proof::Status::Proved};
  if (hasOpenLoop) proof = unroll({Mode::Bound, bound}, Effort::Full);
  if (proof.reason != Reason::WorkLimit) return proof;
  return unroll({Mode::StrictBound, std::min(bound, kSmallBound)}, Effort::Full);
}

} // namespace
} // namespace prover

struct Prover::State {
  explicit State(ProverOptions options)
      : loopBound(options.loopBound), tools(options.solverBudget, std::move(options.dumpSmt)) {}

  std::uint32_t loopBound;
  prover::Tools tools;
};

Prover::Prover(ProverOptions options) : state_(std::make_unique<State>(std::move(options))) {}
Prover::Prover(Prover&& other) noexcept = default;
Prover& Prover::operator=(Prover&& other) noexcept = default;
Prover::~Prover() = default;

bool Prover::isLarge(const ir::Inst& before, const ir::Inst& after) {
  return std::max(before.module().idBound(), after.module().idBound()) > prover::kLargeModule;
}

bool Prover::provesQuickly(const ir::Inst& before, const ir::Inst& after) {
  return isLarge(before, after) && prover::holdsInOutline(before, after, state_->tools);
}

Proof Prover::prove(const ir::Inst& before, const ir::Inst& after) {
  return provesQuickly(before, after) ? Proof{.status = Proof::Status::Proved}
                                      : proveSlowly(before, after);
}

Proof Prover::proveSlowly(const ir::Inst& before, const ir::Inst& after) {
  prover::Tools& tools = state_->tools;
  tools.metConstrained = false;
  tools.undefinedBits.reset();
  Proof proof = prover::provePair({&before, &after}, tools, state_->loopBound);
  const bool mayHold = proof.status != Proof::Status::Proved && proof.reason != Reason::Vacuous &&
                       proof.reason != Reason::UnconfirmedDifference;
  if (!isLarge(before, after) && mayHold && prover::holdsInOutline(before, after, tools))
    return {.status = Proof::Status::Proved};
  if (proof.reason != Reason::UnconfirmedDifference || !tools.metConstrained) return proof;
  // The pass may have given an undefined value bits, and then computed with those.
  for (const std::uint64_t bits : {std::uint64_t{0}, ~std::uint64_t{0}}) {
    tools.undefinedBits = bits;
    Proof picked = prover::provePair({&before, &after}, tools, state_->loopBound);
    if (picked.status != Proof::Status::Unknown) return picked;
  }
  return proof;
}

std::vector<Input> Prover::findDefinedInputs(const ir::Inst& entry) {
  const prover::LoopPolicy policy{prover::LoopPolicy::Mode::Bound, state_->loopBound};
  return prover::attempt({&entry, &entry}, state_->tools,
                         [&](auto& fresh) { return fresh.definedInputs(policy); })
      .suspects;
}

} // namespace passproof::oracle
