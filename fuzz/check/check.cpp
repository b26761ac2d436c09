#include "passproof/fuzz/check/check.h"

#include <algorithm>

#include <fmt/format.h>

#include "passproof/fuzz/check/explanation.h"
#include "passproof/fuzz/check/input_keys.h"
#include "passproof/fuzz/check/pipeline.h"
#include "passproof/fuzz/check/sides.h"
#include "passproof/fuzz/compilers/registry.h"
#include "passproof/fuzz/languages/spirv/same_binary.h"
#include "passproof/fuzz/support/text.h"
#include "passproof/ir/error.h"

namespace passproof::fuzz {
namespace {

using oracle::Reason;
using oracle::Verdict;

/// The limits for compiling again, if the failure must repeat before it counts.
std::optional<Limits> limitsToConfirm(const Compilation& compilation, Limits limits) {
  if (!compilation.failure) return std::nullopt;
  const oracle::Judgement& judgement = compilation.failure->judgement;
  if (judgement.reason == Reason::Killed) return limits;
  if (judgement.verdict != Verdict::Hang) return std::nullopt;
  limits.cpuSeconds *= 4;
  return limits;
}

Compilation confirmed(Compilation first, Compiler& compiler, const Program& program,
                      const PassList& passes, const Limits& limits) {
  const std::optional<Limits> again = limitsToConfirm(first, limits);
  if (!again) return first;
  Compilation second = compiler.compile(program, passes, *again);
  const bool hangsForFirstTime = second.failure &&
                                 second.failure->judgement.verdict == Verdict::Hang &&
                                 first.failure->judgement.verdict != Verdict::Hang;
  if (!hangsForFirstTime) return second;
  return confirmed(std::move(second), compiler, program, passes, limits);
}

/// Makes one step of all that came before any failure.
void keepEnds(Compilation& compilation, const Program& input, const PassList& passes) {
  std::vector<Snapshot>& snapshots = compilation.snapshots;
  Snapshot whole{.pass = passes.empty() && !snapshots.empty() ? snapshots.back().pass
                                                              : join(passes, "+"),
                 .state = Snapshot::State::Changed,
                 .program = compilation.output(input),
                 .changesMeaning = std::ranges::any_of(snapshots, &Snapshot::changesMeaning),
                 .keepsInterface = !snapshots.empty() &&
                                   std::ranges::all_of(snapshots, &Snapshot::keepsInterface)};
  for (const Snapshot& snapshot : snapshots) whole.intent |= snapshot.intent;
  snapshots.clear();
  if (!compilation.failure) snapshots.push_back(std::move(whole));
  compilation.plannedSteps = 1;
}

/// The steps that left another module of IR. None if the compiler failed.
std::vector<std::size_t> changesToIr(const Compilation& compilation) {
  std::vector<std::size_t> steps;
  for (std::size_t index = 0; !compilation.failure && index < compilation.snapshots.size();
       ++index) {
    const Snapshot& snapshot = compilation.snapshots[index];
    if (snapshot.state == Snapshot::State::Changed && snapshot.program.format == Format::Ir)
      steps.push_back(index);
  }
  return steps;
}

/// Empty if the compiler can be given it in some form.
std::string misfitOf(Format format, const Compiler& compiler) {
  const Format taken = compiler.traits().format;
  if (isTakenAsItIs(format, taken)) return {};
  const std::string_view language = languageOf(format).name();
  if (needsItsCompiler(format)) {
    return fmt::format("it is {}, which goes with --compiler {}", language,
                       usualCompilerFor(format).name);
  }
  if (!needsItsCompiler(taken)) return {};
  return fmt::format("it is {}, which {} does not take", language, compiler.info().name);
}

/// Makes a fault's step one that could not be judged.
void withdraw(Result& fault, Reason reason, std::string detail) {
  fault.judgement = fault.steps.back().judgement = {
      .verdict = reason == Reason::MaxTime ? Verdict::Undecided : Verdict::Unsupported,
      .reason = reason,
      .detail = std::move(detail),
      .entry = fault.judgement.entry};
  fault.original = fault.before = fault.after = fault.intermediate = std::nullopt;
}

class Check {
public:
  Check(Toolchain& toolchain, const PassList& passes, const CheckPolicy& policy,
        oracle::Oracle& oracle)
      : toolchain_(&toolchain), compiler_(toolchain.compiler.get()), traits_(compiler_->traits()),
        passes_(&passes), policy_(&policy), oracle_(&oracle) {}

