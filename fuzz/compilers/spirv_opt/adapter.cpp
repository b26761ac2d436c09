#include "passproof/fuzz/compilers/registry.h"
#include "passproof/fuzz/compilers/spirv_opt/passes.h"
#include "passproof/fuzz/compilers/spirv_opt/spirv_opt.h"
#include "passproof/ir/spirv/assembly.h"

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
  const auto version = ir::spirv::declaredVersion(fault.original->bytes);
  Recipe recipe;
  if (fault.original->format == Format::SpirvAssembly) {
    recipe.commands.push_back(
        {"spirv-as", "--preserve-numeric-ids", "--target-env",
         ir::spirv::assemblerEnvironment(version.value_or(ir::spirv::Version())), "reduced.spvasm",
         "-o", "reduced.spv"});
  }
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
  recipe.commands.push_back(std::move(optimize));
  if (fault.verdict() != oracle::Verdict::Invalid) return recipe;
  std::vector<std::string> validate = rules.arguments();
  validate.insert(validate.begin(), "spirv-val");
  validate.emplace_back("out.spv");
  recipe.commands.push_back(std::move(validate));
  return recipe;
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
