#include "passproof/fuzz/campaign/gate/baseline.h"

#include <algorithm>

#include "passproof/fuzz/check/sides.h"
#include "passproof/fuzz/check/symptom.h"
#include "passproof/fuzz/support/files/files.h"
#include "passproof/fuzz/support/text.h"

namespace passproof::fuzz {
namespace {

CheckSettings withExe(CheckSettings settings, const std::string& exe) {
  settings.compiler.exe = exe == kLinked ? exe : requireProgram(exe);
  settings.oracle.prover.dumpSmt.clear();
  return settings;
}

bool ran(const Result& result, const std::string& pass) {
  return std::any_of(result.steps.begin(), result.steps.end(),
                     [&](const Step& step) { return step.pass == pass; });
}

bool blameOnePass(const Result& one, const Result& other) {
  const bool wasRenamed = one.step == other.step && one.plannedSteps == other.plannedSteps &&
                          !ran(one, other.pass) && !ran(other, one.pass);
  return one.pass == other.pass || wasRenamed;
}

} // namespace

BaselineCompiler::BaselineCompiler(CheckSettings settings, const std::string& exe)
    : checker_(withExe(std::move(settings), exe)) {
  if (!checker_.settings().compiler.name.empty()) checker_.compilerFor(Format::Ir);
}

BaselineCompiler::Answer BaselineCompiler::ask(const Result& fault) {
  if (!fault.compiler || !fault.original) return Answer::NoFault;
  checker_.compilerFor(fault.original->format);
  const std::optional<Result> whole = check({fault.file, *fault.original, fault.passes});
  if (whole && isSame(*whole, fault)) return Answer::SameFault;
  // An earlier pass may differ, so that the baseline's own run never shows the guilty one this
  // module.
  if (fault.before) {
    const std::optional<Result> alone = check({fault.file, *fault.before, split(fault.pass, ',')});
    if (alone && isSame(*alone, fault)) return Answer::SameFault;
  }
  const bool isUnclear = whole && (oracle::isFault(whole->verdict()) || whole->ranOutOfTime());
  return isUnclear ? Answer::Unclear : Answer::NoFault;
}

std::optional<Result> BaselineCompiler::check(const Trial& trial) try {
  return checker_.check(trial.name, trial.program, trial.passes);
} catch (const UsageError&) {
  return std::nullopt;
}

bool BaselineCompiler::isSame(const Result& old, const Result& fault) {
  const FaultKind kind = kindOf(fault);
  return oracle::isFault(old.verdict()) && kindOf(old) == kind && blameOnePass(old, fault) &&
         (kind != FaultKind::WrongResult || !outputsDiffer(old, fault));
}

/// An old mistake must not hide a new one that the same pass makes in the same program.
bool BaselineCompiler::outputsDiffer(const Result& old, const Result& fault) {
  if (!old.after || !fault.after || old.after->bytes == fault.after->bytes) return false;
  Reader reader(checker_.toolsFor(fault.original->format), checker_.settings().validator);
  const Reading first = reader.readFirst(*old.after, "");
  const Reading second = reader.readNext(*fault.after, "");
  if (!first.module || !second.module) return true;
  oracle::OracleOptions options{.prove = false, .shrinks = false};
  for (const Result* result : {&old, &fault}) {
    if (const auto& example = result->judgement.counterexample) {
      options.knownInputs.push_back(example->input);
    }
  }
  oracle::Oracle oracle(std::move(options));
  return oracle::isFault(
      testSides(oracle, {&*first.module, first.facts.get()}, {&*second.module, second.facts.get()})
          .verdict);
}

} // namespace passproof::fuzz
