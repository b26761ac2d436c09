#include "passproof/fuzz/check/checker.h"

#include <algorithm>

#include <fmt/core.h>

#include "passproof/fuzz/check/pipeline.h"
#include "passproof/fuzz/check/snapshots.h"
#include "passproof/fuzz/compilers/command.h"
#include "passproof/fuzz/process/interrupt.h"
#include "passproof/ir/text.h"

namespace passproof::fuzz {
namespace {

using oracle::Verdict;

oracle::Judgement unreadable(const std::string& path, const ir::Error& error) {
  return {.verdict = Verdict::Error, .detail = error.describe(path)};
}

bool areSame(const Reading& one, const Reading& other) {
  // What a snapshot leaves open may differ where its module does not.
  if (one.facts || other.facts) return false;
  if (!one.binary.empty() || !other.binary.empty()) return one.binary == other.binary;
  return one.module && other.module && ir::print(*one.module) == ir::print(*other.module);
}

oracle::Judgement judgePair(const Reading& before, const Reading& after, oracle::Oracle& oracle,
                            std::optional<Expectation> expected) {
  if (before.problem.verdict == Verdict::Error) return before.problem;
  if (after.problem.verdict == Verdict::Error) return after.problem;
  // If the validator has no opinion on `before`, what it says of `after` may be old news.
  if (after.problem.verdict == Verdict::Invalid)
    return before.valid ? after.problem : before.problem;
  if (expected) {
    if (auto obstacle = holdInputTo(*expected, before)) return std::move(*obstacle);
  }
  if (areSame(before, after)) return {};
  if (!before.module) return before.problem;
  if (!after.module) return after.problem;
  const Side first = {&*before.module, before.facts.get()};
  const Side second = {&*after.module, after.facts.get()};
  oracle.alsoTry(expected ? std::vector{expected->input} : std::vector<oracle::Input>());
  oracle::Judgement held = expected ? holdTo(*expected, second) : oracle::Judgement();
  return held.verdict == Verdict::Mismatch
             ? held
             : withExpectedWords(compareSides(oracle, first, second), held);
}

} // namespace

double CheckSettings::timeLimit() const {
  // It takes five times the limit of a pass to call that a hang.
  return maxSeconds.value_or(std::max(60.0, 6 * cpuSeconds.value_or(0)));
}

Limits CheckSettings::overriding(Limits defaults) const {
  defaults.cpuSeconds = cpuSeconds.value_or(defaults.cpuSeconds);
  defaults.memoryMegabytes = memoryMegabytes.value_or(defaults.memoryMegabytes);
  return defaults;
}

Limits CheckSettings::limitsFor(const Compiler& subject, Format format) const {
  // Built-in passes take milliseconds, as slangc's do on our own programs, and each hang costs five
  // times the limit.
  const bool isQuick = subject.info().name == Builtin::kName ||
                       (subject.inputFormat() == Format::Slang && format == Format::Ir);
  return overriding(isQuick ? Limits{.cpuSeconds = 2} : Limits());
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

template <typename Work> bool Checker::withinLimit(const Work& work) {
  const Interruptible interruptible;
  try {
    const ir::TimeLimit limit(settings_.timeLimit());
    work();
    return true;
  } catch (const ir::OutOfTime&) {
    // A worker that was stopped in the middle of a program cannot take another.
    const std::string name(Builtin::kName);
    if (toolchains_.contains(name)) {
      toolchains_.at(name).compiler = std::make_unique<Builtin>(settings_.compiler.exe);
    }
    lowerer_.reset();
    return false;
  }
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
  const SpirvTools& tools = beforeIsIr && result.after->format == Format::Ir ? unused : ownTools();
  if (!withinLimit([&] { comparePrograms(result, tools); })) {
    result.judgement = oracle::outOfTimeBefore("the two modules had been validated and compared");
  }
  return result;
}

void Checker::comparePrograms(Result& pair, const SpirvTools& tools) {
  Reader reader(tools, settings_.validator);
  Reading before = isSlang(pair.before->format) ? readSlang(pair.file, *pair.before)
                                                : reader.readFirst(*pair.before, pair.file);
  if (before.module && pair.after->format != Format::Ir) dropExports(*before.module);
  const Reading after = isSlang(pair.after->format) ? readSlang(pair.afterFile, *pair.after)
                                                    : reader.readNext(*pair.after, pair.afterFile);
  pair.validator = reader.validator();
  pair.judgement = judgePair(before, after, oracle_, settings_.expected);
}

Result Checker::checkFile(const std::string& path) {
  Program program;
  try {
    program = loadProgram(path);
  } catch (const ir::Error& error) {
    return {.file = path, .judgement = unreadable(path, error)};
  }
  if (program.format == Format::SlangDump) return check(path, program, {});
  // A bad file is refused before the worker starts, which under `ulimit -v` it cannot.
  if (program.format == Format::Ir && toolchains_.empty()) {
    const SpirvTools unused;
    Reading first;
    if (!withinLimit([&] { first = Reader(unused, {}).readFirst(program, path); })) {
      first.problem = oracle::outOfTimeBefore("the program had been read");
    }
    if (!first.valid) return {.file = path, .judgement = first.problem};
  }
  return check(path, program, compilerFor(program.format).passesFor(settings_.compiler.passes));
}

Result Checker::check(const std::string& name, const Program& program, const PassList& passes) {
  Result result{.file = name,
                .judgement =
                    oracle::outOfTimeBefore("the program had been validated and compiled")};
  if (program.format == Format::SlangDump) {
    withinLimit([&] { result = checkDump(name, program); });
    return result;
  }
  Toolchain& toolchain = toolchainFor(program.format);
  const bool takesSlang = toolchain.compiler->inputFormat() == Format::Slang;
  if (takesSlang ? isSpirv(program.format) : isSlang(program.format)) {
    const ir::Error misfit(takesSlang ? "it is SPIR-V, which slangc does not take"
                                      : "it is Slang, which goes with --compiler slangc");
    return {.file = name, .judgement = unreadable(name, misfit)};
  }
  const bool needsLowering =
      program.format == Format::Ir && toolchain.compiler->inputFormat() != Format::Ir;
  withinLimit([&] {
    result = takesSlang      ? checkWithSlangc(toolchain, name, program, passes)
             : needsLowering ? lowerAndCheck(toolchain, name, program, passes)
                             : checkWith(toolchain, name, program, passes);
  });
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
  return judgePipeline(input, std::move(first), compilation, reader, oracle_, settings_.expected);
}

Result Checker::lowerAndCheck(Toolchain& toolchain, const std::string& name, const Program& program,
                              const PassList& passes) {
  const Reading first = Reader(toolchain.tools, {}).readFirst(program, name);
  if (!first.module) return {.judgement = first.problem};
  if (!lowerer_) lowerer_ = std::make_unique<Builtin>();
  const Compilation lowering = lowerer_->compile(program, endingInSpirv({}), {});
  if (const std::optional<Failure>& failure = lowering.failure) {
    return {.judgement = {.verdict = Verdict::Unsupported,
                          .reason = oracle::Reason::NotLowered,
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
