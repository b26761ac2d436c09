// What float modes, and the finer points of some opcodes, demand of a change.

#include "snippet.h"
#include "stage_snippet.h"

namespace passproof::test {
namespace {

using oracle::Verdict;

/// A snippet in which `%f` is the result, under these modes for 32-bit floats.
Snippet withModes(const std::vector<std::string>& modes, const std::string& body) {
  Snippet snippet{.body = body + " %r = OpBitcast %uint %f"};
  for (const std::string& mode : modes) {
    snippet.modes += " OpExecutionMode %main " + mode + " 32";
    snippet.capabilities += " OpCapability " + mode;
  }
  snippet.capabilities += " OpExtension \"SPV_KHR_float_controls\"";
  return snippet;
}

Verdict verdictOfEdit(const Snippet& snippet, const TextEdits& edits) {
  return Editable(snippet.assembly()).judge(edits).verdict;
}

TEST(FloatModes, BindAShaderThatOnlyMoves) {
  for (const char* mode : {"SignedZeroInfNanPreserve", "DenormPreserve", "DenormFlushToZero"}) {
    const Snippet snippet = withModes({mode}, "%f = OpCopyObject %float %fx");
    EXPECT_EQ(verdictOfEdit(snippet, {{"%float %fx", "%float %fx %dead = OpIAdd %uint %x %y"}}),
              Verdict::Proved);
    EXPECT_GT(verdictOfEdit(snippet, {{snippet.modes, ""}}), Verdict::Proved) << mode;
  }
}

TEST(FloatModes, DroppingOneFromArithmeticIsAFault) {
  for (const char* mode :
       {"SignedZeroInfNanPreserve", "DenormPreserve", "RoundingModeRTE", "RoundingModeRTZ"}) {
    Snippet snippet = withModes({mode}, "%f = OpFMul %float %fx %fy");
    snippet.decorations = "OpDecorate %f NoContraction";
    EXPECT_EQ(verdictOfEdit(snippet, {{snippet.modes, ""}}), Verdict::Mismatch) << mode;
  }
}

TEST(FloatModes, MayBeAdded) {
  Snippet snippet = withModes({"DenormPreserve"}, "%f = OpFMul %float %fx %fy");
  const std::string modes = std::exchange(snippet.modes, "");
  EXPECT_EQ(verdictOfEdit(snippet, {{"LocalSize 1 1 1", "LocalSize 1 1 1" + modes}}),
            Verdict::Tested);
}

TEST(RelaxedPrecision, OnlyWhatHasItMayBecomeHalf) {
  Snippet snippet{.body = "%f = OpFMul %float %fx %fy %r = OpBitcast %uint %f",
                  .globals = "%half = OpTypeFloat 16",
                  .capabilities = "OpCapability Float16"};
  const TextEdits edits = {{"%f = OpFMul %float %fx %fy",
                            "%a = OpFConvert %half %fx %b = OpFConvert %half %fy "
                            "%h = OpFMul %half %a %b %f = OpFConvert %float %h"}};
  EXPECT_EQ(verdictOfEdit(snippet, edits), Verdict::Mismatch);
  snippet.decorations = "OpDecorate %f RelaxedPrecision";
  EXPECT_EQ(verdictOfEdit(snippet, edits), Verdict::Tested);
}

TEST(FloatModes, RoundingTowardZeroHasOneResult) {
  const auto gives = [](const std::string& operation, const std::string& bits) {
    Snippet snippet = withModes({"RoundingModeRTZ"}, "%f = " + operation);
    snippet.decorations = "OpDecorate %f NoContraction";
    snippet.globals = "%one = OpConstant %float 1 %less = OpConstant %float -1 %most = OpConstant "
                      "%uint 0xffffffff "
                      "%tiny = OpConstant %float 1.1e-7 %bits = OpConstant %uint " +
                      bits;
    return !oracle::isFault(verdictOfEdit(snippet, {{operation, "OpBitcast %float %bits"}}));
  };
  EXPECT_TRUE(gives("OpFAdd %float %one %tiny", "0x3f800000"));
  EXPECT_FALSE(gives("OpFAdd %float %one %tiny", "0x3f800001"));
  EXPECT_TRUE(gives("OpFSub %float %less %tiny", "0xbf800000"));
  EXPECT_FALSE(gives("OpFSub %float %less %tiny", "0xbf800001"));
  EXPECT_TRUE(gives("OpConvertUToF %float %most", "0x4f7fffff"));
  EXPECT_FALSE(gives("OpConvertUToF %float %most", "0x4f800000"));
}

TEST(FloatModes, APreservedNanSurvivesRegrouping) {
  Snippet snippet = withModes({"SignedZeroInfNanPreserve"}, "%f = OpFSub %float %fx %fx");
  snippet.globals = "%zero = OpConstant %float 0";
  EXPECT_EQ(verdictOfEdit(snippet, {{"OpFSub %float %fx %fx", "OpCopyObject %float %zero"}}),
            Verdict::Mismatch);
}

/// The linked validator is older than this decoration's use in shaders.
TEST(FloatModes, FastMathOnASelectIsNotIgnored) {
  Snippet snippet = withModes({"SignedZeroInfNanPreserve"},
                              "%c = OpULessThan %bool %x %y %f = OpSelect %float %c %fx %fy");
  const ir::Module before = ir::spirv::import(snippet.words());
  snippet.decorations = "OpDecorate %f FPFastMathMode NotNaN|NotInf|NSZ";
  EXPECT_GT(oracle::Oracle().compare(before, ir::spirv::import(snippet.words())).verdict,
            Verdict::Proved);
}

TEST(Quantize, CannotBeLeftOut) {
  const Snippet snippet{.body = "%f = OpQuantizeToF16 %float %fx %r = OpBitcast %uint %f"};
  EXPECT_EQ(verdictOfEdit(snippet, {{"OpQuantizeToF16", "OpCopyObject"}}), Verdict::Mismatch);
}

TEST(SaturatingDot, IsUndefinedIfMoreThanTheLastSumOverflows) {
  // The dot product of (x, x) and (y, y), plus 5.
  const auto dot = [](const std::string& opcode, std::uint32_t x, std::uint32_t y) {
    return Snippet{
        .body =
            "%v = OpCompositeConstruct %uint2 %x %x %w = OpCompositeConstruct %uint2 %y %y %r = " +
            opcode + " %uint %v %w %u5",
        .capabilities = "OpCapability DotProduct OpCapability DotProductInputAll "
                        "OpExtension \"SPV_KHR_integer_dot_product\""}
        .run(x, y);
  };
  EXPECT_EQ(dot("OpUDotAccSat", 0x7FFFFFFF, 1), "4294967295");
  EXPECT_EQ(dot("OpUDotAccSat", 0x80000000, 1), "undef");
  EXPECT_EQ(dot("OpUDotAccSat", 0x10000, 0x10000), "undef");
  EXPECT_EQ(dot("OpSDotAccSat", 0x3FFFFFFF, 1), "2147483647");
  EXPECT_EQ(dot("OpSDotAccSat", 0x40000000, 1), "undef");
  EXPECT_EQ(dot("OpSDotAccSat", 0x40000000, UINT32_MAX), "2147483653");
  EXPECT_EQ(dot("OpSDotAccSat", 0x40000001, UINT32_MAX), "undef");
  EXPECT_EQ(dot("OpSUDotAccSat", UINT32_MAX, 2), "1");
  EXPECT_EQ(dot("OpSUDotAccSat", 1, UINT32_MAX), "undef");
}

} // namespace
} // namespace passproof::test
