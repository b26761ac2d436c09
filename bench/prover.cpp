// Measures the oracle on generated programs: how much it proves, and how fast beside its
// yardsticks. All times are CPU times.

#include <malloc.h>

#include <algorithm>
#include <cstdlib>
#include <ctime>
#include <fstream>
#include <map>
#include <numeric>
#include <string>
#include <vector>

#include <CLI/CLI.hpp>
#include <fmt/core.h>
#include <spirv-tools/optimizer.hpp>

#include "passproof/fuzz/compilers/spirv_opt/spirv_opt.h"
#include "passproof/fuzz/generator/byte_source.h"
#include "passproof/fuzz/generator/generate.h"
#include "passproof/fuzz/languages/reader.h"
#include "passproof/ir/clone.h"
#include "passproof/ir/spirv/assembly.h"
#include "passproof/ir/spirv/emit.h"
#include "passproof/ir/spirv/import.h"
#include "passproof/ir/text.h"
#include "passproof/oracle/oracle.h"
#include "passproof/oracle/prover/baseline.h"
#include "passproof/oracle/validate.h"
#include "passproof/passes/registry.h"

namespace {

using namespace passproof;

struct Heap {
  std::size_t used = 0;
  std::size_t peak = 0;
};
/// What `new` has handed out. Z3 has its own allocator, and is not counted.
thread_local Heap heap;

struct Settings {
  unsigned programs = 50;
  std::uint64_t seed = 1;
  std::uint32_t size = fuzz::GeneratorSettings().size;
  unsigned baselineEvery = 10;
  unsigned scaledPrograms = 5;
  std::string save;
};

struct Samples {
  std::vector<double> values;

  template <typename Action> void time(Action action) {
    const std::clock_t start = std::clock();
    action();
    values.push_back(1000.0 * static_cast<double>(std::clock() - start) / CLOCKS_PER_SEC);
  }
  [[nodiscard]] double total() const { return std::accumulate(values.begin(), values.end(), 0.0); }
  [[nodiscard]] double mean() const { return total() / static_cast<double>(values.size()); }
  [[nodiscard]] double median() const {
    std::vector<double> sorted = values;
    std::ranges::sort(sorted);
    return sorted.empty() ? 0 : sorted[sorted.size() / 2];
  }
};

/// The figures of one compiler.
struct Column {
  unsigned programs = 0;
  unsigned vacuous = 0;
  /// Programs that SPIR-V cannot hold, or that a pass made invalid.
  unsigned cutShort = 0;
  unsigned steps = 0;
  std::map<std::string, unsigned> verdicts;
  Samples proofs;
  Samples tests;
  Samples validations;
  Samples optimisations;
  // On the steps that the baseline ran on.
  Samples baseline;
  Samples sampledProofs;
  unsigned baselineProved = 0;
  unsigned baselineBounded = 0;
  unsigned sampledProved = 0;
};

struct Step {
  std::string pass;
  ir::Module module;
};

ir::Module generated(std::uint64_t seed, const fuzz::GeneratorSettings& settings) {
  return fuzz::generate(fuzz::bytesFromSeed(seed), settings);
}

/// The program, and then each module that a pass changed it into.
std::vector<Step> builtinSteps(ir::Module module, const std::vector<std::string>& pipeline) {
  std::vector<Step> steps;
  steps.push_back({"", ir::cloneModule(module)});
  for (const std::string& name : passes::expandPipelines(pipeline)) {
    if (passes::runPass(*passes::findPass(name), module) == passes::Changed::Yes) {
      steps.push_back({name, ir::cloneModule(module)});
    }
  }
  return steps;
}

/// As in a campaign: passes in a random order, then `lower`.
std::vector<std::string> campaignPipeline(std::uint64_t seed) {
  fuzz::ByteSource source({}, seed);
  auto pipeline = passes::randomPipeline([&](std::uint32_t count) { return source.below(count); });
  pipeline.emplace_back("lower");
  return pipeline;
}

/// Empty for a snapshot that the assembler refuses. Like an invalid one, it ends its pipeline.
std::vector<std::uint32_t> wordsOf(const fuzz::Program& program) {
  if (program.format == fuzz::Format::Spirv) return ir::spirv::wordsFromBytes(program.bytes);
  try {
    return ir::spirv::assemble(program.bytes);
  } catch (const ir::Error&) {
    return {};
  }
}

class Benchmark {
public:
  explicit Benchmark(Settings settings) : settings_(std::move(settings)) {}

