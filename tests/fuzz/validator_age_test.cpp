#include <gtest/gtest.h>

#include "passproof/fuzz/languages/reader.h"
#include "passproof/ir/spirv/assembly.h"
#include "support.h"

namespace passproof::fuzz {
namespace {

using oracle::Verdict;

struct Shape {
  std::string declarations;
  std::string sum = "OpIAdd %uint %one %one";
};

Program shaderOf(const Shape& shape) {
  return {Format::Spirv, ir::spirv::bytesFromWords(
                             ir::spirv::assemble("OpCapability Shader\n" + shape.declarations + R"(
OpMemoryModel Logical GLSL450
OpEntryPoint GLCompute %main "main"
OpExecutionMode %main LocalSize 1 1 1
%void = OpTypeVoid
%fn = OpTypeFunction %void
%uint = OpTypeInt 32 0
%one = OpConstant %uint 1
%main = OpFunction %void None %fn
%start = OpLabel
%sum = )" + shape.sum + "\nOpReturn\nOpFunctionEnd\n"))};
}

/// What a validator that is far older than the compiler makes of `after`.
Verdict verdictOfOldValidator(const Shape& before, const Shape& after) {
  const ScratchFolder empty;
  const SpirvTools tools = SpirvTools::forOptimizer(empty.file("spirv-opt"), "2099.1");
  EXPECT_TRUE(tools.outdated());
  Reader reader(tools, {});
  EXPECT_TRUE(reader.readFirst(shaderOf(before), "").valid);
  return reader.readNext(shaderOf(after), "").problem.verdict;
}

constexpr const char* kFutureExtension = "OpExtension \"SPV_KHR_of_the_future\"";
constexpr const char* kScalarExtract = "OpCompositeExtract %uint %one 0";

TEST(ValidatorAge, DoesNotExplainAFloatSumOfIntegers) {
  for (const char* added : {"", "OpCapability Int64", kFutureExtension}) {
    EXPECT_EQ(verdictOfOldValidator({}, {added, "OpFAdd %uint %one %one"}), Verdict::Invalid);
  }
}

TEST(ValidatorAge, DoesNotExplainAComplaintWhereNothingIsNew) {
  EXPECT_EQ(verdictOfOldValidator({"OpCapability Int64"}, {"", kScalarExtract}), Verdict::Invalid);
}

TEST(ValidatorAge, CouldExplainWhatIsNewOrUnknown) {
  EXPECT_EQ(verdictOfOldValidator({}, {"OpCapability Int64", kScalarExtract}),
            Verdict::Unsupported);
  EXPECT_EQ(verdictOfOldValidator({kFutureExtension}, {kFutureExtension, kScalarExtract}),
            Verdict::Unsupported);
  EXPECT_EQ(verdictOfOldValidator({}, {"OpCapability !60000"}), Verdict::Unsupported);
}

TEST(ValidatorAge, CouldExplainAComplaintAboutControlFlow) {
  const Program shader = shaderOf({});
  const std::vector<std::uint32_t> words = ir::spirv::wordsFromBytes(shader.bytes);
  ValidatorAge age;
  age.accept(words);
  // spirv-val 2023.1 says this of valid modules that merge-blocks makes.
  EXPECT_TRUE(age.couldExplain(
      oracle::classifyRejection("Block '7[%7]' branches to the loop continue target '5[%5]', but "
                                "is not contained in the associated loop construct '3[%3]'"),
      words));
}

TEST(ValidatorAge, ReleasesAreComparedAsNumbers) {
  const ScratchFolder folder;
  writeScript(folder, "spirv-as", "exit 1");
  writeScript(folder, "spirv-val", "echo 'SPIRV-Tools v2099.9-dev'");
  EXPECT_TRUE(SpirvTools::forOptimizer(folder.file("spirv-opt"), "2099.10").outdated());
  EXPECT_FALSE(SpirvTools::forOptimizer(folder.file("spirv-opt"), "2099.9").outdated());
}

} // namespace
} // namespace passproof::fuzz