  [[nodiscard]] Result run(const Program& program, const std::string& name) const {
    Reader reader = freshReader();
    Reading first = readInput(reader, program, name);
    const bool needsModule = !isTakenAsItIs(program.format, traits_.format) &&
                             (program.format == Format::Ir || traits_.format == Format::Ir);
    if (!first.valid || (needsModule && !first.module)) {
      return {.validator = reader.validator(), .judgement = first.problem};
    }
    if (auto misfit = misfitOfGiven(first, oracle_->options(), policy_->needsEachSpec, name))
      return {.validator = reader.validator(), .judgement = std::move(*misfit)};
    if (program.format == Format::Ir && needsModule) return lowerAndRun(program, name);
    if (policy_->admits && !policy_->admits(first)) return notRun();

    Program input = program;
    if (needsModule) {
      input = languageOf(Format::Ir).from(*first.module);
    } else if (!first.binary.empty() && policy_->rules == nullptr) {
      input = {Format::Spirv, first.binary};
    }
    Compilation compilation = compiler_->compile(input, *passes_, policy_->limits);
    if (policy_->isPatient) {
      if (std::optional<Result> earlier = faultBeforeHang(input, name, compilation))
        return *earlier;
      compilation = confirmed(std::move(compilation), *compiler_, input, *passes_, policy_->limits);
    }
    if (policy_->isWorthJudging && !policy_->isWorthJudging(compilation)) return notRun();
    if (const std::vector<std::size_t> steps = changesToIr(compilation);
        policy_->endsFirst && steps.size() > 1) {
      Result result = judgeTogether(steps, input, std::move(first), compilation, reader);
      if (result.verdict() <= Verdict::Tested) return result;
      reader = freshReader();
      first = readInput(reader, input, name);
    }
    return judge(input, std::move(first), std::move(compilation), reader);
  }

private:
  static Result notRun() {
    return {.judgement = oracle::because(Verdict::Vacuous, Reason::NotRun)};
  }

  [[nodiscard]] Reader freshReader() const {
    if (policy_->rules != nullptr) return *policy_->rules;
    return {policy_->tools != nullptr ? *policy_->tools : toolchain_->tools, policy_->validator};
  }

  Reading readInput(Reader& reader, const Program& program, const std::string& name) const {
    if (needsItsCompiler(program.format)) {
      return {
          .problem = {.verdict = Verdict::Unsupported,
                      .reason = Reason::NoSnapshots,
                      .detail = compiler_->info().name + " printed no snapshot to compare it with"},
          .valid = true};
    }
    if (policy_->rules == nullptr) return reader.readFirst(program, name);
    Reading reading = reader.readNext(program, name);
    // No pass is to blame.
    if (reading.problem.verdict == Verdict::Invalid) reading.problem.verdict = Verdict::Error;
    return reading;
  }

  [[nodiscard]] Result lowerAndRun(const Program& program, const std::string& name) const {
    const Compilation lowering = lowerToSpirv(*toolchain_, program);
    if (const std::optional<Failure>& failure = lowering.failure) {
      return {.judgement = {.verdict = Verdict::Unsupported,
                            .reason = Reason::NotLowered,
                            .detail = fmt::format("{} could not be lowered to SPIR-V: {}: {}", name,
                                                  failure->pass, failure->judgement.detail)}};
    }
    return run(lowering.output(program), name + " as SPIR-V");
  }

  /// A snapshot that shows what made the compiler hang later saves waiting for it again.
  [[nodiscard]] std::optional<Result> faultBeforeHang(const Program& input, const std::string& name,
                                                      const Compilation& compilation) const {
    if (!traits_.snapshotsExplainHangs || !limitsToConfirm(compilation, {})) return std::nullopt;
    Reader reader = freshReader();
    Result result = judge(input, readInput(reader, input, name), compilation, reader);
    const bool isOpen =
        result.verdict() == Verdict::Hang || result.judgement.reason == Reason::Killed;
    return isOpen ? std::nullopt : std::optional(std::move(result));
  }

