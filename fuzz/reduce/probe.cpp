#include "passproof/fuzz/reduce/probe.h"

#include <algorithm>

#include "passproof/fuzz/check/pipeline.h"
#include "passproof/fuzz/reduce/symptom.h"
#include "passproof/fuzz/text.h"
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
    : checker_(&checker), compiler_(&checker.compilerFor(start.format)), fault_(fault),
      fullReader_(checker.toolsFor(start.format),
                  fault.validator ? fault.validator->settings : checker.settings().validator),
      quickReader_(fullReader_) {
  const bool isSource = start.format == Format::Slang;
  const Compilation compiled = compiler_->inputFormat() == Format::Slang
                                   ? compiler_->compile(start, {}, limitsFor(start, Care::Quick))
                                   : Compilation();
  alarms_ = compiled.alarms;
  laterRunsAway_ = compiled.failure && kindOf(compiled.failure->judgement) == FaultKind::Runaway;
  const Reading reading = isSource ? firstSnapshotOf(compiled) : fullReader_.readFirst(start, "");
  if (const auto& example = fault.judgement.counterexample;
      isSource && example && blamesFrontEnd(fault)) {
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
  const bool runsAway = kindOf(fault_.judgement) == FaultKind::Runaway;
  if (care == Care::Full) {
    if (runsAway) limits.cpuSeconds *= 4;
    return limits;
  }
  // A healthy pass needs far less. If a slow one is taken to hang, the full run says so.
  const double start = compiler_->inputFormat() == Format::Slang ? 0.8 : 0.02;
  const double ample = start + (1e-6 * static_cast<double>(program.bytes.size()));
  limits.cpuSeconds = std::min(limits.cpuSeconds, runsAway || laterRunsAway_ ? ample : 25 * ample);
  limits.symbolizes = false;
  limits.allowsStandIn = true;
  return limits;
}

std::optional<Result> Probe::run(const Program& program, const PassList& passes, Care care) {
  Reader reader = care == Care::Full ? fullReader_ : quickReader_;
  Reading first = reader.readNext(program, "");
  if (!first.valid) return std::nullopt;
  const auto isDefined = [&](const Reading& reading) {
    return reading.module && defined_.holdFor(*reading.module);
  };
  const bool isSource = program.format == Format::Slang;
  if (watchesBehaviour() && !isSource && !isDefined(first)) return std::nullopt;
  Compilation compilation;
  try {
    compilation = compiler_->compile(program, passes, limitsFor(program, care));
  } catch (const UsageError&) {
    // The name that a compiler prints for a pass need not be one that it takes.
    return std::nullopt;
  }
  const FaultKind kind = kindOf(fault_.judgement);
  if (!compilation.failure && (kind == FaultKind::Crash || kind == FaultKind::Runaway)) {
    return std::nullopt;
  }
  if (compilation.failure && !oracle::isFault(compilation.failure->judgement.verdict) && isSource) {
    return std::nullopt;
  }
  if (!std::ranges::includes(alarms_, compilation.alarms)) return std::nullopt;
  if (watchesBehaviour() && isSource && !isDefined(firstSnapshotOf(compilation)))
    return std::nullopt;
  oracle::OracleOptions options{.prove = false, .inputs = 0, .shrinks = care == Care::Full};
  if (kind == FaultKind::WrongResult)
    options.knownInputs = defined_.inputsOf(fault_.judgement.entry);
  if (const auto& example = fault_.judgement.counterexample; example && !watchesBehaviour()) {
    options.knownInputs.push_back(example->input);
  }
  oracle::Oracle oracle(std::move(options));
  Result result = judgePipeline(program, std::move(first), compilation, reader, oracle, expected_);
  if (!isTheFault(result, care)) return std::nullopt;
  result.compiler = compiler_->info();
  result.passes = passes;
  return result;
}

bool Probe::isTheFault(const Result& result, Care care) {
  const FaultKind kind = kindOf(fault_.judgement);
  if (!oracle::isFault(result.verdict()) || kindOf(result.judgement) != kind ||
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
  const Program& output = outputOf(compilation, program);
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
