#include "passproof/fuzz/findings/replay.h"

#include <algorithm>
#include <array>

#include <fmt/core.h>

#include "passproof/fuzz/reduce/probe.h"
#include "passproof/fuzz/support/text.h"

namespace passproof::fuzz {
namespace {

using oracle::Verdict;

/// The stored input settles a stored fault, so a proof could only find some other one.
oracle::OracleOptions oracleToReplay(const Result& fault, oracle::OracleOptions options) {
  if (fault.judgement.counterexample) options.knownInputs = {fault.judgement.counterexample->input};
  options.prove =
      options.prove && options.knownInputs.empty() && kindOf(fault) == FaultKind::WrongResult;
  return options;
}

Result judgeFinalOutput(Checker& checker, const Result& fault, const Program& stored,
                        const PassList& passes) {
  Toolchain& toolchain = checker.toolchainFor(stored.format);
  const Traits traits = toolchain.compiler->traits();
  if (!isTakenAsItIs(stored.format, traits.format))
    return checker.check(fault.file, stored, passes);

  const bool takesSource = needsItsCompiler(traits.format);
  oracle::Oracle oracle(takesSource ? oracle::OracleOptions{.prove = false, .inputs = 0}
                                    : oracleToReplay(fault, checker.settings().oracle));
  CheckPolicy policy = checker.policyFor(fault.file, stored.format);
  policy.oracle = &oracle;
  policy.expected.reset();
  // Source has no meaning of its own to compare with, but the finding has the right words.
  if (const auto& example = fault.judgement.counterexample; example && takesSource) {
    policy.expected = {example->input, example->before, fault.judgement.entry};
  }
  // Where all passes always run, a snapshot may show a fault that the final output hides.
  if (!traits.choosesPasses) {
    Result stepwise = check(toolchain, stored, passes, policy);
    if (oracle::isFault(stepwise.verdict()) && kindOf(stepwise) == kindOf(fault)) return stepwise;
  }
  policy.endsOnly = true;
  return check(toolchain, stored, passes, policy);
}

Replayed weigh(FaultKind kind, Result result) {
  const Verdict verdict = result.verdict();
  Replayed replayed;
  if (oracle::isFault(verdict)) {
    if (kindOf(result) == kind) replayed.presence = Presence::Present;
    if (kindOf(result) != kind) replayed.note = "a fault of another kind is in the way";
  } else {
    // Only a wrong result needs the output to be understood.
    const bool gaveValidOutput =
        !result.steps.empty() &&
        (verdict == Verdict::Vacuous || result.judgement.reason == oracle::Reason::Import ||
         result.judgement.reason == oracle::Reason::Interpreter ||
         result.judgement.reason == oracle::Reason::NoSnapshots);
    const bool isGone =
        !result.ranOutOfTime() &&
        (verdict <= Verdict::Tested || (gaveValidOutput && kind != FaultKind::WrongResult));
    if (isGone) replayed.presence = Presence::Gone;
    if (!isGone) replayed.note = "the compiler's output could not be judged";
  }
  replayed.result = std::move(result);
  return replayed;
}

/// Throws `UsageError` for a pass that the compiler does not know.
Replayed replayOn(Checker& checker, const StoredFinding& finding, const Program& program,
                  const PassList& passes) {
  constexpr unsigned kTriesIfFlaky = 10;
  Replayed replayed;
  for (unsigned tries = finding.flaky ? kTriesIfFlaky : 1;
       tries != 0 && replayed.presence != Presence::Present; --tries) {
    replayed =
        weigh(finding.signature.kind, judgeFinalOutput(checker, finding.fault, program, passes));
  }
  return replayed;
}

/// The pipeline that first showed the fault can settle it. The default one can only confirm it.
Replayed replayWithoutItsPass(Checker& checker, const StoredFinding& finding,
                              const std::string& complaint) {
  const Program& reduced = *finding.fault.original;
  const Program& original = finding.original ? *finding.original : reduced;
  const PassList usual = checker.compilerFor(reduced.format).traits().defaultPasses;
  for (const PassList& passes : {finding.originalPasses, usual}) {
    if (passes.empty()) continue;
    try {
      Replayed replayed = replayOn(checker, finding, reduced, passes);
      if (replayed.presence != Presence::Present) {
        replayed = replayOn(checker, finding, original, passes);
      }
      const bool settles =
          replayed.presence == Presence::Present ||
          (replayed.presence == Presence::Gone && passes == finding.originalPasses);
      if (!settles) continue;
      replayed.note = fmt::format("this compiler has no `{}`, so `{}` was run",
                                  join(finding.fault.passes, ","), join(passes, ","));
      return replayed;
    } catch (const UsageError&) {
      continue;
    }
  }
  return {.note = complaint + "\ngive the pass's name in this version with -p"};
}

void requireTrusted(const Adapter& adapter, const std::vector<std::string>& flags) {
  std::string objection;
  if (adapter.objectionTo != nullptr) {
    objection = adapter.objectionTo(flags);
  } else if (!flags.empty()) {
    objection = "this compiler's flags are not used on a finding's word. If you trust them";
  }
  if (!objection.empty())
    throw UsageError(fmt::format("{}, add: -- {}", objection, shellLine(flags)));
}

} // namespace

CheckSettings settingsFor(const StoredFinding& finding, CheckSettings given) {
  if (const std::optional<CompilerInfo>& compiler = finding.fault.compiler) {
    if (given.compiler.name.empty()) given.compiler.name = compiler->name;
    const Adapter& adapter = adapterNamed(given.compiler.name);
    if (adapter.plainFlags != nullptr)
      given.compiler.flags = adapter.plainFlags(given.compiler.flags);
    if (adapter.takePasses != nullptr) {
      const PassList more = adapter.takePasses(given.compiler.flags);
      given.compiler.passes.insert(given.compiler.passes.end(), more.begin(), more.end());
    }
    if (given.compiler.flags.empty() && given.compiler.name == compiler->name) {
      requireTrusted(adapter, compiler->flags);
      given.compiler.flags = compiler->flags;
    }
  }
  if (!given.cpuSeconds) given.cpuSeconds = finding.cpuSeconds;
  if (!given.memoryMegabytes) given.memoryMegabytes = finding.memoryMegabytes;
  if (finding.fault.validator && given.validator == oracle::ValidatorSettings()) {
    given.validator = finding.fault.validator->settings;
  }
  return given;
}

Replayed replay(Checker& checker, const StoredFinding& finding, const PassList& passes) {
  const Result& fault = finding.fault;
  if (!fault.original && passes.empty()) {
    return {.note = "it came from a pair of files; name the passes to run with -p"};
  }
  try {
    const Program& program = fault.original ? *fault.original : *fault.before;
    const Compiler& compiler = checker.compilerFor(program.format);
    try {
      return replayOn(checker, finding, program,
                      passes.empty() ? fault.passes : compiler.passesFor(passes));
    } catch (const UsageError& error) {
      if (!passes.empty()) throw;
      return replayWithoutItsPass(checker, finding, error.what());
    }
  } catch (const UsageError& error) {
    return {.note = error.what()};
  } catch (const ir::Error& error) {
    return {.note = error.what()};
  }
}

std::optional<StoredFinding> refreshed(Checker& checker, StoredFinding finding) {
  if (!finding.fault.original) return std::nullopt;
  const Program program = asCompilerInput(checker, *finding.fault.original);
  std::optional<Result> now =
      Probe(checker, finding.fault, program).run(program, finding.fault.passes, Probe::Care::Full);
  if (!now) return std::nullopt;
  now->file = finding.fault.file;
  finding.fault = std::move(*now);
  finding.signature = signatureOf(finding.fault);
  return finding;
}

} // namespace passproof::fuzz
