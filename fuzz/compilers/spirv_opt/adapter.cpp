#include "passproof/fuzz/compilers/registry.h"
#include "passproof/fuzz/compilers/spirv_opt/passes.h"
#include "passproof/fuzz/compilers/spirv_opt/spirv_opt.h"

namespace passproof::fuzz {
namespace {

Toolchain makeSpirvOpt(const CompilerChoice& choice, Format /*offered*/) {
  auto compiler = std::make_unique<SpirvOpt>(choice.exe, choice.flags);
  const CompilerInfo info = compiler->info();
  return {std::move(compiler), SpirvTools::forOptimizer(info.path, info.version)};
}

Recipe reproduceInSpirvOpt(const Result& fault) {
  const oracle::ValidatorSettings rules =
      fault.validator ? fault.validator->settings : oracle::ValidatorSettings();
  std::vector<std::string> optimize = rules.optimizerArguments();
  // The fault showed with no target environment, and some rewrites depend on that. All that its
  // validator then lacks is the layout that Vulkan 1.1 allows.
  for (std::string& argument : optimize) {
    if (argument.starts_with("--target-env")) argument = "--relax-block-layout";
  }
  optimize.insert(optimize.begin(), "spirv-opt");
  for (const std::string& pass : fault.passes) optimize.push_back(flagForPass(pass));
  optimize.insert(optimize.end(), fault.compiler->flags.begin(), fault.compiler->flags.end());
  optimize.insert(optimize.end(), {"reduced.spv", "-o", "out.spv"});
  return recipeForSpirv(fault, {optimize});
}

} // namespace

Adapter spirvOptAdapter() {
  return {.name = SpirvOpt::kName,
          .format = Format::Spirv,
          .make = makeSpirvOpt,
          .reproduce = reproduceInSpirvOpt,
          .stockBuild = kLinked,
          .gate = {.skipsMissingPasses = true},
          .objectionTo = [](const std::vector<std::string>&) { return std::string(); },
          .plainFlags = plainFlags,
          .takePasses = takePassesFrom,
          .plainPassName = plainPassName};
}

} // namespace passproof::fuzz
