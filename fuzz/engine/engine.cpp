#include "passproof/fuzz/engine/engine.h"

#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <filesystem>
#include <map>
#include <optional>
#include <set>

#include <fmt/core.h>

#include "passproof/fuzz/check/pipeline.h"
#include "passproof/fuzz/compilers/builtin.h"
#include "passproof/fuzz/compilers/spirv_opt.h"
#include "passproof/fuzz/driver/input.h"
#include "passproof/fuzz/driver/instrumentation.h"
#include "passproof/fuzz/driver/spool.h"
#include "passproof/fuzz/engine/coverage.h"
#include "passproof/fuzz/engine/libfuzzer.h"
#include "passproof/fuzz/engine/linked_optimizer.h"
#include "passproof/fuzz/files/encoding.h"
#include "passproof/fuzz/process/files.h"
#include "passproof/fuzz/report/terminal.h"
#include "passproof/fuzz/spirv/passes.h"
#include "passproof/fuzz/text.h"
#include "passproof/fuzz/worker/steps.h"
#include "passproof/passes/registry.h"

namespace passproof::fuzz {
namespace {

/// Tells libFuzzer to keep an input out of its corpus.
constexpr int kDiscard = -1;

std::string fromEnvironment(const char* name, std::string_view otherwise = {}) {
  const char* value = std::getenv(name);
  return std::string(value != nullptr ? value : otherwise);
}

std::string faultLine(oracle::Verdict verdict, const std::string& pass) {
  return fmt::format("{} in {}", oracle::nameOf(verdict), pass);
}

/// The lines of the file `TARGET.known`, if there is one.
std::set<std::string> knownFaultLines() {
  const std::string path = std::filesystem::read_symlink("/proc/self/exe").string() + ".known";
  std::set<std::string> lines;
  if (!std::filesystem::exists(path)) return lines;
  for (const std::string& line : split(readText(path), '\n')) lines.emplace(trim(line));
  return lines;
}

class Target {
public:
  explicit Target(const TargetOptions& options)
      : table_(options.ownPasses),
        named_(split(fromEnvironment(kPassesVariable, options.passes), ',')),
        spool_(fromEnvironment(kSpoolVariable)) {
    const std::string compiler = fromEnvironment(kCompilerVariable, options.compiler);
    isBuiltin_ = compiler == Builtin::kName;
    if (!isBuiltin_ && compiler != SpirvOpt::kName) {
      throw UsageError(fmt::format("${} must be builtin or spirv-opt", kCompilerVariable));
    }
    // passproof tells known faults from new ones itself, and more finely.
    if (spool_.empty()) known_ = knownFaultLines();
    if (isBuiltin_) return;
    const Uncovered uncovered;
    const auto say = [](const std::string& text) { fmt::print(stderr, "{}\n", printable(text)); };
    if (const std::string warning = linkedInstrumentationWarning(); !warning.empty()) say(warning);
    missing_ = passesMissingHere();
    shaders_ = shadersUnder(fromEnvironment(kShadersVariable), tools_, say);
  }

  int run(std::string_view bytes) { return spool_.empty() ? runAlone(bytes) : runForDriver(bytes); }

private:
  int runAlone(std::string_view bytes) {
    const EngineTrial trial = decode(bytes);
    const Result result = check(trial);
    if (!oracle::isFault(result.verdict())) return 0;
    const std::string line = faultLine(result.verdict(), result.pass);
    if (known_.contains(line)) return kDiscard;
    // ClusterFuzz recognises the last line, and groups by it.
    fmt::print(stderr, "{}\npasses: {}\n{}ASSERTION FAILED: {}\n", asText(trial.program).bytes,
               join(trial.passes, ","), describe(result), line);
    std::abort();
  }

  int runForDriver(std::string_view bytes) {
    SpoolEntry entry(spool_, bytes);
    if (!entry.isFresh()) return kDiscard;
    const EngineTrial trial = decode(bytes);
    entry.describe(trial.program, trial.passes);
    const Result result = check(trial);
    const bool isFault = oracle::isFault(result.verdict());
    if (!isFault || !isWorthReporting(result)) entry.acquit(result);
    return isFault ? kDiscard : 0;
  }

  /// The driver could not keep up with every hit of a common fault.
  bool isWorthReporting(const Result& fault) {
    const std::uint64_t hits = ++hits_[faultLine(fault.verdict(), fault.pass)];
    return hits <= 4 || hits % 16 == 0;
  }

