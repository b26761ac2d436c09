#include "passproof/fuzz/engine/engine.h"

#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <filesystem>
#include <map>
#include <set>

#include <fmt/core.h>

#include "passproof/fuzz/check/pipeline.h"
#include "passproof/fuzz/compilers/builtin.h"
#include "passproof/fuzz/compilers/spirv_opt.h"
#include "passproof/fuzz/driver/input.h"
#include "passproof/fuzz/driver/spool.h"
#include "passproof/fuzz/engine/coverage.h"
#include "passproof/fuzz/engine/linked_optimizer.h"
#include "passproof/fuzz/files/encoding.h"
#include "passproof/fuzz/process/files.h"
#include "passproof/fuzz/report/terminal.h"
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
    fmt::print(stderr, "{}\npasses: {}\n{}ASSERTION FAILED: {}\n", trial.program.bytes,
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
    PassList names = named_.empty() && isBuiltin_ ? table_.orderFrom(orderBytesOf(bytes)) : named_;
    if (isBuiltin_) names = expanded(names);
    if (names.empty()) names = {"O"};
    // A crash cannot be skipped, but the pass can.
    std::erase_if(names, [&](const std::string& pass) {
      return known_.contains(faultLine(oracle::Verdict::Crash, pass)) ||
             known_.contains(faultLine(oracle::Verdict::Hang, pass));
    });
    return {.passes = std::move(names), .program = programOfInput(bytes, !isBuiltin_)};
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
      publishCoverage();
      if (report.kind == Message::Kind::Loaded) return;
      recordStep(compilation, passes[compilation.snapshots.size()], report);
    });
    return compilation;
  }

  Result check(const EngineTrial& trial) {
    if (isBuiltin_) return judge(trial.program, compileHere(trial.program, trial.passes));
    // Lowering stays covered: a packaged SPIRV-Tools gives no coverage, and an engine needs some.
    const Compilation lowering = compileHere(trial.program, expanded({}));
    if (lowering.failure) return {};
    const Program& binary = outputOf(lowering, trial.program);
    return judge(binary, optimiseHere(binary, trial.passes));
  }

  Result judge(const Program& input, const Compilation& compilation) {
    const Uncovered uncovered;
    Reader reader(tools_, {});
    Reading first = reader.readFirst(input, "the program");
    if (!first.valid) return {};
    return judgePipeline(input, std::move(first), compilation, reader, oracle_);
  }

  PassTable table_;
  PassList named_;
  bool isBuiltin_ = true;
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

} // namespace passproof::fuzz