  Result judge(const Program& input, Reading first, Compilation compilation, Reader& reader) const {
    if (policy_->endsOnly) keepEnds(compilation, input, *passes_);
    Result result =
        judgePipeline(input, std::move(first), compilation, reader, *oracle_, policy_->expected);
    result.outputShowsWork =
        input.format != Format::Spirv ||
        (!compilation.failure && !isSameButForIds(input.bytes, compilation.output(input).bytes));
    if (oracle::isFault(result.verdict()))
      result.intermediate = std::move(compilation.intermediate);
    if (result.after) assignBlame(result, reader);
    if (result.judgement.counterexample && oracle_->options().shrinks && result.after &&
        isSpirv(result.before->format) && isSpirv(result.after->format))
      explainSnapshots(result, reader);
    return result;
  }

  static void explainSnapshots(Result& fault, Reader& reader) try {
    const Reading before = reader.readSnapshot(*fault.before, false);
    explain(fault, before, reader.readSnapshot(*fault.after, false));
  } catch (const ir::OutOfTime&) {
    return;
  }

  /// Each of `steps` gets the verdict on the module that the last of them left.
  Result judgeTogether(const std::vector<std::size_t>& steps, const Program& input, Reading first,
                       Compilation compilation, Reader& reader) const {
    for (const std::size_t index : steps) {
      if (index != steps.back()) compilation.snapshots[index].state = Snapshot::State::Unchanged;
    }
    Result result = judge(input, std::move(first), std::move(compilation), reader);
    if (result.steps.size() <= steps.back()) return result;
    for (const std::size_t index : steps) {
      Step& step = result.steps[index];
      step.judgement = result.steps[steps.back()].judgement;
      step.changed = step.bridged = true;
    }
    return result;
  }

  void assignBlame(Result& fault, const Reader& rules) const try {
    const auto compare = [&](const Program& before, const Program& after) {
      Reader reader = rules;
      const Reading first = reader.readNext(before, "");
      const Reading second = reader.readNext(after, "");
      if (!first.module || !second.module) return first.module ? second.problem : first.problem;
      oracle::OracleOptions options = oracle_->options();
      options.prove = false;
      if (const auto& example = fault.judgement.counterexample)
        options.knownInputs.insert(options.knownInputs.begin(), example->input);
      oracle::Oracle oracle(std::move(options));
      return testSides(oracle, {&*first.module, first.facts.get()},
                       {&*second.module, second.facts.get()});
    };
    std::optional<Blame> blame = compiler_->blame(fault, policy_->limits, compare);
    if (!blame) return;
    if (!blame->excuse.empty())
      return withdraw(fault, Reason::MayBeLegal, "the results differ, but " + blame->excuse);
    if (blame->evidence) fault.judgement = fault.steps.back().judgement = *blame->evidence;
    fault.pass = std::move(blame->pass);
    fault.note = std::move(blame->note);
  } catch (const ir::OutOfTime&) {
    withdraw(fault, Reason::MaxTime,
             oracle::outOfTimeBefore("a difference was known to be a fault").detail);
  }

  Toolchain* toolchain_;
  Compiler* compiler_;
  Traits traits_;
  const PassList* passes_;
  const CheckPolicy* policy_;
  oracle::Oracle* oracle_;
};

} // namespace

Result check(Toolchain& toolchain, const Program& program, const PassList& passes,
             const CheckPolicy& policy) {
  if (const std::string misfit = misfitOf(program.format, *toolchain.compiler); !misfit.empty()) {
    return {.file = policy.name,
            .judgement = {.verdict = Verdict::Error,
                          .detail = ir::Error(misfit).describe(policy.name)}};
  }
  std::optional<oracle::Oracle> own;
  oracle::Oracle& oracle = policy.oracle != nullptr ? *policy.oracle : own.emplace();
  Result result = Check(toolchain, passes, policy, oracle).run(program, policy.name);
  result.file = policy.name;
  result.compiler = toolchain.compiler->info();
  result.passes = passes;
  return result;
}

Compilation compilePatiently(Compiler& compiler, const Program& program, const PassList& passes,
                             const Limits& limits) {
  return confirmed(compiler.compile(program, passes, limits), compiler, program, passes, limits);
}

bool isTakenAsItIs(Format format, Format taken) {
  return &languageOf(format) == &languageOf(taken) ||
         (format == Format::Ir && roleOf(taken) == FormatRole::Opaque);
}

} // namespace passproof::fuzz
