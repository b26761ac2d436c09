#include "passproof/fuzz/check/checker.h"

#include <algorithm>

#include <fmt/core.h>

#include "passproof/fuzz/check/explanation.h"
#include "passproof/fuzz/check/input_keys.h"
#include "passproof/fuzz/check/pipeline.h"
#include "passproof/fuzz/check/sides.h"
#include "passproof/fuzz/support/process/interrupt.h"
#include "passproof/ir/text.h"
#include "passproof/ir/walk.h"

namespace passproof::fuzz {
namespace {

using oracle::Verdict;

oracle::Judgement unreadable(const std::string& path, const ir::Error& error) {
  return {.verdict = Verdict::Error, .detail = error.describe(path)};
}

oracle::OracleOptions withoutProofs(oracle::OracleOptions options) {
  options.prove = false;
  return options;
}

bool areSame(const Reading& one, const Reading& other) {
  // What a snapshot leaves open may differ where its module does not.
  if (one.facts || other.facts) return false;
  if (!one.binary.empty() || !other.binary.empty()) return one.binary == other.binary;
  return one.module && other.module && ir::print(*one.module) == ir::print(*other.module);
}

bool hasStrictFloats(const ir::Module& module) {
  return std::ranges::any_of(ir::descendants(*module.root()), [](const ir::Inst* inst) {
    return ir::info(inst->op()).typing == ir::Typing::Float && inst->flags() == 0;
  });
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

/// No compiler ran, and there is nothing to run again. So a fault is kept as that of a pair of
/// snapshots.
Result asResultOfDump(Result result, bool hasExpectedWords) {
  result.compiler.reset();
  result.original.reset();
  if (result.before && !result.after) result.after = result.before;
  result.note = hasExpectedWords ? "a dump does not show the SPIR-V, so that was not checked"
                                 : "a dump shows neither the front end's work nor the SPIR-V, so "
                                   "those were not checked";
  return result;
}

void noteFixedSpecs(Result& result, const std::vector<oracle::SpecSetting>& specs) {
  if (specs.empty() || result.verdict() > Verdict::Tested) return;
  result.note += result.note.empty() ? "that is only for" : "; that is only for";
  for (const auto& [name, value] : specs) result.note += fmt::format(" --spec {}={}", name, value);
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
  const Traits traits = subject.traits();
  return overriding(
      {.cpuSeconds = format == Format::Ir ? traits.passSecondsOnIr : traits.passSeconds});
}

Checker::Checker(CheckSettings settings)
    : settings_(std::move(settings)), oracle_(settings_.oracle),
      tester_(withoutProofs(settings_.oracle)) {}

Toolchain& Checker::toolchainFor(Format format) {
  const CompilerChoice& choice = settings_.compiler;
  // A dump shows what one compiler did, whichever is named.
  const bool isDump = roleOf(format) == FormatRole::Dump;
  const std::string name(choice.name.empty() || isDump ? usualCompilerFor(format).name
                                                       : choice.name);
  const std::pair key(name, isDump || (adapterNamed(name).adaptsToFormat && format == Format::Ir));
  if (const auto known = toolchains_.find(key); known != toolchains_.end()) return known->second;
  Toolchain toolchain = makeToolchain(name, choice, format);
  toolchain.tools.requireKnown(settings_.validator);
  return toolchains_.emplace(key, std::move(toolchain)).first->second;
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
  return comparePair(std::move(result));
}

Result Checker::comparePair(Result result) {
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
  Reading before = needsItsCompiler(pair.before->format)
                       ? read(pair.file, *pair.before)
                       : reader.readFirst(*pair.before, pair.file);
  if (before.module && pair.after->format != Format::Ir) dropExports(*before.module);
  // As in a pipeline, SPIR-V that is made from strict IR is read as strict, since the emitter
  // declares no float modes.
  const bool isStrict =
      pair.before->format == Format::Ir && before.module && hasStrictFloats(*before.module);
  const Reading after = needsItsCompiler(pair.after->format)
                            ? read(pair.afterFile, *pair.after)
                            : reader.readNext(*pair.after, pair.afterFile, isStrict);
  pair.validator = reader.validator();
  const auto misfit = misfitOfGiven(before, settings_.oracle, settings_.needsEachSpec, pair.file);
  pair.judgement = misfit ? *misfit : judgePair(before, after, oracle_, settings_.expected);
  explain(pair, before, after);
  noteFixedSpecs(pair, settings_.oracle.specs);
}

Result Checker::checkFile(const std::string& path) {
  Program program;
  try {
    program = loadProgram(path);
  } catch (const ir::Error& error) {
    return {.file = path, .judgement = unreadable(path, error)};
  }
  if (roleOf(program.format) == FormatRole::Dump) return check(path, program, {});
  // A bad file is refused before the worker starts, which under `ulimit -v` it cannot.
  if (program.format == Format::Ir && toolchains_.empty()) {
    const SpirvTools unused;
    Reading first;
    if (!withinLimit([&] { first = Reader(unused, {}).readFirst(program, path); })) {
      first.problem = oracle::outOfTimeBefore("the program had been read");
    }
    if (!first.valid) return {.file = path, .judgement = first.problem};
  }
  const Compiler& compiler = compilerFor(program.format);
  const PassList passes = compiler.passesFor(settings_.compiler.passes);
  std::optional<Result> worst;
  for (const Program& variant : compiler.variantsOf(program)) {
    Result result = check(path, variant, passes);
    // Some are written for other targets, and do not compile for this one.
    const auto rank = [](const Result& one) {
      return std::pair(one.verdict() != oracle::Verdict::Rejected, one.verdict());
    };
    if (!worst || rank(result) > rank(*worst)) worst = std::move(result);
    if (oracle::isFault(worst->verdict())) break;
  }
  return worst ? std::move(*worst) : check(path, program, passes);
}

CheckPolicy Checker::policyFor(const std::string& name, Format format) {
  const Compiler& compiler = compilerFor(format);
  CheckPolicy policy{.name = name,
                     .oracle = &oracle_,
                     .limits = settings_.limitsFor(compiler, format),
                     .validator = settings_.validator,
                     .expected = settings_.expected,
                     .needsEachSpec = settings_.needsEachSpec};
  // A compiler of IR has only the linked tools, and a user's SPIR-V may be newer than those.
  if (format != Format::Ir && compiler.traits().format == Format::Ir) policy.tools = &ownTools();
  return policy;
}

Result Checker::check(const std::string& name, const Program& program, const PassList& passes,
                      bool isGenerated) {
  CheckPolicy policy = policyFor(name, program.format);
  policy.limits.allowsStandIn = isGenerated || program.format == Format::Ir;
  return checkUnder(policy, program, passes);
}

Result Checker::test(const std::string& name, const Program& program, const PassList& passes) {
  CheckPolicy policy = policyFor(name, program.format);
  policy.oracle = &tester_;
  policy.limits.allowsStandIn = true;
  policy.endsFirst = compilerFor(program.format).traits().isQuick;
  return checkUnder(policy, program, passes);
}

Result Checker::checkUnder(const CheckPolicy& policy, const Program& program,
                           const PassList& passes) {
  Toolchain& toolchain = toolchainFor(program.format);
  const bool isDump = roleOf(program.format) == FormatRole::Dump;
  Result result{.file = policy.name,
                .compiler = toolchain.compiler->info(),
                .passes = isDump ? PassList() : passes,
                .judgement =
                    oracle::outOfTimeBefore("the program had been validated and compiled")};
  withinLimit([&] { result = fuzz::check(toolchain, program, result.passes, policy); });
  noteFixedSpecs(result, settings_.oracle.specs);
  if (!isDump) return result;
  return asResultOfDump(std::move(result), settings_.expected.has_value());
}

Reading Checker::read(const std::string& name, const Program& program, bool emitted) {
  if (needsItsCompiler(program.format)) return readThroughCompiler(name, program, emitted);
  const SpirvTools unused;
  return Reader(program.format == Format::Ir ? unused : ownTools(), settings_.validator)
      .readFirst(program, name);
}

Reading Checker::readThroughCompiler(const std::string& name, const Program& program,
                                     bool emitted) {
  Compiler& compiler = compilerFor(program.format);
  const Compilation compilation =
      compiler.compile(program, {}, settings_.limitsFor(compiler, program.format));
  const std::vector<Snapshot>& snapshots = compilation.snapshots;
  if (compilation.failure && (snapshots.empty() || emitted)) {
    const ir::Error cause(fmt::format("{} did not get through it: {}", compiler.info().name,
                                      compilation.failure->judgement.detail));
    return {.problem = unreadable(name, cause)};
  }
  Reader reader(toolsFor(program.format), settings_.validator);
  prepareReader(reader, program, compilation, nullptr);
  const bool wantsLast = emitted && roleOf(program.format) != FormatRole::Dump;
  return reader.readNext((wantsLast ? snapshots.back() : snapshots.front()).program, name);
}

} // namespace passproof::fuzz
