#include "passproof/fuzz/campaign/campaign.h"

#include "passproof/fuzz/generator/byte_source.h"
#include "passproof/fuzz/generator/generate.h"
#include "passproof/ir/text.h"

namespace passproof::fuzz {

Result checkGenerated(Checker& checker, std::uint64_t seed) {
  Compiler& compiler = checker.compilerFor(Format::Ir);
  const ir::Module module =
      generate(bytesFromSeed(seed), {.forVulkan = compiler.inputFormat() != Format::Ir});
  return checker.check("seed " + std::to_string(seed), {Format::Ir, ir::print(module)},
                       compiler.campaignPasses(checker.settings().compiler.passes, seed));
}

} // namespace passproof::fuzz
