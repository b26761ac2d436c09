#include "passproof/fuzz/campaign/gate/rules.h"

#include <algorithm>

#include <fmt/core.h>

#include "passproof/fuzz/support/files/files.h"
#include "passproof/fuzz/support/text.h"

namespace passproof::fuzz {
namespace {

using oracle::Verdict;

constexpr std::uint64_t kMostUncheckedPercent = 5;

/// Whether some step says nothing of the compiler's work. A vacuous one is the program's doing.
bool escapedTheCheck(const Result& result) {
  const auto escapes = [](Verdict verdict) {
    return verdict == Verdict::Rejected || verdict == Verdict::Unsupported ||
           verdict == Verdict::Undecided;
  };
  return escapes(result.verdict()) || std::ranges::any_of(result.steps, [&](const Step& step) {
           return escapes(step.judgement.verdict);
         });
}

/// The generator gives a few programs an interface that only a host could implement. Every pass is
/// checked on those, and there is no SPIR-V to check.
bool isOnlyLeftToHost(const Result& result, const Policy& policy) {
  return !result.steps.empty() && std::ranges::all_of(result.steps, [&](const Step& step) {
    return policy.exitCode(step.judgement.verdict) == 0 ||
           step.judgement.reason == oracle::Reason::ComInterface;
  });
}

/// The build of the same compiler that comes with passproof; empty if there is none.
std::string stockBuildOf(const std::string& compiler) {
  const std::string stock(adapterNamed(compiler).stockBuild);
  return stock.empty() || stock == kLinked ? stock : requireCompanion(stock);
}

} // namespace

GateRules::GateRules(Checker& checker, Policy policy, BaselineCompiler* baseline)
    : checker_(&checker), policy_(std::move(policy)), baseline_(baseline) {}

GateRules::Standing GateRules::add(Origin origin, const Result& result, int exitCode,
                                   const TrialMaker& trial) {
  if (origin == Origin::Generated) ++generated_;
  didWork_ = didWork_ || passesDidWork(result);
  if (!didWork_ && policy_.exitCode(result) == 0) untouched_.push_back(trial);

  const bool escaped = exitCode != 1 && exitCode != 2 && escapedTheCheck(result);
  if (baseline_ != nullptr && (escaped || exitCode == 3)) {
    if (const std::optional<Result> old = baseline_->check(trial())) {
      if (escaped && Policy().exitCode(*old) == 0) {
        ++worse_;
        return Standing::WorseThanBaseline;
      }
      if (policy_.exitCode(*old) != 0) return Standing::Tolerated;
    }
  }
  if (exitCode != 3 || origin == Origin::OwnCorpus) return Standing::Tolerated;
  if (origin == Origin::Generated && isOnlyLeftToHost(result, policy_)) return Standing::Tolerated;
  ++(origin == Origin::Generated ? uncheckedGenerated_ : uncheckedFiles_);
  return origin == Origin::Generated ? Standing::Tolerated : Standing::Unchecked;
}

std::vector<std::string> GateRules::shortcomings() {
  constexpr const char* kAdvice = "could not be checked; --allow accepts a verdict";
  std::vector<std::string> reasons;
  if (uncheckedFiles_ != 0) {
    reasons.push_back(fmt::format("{} {}", counted(uncheckedFiles_, "corpus case"), kAdvice));
  }
  if (100 * uncheckedGenerated_ > kMostUncheckedPercent * generated_) {
    reasons.push_back(fmt::format("{} of {}, which is over {}%, {}", uncheckedGenerated_,
                                  counted(generated_, "generated program"), kMostUncheckedPercent,
                                  kAdvice));
  }
  if (!didWork_ && !untouched_.empty() && !isIdlenessExpected()) {
    reasons.emplace_back("the passes changed no program, unless in the numbers of its ids; if they "
                         "should not, add --allow unchanged");
  }
  return reasons;
}

/// Built-in passes are followed by `lower` and `emit`, which change every program. So where the
/// named passes are steps, only they count.
bool GateRules::passesDidWork(const Result& result) const {
  const PassList& named = checker_->settings().compiler.passes;
  const auto isStep = [&](const std::string& pass) {
    return std::ranges::count(result.steps, pass, &Step::pass) != 0;
  };
  const bool allCount = named.empty() || !std::ranges::all_of(named, isStep);
  const bool anyChanged = std::ranges::any_of(result.steps, [&](const Step& step) {
    return step.changed && (allCount || std::ranges::count(named, step.pass) != 0);
  });
  return anyChanged && result.outputShowsWork;
}

/// A named pass may have nothing to do in these programs, as `strip-reflect` has not. It takes
/// another build of the compiler to show that, and none may find work.
bool GateRules::isIdlenessExpected() {
  if (std::ranges::count(policy_.allowed, Verdict::Unchanged) != 0) return true;
  const CompilerChoice& choice = checker_->settings().compiler;
  const std::string stock = stockBuildOf(choice.name);
  if (stock.empty() || (choice.passes.empty() && choice.flags.empty())) return false;
  CheckSettings testing = checker_->settings();
  testing.oracle.prove = false;
  BaselineCompiler reference(std::move(testing), stock);
  bool isConfirmed = false;
  for (BaselineCompiler* other : {&reference, baseline_}) {
    if (other == nullptr) continue;
    for (const TrialMaker& trial : untouched_) {
      const std::optional<Result> result = other->check(trial());
      if (!result) break;
      if (passesDidWork(*result)) return false;
      isConfirmed = true;
    }
  }
  return isConfirmed;
}

} // namespace passproof::fuzz
