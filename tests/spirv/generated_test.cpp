#include <iostream>
#include <map>

#include "../generator/dispatch.h"
#include "device_support.h"
#include "lavapipe_faults.h"
#include "passproof/fuzz/generator/byte_source.h"
#include "passproof/fuzz/generator/generate.h"
#include "passproof/ir/clone.h"
#include "passproof/passes/registry.h"

namespace passproof::test {
namespace {

/// Every other seed is shuffled by a random pipeline first, which leaves odder control flow.
ir::Module lowered(const ir::Module& program, std::uint64_t seed) {
  std::vector<std::string> names;
  fuzz::ByteSource choices({}, seed);
  if (seed % 2 == 1)
    names = passes::randomPipeline([&](std::uint32_t bound) { return choices.below(bound); });
  names.emplace_back("lower");
  ir::Module module = ir::cloneModule(program);
  for (const std::string& name : passes::expandPipelines(names))
    passes::runPass(*passes::findPass(name), module);
  // SPIR-V has only entry points.
  for (const ir::Inst* func : module.roots()) {
    if (ir::Inst* mark = func->decoration(ir::Op::Export)) module.erase(mark);
  }
  return module;
}

TEST(Generated, ProgramsLowerValidateAndMeanTheSameAfterImport) {
  for (std::uint64_t seed = 0; seed < programCount(200); ++seed) {
    SCOPED_TRACE("seed " + std::to_string(seed));
    const ir::Module program =
        fuzz::generate(fuzz::bytesFromSeed(seed), {.forVulkan = seed % 4 < 2});
    try {
      expectRoundTrip(lowered(program, seed));
    } catch (const ir::Unsupported& error) {
      EXPECT_TRUE(holds(error.what(), "a COM interface"));
    }
  }
}

TEST_F(OnDevice, GeneratedIntegerProgramsMatchTheInterpreter) {
  for (std::uint64_t seed = 0; seed < programCount(20); ++seed) {
    const ir::Module program = fuzz::generate(
        fuzz::bytesFromSeed(seed), {.forVulkan = true, .floats = false, .workgroupPercent = 0});
    const oracle::Input input{{"0.0", sampleWords(seed, fuzz::kInputWords)},
                              {"0.1", Words(fuzz::kOutputWords)}};
    // The interpreter runs the program as it was generated, generics and all.
    EXPECT_TRUE(agrees(program, ir::spirv::emit(lowered(program, seed)), input)) << "seed " << seed;
  }
}

TEST_F(OnDevice, WorkgroupsMatchTheInterpreter) {
  const std::uint32_t subgroupSize = device().subgroupSize();
  const bool isLavapipe = device().name().starts_with("llvmpipe");
  std::map<std::string, unsigned> counts;
  for (std::uint64_t seed = 0; seed < programCount(20); ++seed) {
    const ir::Module program = fuzz::generate(
        fuzz::bytesFromSeed(seed), {.forVulkan = true, .floats = false, .workgroupPercent = 100});
    const oracle::Input input = fuzz::generatedInput(program, seed / 2, subgroupSize);
    // The interpreter always runs the program as it was generated.
    ir::Module module = ir::cloneModule(program);
    const auto compare = [&] {
      return agrees(program, ir::spirv::emit(lowered(module, seed)), input);
    };
    testing::AssertionResult result = compare();
    std::string outcome = "agree";
    for (const DriverFault& fault : kLavapipeFaults) {
      if (result || !isLavapipe || !fault.avoid(module, subgroupSize)) continue;
      result = compare();
      outcome = fault.what;
    }
    if (!result && isLavapipe && std::ranges::count(kSeedsWithAStaleLoopValue, seed) != 0) {
      ++counts["a value changes after its lane has left a loop"];
      continue;
    }
    EXPECT_TRUE(result) << "seed " << seed;
    ++counts[result ? outcome : "unexplained"];
  }
  for (const auto& [outcome, count] : counts) std::cout << count << ": " << outcome << "\n";
}

} // namespace
} // namespace passproof::test
