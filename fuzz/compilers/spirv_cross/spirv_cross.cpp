#include "passproof/fuzz/compilers/spirv_cross/spirv_cross.h"

#include <algorithm>
#include <array>

#include <fmt/format.h>

#include "passproof/fuzz/compilers/failure.h"
#include "passproof/fuzz/compilers/result.h"
#include "passproof/fuzz/compilers/spirv_cross/survey.h"
#include "passproof/fuzz/languages/glsl/hidden_constants.h"
#include "passproof/fuzz/support/text.h"
#include "passproof/oracle/causes.h"

namespace passproof::fuzz {
namespace {

using oracle::Verdict;

constexpr const char* kRoundTrip = "round-trip";
constexpr const char* kGlslang = "glslang";

/// Its other flags change the language, the interface or the meaning, or name files.
constexpr auto kHarmlessFlags = std::to_array<std::string_view>(
    {"--emit-line-directives", "--flatten-multidimensional-arrays", "--force-temporary",
     "--force-zero-initialized-variables", "--remove-unused-variables"});

void requireHarmless(const std::vector<std::string>& flags) {
  for (const std::string& flag : flags) {
    if (std::ranges::count(kHarmlessFlags, flag) != 0) continue;
    throw UsageError(
        fmt::format("a round trip cannot be checked with `{}`; the flags of spirv-cross "
                    "that keep a shader's meaning are {}",
                    flag, fmt::join(kHarmlessFlags, ", ")));
  }
}

std::string locateSpirvCross(const std::string& exe) {
  if (!exe.empty()) return requireProgram(exe);
  if (std::optional<std::string> found = findProgram(SpirvCross::kName)) return *found;
  throw UsageError("there is no spirv-cross on PATH or in $VULKAN_SDK/bin; name one with --exe. "
                   "Debian's package is spirv-cross");
}

/// It has no version. A build says `Git commit: NAME Timestamp: ...`, or what its packager chose.
std::string revisionOf(const std::string& program) {
  const Captured run = capture({program, "--revision"}, {}, {.cpuSeconds = 1});
  const std::string said = run.output + run.log;
  std::string_view line = lineFrom(trim(said), "");
  constexpr std::string_view kCommit = "Git commit: ";
  if (line.starts_with(kCommit))
    line = line.substr(kCommit.size(), line.find(" Timestamp") - kCommit.size());
  return run.ending.succeeded() && !line.empty() ? std::string(line) : "unknown";
}

std::optional<Failure> failureOfSpirvCross(Captured run, const Limits& limits,
                                           const Program& given) {
  // A build without exceptions turns a module down by aborting.
  if (contains(run.log, "There was a compiler error: ")) run.ending = {.exitCode = 1};
  return failureOfTool(std::string(SpirvCross::kName), run, limits, given.bytes);
}

std::optional<Failure> failureOfGlslang(const Captured& run, const Limits& limits,
                                        const Program& given) {
  std::optional<Failure> failure = failureOfTool(kGlslang, run, limits, given.bytes);
  if (failure && failure->judgement.reason == oracle::Reason::Declined) {
    failure->judgement.detail = fmt::format("it does not take the GLSL that spirv-cross wrote: {}",
                                            glsl::firstErrorIn(run.log));
  }
  return failure;
}

Failure cannotMakeTheTrip(const cross::Survey& survey) {
  return {
      .pass = kRoundTrip,
      .judgement = {.verdict = Verdict::Unsupported,
                    .reason = oracle::Reason::NotPrinted,
                    .detail = survey.entryPoints == 1
                                  ? "GLSL lacks the stage of its entry point"
                                  : fmt::format("it has {} entry points, and a GLSL shader has one",
                                                survey.entryPoints)}};
}

cross::Survey surveyOf(const Program& binary) {
  return cross::surveyOf(ir::spirv::wordsFromBytes(binary.bytes));
}

} // namespace

std::vector<std::string> spirvCrossFlagsFor(const std::vector<std::string>& given) {
  // It would otherwise follow the source's dialect, and mark images as read-only or write-only.
  std::vector<std::string> flags = {"-V", "--version", "460", "--no-es",
                                    "--disable-storage-image-qualifier-deduction"};
  flags.insert(flags.end(), given.begin(), given.end());
  return flags;
}

SpirvCross::SpirvCross(const std::string& exe, std::vector<std::string> flags)
    : info_{.name = std::string(kName), .path = locateSpirvCross(exe), .flags = std::move(flags)} {
  requireHarmless(info_.flags);
  info_.version = fmt::format("{} with glslang {}", revisionOf(info_.path), glslang_.version());
}

Traits SpirvCross::traits() const {
  // For the first four, SPIRV-Cross writes calls that GLSL lacks, or a function with no `return`.
  // GLSL has its own memory model and promises, so the rest do not come back as they went in.
  const FeatureProfile features{.highProductsOfAnyWidth = false,
                                .signedHighProductsOfUnsigned = false,
                                .bitcastsOfAnyShape = false,
                                .typeAssumptions = false,
                                .workgroups = false,
                                .aliasedBuffers = false,
                                .spirvAdditions = false};
  return {.format = Format::Spirv,
          .profile = {.features = features},
          .choosesPasses = false,
          .startSeconds = 0.5};
}

Compilation SpirvCross::compile(const Program& program, const PassList& passes,
                                const Limits& limits) {
  if (!passes.empty()) throw UsageError("spirv-cross has no passes to choose; leave -p out");
  return roundTrip(program, info_.flags, limits);
}

Compilation SpirvCross::roundTrip(const Program& program, const std::vector<std::string>& flags,
                                  const Limits& limits) {
  const cross::Survey survey = surveyOf(program);
  if (survey.entryPoints != 1 || survey.targets.empty())
    return {.failure = cannotMakeTheTrip(survey), .plannedSteps = 1};

  const ScratchFolder scratch;
  std::vector<std::string> command = spirvCrossFlagsFor(flags);
  command.insert(command.begin(), info_.path);
  command.push_back(scratch.file("in.spv"));
  writeFile(command.back(), program.bytes);
  Captured there = capture(command, {}, limits);
  there.log = scratch.withoutPath(std::move(there.log));
  Compilation compilation{.failure = failureOfSpirvCross(there, limits, program),
                          .plannedSteps = 1};
  if (compilation.failure) return compilation;

  const Program& source =
      compilation.intermediate.emplace(Program{Format::Glsl, std::move(there.output)});
  Captured back = glslang_.compile(source, survey.targets[0], limits);
  compilation.failure = failureOfGlslang(back, limits, source);
  if (compilation.failure) return compilation;
  compilation.snapshots.push_back({.pass = kRoundTrip,
                                   .state = Snapshot::State::Changed,
                                   .program = {Format::Spirv, std::move(back.output)}});
  return compilation;
}

/// glslang makes branches of `?:` and `&&`, unless their operands are plain variables.
bool SpirvCross::isOnlyASelection(const Program& before, const Limits& limits,
                                  const Comparison& compare) {
  std::vector<std::string> flags = info_.flags;
  flags.emplace_back("--force-temporary");
  const Compilation plain = roundTrip(before, flags, limits);
  return !plain.failure && !oracle::isFault(compare(before, plain.output(before)).verdict);
}

Blame SpirvCross::blameWrongResult(const Result& fault, const Limits& limits,
                                   const Comparison& compare) {
  const Program& before = *fault.before;
  const oracle::Judgement& evidence = fault.judgement;
  if (evidence.counterexample->afterUb.starts_with(oracle::kUndefinedBranch) &&
      isOnlyASelection(before, limits, compare)) {
    return {.excuse = "the branch on an undefined value may be only glslang's way to select one"};
  }
  const Program source{Format::Glsl, glsl::withConstantsHidden(fault.intermediate->bytes)};
  const Program unfolded{Format::Spirv,
                         glslang_.compile(source, surveyOf(before).targets.at(0), limits).output};
  const oracle::Judgement judgement =
      unfolded.bytes.empty() ? oracle::because(Verdict::Rejected, oracle::Reason::Declined)
                             : compare(before, unfolded);
  if (judgement.counterexample) {
    return {.pass = std::string(kName),
            .note = "the fault is most likely SPIRV-Cross's: the GLSL is wrong even with its "
                    "constants hidden from glslang's folding",
            .evidence = evidence};
  }
  // A float that is no longer folded may be too free to disagree with anything.
  if (judgement.verdict <= Verdict::Tested && compare(unfolded, *fault.after).counterexample) {
    return {.pass = kGlslang,
            .note = "the fault is glslang's: the same GLSL gives the right result once its "
                    "constants are hidden from folding",
            .evidence = evidence};
  }
  return {.pass = fmt::format("{},{}", kName, kGlslang),
          .note = "it is not known whose fault it is: hiding the GLSL's constants from glslang "
                  "settled nothing",
          .evidence = evidence};
}

/// Where GLSL has no exact counterpart for something, a difference may be nobody's mistake.
std::optional<Blame> SpirvCross::blame(const Result& fault, const Limits& limits,
                                       const Comparison& compare) {
  if (!fault.judgement.counterexample) {
    return Blame{.pass = kGlslang,
                 .note = "glslang accepted the GLSL, so its SPIR-V should be valid"};
  }
  const cross::Survey survey = surveyOf(*fault.before);
  if (survey.hasUndeclaredAliases) {
    return Blame{.excuse = "a function reaches one variable under two names with no `Aliased`, so "
                           "its arguments may be copied"};
  }
  return blameWrongResult(fault, limits, compare);
}

} // namespace passproof::fuzz