  void measureBuiltin(std::uint64_t seed) {
    auto steps = builtinSteps(generated(seed, {.size = settings_.size}), campaignPipeline(seed));
    try {
      const std::vector<std::uint32_t> words = ir::spirv::emit(steps.back().module);
      steps.push_back({"emit", ir::spirv::import(words, {.strictFloats = true})});
    } catch (const ir::Unsupported&) {
      ++builtin_.cutShort;
    }
    measure(builtin_, seed, steps);
  }

  void measureSpirvOpt(std::uint64_t seed) {
    const auto lowered =
        builtinSteps(generated(seed, {.size = settings_.size, .forVulkan = true}), {"lower"});
    const std::vector<std::uint32_t> words = ir::spirv::emit(lowered.back().module);
    const fuzz::Compilation compilation =
        compiler_.compile({fuzz::Format::Spirv, ir::spirv::bytesFromWords(words)}, {"O"}, {});
    std::vector<Step> steps;
    steps.push_back({"", ir::spirv::import(words)});
    for (const fuzz::Snapshot& snapshot : compilation.snapshots) {
      if (snapshot.state != fuzz::Snapshot::State::Changed) continue;
      const std::vector<std::uint32_t> changed = wordsOf(snapshot.program);
      bool isValid = false;
      if (!changed.empty())
        spirv_.validations.time([&] { isValid = oracle::validate(changed).valid(); });
      if (!isValid) {
        ++spirv_.cutShort;
        break;
      }
      steps.push_back({"O-" + snapshot.pass, ir::spirv::import(changed)});
    }
    // In this process, a crash would end the benchmark.
    if (!compilation.failure) spirv_.optimisations.time([&] { optimise(words); });
    measure(spirv_, seed, steps);
  }

  /// Time and peak memory of a check, over the built-in steps of `count` programs of one size.
  [[nodiscard]] std::array<double, 5> costAt(std::uint32_t size, unsigned count) const {
    oracle::Oracle oracle;
    Samples times;
    Samples peaks;
    Samples proved;
    for (std::uint64_t seed = settings_.seed; seed < settings_.seed + count; ++seed) {
      const auto steps = builtinSteps(generated(seed, {.size = size}), campaignPipeline(seed));
      for (std::size_t index = 1; index < steps.size(); ++index) {
        const std::size_t start = heap.peak = heap.used;
        oracle::Judgement judgement;
        times.time(
            [&] { judgement = oracle.compare(steps[index - 1].module, steps[index].module); });
        peaks.values.push_back(static_cast<double>(heap.peak - start) / 1e6);
        proved.values.push_back(judgement.verdict == oracle::Verdict::Proved ? 100 : 0);
      }
    }
    return {times.median(), times.mean(), peaks.median(), peaks.mean(), proved.mean()};
  }

  void report() const;

private:
  static void optimise(const std::vector<std::uint32_t>& words) {
    spvtools::Optimizer optimizer(SPV_ENV_VULKAN_1_1);
    spvtools::OptimizerOptions options;
    options.set_run_validator(false);
    std::vector<std::uint32_t> optimised;
    optimizer.RegisterPerformancePasses().Run(words.data(), words.size(), &optimised, options);
  }

