#include "passproof/fuzz/campaign/campaign.h"

#include "passproof/fuzz/generator/byte_source.h"
#include "passproof/fuzz/generator/generate.h"
#include "passproof/fuzz/slang/setup.h"
#include "passproof/fuzz/spirv/mutate.h"
#include "passproof/ir/text.h"

namespace passproof::fuzz {
namespace {

GeneratorSettings generatorSettingsFor(const Compiler& compiler) {
  if (compiler.inputFormat() != Format::Slang) return {};
  // Slang defines floats only in the precise mode.
  const std::string mode = slang::valueOf(compiler.info().flags, "-fp-mode");
  return {.size = 200, .forSlang = true, .floats = mode.empty() || mode == "precise"};
}

} // namespace

Trial generatedTrial(Checker& checker, std::uint64_t seed) {
  Compiler& compiler = checker.compilerFor(Format::Ir);
  Trial trial{.name = "seed " + std::to_string(seed),
              .passes = compiler.campaignPasses(checker.settings().compiler.passes, seed)};
  const std::vector<std::uint8_t> bytes = bytesFromSeed(seed);
  trial.program =
      compiler.inputFormat() == Format::Spirv
          ? programForPasses(trial.passes, bytes)
          : Program{Format::Ir, ir::print(generate(bytes, generatorSettingsFor(compiler)))};
  return trial;
}

Result checkGenerated(Checker& checker, std::uint64_t seed) {
  const Trial trial = generatedTrial(checker, seed);
  return checker.check(trial.name, trial.program, trial.passes);
}

Result checkMutant(Checker& checker, const Shader& shader, std::uint64_t seed) {
  constexpr std::uint64_t kTries = 4;
  const PassList passes =
      checker.compilerFor(Format::Spirv).campaignPasses(checker.settings().compiler.passes, seed);
  const std::string name = shader.path + " mutated by seed " + std::to_string(seed);
  for (std::uint64_t tries = 0; tries < kTries; ++tries) {
    const std::optional<Program> mutant = mutantOf(shader.binary, bytesFromSeed(seed + tries));
    if (!mutant) continue;
    // The compiler is never given one that its validator rejects.
    Result result = checker.check(name, *mutant, passes);
    if (result.verdict() != oracle::Verdict::Error) return result;
  }
  return checker.check(shader.path, shader.binary, passes);
}

} // namespace passproof::fuzz
