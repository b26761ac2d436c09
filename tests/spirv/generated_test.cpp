#include "device_support.h"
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
    const ir::Module program = fuzz::generate(fuzz::bytesFromSeed(seed),
                                              {.forVulkan = seed % 4 < 2, .workgroupPercent = 0});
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

} // namespace
} // namespace passproof::test