  void measure(Column& column, std::uint64_t seed, std::vector<Step>& steps) {
    ++column.programs;
    const ir::Module& program = steps[0].module;
    column.vacuous += oracle_.test(program, program).verdict == oracle::Verdict::Vacuous ? 1 : 0;
    for (std::size_t index = 1; index < steps.size(); ++index) {
      if (steps[index].pass == "emit") fuzz::dropExports(steps[index - 1].module);
      const ir::Module& before = steps[index - 1].module;
      const ir::Module& after = steps[index].module;
      const oracle::Judgement judgement = oracle_.compare(before, after);
      const bool isProved = judgement.verdict == oracle::Verdict::Proved;
      const std::string outcome = std::string(nameOf(judgement.verdict)) +
                                  (isProved ? "" : " " + std::string(nameOf(judgement.reason)));
      ++column.verdicts[outcome];
      column.tests.time([&] { oracle_.test(before, after); });
      column.proofs.time([&] {
        for (const ir::Inst* entry : before.roots())
          prover_.prove(*entry, *after.find(entry->name()));
      });
      if (settings_.baselineEvery != 0 && column.steps % settings_.baselineEvery == 0) {
        measureBaseline(column, before, after);
        column.sampledProofs.values.push_back(column.proofs.values.back());
        column.sampledProved += isProved ? 1 : 0;
      }
      ++column.steps;
      if (!settings_.save.empty() && (!isProved || column.proofs.values.back() > kSlowProof)) {
        const std::string stem =
            fmt::format("{}/{}-{}-{}", settings_.save, seed, index, steps[index].pass);
        std::ofstream(stem + ".before.ir") << ir::print(before);
        std::ofstream(stem + ".after.ir") << ir::print(after);
        fmt::print(stderr, "{}: {}, {:.0f} ms\n", stem, outcome, column.proofs.values.back());
      }
    }
  }

  static void measureBaseline(Column& column, const ir::Module& before, const ir::Module& after) {
    auto weakest = oracle::Proof::Status::Proved;
    column.baseline.time([&] {
      for (const ir::Inst* entry : before.roots()) {
        weakest = std::max(
            weakest, oracle::prover::proveByOneQuery(*entry, *after.find(entry->name()), 2000));
      }
    });
    column.baselineProved += weakest == oracle::Proof::Status::Proved ? 1 : 0;
    column.baselineBounded += weakest == oracle::Proof::Status::Bounded ? 1 : 0;
  }

  static constexpr double kSlowProof = 100;

