#include "passproof/fuzz/reduce/probe.h"

#include <algorithm>

#include "passproof/fuzz/check/symptom.h"
#include "passproof/fuzz/support/text.h"
#include "passproof/ir/spirv/assembly.h"

namespace passproof::fuzz {
namespace {

/// Either may name several passes, with commas between.
bool isAmong(const std::string& passes, const std::string& suspects) {
  const PassList allowed = split(suspects, ',');
  const PassList named = split(passes, ',');
  return std::all_of(named.begin(), named.end(), [&](const std::string& pass) {
    return std::find(allowed.begin(), allowed.end(), pass) != allowed.end();
  });
}

} // namespace

Probe::Probe(Checker& checker, const Result& fault, const Program& start)
    : checker_(&checker), toolchain_(&checker.toolchainFor(start.format)),
      compiler_(toolchain_->compiler.get()), fault_(fault),
      fullReader_(checker.toolsFor(start.format),
                  fault.validator ? fault.validator->settings : checker.settings().validator),
      quickReader_(fullReader_) {
  const bool isOpaque = needsItsCompiler(start.format);
  const Compilation compiled = needsItsCompiler(compiler_->traits().format)
                                   ? compiler_->compile(start, {}, limitsFor(start, Care::Quick))
                                   : Compilation();
  alarms_ = compiled.alarms;
  laterRunsAway_ = compiled.failure && kindOf(*compiled.failure) == FaultKind::Runaway;
  const Reading reading = isOpaque ? firstSnapshotOf(compiled) : fullReader_.readFirst(start, "");
  if (const auto& example = fault.judgement.counterexample;
      isOpaque && example && blamesFrontEnd(fault)) {
    expected_ = {example->input, example->before, fault.judgement.entry};
  }
  if (reading.module) defined_ = DefinedInputs(*reading.module, fault.judgement);
  const std::optional<ValidatorInfo> rules = fullReader_.validator();
  if (!rules) return;
  quickReader_ = Reader(linkedTools_, rules->settings);
  const bool linkedToolsAgree = quickReader_.readFirst(start, "").valid &&
                                quickReader_.validator()->settings == rules->settings;
  if (!linkedToolsAgree) distrustLinkedTools();
}

Reading Probe::firstSnapshotOf(const Compilation& compilation) const {
  if (compilation.snapshots.empty()) return {};
  return Reader(fullReader_).readNext(compilation.snapshots[0].program, "");
}

Limits Probe::limitsFor(const Program& program, Care care) const {
  Limits limits = checker_->settings().limitsFor(*compiler_, program.format);
  const bool runsAway = kindOf(fault_) == FaultKind::Runaway;
  if (care == Care::Full) {
    if (runsAway) limits.cpuSeconds *= 4;
    return limits;
  }
  // A healthy pass needs far less. If a slow one is taken to hang, the full run says so.
  const double ample =
      compiler_->traits().startSeconds + (1e-6 * static_cast<double>(program.bytes.size()));
  limits.cpuSeconds = std::min(limits.cpuSeconds, runsAway || laterRunsAway_ ? ample : 25 * ample);
  limits.symbolizes = false;
  limits.allowsStandIn = true;
  return limits;
}

bool Probe::staysDefined(const Reading& reading) const {
  return reading.module && defined_.holdFor(*reading.module);
}

bool Probe::mayShowFault(const Compilation& compilation, bool isOpaque) const {
  const FaultKind kind = kindOf(fault_);
  const std::optional<Failure>& failure = compilation.failure;
  if (!failure && (kind == FaultKind::Crash || kind == FaultKind::Runaway)) return false;
  if (failure && !oracle::isFault(failure->judgement.verdict) && isOpaque) return false;
  if (!std::ranges::includes(alarms_, compilation.alarms)) return false;
  return !isOpaque || !watchesBehaviour() || staysDefined(firstSnapshotOf(compilation));
}

std::optional<Result> Probe::run(const Program& program, const PassList& passes, Care care) try {
  oracle::OracleOptions options{.prove = false, .inputs = 0, .shrinks = care == Care::Full};
  if (kindOf(fault_) == FaultKind::WrongResult) {
    options.knownInputs = defined_.inputsOf(fault_.judgement.entry);
  }
  if (const auto& example = fault_.judgement.counterexample; example && !watchesBehaviour()) {
    options.knownInputs.push_back(example->input);
  }
  oracle::Oracle oracle(std::move(options));
  const bool isOpaque = needsItsCompiler(program.format);
  const CheckPolicy policy{
      .oracle = &oracle,
      .limits = limitsFor(program, care),
      .rules = care == Care::Full ? &fullReader_ : &quickReader_,
      .expected = expected_,
      .isPatient = false,
      .admits =
          [&](const Reading& first) {
            return isOpaque || !watchesBehaviour() || staysDefined(first);
          },
      .isWorthJudging = [&](const Compilation& made) { return mayShowFault(made, isOpaque); }};
  Result result = check(*toolchain_, program, passes, policy);
  return isTheFault(result, care) ? std::optional(std::move(result)) : std::nullopt;
} catch (const UsageError&) {
  // The name that a compiler prints for a pass need not be one that it takes.
  return std::nullopt;
}

bool Probe::isTheFault(const Result& result, Care care) {
  const FaultKind kind = kindOf(fault_);
  if (!oracle::isFault(result.verdict()) || kindOf(result) != kind ||
      !(isAmong(result.pass, fault_.pass) ||
        (isInternalError(result) && isInternalError(fault_)))) {
    return false;
  }
  std::optional<std::string>& symptom = care == Care::Full ? fullSymptom_ : quickSymptom_;
  if (!symptom) symptom = symptomOf(result);
  if (!verdict_) verdict_ = result.verdict();
  // Shrinking the input of a `new-ub` may show a `mismatch`, which is the better evidence.
  const bool mayDiffer = kind == FaultKind::Runaway ||
                         (care == Care::Full && result.verdict() == oracle::Verdict::Mismatch);
  return (mayDiffer || result.verdict() == verdict_) && symptomOf(result) == symptom;
}

std::optional<Program> Probe::transform(const Program& program, const PassList& passes) try {
  const Compilation compilation =
      compiler_->compile(program, passes, limitsFor(program, Care::Quick));
  if (compilation.failure) return std::nullopt;
  const Program& output = compilation.output(program);
  if (output.format != program.format) return std::nullopt;
  return output;
} catch (const UsageError&) {
  return std::nullopt;
}

Program asCompilerInput(Checker& checker, const Program& program) {
  if (program.format != Format::SpirvAssembly) return program;
  return {Format::Spirv,
          ir::spirv::bytesFromWords(checker.toolsFor(program.format).words(program))};
}

} // namespace passproof::fuzz
