#include <array>
#include <cstdlib>
#include <map>
#include <set>

#include <gtest/gtest.h>

#include "passproof/fuzz/compilers/spirv_opt/passes.h"
#include "passproof/fuzz/languages/spirv/mutate/mutate.h"
#include "passproof/fuzz/languages/spirv/shaders.h"
#include "passproof/fuzz/support/text.h"
#include "passproof/ir/spirv/assembly.h"
#include "passproof/ir/spirv/emit.h"
#include "passproof/ir/spirv/import.h"
#include "passproof/oracle/oracle.h"

namespace passproof::fuzz {
namespace {

constexpr std::array kFocuses = {Focus::Folding, Focus::Loops, Focus::Memory, Focus::Control};

std::uint64_t spirvSeedCount() {
  const char* asked = std::getenv("PASSPROOF_TEST_PROGRAMS");
  return asked != nullptr ? std::stoull(asked) : 80;
}

testing::AssertionResult isValidSpirv(const Program& binary) {
  const oracle::Validation validation = oracle::validate(ir::spirv::wordsFromBytes(binary.bytes));
  if (validation.valid()) return testing::AssertionSuccess();
  return testing::AssertionFailure() << validation.message;
}

ir::Module importedFrom(const Program& binary) {
  return ir::spirv::import(ir::spirv::wordsFromBytes(binary.bytes));
}

TEST(Respelling, KeepsAProgramValidAndItsMeaningTheSame) {
  oracle::Oracle oracle({.prove = false, .inputs = 16});
  std::uint64_t changed = 0;
  for (std::uint64_t seed = 0; seed < spirvSeedCount(); ++seed) {
    SCOPED_TRACE(seed);
    const ir::Module module =
        generate(bytesFromSeed(seed), {.forVulkan = true, .focus = kFocuses.at(seed % 4)});
    const Program plain{Format::Spirv, ir::spirv::bytesFromWords(ir::spirv::emit(module))};
    const Program other = respelled(plain, bytesFromSeed(~seed));
    changed += other.bytes != plain.bytes ? 1 : 0;
    EXPECT_TRUE(isValidSpirv(other));
    if (!isValidSpirv(other)) continue;
    const oracle::Judgement judgement = oracle.test(importedFrom(plain), importedFrom(other));
    EXPECT_EQ(judgement.verdict, oracle::Verdict::Tested) << judgement.detail;
  }
  EXPECT_GT(changed, spirvSeedCount() * 3 / 4);
}

TEST(ProgramsForSpirvOpt, AreValidAndDefinedAndShowEverySpelling) {
  oracle::Oracle oracle({.prove = false, .inputs = 8});
  std::string text;
  for (std::uint64_t seed = 0; seed < 2 * spirvSeedCount(); ++seed) {
    SCOPED_TRACE(seed);
    const Program program = generateSpirv(bytesFromSeed(seed), {});
    if (program.format != Format::Spirv) continue;
    EXPECT_TRUE(isValidSpirv(program));
    if (!isValidSpirv(program)) continue;
    const ir::Module module = importedFrom(program);
    const oracle::Judgement judgement = oracle.test(module, module);
    EXPECT_FALSE(oracle::isFault(judgement.verdict));
    EXPECT_NE(judgement.reason, oracle::Reason::AlwaysUndefined) << judgement.detail;
    EXPECT_NE(judgement.verdict, oracle::Verdict::Unsupported) << judgement.detail;
    text += asText(program).bytes;
  }
  for (const char* spelling : {"OpConstantNull",
                               "OpSpecConstantOp",
                               "OpVectorShuffle",
                               "OpCompositeInsert",
                               "OpCopyMemory",
                               "OpCopyObject",
                               "OpInBoundsAccessChain",
                               "BufferBlock",
                               "DontInline",
                               "Unroll",
                               "OpBitcast",
                               "Clamp",
                               "Private",
                               "OpSwitch",
                               "OpControlBarrier",
                               "OpAtomic",
                               "OpGroupNonUniform",
                               "Coherent",
                               "MakePointerVisible",
                               "OpImageWrite",
                               "OpImageFetch",
                               "OpImageSample",
                               "DerivativeGroup",
                               "PhysicalStorageBuffer",
                               "AliasedPointer",
                               "NonUniformIndexing",
                               "SPV_KHR_float_controls",
                               "Aligned",
                               "Restrict",
                               "NonReadable",
                               "Const %"}) {
    EXPECT_TRUE(contains(text, spelling)) << spelling;
  }
}

TEST(Mutants, OfRealShadersAreValidAndDiffer) {
  const char* asked = std::getenv("PASSPROOF_TEST_SHADERS");
  const std::vector<Shader> shaders = shadersUnder(
      asked != nullptr ? asked : PASSPROOF_SOURCE_DIR "/corpus/shaders", SpirvTools(),
      [](const std::string&) {}, Format::Spirv);
  std::set<std::string> mutants;
  std::uint64_t seed = 0;
  for (const Shader& shader : shaders) {
    if (!isValidSpirv(shader.binary)) continue;
    for (int count = 0; count < 4; ++count) {
      const Program mutant = mutantOf(shader.binary, bytesFromSeed(++seed)).value();
      EXPECT_TRUE(isValidSpirv(mutant)) << shader.path << " " << seed;
      if (mutant.bytes != shader.binary.bytes) mutants.insert(mutant.bytes);
    }
  }
  EXPECT_GT(mutants.size(), seed / 2);
}

TEST(PassOrders, AreSinglePassesListsAndPipelinesThatKeepTheMeaning) {
  std::map<std::string, int> counts;
  for (std::uint64_t seed = 0; seed < 400; ++seed) {
    const PassList passes = choosePasses(ByteSource({}, seed), {"ccp"});
    ++counts[passes.size() > 1 ? "list" : passes.at(0)];
    for (const std::string& pass : passes) EXPECT_TRUE(pass != "ccp" && !changesMeaning(pass));
  }
  for (const char* kind : {"list", "O", "Os", "loop-unroll", "simplify-instructions"}) {
    EXPECT_GT(counts[kind], 0) << kind;
  }
}

} // namespace
} // namespace passproof::fuzz
