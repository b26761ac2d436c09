#include "passproof/fuzz/compilers/slangc/slangc.h"

#include <algorithm>
#include <array>
#include <filesystem>

#include <fmt/core.h>

#include "passproof/fuzz/compilers/crash_report.h"
#include "passproof/fuzz/compilers/failure.h"
#include "passproof/fuzz/compilers/slangc/slang_output.h"
#include "passproof/fuzz/compilers/slangc/standalone.h"
#include "passproof/fuzz/compilers/slangc/targets.h"
#include "passproof/fuzz/generator/differentiable/differentiable.h"
#include "passproof/fuzz/languages/language.h"
#include "passproof/fuzz/languages/slang/setup.h"
#include "passproof/fuzz/support/files/files.h"
#include "passproof/fuzz/support/text.h"
#include "passproof/ir/slang/import.h"

namespace passproof::fuzz {
namespace {

using Flags = std::vector<std::string>;

std::string locateSlangc(const std::string& exe) {

  if (!exe.empty()) return requireProgram(exe);
  if (std::optional<std::string> found = findProgram(Slangc::kName)) return *found;
  throw UsageError("there is no slangc on PATH or in $VULKAN_SDK/bin; name one with --exe, or get "
                   "the pinned one with scripts/fetch-compilers");
}

/// Asking takes as long as compiling. A library in slangc's own folder is that of a release, and
/// has the version in its name.
std::string versionOfSlangc(const std::string& slangc) {
  constexpr std::string_view kStart = "libslang-compiler.so.0.";
  if (const std::optional<std::string> library = libraryOfSlangc(slangc)) {
    const std::filesystem::path path = *library;
    const std::string name = path.filename();
    const bool isBeside = path.parent_path() == std::filesystem::canonical(slangc).parent_path();
    if (isBeside && name.starts_with(kStart)) return name.substr(kStart.size());
  }
  const Captured run = capture({slangc, "-v"});
  const std::vector<std::string> lines = split(trim(run.log + run.output), '\n');
  const bool isVersion = run.ending.succeeded() && !lines.empty() && !contains(lines[0], " ");
  return isVersion ? lines[0] : "unknown";
}

bool isFileOf(const Program& source) try {
  return source.path.ends_with(".slang") && std::filesystem::is_regular_file(source.path) &&
         readFile(source.path) == source.bytes;
} catch (const ir::Error&) {
  return false;
}

/// The arguments that give slangc the source: its own file if that will do, and else a copy under
/// the same name, which is its module's.
Flags offerSource(const Program& source, const ScratchFolder& scratch) {
  if (isFileOf(source)) return {pathArgument(source.path)};
  const std::filesystem::path path = source.path.empty() ? "case.slang" : source.path;
  const std::string copy = scratch.file(path.stem().string() + ".slang");
  writeFile(copy, source.bytes);
  if (source.path.empty()) return {copy};
  return {copy, "-I", std::filesystem::absolute(path).parent_path()};
}

std::string targetIn(const Flags& flags) {
  return std::ranges::count(flags, "-target") == 0 ? "spirv" : slang::valueOf(flags, "-target");
}

void requireNoPasses(const PassList& passes) {
  if (!passes.empty()) throw UsageError("slangc always runs all of its passes; leave -p out");
}

Compilation madeWith(Compilation compilation, const Flags& flags) {
  compilation.flags = flags;
  compilation.keepsFloats = ir::slang::optionsFor(flags).preciseFloats;
  return compilation;
}

Failure slangcFailure(std::string step, const Ending& ending, const Limits& limits, std::string log,
                      const Program& source) {
  const std::string given = source.path + "\n" + source.bytes;
  const bool reportsCrash = !reportOfCrash(log, given).empty();
  std::optional<oracle::Judgement> error = firstErrorIn(log);
  if (error && !ending.excess && ending.signal == 0 && !reportsCrash) {
    if (error->detail.starts_with("command line: ")) {
      throw UsageError(fmt::format("slangc says: {}", lineFrom(error->detail, "error")));
    }
    return {std::move(step), *error, std::move(log),
            causeOfSlangError(error->detail).value_or(Cause())};
  }
  // Warnings about the program say nothing of a crash.
  if (!error && !reportsCrash && log.starts_with("warning")) log.clear();
  Failure failure = failureFrom(std::move(step), ending, limits, std::move(log), given);
  // No shader needs that much memory, so this pass would never have ended.
  if (ending.excess == Excess::Memory && failure.cause.kind == Cause::Kind::Exhausted) {
    failure.judgement.verdict = oracle::Verdict::Hang;
  }
  // To die of a wrong program is another fault than to die of a right one.
  if (error) failure.judgement.detail += " after an error";
  return failure;
}

/// The other targets make a uniform of each, which has no default.
bool hasSpecConstants(const Flags& flags) {
  const std::string target = targetIn(flags);
  return target != "hlsl" && target != "cuda" && target != "cpp";
}

} // namespace

Flags slangcFlagsFor(std::string_view source, const Flags& given) {
  const slang::Setup setup = slang::setupOf(source);
  const std::string target = targetIn(given);
  Flags flags = {"-target", target, "-O0"};
  // Text is written only for an entry point that is named.
  const bool needsNaming = setup.needsNaming || (target != "spirv" && !setup.entry.empty());
  if (needsNaming && std::ranges::count(given, "-entry") == 0) {
    flags.insert(flags.end(), {"-entry", setup.entry});
    if (!setup.stage.empty() && std::ranges::count(given, "-stage") == 0) {
      flags.insert(flags.end(), {"-stage", setup.stage});
    }
  }
  if (setup.preciseFloats && std::ranges::count(given, "-fp-mode") == 0) {
    flags.insert(flags.end(), {"-fp-mode", "precise"});
  }
  flags.insert(flags.end(), setup.flags.begin(), setup.flags.end());
  for (auto flag = given.begin(); flag != given.end(); ++flag) {
    const bool namesTarget = *flag == "-target" || (flag != given.begin() && flag[-1] == "-target");
    if (!namesTarget) flags.push_back(*flag);
  }
  return flags;
}

Slangc::Slangc(const std::string& exe, Flags flags, unsigned derivativeShare)
    : info_{.name = std::string(kName), .path = locateSlangc(exe), .flags = std::move(flags)},
      server_(serverForSlangc(info_.path)), derivativeShare_(derivativeShare) {
  // People paste the command that they build with.
  Flags& given = info_.flags;
  if (std::ranges::count(given, "-target") > 1)
    throw UsageError("slangc is checked for one `-target` at a time");
  requireSlangTarget(targetIn(given));
  if (const auto target = std::ranges::find(given, "-target");
      target != given.end() && target[1] == "spirv") {
    given.erase(target, target + 2);
  }
  if (std::ranges::count(given, "-o") != 0) {
    throw UsageError("passproof names slangc's output itself; leave `-o` out");
  }
  info_.version = versionOfSlangc(info_.path);
}

Traits Slangc::traits() const {
  // Slang defines floats only in the precise mode.
  const std::string mode = slang::valueOf(info_.flags, "-fp-mode");
  return {.format = Format::Slang,
          .profile = {.size = 200,
                      .forSlang = true,
                      .floats = mode.empty() || mode == "precise",
                      .specConstants = hasSpecConstants(info_.flags)},
          .choosesPasses = false,
          // On our own programs its passes take milliseconds.
          .passSecondsOnIr = 2,
          .startSeconds = 0.8,
          .snapshotsExplainHangs = true};
}

Sample Slangc::sample(const PassList& named, const Draw& draw) {
  std::vector<std::uint8_t> bytes = bytesFromSeed(~draw.seed);
  ByteSource source(bytes);
  if (!source.percent(derivativeShare_)) return Compiler::sample(named, draw);
  return {.passes = choose(named, draw),
          .program = {Format::Slang, generateDifferentiable(source)}};
}

std::vector<Program> Slangc::variantsOf(const Program& source) const {
  std::vector<Program> variants;
  if (source.format != Format::Slang) return variants;
  for (std::string& text : slang::eachTestOf(source.bytes))
    variants.push_back({Format::Slang, std::move(text), source.path});
  return variants;
}

std::optional<Program> Slangc::standingAlone(const Program& source) const {
  return source.format == Format::Slang ? slang::standingAlone(source, *this) : std::nullopt;
}

Compilation Slangc::compile(const Program& program, const PassList& passes, const Limits& limits) {
  requireNoPasses(passes);
  Program source;
  try {
    source = inLanguageOf(Format::Slang, program);
    if (program.format != Format::Slang && !hasSpecConstants(info_.flags) &&
        contains(source.bytes, "constant_id("))
      throw ir::Unsupported("a specialisation constant for " + targetIn(info_.flags));
  } catch (const ir::Unsupported& error) {
    return {.failure = Failure{
                .pass = std::string(kFrontEndStep),
                .judgement = {.verdict = oracle::Verdict::Unsupported,
                              .reason = oracle::Reason::NotPrinted,
                              .detail = fmt::format("Slang cannot say it: {}", error.what())}}};
  }
  return compileSource(source, limits);
}

Compilation Slangc::compileSource(const Program& source, const Limits& limits) {
  const ScratchFolder scratch;
  const std::string target = targetIn(info_.flags);
  const std::string binary = scratch.file(target == "spirv" ? "out.spv" : "out");
  const Flags flags = slangcFlagsFor(source.bytes, info_.flags);
  Flags arguments = offerSource(source, scratch);
  arguments.insert(arguments.end(), flags.begin(), flags.end());
  arguments.insert(arguments.end(), {"-dump-ir", "-o", binary});

  SlangOutput output;
  std::string unread;
  const Ending ending = run(
      std::move(arguments), limits, [&](std::string& bytes) { return output.take(bytes); }, unread);
  scratch.requireRoom();
  Compilation compilation = madeWith(output.finish(unread), flags);
  compilation.alarms = alarmsIn(output.log());
  if (!ending.succeeded()) {
    compilation.failure =
        slangcFailure(output.nextStep(), ending, limits, scratch.withoutPath(output.log()), source);
  } else if (std::filesystem::exists(binary)) {
    addSlangOutput(compilation, target, slang::valueOf(flags, "-stage"), readFile(binary), limits);
  } else {
    throw UsageError(fmt::format("{} succeeded but wrote no module; is it a slangc?", info_.path));
  }
  return compilation;
}

Ending Slangc::run(Flags arguments, const Limits& limits, const OutputTaker& take,
                   std::string& output) {
  if (limits.allowsStandIn) {
    if (const auto ending = server_.run(arguments, limits, take, output)) return *ending;
  }
  arguments.insert(arguments.begin(), info_.path);
  Child child(arguments, limits, Child::Streams::Merged);
  child.finishInput();
  while (child.read(output)) {
    if (take(output)) child.restartClock();
  }
  return child.ending();
}

std::optional<std::string> Slangc::preprocess(const Program& source) const {
  const ScratchFolder scratch;
  Flags command = offerSource(source, scratch);
  command.insert(command.begin(), {info_.path, "-E", "-target", "spirv"});
  command.insert(command.end(), info_.flags.begin(), info_.flags.end());
  Captured run = capture(command);
  return run.ending.succeeded() ? std::optional(std::move(run.output)) : std::nullopt;
}

CompilerInfo SavedDump::info() const {
  return {.name = std::string(Slangc::kName), .flags = flags_};
}

Compilation SavedDump::compile(const Program& dump, const PassList& passes,
                               const Limits& /*limits*/) {
  requireNoPasses(passes);
  return madeWith(compilationInDump(dump.bytes), flags_);
}

} // namespace passproof::fuzz
