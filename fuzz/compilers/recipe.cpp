#include "passproof/fuzz/compilers/recipe.h"

#include "passproof/ir/spirv/assembly.h"

namespace passproof::fuzz {

Recipe recipeForSpirv(const Result& fault, std::vector<std::vector<std::string>> commands) {
  if (fault.original->format == Format::SpirvAssembly) {
    const auto version = ir::spirv::declaredVersion(fault.original->bytes);
    commands.insert(commands.begin(),
                    std::vector<std::string>{
                        "spirv-as", "--preserve-numeric-ids", "--target-env",
                        ir::spirv::assemblerEnvironment(version.value_or(ir::spirv::Version())),
                        "reduced.spvasm", "-o", "reduced.spv"});
  }
  if (fault.verdict() == oracle::Verdict::Invalid) {
    std::vector<std::string>& validate =
        commands.emplace_back(fault.validator.value_or(ValidatorInfo()).settings.arguments());
    validate.insert(validate.begin(), "spirv-val");
    validate.emplace_back("out.spv");
  }
  return {.commands = std::move(commands)};
}

} // namespace passproof::fuzz
