#include "passproof/fuzz/campaign/campaign.h"

#include "passproof/fuzz/generator/byte_source.h"
#include "passproof/fuzz/languages/spirv/mutate/mutate.h"

namespace passproof::fuzz {

namespace {

Result checkTrial(Checker& checker, const Trial& trial, bool mayProve) {
  return mayProve && checker.settings().oracle.prove
             ? checker.check(trial.name, trial.program, trial.passes, true)
             : checker.test(trial.name, trial.program, trial.passes);
}

Result checkMutantOfIr(Checker& checker, std::string name, const Program& model, std::uint64_t seed,
                       bool mayProve) {
  Sample sample = checker.compilerFor(Format::Ir)
                      .sampleLike(model, checker.settings().compiler.passes, {.seed = seed});
  return checkTrial(checker, {std::move(name), sample.written(), std::move(sample.passes)},
                    mayProve);
}

} // namespace

Trial generatedTrial(Checker& checker, std::uint64_t seed) {
  Sample sample =
      checker.compilerFor(Format::Ir)
          .sample(checker.settings().compiler.passes, {.seed = seed, .size = sizeOfSeed(seed)});
  return {"seed " + std::to_string(seed), sample.written(), std::move(sample.passes)};
}

Result checkGenerated(Checker& checker, std::uint64_t seed, bool mayProve) {
  return checkTrial(checker, generatedTrial(checker, seed), mayProve);
}

bool isWorthProving(Checker& checker, std::uint64_t seed) {
  constexpr std::uint64_t kProgramsForEachProved = 16;
  return !checker.compilerFor(Format::Ir).traits().isQuick ||
         (seed >> 32U) % kProgramsForEachProved == 0;
}

Result checkFedBack(Checker& checker, std::uint64_t seed, bool mayProve) {
  const Trial trial = generatedTrial(checker, seed);
  Compiler& compiler = checker.compilerFor(Format::Ir);
  // A mutant need not have any SPIR-V.
  if (compiler.traits().format != Format::Ir || trial.passes.empty() ||
      trial.passes.back() == kEmitStep) {
    return checkTrial(checker, trial, mayProve);
  }
  const Compilation compilation =
      compiler.compile(trial.program, trial.passes, checker.settings().limitsFor(compiler));
  if (compilation.failure) return checkTrial(checker, trial, mayProve);
  return checkMutantOfIr(checker, "the output for " + trial.name + ", mutated",
                         compilation.output(trial.program), ~seed, mayProve);
}

Result checkMutant(Checker& checker, const Shader& shader, std::uint64_t seed, bool mayProve) {
  constexpr std::uint64_t kTries = 4;
  const std::string name = shader.path + " mutated by seed " + std::to_string(seed);
  if (shader.binary.format == Format::Ir)
    return checkMutantOfIr(checker, name, shader.binary, seed, mayProve);
  const PassList passes =
      checker.compilerFor(Format::Spirv).choose(checker.settings().compiler.passes, {.seed = seed});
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