  Settings settings_;
  fuzz::SpirvOpt compiler_{"linked"};
  oracle::Oracle oracle_;
  /// Apart from the oracle's, so that its lemmas are no warmer than in a campaign.
  oracle::Prover prover_;
  Column builtin_;
  Column spirv_;
};

void Benchmark::report() const {
  const auto row = [&](const std::string& title, auto cell) {
    fmt::print("{:<44}{:>14}{:>14}\n", title, cell(builtin_), cell(spirv_));
  };
  const auto share = [](std::size_t part, std::size_t whole) {
    return fmt::format("{:.1f}%", 100.0 * static_cast<double>(part) / static_cast<double>(whole));
  };
  const auto time = [](double value) { return value > 0 ? fmt::format("{:.2f} ms", value) : "-"; };
  fmt::print("{:<44}{:>14}{:>14}\n", "", "built-in", "spirv-opt -O");
  row("programs", [](const Column& c) { return c.programs; });
  row("  vacuous", [&](const Column& c) { return share(c.vacuous, c.programs); });
  row("  cut short by what is no valid SPIR-V", [](const Column& c) { return c.cutShort; });
  row("steps that change a module", [](const Column& c) { return c.steps; });
  std::map<std::string, unsigned> outcomes = builtin_.verdicts;
  outcomes.insert(spirv_.verdicts.begin(), spirv_.verdicts.end());
  for (const auto& outcome : outcomes) {
    row("  " + outcome.first, [&](const Column& c) {
      return share(c.verdicts.contains(outcome.first) ? c.verdicts.at(outcome.first) : 0, c.steps);
    });
  }
  row("proof, median", [&](const Column& c) { return time(c.proofs.median()); });
  row("proof, mean", [&](const Column& c) { return time(c.proofs.mean()); });
  row("in-process -O, median", [&](const Column& c) { return time(c.optimisations.median()); });
  row("test on 64 inputs, median", [&](const Column& c) { return time(c.tests.median()); });
  row("spirv-val, median", [&](const Column& c) { return time(c.validations.median()); });
  if (settings_.baselineEvery == 0) return;
  const auto sampled = [](const Column& c) { return c.baseline.values.size(); };
  row("steps also given to one plain query", sampled);
  row("  proved by the prover",
      [&](const Column& c) { return share(c.sampledProved, sampled(c)); });
  row("  proved by the query",
      [&](const Column& c) { return share(c.baselineProved, sampled(c)); });
  row("  bounded by the query",
      [&](const Column& c) { return share(c.baselineBounded, sampled(c)); });
  row("  prover, mean", [&](const Column& c) { return time(c.sampledProofs.mean()); });
  row("  query, mean", [&](const Column& c) { return time(c.baseline.mean()); });
  row("  ratio", [](const Column& c) {
    return fmt::format("{:.1f}x", c.baseline.total() / c.sampledProofs.total());
  });
}

void run(const Settings& settings) {
  Benchmark benchmark(settings);
  for (std::uint64_t seed = settings.seed; seed < settings.seed + settings.programs; ++seed) {
    for (const auto measure : {&Benchmark::measureBuiltin, &Benchmark::measureSpirvOpt}) {
      try {
        (benchmark.*measure)(seed);
      } catch (const ir::Error& error) {
        fmt::print(stderr, "left out seed {}: {}\n", seed, error.what());
      }
    }
  }
  benchmark.report();
  if (settings.scaledPrograms == 0) return;
  // As much code on each side, since a few slow steps decide a mean.
  const auto usual = benchmark.costAt(settings.size, 10 * settings.scaledPrograms);
  const auto large = benchmark.costAt(10 * settings.size, settings.scaledPrograms);
  fmt::print("\n{:<30}{:>14}{:>14}{:>14}\n", "check of a built-in step", "this size", "ten times",
             "ratio");
  const std::array titles = {"time, median, ms", "time, mean, ms", "heap but Z3's, median, MB",
                             "heap but Z3's, mean, MB", "proved, %"};
  for (std::size_t row = 0; row < titles.size(); ++row) {
    fmt::print("  {:<28}{:>14.2f}{:>14.2f}{:>13.1f}x\n", titles.at(row), usual.at(row),
               large.at(row), large.at(row) / usual.at(row));
  }
}

} // namespace

void* operator new(std::size_t size) {
  void* block = std::malloc(std::max<std::size_t>(size, 1));
  if (block == nullptr) throw std::bad_alloc();
  heap.used += malloc_usable_size(block);
  heap.peak = std::max(heap.peak, heap.used);
  return block;
}

void operator delete(void* block) noexcept {
  heap.used -= malloc_usable_size(block);
  std::free(block);
}

void operator delete(void* block, std::size_t /*size*/) noexcept {
  operator delete(block);
}

int main(int argc, char** argv) {
  try {
    Settings settings;
    CLI::App app("Measures the oracle on generated programs.");
    app.option_defaults()->always_capture_default();
    app.add_option("programs", settings.programs, "How many programs")->check(CLI::PositiveNumber);
    app.add_option("--seed", settings.seed, "The first program's seed");
    app.add_option("--size", settings.size, "Roughly how many instructions each has");
    app.add_option("--baseline-every", settings.baselineEvery,
                   "Give every Nth step to one plain Z3 query of up to 2 s; 0 for none");
    app.add_option("--scaled", settings.scaledPrograms,
                   "How many programs to check at ten times the size");
    app.add_option("--save", settings.save, "A folder for the pairs that are slow or not proved")
        ->check(CLI::ExistingDirectory);
    CLI11_PARSE(app, argc, argv);
    run(settings);
    return 0;
  } catch (const std::exception& error) {
    std::fprintf(stderr, "error: %s\n", error.what());
    return 2;
  }
}
