#include "passproof/fuzz/gate/baseline.h"

#include <algorithm>

#include "passproof/fuzz/process/files.h"
#include "passproof/fuzz/reduce/symptom.h"
#include "passproof/fuzz/text.h"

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

bool BaselineCompiler::shares(const Result& fault) {
  if (!fault.compiler || !fault.original) return false;
  checker_.compilerFor(fault.original->format);
  // An earlier pass may differ, so that the baseline's own run never shows the guilty one this
  // module.
  return showsAgain(fault, *fault.original, fault.passes) ||
         (fault.before && showsAgain(fault, *fault.before, split(fault.pass, ',')));
}

bool BaselineCompiler::showsAgain(const Result& fault, const Program& program,
                                  const PassList& passes) {
  try {
    const Result old = checker_.check(fault.file, program, passes);
    return oracle::isFault(old.verdict()) && kindOf(old.judgement) == kindOf(fault.judgement) &&
           blameOnePass(old, fault);
  } catch (const UsageError&) {
    // It lacks one of the passes.
    return false;
  }
}

} // namespace passproof::fuzz
