#include "passproof/fuzz/engine/engine.h"

#include <algorithm>
#include <cstdio>
#include <cstdlib>

#include <fmt/core.h>

#include "passproof/fuzz/check/pipeline.h"
#include "passproof/fuzz/compilers/builtin.h"
#include "passproof/fuzz/generator/byte_source.h"
#include "passproof/fuzz/generator/generate.h"
#include "passproof/fuzz/report/terminal.h"
#include "passproof/fuzz/text.h"
#include "passproof/fuzz/worker/steps.h"
#include "passproof/ir/text.h"
#include "passproof/passes/registry.h"

// The linker marks the ends of libFuzzer's edge counters.
// NOLINTBEGIN(bugprone-reserved-identifier, modernize-avoid-c-arrays)
extern "C" std::uint8_t __start___sancov_cntrs[];
extern "C" std::uint8_t __stop___sancov_cntrs[];
// NOLINTEND(bugprone-reserved-identifier, modernize-avoid-c-arrays)

namespace passproof::fuzz {
namespace {

/// The passes share templates with the generator and the oracle, and the linker may have kept their
/// instrumented copies. So what is counted while this lives is forgotten.
class Uncovered {
public:
  Uncovered() : counters_(__start___sancov_cntrs, __stop___sancov_cntrs) {}
  Uncovered(const Uncovered&) = delete;
  Uncovered& operator=(const Uncovered&) = delete;
  ~Uncovered() { std::copy(counters_.begin(), counters_.end(), __start___sancov_cntrs); }

private:
  std::vector<std::uint8_t> counters_;
};

struct Trial {
  PassList passes;
  Program program;
};

/// The bytes are a seed, choices of passes, and the program's own. The seed fills in for the bytes
/// that are missing, since an engine starts with very few.
Trial decode(const PassTable& table, std::span<const std::uint8_t> bytes) {
  const Uncovered uncovered;
  constexpr std::size_t kSeedBytes = 8;
  constexpr std::size_t kOrderBytes = 64;
  const auto take = [&](std::size_t count) {
    const std::span<const std::uint8_t> taken = bytes.first(std::min(bytes.size(), count));
    bytes = bytes.subspan(taken.size());
    return taken;
  };
  const std::uint64_t seed = ByteSource(take(kSeedBytes)).bits(64);
  ByteSource order(take(kOrderBytes), seed);
  std::vector<std::uint8_t> program = bytesFromSeed(seed);
  program.resize(std::max(program.size(), bytes.size()));
  std::copy(bytes.begin(), bytes.end(), program.begin());

  Trial trial{.passes = table.randomOrder([&](std::uint32_t bound) { return order.below(bound); }),
              .program = {Format::Ir, ir::print(generate(program))}};
  for (std::string& pass : passes::expandPipelines({"lower"}))
    trial.passes.push_back(std::move(pass));
  trial.passes.emplace_back(kEmitStep);
  return trial;
}

Compilation compileHere(const PassTable& table, const Trial& trial) {
  Compilation compilation{.plannedSteps = trial.passes.size()};
  runSteps(table, trial.program.bytes, trial.passes, [&](const Message& report) {
    if (report.kind == Message::Kind::Loaded) return;
    recordStep(compilation, trial.passes[compilation.snapshots.size()], report);
  });
  return compilation;
}

void requireNoFault(const Trial& trial, const Compilation& compilation) {
  const Uncovered uncovered;
  const SpirvTools tools;
  Reader reader(tools, {});
  oracle::Oracle oracle({.prove = false});
  const Result result = judgePipeline(trial.program, reader.readFirst(trial.program, "the program"),
                                      compilation, reader, oracle);
  if (!oracle::isFault(result.verdict())) return;
  // ClusterFuzz recognises the last line, and groups by it.
  fmt::print(stderr, "{}\npasses: {}\n{}ASSERTION FAILED: {} in {}\n", trial.program.bytes,
             join(trial.passes, ","), describe(result), oracle::nameOf(result.verdict()),
             result.pass);
  std::abort();
}

} // namespace

int fuzzOneInput(std::span<const std::uint8_t> bytes, std::span<const passes::Pass> ownPasses) {
  const PassTable table(ownPasses);
  const Trial trial = decode(table, bytes);
  requireNoFault(trial, compileHere(table, trial));
  return 0;
}

} // namespace passproof::fuzz
