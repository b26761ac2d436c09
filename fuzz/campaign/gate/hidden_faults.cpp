#include "passproof/fuzz/campaign/gate/hidden_faults.h"

#include "passproof/fuzz/check/symptom.h"
#include "passproof/fuzz/reduce/probe.h"
#include "passproof/fuzz/support/text.h"

namespace passproof::fuzz {
namespace {

/// The expected words were for the program that the user gave.
Result checkDerived(Checker& checker, const std::string& name, const Program& program,
                    const PassList& passes) {
  if (!checker.settings().expected) return checker.check(name, program, passes);
  CheckSettings settings = checker.settings();
  settings.expected.reset();
  return Checker(std::move(settings)).check(name, program, passes);
}

} // namespace

std::optional<Result> checkLaterSteps(Checker& checker, const Result& fault) try {
  const bool leftAModule = kindOf(fault) == FaultKind::WrongResult && fault.after;
  if (!leftAModule || !fault.original || fault.laterPasses.empty() ||
      !checker.compilerFor(fault.original->format).traits().choosesPasses) {
    return std::nullopt;
  }
  return checkDerived(checker, fault.file, asCompilerInput(checker, *fault.after),
                      fault.laterPasses);
} catch (const UsageError& error) {
  // The name that a compiler prints for a pass need not be one that it takes.
  return Result{.file = fault.file,
                .judgement = {.verdict = oracle::Verdict::Unsupported,
                              .reason = oracle::Reason::AfterOldFault,
                              .detail = "the steps after an old fault could not be run: " +
                                        std::string(error.what())}};
}

std::optional<Result> faultBehind(Checker& checker, const Result& fault,
                                  const Rewrite& rewrite) try {
  const std::optional<Program> rest =
      fault.before && fault.compiler ? withoutTrigger(*fault.before, rewrite) : std::nullopt;
  if (!rest) return std::nullopt;
  const bool choosesPasses = checker.compilerFor(rest->format).traits().choosesPasses;
  Result result =
      checkDerived(checker, fault.file, *rest, choosesPasses ? split(fault.pass, ',') : PassList());
  if (!oracle::isFault(result.verdict())) return std::nullopt;
  return result;
} catch (const UsageError&) {
  // The name that a compiler prints for a pass need not be one that it takes.
  return std::nullopt;
}

} // namespace passproof::fuzz
