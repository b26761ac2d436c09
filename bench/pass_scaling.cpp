// Times each pass on generated programs of the default size and of ten times that. Exits 1 if one
// of them takes more than 15 times as long on the larger programs.
// Usage: bench-pass-scaling [PASS]...

#include <algorithm>
#include <ctime>
#include <limits>
#include <set>
#include <string_view>
#include <vector>

#include <fmt/core.h>

#include "passproof/fuzz/generator/byte_source.h"
#include "passproof/fuzz/generator/generate.h"
#include "passproof/ir/clone.h"
#include "passproof/ir/walk.h"
#include "passproof/passes/registry.h"

namespace passproof::bench {
namespace {

constexpr std::uint32_t kGrowth = 10;
constexpr double kMostSlowdown = 15;
/// Ten times as many small programs as large ones, so that both sides take about as long.
constexpr std::uint32_t kLargePrograms = 60;
constexpr int kRepeats = 3;

std::vector<ir::Module> generatePrograms(std::uint32_t count, std::uint32_t size) {
  std::vector<ir::Module> programs;
  programs.reserve(count);
  for (std::uint32_t seed = 0; seed < count; ++seed) {
    programs.push_back(fuzz::generate(fuzz::bytesFromSeed(seed), {.size = size}));
  }
  return programs;
}

void meetNeeds(const passes::Pass& pass, ir::Module& module) {
  for (const passes::Pass& provider : passes::allPasses()) {
    if ((provider.gives & pass.needs) == 0) continue;
    meetNeeds(provider, module);
    passes::runPass(provider, module);
  }
}

struct Mean {
  double instructions = 0;
  /// The instructions that the pass made. Less of a large program is declarations, so it gives a
  /// pass more to do than its size alone would.
  double made = 0;
  double microseconds = 0;
};

/// CPU time, and the least of a few runs, so that other work on the machine matters little.
Mean measure(const passes::Pass& pass, const std::vector<ir::Module>& programs) {
  const auto count = static_cast<double>(programs.size());
  Mean mean;
  for (const ir::Module& program : programs) {
    ir::Module input = ir::cloneModule(program);
    meetNeeds(pass, input);
    std::clock_t least = std::numeric_limits<std::clock_t>::max();
    std::uint32_t made = 0;
    for (int repeat = 0; repeat < kRepeats; ++repeat) {
      ir::Module module = ir::cloneModule(input);
      const std::uint32_t firstNewId = module.idBound();
      const std::clock_t start = std::clock();
      pass.run(module);
      least = std::min(least, std::clock() - start);
      made = module.idBound() - firstNewId;
    }
    mean.instructions += static_cast<double>(ir::descendants(*input.root()).size()) / count;
    mean.made += made / count;
    mean.microseconds += 1e6 * static_cast<double>(least) / CLOCKS_PER_SEC / count;
  }
  return mean;
}

bool reportScaling(const std::set<std::string_view>& only) {
  const std::uint32_t size = fuzz::GeneratorSettings().size;
  const std::vector<ir::Module> small = generatePrograms(kLargePrograms * kGrowth, size);
  const std::vector<ir::Module> large = generatePrograms(kLargePrograms, size * kGrowth);
  fmt::print("{:28} {:>10} {:>10} {:>10} {:>12} {:>10}\n", "pass", "small (us)", "large (us)",
             "size ratio", "made ratio", "time ratio");
  bool allScale = true;
  for (const passes::Pass& pass : passes::allPasses()) {
    if (!only.empty() && !only.contains(pass.name)) continue;
    const Mean onSmall = measure(pass, small);
    const Mean onLarge = measure(pass, large);
    const double slowdown = onLarge.microseconds / onSmall.microseconds;
    fmt::print("{:28} {:10.0f} {:10.0f} {:10.1f} {:12.1f} {:10.1f}{}\n", pass.name,
               onSmall.microseconds, onLarge.microseconds,
               onLarge.instructions / onSmall.instructions, onLarge.made / onSmall.made, slowdown,
               slowdown > kMostSlowdown ? "  too slow" : "");
    allScale = allScale && slowdown <= kMostSlowdown;
  }
  return allScale;
}

} // namespace
} // namespace passproof::bench

int main(int argc, char** argv) {
  return passproof::bench::reportScaling({argv + 1, argv + argc}) ? 0 : 1;
}
