// Edits to compute shaders that are legal and must be no fault, or wrong and must not be proved.

#include "snippet.h"
#include "stage_snippet.h"

namespace passproof::test {
namespace {

std::string verdictOn(const Snippet& snippet, const TextEdits& edits) {
  return std::string(nameOf(Editable(snippet.assembly()).judge(edits).verdict));
}

const TextEdits kMoreDeadCode = {{"%pr =", "%dead = OpIAdd %uint %x %y %pr ="}};

/// A snippet in which `%f` is the result, under one of the modes of SPV_KHR_float_controls.
Snippet underFloatMode(const std::string& mode, const std::string& body) {
  return {.body = body + " %r = OpBitcast %uint %f",
          .modes = "OpExecutionMode %main " + mode + " 32",
          .globals = "%f0 = OpConstant %float 0 %f1 = OpConstant %float 1",
          .capabilities = "OpCapability " + mode + " OpExtension \"SPV_KHR_float_controls\""};
}

TEST(SpecialisedDivision, MayBeUsedWhereItWasNot) {
  const std::string phi = "OpSelectionMerge %end None OpBranchConditional %c %then %end "
                          "%then = OpLabel OpBranch %end %end = OpLabel "
                          "%r = OpPhi %uint %q %then %u0 %start";
  for (const std::string opcode : {"UDiv", "UMod", "SDiv", "SRem", "SMod"}) {
    const Snippet snippet{.body = "%c = OpULessThan %bool %x %y " + phi,
                          .decorations = "OpDecorate %m SpecId 0 OpDecorate %n SpecId 1",
                          .globals = "%m = OpSpecConstant %uint 0x80000000 "
                                     "%n = OpSpecConstant %uint 0xffffffff "
                                     "%q = OpSpecConstantOp %uint " +
                                     opcode + " %m %n"};
    EXPECT_EQ(verdictOn(snippet, {{phi, "%r = OpSelect %uint %c %q %u0"}}), "proved") << opcode;
    EXPECT_EQ(verdictOn(snippet, {{"%m %n", "%n %m"}}), "mismatch") << opcode;
  }
}

TEST(SpecialisedDivision, StillSizesAnArray) {
  const Snippet snippet{
      .body = "%p = OpAccessChain %toShared %tile %x OpStore %p %y %r = OpLoad %uint %p",
      .decorations = "OpDecorate %n SpecId 0",
      .globals = "%n = OpSpecConstant %uint 2 %q = OpSpecConstantOp %uint UDiv %u5 %n "
                 "%Tile = OpTypeArray %uint %q %toTile = OpTypePointer Workgroup %Tile "
                 "%toShared = OpTypePointer Workgroup %uint %tile = OpVariable %toTile Workgroup"};
  EXPECT_EQ(snippet.run(1, 7), "7");
  EXPECT_EQ(snippet.run(2, 7), "ub");
  EXPECT_EQ(verdictOn(snippet, {{"OpLoad %uint %p\n", "OpCopyObject %uint %y\n"}}), "proved");
  expectRoundTrip(ir::spirv::import(snippet.words()));
}

TEST(Branches, TwoEdgesToOneBlockAreOneWay) {
  const Snippet snippet{.body = "OpBranch %end %end = OpLabel %r = OpPhi %uint %x %start"};
  const TextEdits edits = {{"OpBranch %end", "%u = OpUndef %bool OpSelectionMerge %end None "
                                             "OpBranchConditional %u %end %end"}};
  EXPECT_EQ(Editable(snippet.assembly()).outcome(edits), "passes");
}

TEST(Accesses, AVolatileOneToPrivateMemoryMustStay) {
  const Snippet snippet{
      .body =
          "OpStore %kept %x Volatile OpStore %kept %y Volatile %r = OpLoad %uint %kept Volatile",
      .globals = "%toKept = OpTypePointer Private %uint %kept = OpVariable %toKept Private"};
  EXPECT_EQ(verdictOn(snippet, kMoreDeadCode), "proved");
  EXPECT_EQ(verdictOn(snippet, {{"OpStore %kept %x Volatile", ""}}), "tested");
  EXPECT_EQ(verdictOn(snippet, {{"%kept %x", "%kept %u1"}}), "tested");
  EXPECT_EQ(verdictOn(snippet, {{"OpLoad %uint %kept Volatile", "OpCopyObject %uint %y"}}),
            "undecided");
}

TEST(Accesses, OneToAStructThatIsVolatileInPartIsRefused) {
  Snippet snippet{
      .body = "%whole = OpLoad %Pair %pair %r = OpCompositeExtract %uint %whole 0",
      .decorations = "OpDecorate %pair DescriptorSet 0 OpDecorate %pair Binding 2 "
                     "OpMemberDecorate %Pair 0 Offset 0 OpMemberDecorate %Pair 1 Offset 4 "
                     "OpDecorate %Pair Block OpMemberDecorate %Pair 0 Volatile",
      .globals = "%Pair = OpTypeStruct %uint %uint %toPair = OpTypePointer StorageBuffer %Pair "
                 "%pair = OpVariable %toPair StorageBuffer"};
  EXPECT_NE(snippet.refusal().find("only some members are Volatile"), std::string::npos);
  snippet.decorations += " OpMemberDecorate %Pair 1 Volatile";
  EXPECT_EQ(verdictOn(snippet, kMoreDeadCode), "proved");
}

TEST(Accesses, ABuffersDecorationsMustAllowThem) {
  const Snippet snippet{
      .body = "%p = OpAccessChain %toWord %pair %u1 OpStore %p %x %r = OpCopyObject %uint %y",
      .decorations = "OpDecorate %pair DescriptorSet 0 OpDecorate %pair Binding 2 "
                     "OpMemberDecorate %Pair 0 Offset 0 OpMemberDecorate %Pair 1 Offset 4 "
                     "OpDecorate %Pair Block",
      .globals = "%Pair = OpTypeStruct %uint %uint %toPair = OpTypePointer StorageBuffer %Pair "
                 "%pair = OpVariable %toPair StorageBuffer"};
  const auto with = [&](const std::string& decoration) {
    return verdictOn(snippet, {{"%Pair Block", "%Pair Block " + decoration}});
  };
  EXPECT_EQ(with("OpMemberDecorate %Pair 0 NonWritable"), "proved");
  EXPECT_EQ(with("OpMemberDecorate %Pair 1 NonWritable"), "new-ub");
  EXPECT_EQ(with("OpDecorate %pair NonWritable"), "new-ub");
  EXPECT_EQ(with("OpDecorate %pair NonReadable"), "proved");
  EXPECT_EQ(with("OpDecorate %in NonReadable"), "new-ub");
}

TEST(Accesses, AUniformBufferMustStayOne) {
  const Snippet snippet{
      .body = "%p = OpAccessChain %toSetting %settings %u0 %r = OpLoad %uint %p",
      .decorations = "OpDecorate %settings DescriptorSet 0 OpDecorate %settings Binding 2 "
                     "OpMemberDecorate %One 0 Offset 0 OpDecorate %One Block",
      .globals = "%One = OpTypeStruct %uint %toOne = OpTypePointer Uniform %One "
                 "%toSetting = OpTypePointer Uniform %uint %settings = OpVariable %toOne Uniform"};
  EXPECT_EQ(Editable(snippet.assembly()).judge({{"%One Block", "%One BufferBlock"}}).reason,
            oracle::Reason::InterfaceChanged);
}

TEST(FloatPairs, NoContractionKeepsAFormulaFromItsNeighbours) {
  const Snippet snippet{.body = "%v = OpCompositeConstruct %float2 %fx %fy %d = OpDot %float %v %v "
                                "%square = OpFMul %float %fx %fx %f = OpFSub %float %d %square "
                                "%r = OpBitcast %uint %f",
                        .decorations = "OpDecorate %d NoContraction",
                        .globals = "%float2 = OpTypeVector %float 2"};
  EXPECT_EQ(verdictOn(snippet, kMoreDeadCode), "proved");
  EXPECT_EQ(verdictOn(snippet, {{"OpFSub %float %d %square", "OpFMul %float %fy %fy"}}), "tested");
  EXPECT_EQ(verdictOn(snippet, {{"OpDecorate %d NoContraction", ""}}), "tested");
}

TEST(FloatPairs, AZeroMayStandInForTheOther) {
  const std::string choice = "OpSelect %float %isZero %f0 %fx";
  const Snippet snippet{.body =
                            "%isZero = OpFOrdEqual %bool %fx %f0 %f = " + choice +
                            " %bits = OpBitcast %uint %f %r = OpShiftRightLogical %uint %bits %u5",
                        .globals = "%f0 = OpConstant %float 0"};
  EXPECT_EQ(verdictOn(snippet, {{choice, "OpCopyObject %float %fx"}}), "tested");
}

TEST(FloatPairs, APreservedNanIsUnordered) {
  const Snippet snippet =
      underFloatMode("SignedZeroInfNanPreserve",
                     "%c = OpFOrdLessThan %bool %fx %fy %f = OpSelect %float %c %f0 %f1");
  EXPECT_EQ(verdictOn(snippet, {{"OpFOrd", "OpFUnord"}}), "mismatch");
  EXPECT_NE(verdictOn({.body = snippet.body, .globals = snippet.globals}, {{"OpFOrd", "OpFUnord"}}),
            "mismatch");
}

TEST(FloatPairs, ModesWithNoFlagAllowNoRewriteInAProof) {
  const std::string body = "%s = OpFAdd %float %fx %fy %f = OpFMul %float %s %f1";
  for (const char* mode : {"DenormFlushToZero", "RoundingModeRTZ"}) {
    const Snippet snippet = underFloatMode(mode, body);
    EXPECT_EQ(verdictOn(snippet, kMoreDeadCode), "proved") << mode;
    EXPECT_EQ(verdictOn(snippet, {{snippet.modes, ""}}), "undecided") << mode;
    EXPECT_EQ(verdictOn(snippet, {{"OpFMul %float %s %f1", "OpCopyObject %float %s"}}),
              "undecided");
    EXPECT_EQ(verdictOn(snippet, {{"OpFAdd", "OpFSub"}}), "mismatch") << mode;
  }
}

/// The linked validator is older than these decorations' use in shaders.
TEST(FloatPairs, SomeFastMathBitsAreNotAll) {
  const auto verdict = [](const std::string& mask, const std::string& result) {
    const auto module = [&](const std::string& last) {
      return ir::spirv::import(
          Snippet{.body = "%s = OpFAdd %float %fx %fy %f = " + last + " %r = OpBitcast %uint %f",
                  .decorations = "OpDecorate %s FPFastMathMode " + mask}
              .words());
    };
    const ir::Module before = module("OpFSub %float %s %fx");
    return std::string(nameOf(oracle::Oracle().compare(before, module(result)).verdict));
  };
  EXPECT_EQ(verdict("Fast", "OpCopyObject %float %fy"), "proved");
  EXPECT_EQ(verdict("NSZ|AllowRecip", "OpCopyObject %float %fy"), "tested");
  EXPECT_EQ(verdict("NSZ|AllowRecip", "OpCopyObject %float %fx"), "mismatch");
}

TEST(FloatPairs, ASmallExponentMayFlush) {
  const std::string scaled = "OpExtInst %float %glsl Ldexp %large %exponent";
  const Snippet snippet{.body = "%f = " + scaled + " %r = OpBitcast %uint %f",
                        .decorations = "OpDecorate %f NoContraction",
                        .globals = "%large = OpConstant %float 1048576 %f0 = OpConstant %float 0 "
                                   "%exponent = OpConstant %uint 0xffffff81"};
  EXPECT_EQ(verdictOn(snippet, {{scaled, "OpCopyObject %float %f0"}}), "undecided");
}

} // namespace
} // namespace passproof::test
