#include <bit>

#include "cli.h"

namespace passproof::fuzz {
namespace {

class ExpectedWords : public Cli {
protected:
  static std::string bitsOf(float value) {
    return std::to_string(std::bit_cast<std::uint32_t>(value));
  }

  /// A shader that stores `%r`, which `body` makes of the floats `%x` and `%y`.
  [[nodiscard]] std::string shader(const std::string& name, const std::string& body) const {
    return file(name + ".spvasm", R"(OpCapability Shader
%glsl = OpExtInstImport "GLSL.std.450"
OpMemoryModel Logical GLSL450
OpEntryPoint GLCompute %main "main"
OpExecutionMode %main LocalSize 1 1 1
OpDecorate %Pair Block
OpMemberDecorate %Pair 0 Offset 0
OpMemberDecorate %Pair 1 Offset 4
OpDecorate %in DescriptorSet 0
OpDecorate %in Binding 0
OpDecorate %out DescriptorSet 0
OpDecorate %out Binding 1
%void = OpTypeVoid
%fn = OpTypeFunction %void
%f = OpTypeFloat 32
%u = OpTypeInt 32 0
%zero = OpConstant %u 0
%one = OpConstant %u 1
%bool = OpTypeBool
%thirty = OpConstant %f 30
%Pair = OpTypeStruct %f %f
%toPair = OpTypePointer StorageBuffer %Pair
%toFloat = OpTypePointer StorageBuffer %f
%in = OpVariable %toPair StorageBuffer
%out = OpVariable %toPair StorageBuffer
%main = OpFunction %void None %fn
%start = OpLabel
%px = OpAccessChain %toFloat %in %zero
%py = OpAccessChain %toFloat %in %one
%x = OpLoad %f %px
%y = OpLoad %f %py
)" + body + R"(
%to = OpAccessChain %toFloat %out %zero
OpStore %to %r
OpReturn
OpFunctionEnd
)");
  }

  static Outcome check(Words command, float x, float y, const std::string& expected) {
    command.insert(command.begin(), {"check", "--json", "--input", bitsOf(x) + "," + bitsOf(y),
                                     "--expect", expected});
    return passproof(command);
  }

  std::string quotient = shader("quotient", "%r = OpFDiv %f %x %y");
};

TEST_F(ExpectedWords, AFloatWithinVulkansPrecisionAgrees) {
  EXPECT_EQ(check({quotient, quotient}, 1, 3, bitsOf(1.0F / 3)).code, 0);
  EXPECT_EQ(check({quotient, quotient}, 1, 3, bitsOf(0.5F)).code, 2);
  const std::string same = shader("same", "%third = OpFDiv %f %x %y\n%r = OpCopyObject %f %third");
  EXPECT_EQ(check({quotient, same, "--no-prove"}, 1, 3, bitsOf(1.0F / 3)).code, 0);
}

TEST_F(ExpectedWords, AFloatThatCouldBeAnythingDoesNot) {
  const std::string sine = shader("sine", "%r = OpExtInst %f %glsl Sin %x");
  const std::string cancelled = shader("cancelled", "%s = OpFAdd %f %x %y\n%r = OpFSub %f %s %x");
  for (const Outcome& outcome :
       {check({sine, sine}, 1e9F, 0, bitsOf(42)), check({sine, "-p", "ccp"}, 1e9F, 0, bitsOf(42)),
        check({cancelled, cancelled}, 1e15F, 1, bitsOf(42))}) {
    EXPECT_EQ(outcome.code, 3) << outcome.out;
    EXPECT_EQ(outcome.json()["verdict"], "undecided");
    EXPECT_EQ(outcome.json()["reason"], "expected-words");
  }
}

TEST_F(ExpectedWords, NorDoesOneThatALaterModuleLeavesFree) {
  const std::string free = shader("free", "%big = OpExtInst %f %glsl Exp %y\n"
                                          "%any = OpExtInst %f %glsl Sin %big\n"
                                          "%rare = OpFOrdEqual %bool %y %thirty\n"
                                          "%none = OpFSub %f %any %any\n"
                                          "%same = OpFAdd %f %x %none\n"
                                          "%r = OpSelect %f %rare %same %x");
  const std::string copy = shader("copy", "%r = OpCopyObject %f %x");
  const Words step = {copy, "--compiler", "command", "--no-prove", "--", "cp", free, "{out}"};
  for (const Words& command : {Words{copy, free, "--no-prove"}, step}) {
    const Outcome outcome = check(command, 1, 30, bitsOf(1));
    // It is a mismatch if a random input happens on the rare value too.
    EXPECT_EQ(outcome.code, outcome.json()["verdict"] == "mismatch" ? 1 : 3) << outcome.out;
  }
}

TEST_F(ExpectedWords, WordsThatTheProgramHasNoPlaceForAreNotCompared) {
  EXPECT_EQ(check({quotient, quotient}, 6, 3, bitsOf(2) + ",0").code, 0);
  const Outcome beyond = check({quotient, quotient}, 6, 3, bitsOf(2) + ",0,0");
  EXPECT_EQ(beyond.code, 3);
  EXPECT_EQ(beyond.json()["detail"], "3 words are expected, but buffer 0.1 holds 2");

  std::string text = sumProgram();
  const std::string elsewhere = file("a.ir", text.replace(text.find("(0, 1)"), 6, "(0, 0)"));
  EXPECT_EQ(check({elsewhere, elsewhere}, 0, 0, "0").code, 3);
}

} // namespace
} // namespace passproof::fuzz
