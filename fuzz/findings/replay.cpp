#include "passproof/fuzz/findings/replay.h"

#include <algorithm>
#include <array>

#include <fmt/core.h>

#include "passproof/fuzz/check/pipeline.h"
#include "passproof/fuzz/compilers/command.h"
#include "passproof/fuzz/compilers/spirv_opt.h"
#include "passproof/fuzz/reduce/probe.h"
#include "passproof/fuzz/slang/tokens.h"
#include "passproof/fuzz/text.h"

namespace passproof::fuzz {
namespace {

using oracle::Verdict;

/// Makes one step of all that came before any failure.
void keepFinalOutput(Compilation& compilation, const Program& input, const PassList& passes) {
  std::vector<Snapshot>& snapshots = compilation.snapshots;
  Snapshot whole{.pass = join(passes, "+"),
                 .state = Snapshot::State::Changed,
                 .program = outputOf(compilation, input),
                 .changesMeaning =
                     std::any_of(snapshots.begin(), snapshots.end(),
                                 [](const Snapshot& one) { return one.changesMeaning; })};
  snapshots.clear();
  if (!compilation.failure) snapshots.push_back(std::move(whole));
  compilation.plannedSteps = 1;
}

/// A snapshot of Slang's may show a fault that its SPIR-V hides, so those are looked at too. Source
/// has no meaning of its own to compare with, but the finding has the right words.
Result judgeSlangc(Checker& checker, const Result& fault, const Program& program,
                   const PassList& passes) {
  Compiler& compiler = checker.compilerFor(program.format);
  std::optional<Expectation> expected;
  if (const auto& example = fault.judgement.counterexample) {
    expected = {example->input, example->before, fault.judgement.entry};
  }
  oracle::Oracle oracle({.prove = false, .inputs = 0});
  const auto judge = [&](const Compilation& compilation) {
    Reader reader(checker.toolsFor(program.format), checker.settings().validator);
    Result result = judgePipeline(program, reader.readFirst(program, fault.file), compilation,
                                  reader, oracle, expected);
    result.file = fault.file;
    result.compiler = compiler.info();
    return result;
  };
  Limits limits = checker.settings().limitsFor(compiler, program.format);
  const FaultKind kind = kindOf(fault.judgement);
  if (kind == FaultKind::Runaway) limits.cpuSeconds *= 4;
  Compilation compilation = compiler.compile(program, passes, limits);
  Result stepwise = judge(compilation);
  if (oracle::isFault(stepwise.verdict()) && kindOf(stepwise.judgement) == kind) return stepwise;
  std::erase_if(compilation.snapshots, [](const Snapshot& one) { return one.pass != kEmitStep; });
  compilation.plannedSteps = compilation.snapshots.size();
  return judge(compilation);
}

Result judgeFinalOutput(Checker& checker, const Result& fault, const Program& stored,
                        const PassList& passes) {
  Compiler& compiler = checker.compilerFor(stored.format);
  if (compiler.inputFormat() == Format::Slang && !isSpirv(stored.format)) {
    return judgeSlangc(checker, fault, stored, passes);
  }
  if (isSlang(stored.format) ||
      (compiler.inputFormat() == Format::Ir) != (stored.format == Format::Ir)) {
    return checker.check(fault.file, stored, passes);
  }
  const Program program = asCompilerInput(checker, stored);
  Reader reader(checker.toolsFor(program.format), checker.settings().validator);
  Reading first = reader.readFirst(program, fault.file);
  if (!first.valid) return {.file = fault.file, .judgement = first.problem};
  Compilation compilation =
      compilePatiently(compiler, program, passes, checker.settings().limitsFor(compiler));
  keepFinalOutput(compilation, program, passes);
  oracle::OracleOptions options = checker.settings().oracle;
  if (fault.judgement.counterexample) options.knownInputs = {fault.judgement.counterexample->input};
  // The stored input settles a stored fault, so a proof could only find some other one.
  options.prove = options.prove && options.knownInputs.empty() &&
                  kindOf(fault.judgement) == FaultKind::WrongResult;
  oracle::Oracle oracle(std::move(options));
  Result result = judgePipeline(program, std::move(first), compilation, reader, oracle);
  result.file = fault.file;
  result.compiler = compiler.info();
  result.passes = passes;
  return result;
}

Replayed weigh(FaultKind kind, Result result) {
  const Verdict verdict = result.verdict();
  Replayed replayed;
  if (oracle::isFault(verdict)) {
    if (kindOf(result.judgement) == kind) replayed.presence = Presence::Present;
    if (kindOf(result.judgement) != kind) replayed.note = "a fault of another kind is in the way";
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
  const PassList usual = checker.compilerFor(reduced.format).defaultPasses();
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

/// Whether these flags of slangc do no more than say what to compile, and into which SPIR-V.
bool onlyChooseCode(const std::vector<std::string>& flags) {
  constexpr std::array<std::string_view, 11> kStarts = {
      "-I",      "-D",   "-O",  "-W", "-g", "-fvk-", "-matrix-layout-", "-denorm-mode-",
      "-force-", "-no-", "-std"};
  constexpr std::string_view kWhole =
      " -entry -stage -profile -capability -fp-mode -lang -allow-glsl -zero-initialize "
      "-conformance -specialize -emit-spirv-directly -preserve-params -disable-short-circuit "
      "-enable-experimental-passes -warnings-disable ";
  return std::ranges::all_of(flags, [&](const std::string& flag) {
    const auto starts = [&](std::string_view start) { return flag.starts_with(start); };
    // Other compilers' libraries are named by flags that end alike, as in `-glslang-path`.
    const bool isKnown = (std::ranges::any_of(kStarts, starts) && !flag.ends_with("-path")) ||
                         slang::isOneOf(flag, kWhole);
    return isKnown || !(flag.starts_with('-') || flag.starts_with('@'));
  });
}

} // namespace

CheckSettings settingsFor(const StoredFinding& finding, CheckSettings given) {
  if (const std::optional<CompilerInfo>& compiler = finding.fault.compiler) {
    if (given.compiler.name.empty()) given.compiler.name = compiler->name;
    if (given.compiler.name == SpirvOpt::kName) {
      given.compiler.flags = plainFlags(given.compiler.flags);
      const PassList more = takePassesFrom(given.compiler.flags);
      given.compiler.passes.insert(given.compiler.passes.end(), more.begin(), more.end());
    }
    if (given.compiler.flags.empty() && given.compiler.name == compiler->name) {
      if (compiler->name == Command::kName) {
        throw UsageError("a command is never run on a finding's word. If you trust this one, add: "
                         "-- " +
                         shellLine(compiler->flags));
      }
      if (compiler->name == usualCompilerFor(Format::Slang) && !onlyChooseCode(compiler->flags)) {
        throw UsageError("some flags of slangc write files or load libraries, so these are not "
                         "used on a finding's word. If you trust them, add: -- " +
                         shellLine(compiler->flags));
      }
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