  [[nodiscard]] EngineTrial decode(std::string_view bytes) const {
    const Uncovered uncovered;
    const std::string_view order = orderBytesOf(bytes);
    if (isBuiltin_) {
      const PassList names = expanded(named_.empty() ? table_.orderFrom(order) : named_);
      return {.passes = withoutKnownFailures(names), .program = programOfInput(bytes)};
    }
    const PassList names = named_.empty() ? choosePasses(choicesFrom(order), missing_) : named_;
    const PassList steps = known_.empty() ? names : stepsHere(names);
    const PassList safe = withoutKnownFailures(steps);
    return {.passes = safe == steps ? names : safe,
            .program = spirvOfInput(bytes, names, shaders_)};
  }

  /// A crash cannot be skipped, but the pass can.
  [[nodiscard]] PassList withoutKnownFailures(PassList passes) const {
    std::erase_if(passes, [&](const std::string& pass) {
      return known_.contains(faultLine(oracle::Verdict::Crash, pass)) ||
             known_.contains(faultLine(oracle::Verdict::Hang, pass));
    });
    return passes;
  }

  static PassList expanded(const PassList& names) {
    const auto pipelines = passes::allPipelines();
    PassList steps;
    for (const std::string& name : endingInSpirv(names)) {
      const auto found = std::ranges::find(pipelines, name, &passes::Pipeline::name);
      if (found == pipelines.end()) {
        steps.push_back(name);
      } else {
        steps.insert(steps.end(), found->passes.begin(), found->passes.end());
      }
    }
    return steps;
  }

  [[nodiscard]] Compilation compileHere(const Program& program, const PassList& passes) const {
    Compilation compilation{.plannedSteps = passes.size()};
    runSteps(table_, program.bytes, passes, [&](const Message& report) {
      if (isBuiltin_) publishCoverage();
      if (report.kind == Message::Kind::Loaded) return;
      recordStep(compilation, passes[compilation.snapshots.size()], report);
    });
    return compilation;
  }

  /// Unset if it cannot be lowered.
  [[nodiscard]] std::optional<Program> compilerInput(const Program& program) const {
    if (isBuiltin_ || program.format != Format::Ir) return program;
    const Compilation lowering = compileHere(program, expanded({}));
    if (lowering.failure) return std::nullopt;
    return outputOf(lowering, program);
  }

  /// Only the compiler's own run is covered: not lowering, nor the validator beside it.
  Result check(const EngineTrial& trial) {
    std::optional<Uncovered> uncovered(std::in_place);
    const std::optional<Program> input = compilerInput(trial.program);
    if (!input) return {};
    Reader reader(tools_, {});
    Reading first = reader.readFirst(*input, "the program");
    if (!first.valid) return {};
    uncovered.reset();
    const Compilation compilation =
        isBuiltin_ ? compileHere(*input, trial.passes) : optimiseHere(*input, trial.passes);
    if (!isBuiltin_) countChanges(compilation);
    uncovered.emplace();
    return judgePipeline(*input, std::move(first), compilation, reader, oracle_);
  }

  /// Which pass found work after which. For a library with no coverage, it is the only guidance.
  static void countChanges(const Compilation& compilation) {
    std::string previous;
    for (const Snapshot& snapshot : compilation.snapshots) {
      if (snapshot.state != Snapshot::State::Changed) continue;
      countFeature(previous + snapshot.pass);
      previous = snapshot.pass;
    }
  }

  PassTable table_;
  PassList named_;
  bool isBuiltin_ = true;
  PassList missing_;
  std::vector<Shader> shaders_;
  /// Empty unless passproof runs the engine.
  std::string spool_;
  std::set<std::string> known_;
  std::map<std::string, std::uint64_t> hits_;
  SpirvTools tools_;
  oracle::Oracle oracle_{{.prove = false}};
};

} // namespace

int fuzzOneInput(std::span<const std::uint8_t> bytes, const TargetOptions& options) {
  // An engine passes nothing from one input to the next.
  static Target target(options);
  const int outcome = target.run({reinterpret_cast<const char*>(bytes.data()), bytes.size()});
  publishCoverage();
  return outcome;
}

std::size_t mutateInput(std::uint8_t* data, std::size_t size, std::size_t room, unsigned seed) {
  const auto mutant = redrawn({reinterpret_cast<const char*>(data), size}, room, seed);
  if (!mutant) return LLVMFuzzerMutate(data, size, room);
  return mutant->copy(reinterpret_cast<char*>(data), room);
}

} // namespace passproof::fuzz
