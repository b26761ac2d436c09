// Passes that are meant to change a shader are held to what they are meant to do.

#include <gtest/gtest.h>

#include "passproof/fuzz/check/pipeline.h"
#include "passproof/fuzz/compilers/spirv_opt/passes.h"
#include "support.h"

namespace passproof::fuzz {
namespace {

using oracle::Verdict;
using Edits = std::vector<std::pair<std::string, std::string>>;

constexpr const char* kShader = R"(OpCapability Shader
  OpMemoryModel Logical GLSL450
  OpEntryPoint Vertex %main "main" %place %shade %count %spare
  OpDecorate %place Location 0   OpDecorate %spare Location 1
  OpDecorate %shade Location 0   OpDecorate %count Location 1
  OpDecorate %size SpecId 3
  %void = OpTypeVoid   %action = OpTypeFunction %void
  %float = OpTypeFloat 32   %uint = OpTypeInt 32 0
  %size = OpSpecConstant %uint 70000
  %toInput = OpTypePointer Input %float
  %toFloat = OpTypePointer Output %float   %toWord = OpTypePointer Output %uint
  %place = OpVariable %toInput Input     %spare = OpVariable %toInput Input
  %shade = OpVariable %toFloat Output    %count = OpVariable %toWord Output
  %main = OpFunction %void None %action
  %start = OpLabel
  %x = OpLoad %float %place
  %square = OpFMul %float %x %x
  %twice = OpIAdd %uint %size %size
  OpStore %shade %square
  OpStore %count %twice
  OpReturn
  OpFunctionEnd
)";

/// The verdict on a run of spirv-opt with these flags, whose one pass made these edits.
Verdict verdictOnStep(const std::string& pass, const Edits& edits,
                      const std::vector<std::string>& flags = {}) {
  std::string text = kShader;
  for (const auto& [from, to] : edits) text.replace(text.find(from), from.size(), to);
  Compilation compilation{.snapshots = {{.pass = pass,
                                         .state = Snapshot::State::Changed,
                                         .program = {Format::SpirvAssembly, text}}}};
  markIntents(compilation, flags);
  const SpirvTools tools;
  Reader reader(tools, {});
  oracle::Oracle oracle;
  const Program input{Format::SpirvAssembly, kShader};
  return judgePipeline(input, reader.readFirst(input, ""), compilation, reader, oracle).verdict();
}

TEST(Intents, AFrozenConstantTakesItsDefault) {
  Edits edits = {{"OpDecorate %size SpecId 3", ""}, {"OpSpecConstant", "OpConstant"}};
  EXPECT_EQ(verdictOnStep("freeze-spec-const", edits), Verdict::Proved);
  EXPECT_EQ(verdictOnStep("ccp", edits), Verdict::Mismatch);
  edits.emplace_back("70000", "0");
  EXPECT_EQ(verdictOnStep("freeze-spec-const", edits), Verdict::Mismatch);
}

TEST(Intents, OnlyFloatsAreRelaxed) {
  const auto relaxing = [](const std::string& id) -> Edits {
    return {{"SpecId 3", "SpecId 3 OpDecorate " + id + " RelaxedPrecision"}};
  };
  EXPECT_EQ(verdictOnStep("relax-float-ops", relaxing("%square")), Verdict::Proved);
  EXPECT_EQ(verdictOnStep("relax-float-ops", relaxing("%x")), Verdict::Proved);
  EXPECT_EQ(verdictOnStep("relax-float-ops", relaxing("%twice")), Verdict::Mismatch);
  EXPECT_EQ(verdictOnStep("convert-relaxed-to-half", relaxing("%square")), Verdict::Mismatch);
}

TEST(Intents, FlagsTellApartTwoPassesThatPrintOneName) {
  const Edits edits = {{"SpecId 3", "SpecId 3 OpDecorate %square RelaxedPrecision"}};
  EXPECT_EQ(verdictOnStep("convert-to-half-pass", edits, {"--relax-float-ops", "-O"}),
            Verdict::Proved);
  EXPECT_EQ(verdictOnStep("convert-to-half-pass", edits, {"--convert-relaxed-to-half", "-O"}),
            Verdict::Mismatch);
}

TEST(Intents, AValidModuleHasNoInvalidOpcode) {
  EXPECT_EQ(verdictOnStep("replace-invalid-opcode", {{"%shade %square", "%shade %x"}}),
            Verdict::Mismatch);
}

TEST(Intents, APreservedInterfaceKeepsWhatIsNotUsed) {
  const Edits edits = {{"%count %spare", "%count"}};
  const std::string pass = "remove-unused-interface-variables";
  EXPECT_EQ(verdictOnStep(pass + "-pass", edits, {"-O"}), Verdict::Proved);
  EXPECT_EQ(verdictOnStep(pass + "-pass", edits, {"-O", "--preserve-interface"}), Verdict::Invalid);
  EXPECT_EQ(verdictOnStep(pass, edits, {"--" + pass, "--preserve-interface"}), Verdict::Proved);
}

} // namespace
} // namespace passproof::fuzz
