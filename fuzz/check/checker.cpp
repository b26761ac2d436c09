#include "passproof/fuzz/check/checker.h"

#include <fmt/core.h>

#include "passproof/fuzz/check/pipeline.h"
#include "passproof/fuzz/compilers/command.h"
#include "passproof/ir/text.h"

namespace passproof::fuzz {
namespace {

using oracle::Verdict;

oracle::Judgement unreadable(const std::string& path, const ir::Error& error) {
  return {.verdict = Verdict::Error, .detail = error.describe(path)};
}

bool areSame(const Reading& one, const Reading& other) {
  if (!one.binary.empty() || !other.binary.empty()) return one.binary == other.binary;
  return ir::print(*one.module) == ir::print(*other.module);
}

oracle::Judgement judgePair(const Reading& before, const Reading& after, oracle::Oracle& oracle) {
  if (before.problem.verdict == Verdict::Error) return before.problem;
  if (after.problem.verdict == Verdict::Error) return after.problem;
  // If the validator has no opinion on `before`, what it says of `after` may be old news.
  if (after.problem.verdict == Verdict::Invalid)
    return before.valid ? after.problem : before.problem;
  if (areSame(before, after)) return {};
  if (!before.module) return before.problem;
  if (!after.module) return after.problem;
  return oracle.compare(*before.module, *after.module);
}

} // namespace

Limits CheckSettings::overriding(Limits defaults) const {
  defaults.cpuSeconds = cpuSeconds.value_or(defaults.cpuSeconds);
  defaults.memoryMegabytes = memoryMegabytes.value_or(defaults.memoryMegabytes);
  return defaults;
}

Limits CheckSettings::limitsFor(const Compiler& subject) const {
  // Built-in passes take milliseconds, and each hang costs five times the limit.
  return overriding(subject.info().name == Builtin::kName ? Limits{.cpuSeconds = 2} : Limits());
}

Checker::Checker(CheckSettings settings)
    : settings_(std::move(settings)), oracle_(settings_.oracle) {}

Toolchain& Checker::toolchainFor(Format format) {
  const CompilerChoice& choice = settings_.compiler;
  const std::string name(choice.name.empty() ? usualCompilerFor(format) : choice.name);
  // What a command is given depends on what there is to give.
  const std::string key = name == Command::kName && format == Format::Ir ? name + " for IR" : name;
  if (const auto known = toolchains_.find(key); known != toolchains_.end()) return known->second;
  Toolchain toolchain = makeToolchain(name, choice, format);
  toolchain.tools.requireKnown(settings_.validator);
  return toolchains_.emplace(key, std::move(toolchain)).first->second;
}

Compiler& Checker::compilerFor(Format format) {
  return *toolchainFor(format).compiler;
}

const SpirvTools& Checker::ownTools() {
  if (!ownTools_) {
    ownTools_ = SpirvTools::find();
    ownTools_->setLimits(settings_.overriding({.cpuSeconds = 60}));
    ownTools_->requireKnown(settings_.validator);
  }
  return *ownTools_;
}

Result Checker::comparePair(const std::string& beforePath, const std::string& afterPath) {
  Result result{.file = beforePath, .afterFile = afterPath};
  try {
    result.before = loadProgram(beforePath);
    result.after = loadProgram(afterPath);
  } catch (const ir::Error& error) {
    result.judgement = unreadable(result.before ? afterPath : beforePath, error);
    return result;
  }
  const bool beforeIsIr = result.before->format == Format::Ir;
  const SpirvTools unused;
  Reader reader(beforeIsIr && result.after->format == Format::Ir ? unused : ownTools(),
                settings_.validator);
  Reading before = reader.readFirst(*result.before, beforePath);
  if (before.module && result.after->format != Format::Ir) dropExports(*before.module);
  result.judgement = judgePair(before, reader.readNext(*result.after, afterPath), oracle_);
  result.validator = reader.validator();
  return result;
}

Result Checker::checkFile(const std::string& path) {
  Program program;
  try {
    program = loadProgram(path);
  } catch (const ir::Error& error) {
    return {.file = path, .judgement = unreadable(path, error)};
  }
  const PassList& named = settings_.compiler.passes;
  return check(path, program, named.empty() ? compilerFor(program.format).defaultPasses() : named);
}

Result Checker::check(const std::string& name, const Program& program, const PassList& passes) {
  Toolchain& toolchain = toolchainFor(program.format);
  const bool needsLowering =
      program.format == Format::Ir && toolchain.compiler->inputFormat() != Format::Ir;
  Result result = needsLowering ? lowerAndCheck(toolchain, name, program, passes)
                                : checkWith(toolchain, name, program, passes);
  result.file = name;
  result.compiler = toolchain.compiler->info();
  result.passes = passes;
  return result;
}

Result Checker::checkWith(Toolchain& toolchain, const std::string& name, const Program& program,
                          const PassList& passes) {
  const bool needsImport =
      program.format != Format::Ir && toolchain.compiler->inputFormat() == Format::Ir;
  Reader reader(needsImport ? ownTools() : toolchain.tools, settings_.validator);
  Reading first = reader.readFirst(program, name);
  if (!first.valid || (needsImport && !first.module)) {
    return {.validator = reader.validator(), .judgement = first.problem};
  }
  Program input = program;
  if (needsImport) {
    input = {Format::Ir, ir::print(*first.module)};
  } else if (program.format != Format::Ir) {
    input = {Format::Spirv, first.binary};
  }
  const Compilation compilation = compilePatiently(*toolchain.compiler, input, passes,
                                                   settings_.limitsFor(*toolchain.compiler));
  return judgePipeline(input, std::move(first), compilation, reader, oracle_);
}

Result Checker::lowerAndCheck(Toolchain& toolchain, const std::string& name, const Program& program,
                              const PassList& passes) {
  const Reading first = Reader(toolchain.tools, {}).readFirst(program, name);
  if (!first.module) return {.judgement = first.problem};
  if (!lowerer_) lowerer_ = std::make_unique<Builtin>();
  const Compilation lowering = lowerer_->compile(program, endingInSpirv({}), {});
  if (const std::optional<Failure>& failure = lowering.failure) {
    return {.judgement = {.verdict = Verdict::Unsupported,
                          .reason = "not-lowered",
                          .detail = fmt::format("{} could not be lowered to SPIR-V: {}: {}", name,
                                                failure->pass, failure->judgement.detail)}};
  }
  return checkWith(toolchain, name + " as SPIR-V", outputOf(lowering, program), passes);
}

const Program& outputOf(const Compilation& compilation, const Program& input) {
  const Program* last = &input;
  for (const Snapshot& snapshot : compilation.snapshots) {
    if (snapshot.state == Snapshot::State::Changed) last = &snapshot.program;
  }
  return *last;
}

} // namespace passproof::fuzz
