#include "passproof/fuzz/gate/hidden_faults.h"

#include "passproof/fuzz/reduce/probe.h"
#include "passproof/fuzz/reduce/symptom.h"
#include "passproof/fuzz/text.h"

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
  const bool leftAModule = kindOf(fault.judgement) == FaultKind::WrongResult && fault.after;
  if (!leftAModule || !fault.compiler || !fault.original || !fault.step) return std::nullopt;
  Compiler& compiler = checker.compilerFor(fault.original->format);
  if (compiler.inputFormat() == Format::Slang || *fault.step + 1 == fault.plannedSteps) {
    return std::nullopt;
  }
  // Only a compilation names the passes of a pipeline, and a result has those up to its fault.
  const Compilation whole =
      compiler.compile(*fault.original, fault.passes, checker.settings().limitsFor(compiler));
  PassList later;
  for (std::size_t step = *fault.step + 1; step < whole.snapshots.size(); ++step) {
    later.push_back(whole.snapshots[step].pass);
  }
  if (whole.failure && whole.snapshots.size() > *fault.step) later.push_back(whole.failure->pass);
  if (later.empty()) return std::nullopt;
  return checkDerived(checker, fault.file, asCompilerInput(checker, *fault.after), later);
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
  Result result = checkDerived(checker, fault.file, *rest, split(fault.pass, ','));
  if (!oracle::isFault(result.verdict())) return std::nullopt;
  return result;
} catch (const UsageError&) {
  // The name that a compiler prints for a pass need not be one that it takes.
  return std::nullopt;
}

} // namespace passproof::fuzz
