#include <bit>

#include "snippet.h"

namespace passproof::test {
namespace {

constexpr std::uint32_t kNan = 0x7fc00000;

std::uint32_t bitsOf(float value) {
  return std::bit_cast<std::uint32_t>(value);
}

/// `%f`, a float, as the output.
std::string floatResult(const std::string& instruction) {
  return "%f = " + instruction + " %r = OpBitcast %uint %f";
}

TEST(Import, OrderedAndUnorderedComparisons) {
  // For less, equal, greater and unordered operands.
  const std::vector<std::pair<std::string, std::string>> tables = {
      {"FOrdEqual", "0100"},
      {"FUnordEqual", "0101"},
      {"FOrdNotEqual", "1010"},
      {"FUnordNotEqual", "1011"},
      {"FOrdLessThan", "1000"},
      {"FUnordLessThan", "1001"},
      {"FOrdLessThanEqual", "1100"},
      {"FUnordLessThanEqual", "1101"},
      {"FOrdGreaterThan", "0010"},
      {"FUnordGreaterThan", "0011"},
      {"FOrdGreaterThanEqual", "0110"},
      {"FUnordGreaterThanEqual", "0111"}};
  for (const auto& [opcode, table] : tables) {
    const Snippet snippet{.body =
                              "%c = Op" + opcode + " %bool %fx %fy %r = OpSelect %uint %c %u1 %u0"};
    std::string results;
    for (const std::uint32_t x : {bitsOf(1), bitsOf(2), bitsOf(3), kNan})
      results += snippet.run(x, bitsOf(2));
    EXPECT_EQ(results, table) << opcode;
  }
}

TEST(Import, UndefinedResultsStayUndefinedAndNoMore) {
  const Snippet clamp{.body = floatResult("OpExtInst %float %glsl FClamp %fx %fx %fy")};
  EXPECT_EQ(clamp.run(bitsOf(1), bitsOf(2)), std::to_string(bitsOf(1)));
  EXPECT_EQ(clamp.run(bitsOf(2), bitsOf(1)), "undef");
  const Snippet least{.body = floatResult("OpExtInst %float %glsl NMin %fx %fy")};
  EXPECT_EQ(least.run(kNan, bitsOf(2)), std::to_string(bitsOf(2)));
  EXPECT_EQ(least.run(bitsOf(3), kNan), std::to_string(bitsOf(3)));
  const Snippet pack{
      .body =
          "%v = OpCompositeConstruct %float2 %fx %fy %r = OpExtInst %uint %glsl PackUnorm2x16 %v",
      .globals = "%float2 = OpTypeVector %float 2"};
  EXPECT_EQ(pack.run(bitsOf(7), bitsOf(-1)), "65535");
  EXPECT_EQ(pack.run(kNan, 0), "undef");
  const auto shuffle = [](const char* lane) {
    return Snippet{.body = std::string("%v = OpCompositeConstruct %uint2 %x %y "
                                       "%s = OpVectorShuffle %uint2 %v %v 3 0xffffffff "
                                       "%r = OpCompositeExtract %uint %s ") +
                           lane};
  };
  EXPECT_EQ(shuffle("0").run(4, 6), "6");
  EXPECT_EQ(shuffle("1").run(4, 6), "undef");
}

TEST(Import, WrapDecorationsMakeOverflowUndefinedBehaviour) {
  const Snippet snippet{.body = "%r = OpIAdd %uint %x %y",
                        .decorations = "OpDecorate %r NoSignedWrap",
                        .capabilities = "OpExtension \"SPV_KHR_no_integer_wrap_decoration\""};
  EXPECT_EQ(snippet.run(0xffffffff, 2), "1");
  EXPECT_EQ(snippet.run(0x7fffffff, 1), "ub");
}

TEST(Import, PackedDotProducts) {
  const auto dot = [](const std::string& opcode) {
    return Snippet{.body = "%r = " + opcode + " %uint %x %y PackedVectorFormat4x8Bit",
                   .capabilities =
                       "OpCapability DotProduct OpCapability DotProductInput4x8BitPacked "
                       "OpExtension \"SPV_KHR_integer_dot_product\""}
        .run(0x02ff, 0x03fe);
  };
  EXPECT_EQ(dot("OpUDot"), std::to_string((255 * 254) + 6));
  EXPECT_EQ(dot("OpSDot"), "8");
  EXPECT_EQ(dot("OpSUDot"), std::to_string(6U - 254U));
}

TEST(Import, FloatFreedomsBecomeFlags) {
  const auto add = [](const char* decorations, const char* modes) {
    return Snippet{
        .body = floatResult("OpFAdd %float %fx %fy"), .decorations = decorations, .modes = modes};
  };
  EXPECT_TRUE(holds(add("", "").text(), "fadd inexact flush reassoc finite %"));
  EXPECT_TRUE(holds(add("OpDecorate %f NoContraction", "").text(), "fadd inexact flush finite %"));
  EXPECT_TRUE(holds(add("OpDecorate %f RelaxedPrecision", "").text(), "finite relaxed %"));
  EXPECT_TRUE(holds(add("OpDecorate %f FPFastMathMode None", "").text(), "fadd inexact flush %"));
  EXPECT_TRUE(holds(add("OpDecorate %f FPFastMathMode NotNaN|NotInf|NSZ", "").text(),
                    "fadd inexact flush finite %"));
  EXPECT_TRUE(holds(add("", "OpExecutionMode %main DenormPreserve 32").text(),
                    "fadd inexact reassoc finite %"));
  EXPECT_TRUE(holds(add("", "OpExecutionMode %main DenormPreserve 16").text(),
                    "fadd inexact flush reassoc finite %"));
  EXPECT_TRUE(holds(add("", "OpExecutionMode %main RoundingModeRTE 32").text(),
                    "fadd flush reassoc finite %"));
  EXPECT_TRUE(holds(add("", "OpExecutionMode %main SignedZeroInfNanPreserve 32").text(),
                    "fadd inexact flush reassoc %"));
  EXPECT_TRUE(
      holds(add("", "OpExecutionModeId %main !6028 %float %u0").text(), "fadd inexact flush %"));
  EXPECT_TRUE(
      holds(ir::print(ir::spirv::import(add("", "").words(), {.strictFloats = true})), "fadd %"));

  EXPECT_TRUE(holds(add("", "OpExecutionMode %main RoundingModeRTZ 32").text(),
                    "quiet OpFAdd f32 RoundingModeRTZ"));
  EXPECT_TRUE(
      holds(add("OpDecorate %f FPFastMathMode NotNaN", "").text(), "fadd inexact flush finite %"));
}

TEST(Import, DecorationsReachThroughGroupsAndPointers) {
  const char* sum = "%r = OpIAdd %uint %x %y";
  EXPECT_TRUE(
      holds(Snippet{.body = sum,
                    .decorations =
                        "OpDecorate %g NoUnsignedWrap %g = OpDecorationGroup OpGroupDecorate %g %r"}
                .text(),
            "add nuw"));
  EXPECT_TRUE(
      holds(Snippet{.body = sum, .decorations = "OpMemberDecorate %Buffer 0 Volatile"}.text(),
            "store volatile"));
  EXPECT_TRUE(holds(Snippet{.body = sum, .decorations = "OpDecorate %in RelaxedPrecision"}.text(),
                    "uconvert relaxed"));
  EXPECT_TRUE(
      holds(Snippet{.body = "%r = OpLoad %uint %px Volatile|Aligned 4"}.text(), "load volatile"));
}

/// Splitting the variable moves the decoration from the field to a variable of its own.
TEST(Import, ARelaxedFieldIsRelaxedInAWholeLoad) {
  const std::string text =
      Snippet{.body = "%pair = OpLoad %Pair %kept %r = OpCompositeExtract %uint %pair 1",
              .decorations = "OpMemberDecorate %Pair 1 RelaxedPrecision",
              .globals = "%Pair = OpTypeStruct %float %uint %toPair = OpTypePointer Private %Pair "
                         "%kept = OpVariable %toPair Private"}
          .text();
  EXPECT_TRUE(holds(text, "uconvert relaxed"));
  EXPECT_FALSE(holds(text, "fconvert"));
}

TEST(Import, SpecialisationConstantExpressions) {
  const Snippet snippet{
      .body = "%r = OpIAdd %uint %x %lane",
      .decorations = "OpDecorate %n SpecId 3",
      .globals = "%n = OpSpecConstant %uint 4 %times = OpSpecConstantOp %uint IMul %n %u5 "
                 "%pair = OpSpecConstantComposite %uint2 %u1 %times "
                 "%lane = OpSpecConstantOp %uint CompositeExtract %pair 1"};
  EXPECT_EQ(snippet.run(1), "21");
  const ir::Module module = ir::spirv::import(snippet.words());
  const oracle::Input input{{"0.0", {1, 0}}, {"0.1", {0}}, {"spec.3", {10}}};
  EXPECT_EQ(oracle::run(*module.find("main"), input).output.at("0.1").front().bits, 51U);
  expectRoundTrip(module);
}

TEST(Import, LoopShapes) {
  const std::string enter = "OpBranch %head %head = OpLabel %i = OpPhi %uint %u0 %start %next ";
  const std::string step = " %next = OpIAdd %uint %i %u5 %more = OpULessThan %bool %next %x ";
  const std::vector<std::pair<std::string, std::string>> shapes = {
      // One block, which is its own continue target.
      {enter + "%head" + step +
           "OpLoopMerge %done %head None OpBranchConditional %more %head %done "
           "%done = OpLabel %r = OpPhi %uint %next %head",
       "15"},
      // Do-while.
      {enter + "%latch OpLoopMerge %done %latch None OpBranch %latch %latch = OpLabel" + step +
           "OpBranchConditional %more %head %done %done = OpLabel %r = OpPhi %uint %i %latch",
       "10"},
      // The continue target cannot run, and uses what the importer does not know.
      {enter + "%latch OpLoopMerge %done %latch None OpBranch %done %latch = OpLabel "
               "%next = OpAtomicIAdd %uint %px %u1 %u0 %u1 OpBranch %head %done = OpLabel %r = "
               "OpIAdd %uint %i %u1",
       "1"},
      // Both ways out of a block are exits, with no merge block.
      {enter + "%latch" + step +
           "OpLoopMerge %done %latch None OpBranch %work %work = OpLabel "
           "OpBranchConditional %more %latch %done %latch = OpLabel OpBranch %head "
           "%done = OpLabel %r = OpPhi %uint %i %work",
       "10"},
      // A conditional break from a selection, with no merge block of its own.
      {"%c = OpUGreaterThan %bool %x %u5 OpSelectionMerge %done None OpBranchConditional %c %arm "
       "%done "
       "%arm = OpLabel OpBranchConditional %c %done %rest %rest = OpLabel OpBranch %done "
       "%done = OpLabel %r = OpPhi %uint %u0 %start %u5 %arm %u1 %rest",
       "5"}};
  for (const auto& [body, expected] : shapes) {
    SCOPED_TRACE(body);
    const Snippet snippet{.body = body};
    ASSERT_EQ(snippet.run(12), expected);
    EXPECT_TRUE(oracle::validate(ir::spirv::emit(ir::spirv::import(snippet.words()))).valid());
  }
}

TEST(Import, SwitchesOnWideSelectors) {
  const Snippet snippet{
      .body = "%v = OpCompositeConstruct %uint2 %x %y %w = OpBitcast %ulong %v "
              "OpSelectionMerge %done None OpSwitch %w %done 0x200000001 %hit "
              "%hit = OpLabel OpBranch %done %done = OpLabel %r = OpPhi %uint %u0 %start %u5 %hit",
      .globals = "%ulong = OpTypeInt 64 0",
      .capabilities = "OpCapability Int64"};
  EXPECT_EQ(snippet.run(1, 2), "5");
  EXPECT_EQ(snippet.run(1, 0), "0");
}

TEST(Import, ExponentsSplitAndJoin) {
  const Snippet join{.body = floatResult("OpExtInst %float %glsl Ldexp %fx %y")};
  EXPECT_EQ(join.run(0x3FC00000, 3), std::to_string(0x41400000));
  EXPECT_EQ(join.run(0x3F000000, 128), std::to_string(0x7F000000));
  EXPECT_EQ(join.run(0x7F000000, static_cast<std::uint32_t>(-200)), std::to_string(0x1B000000));
  EXPECT_EQ(join.run(0x7F000000, static_cast<std::uint32_t>(-260)), std::to_string(0x00010000));
  EXPECT_EQ(join.run(0x7F000000, static_cast<std::uint32_t>(-400)), "0");
  EXPECT_EQ(join.run(0x3F000000, 129), "undef");
  const auto split = [](const char* part, std::uint32_t bits) {
    return Snippet{.body = std::string("%pair = OpExtInst %Pair %glsl FrexpStruct %fx "
                                       "%f = OpCompositeExtract %float %pair 0 "
                                       "%e = OpCompositeExtract %uint %pair 1 %r = ") +
                           part,
                   .globals = "%Pair = OpTypeStruct %float %uint"}
        .run(bits);
  };
  EXPECT_EQ(split("OpBitcast %uint %f", 0xC1400000), std::to_string(0xBF400000));
  EXPECT_EQ(split("OpCopyObject %uint %e", 0xC1400000), "4");
  EXPECT_EQ(split("OpCopyObject %uint %e", 0), "0");
  EXPECT_EQ(split("OpCopyObject %uint %e", 1), std::to_string(static_cast<std::uint32_t>(-148)));
  EXPECT_EQ(split("OpCopyObject %uint %e", 0x7F800000), "undef");
}

TEST(Import, DotProductsSaturate) {
  const auto dot = [](const std::string& opcode, std::uint32_t bytes, std::uint32_t start) {
    return Snippet{.body = "%r = " + opcode + " %uint %x %u5 %y PackedVectorFormat4x8Bit",
                   .capabilities =
                       "OpCapability DotProduct OpCapability DotProductInput4x8BitPacked "
                       "OpExtension \"SPV_KHR_integer_dot_product\""}
        .run(bytes, start);
  };
  EXPECT_EQ(dot("OpUDotAccSat", 2, 1), "11");
  EXPECT_EQ(dot("OpUDotAccSat", 2, 0xFFFFFFFE), std::to_string(0xFFFFFFFF));
  EXPECT_EQ(dot("OpSDotAccSat", 2, 0x7FFFFFFE), std::to_string(0x7FFFFFFF));
  EXPECT_EQ(dot("OpSDotAccSat", 0xFF, 0x80000001), std::to_string(0x80000000));
  EXPECT_EQ(dot("OpSDotAccSat", 0xFF, 6), "1");
}

TEST(Import, NamesWhatItDoesNotSupport) {
  const char* copy = "%r = OpCopyObject %uint %x";
  EXPECT_EQ(Snippet{.body = "%90 = OpBuildNDRange %uint %u1 %u1 %u1 %r = OpCopyObject %uint %x"}
                .refusal(),
            "OpBuildNDRange %90");
  EXPECT_TRUE(holds(Snippet{.body = std::string("OpEmitVertex ") + copy}.refusal(),
                    "OpEmitVertex at word"));
  EXPECT_TRUE(holds(Snippet{.body = copy, .decorations = "OpDecorate %r !60000"}.refusal(),
                    "decoration 60000"));
  EXPECT_TRUE(
      holds(Snippet{.body = copy, .decorations = "OpMemberDecorate %Buffer 0 Flat"}.refusal(),
            "Flat on member 0"));
  EXPECT_TRUE(holds(Snippet{.body = copy, .modes = "OpExecutionMode %main !60000"}.refusal(),
                    "execution mode 60000"));
  EXPECT_TRUE(
      holds(Snippet{.body = "%r = OpLoad %uint %px !0x10000"}.refusal(), "memory operand 0x10000"));
  EXPECT_TRUE(holds(Snippet{.body = "%r = OpExtInst %uint %glsl SAbs %x",
                            .decorations = "OpDecorate %r NoSignedWrap"}
                        .refusal(),
                    "NoSignedWrap"));
}

TEST(Import, IgnoresWhatNoEntryPointReaches) {
  const Snippet snippet{.body = "OpLine %file 1 1 %r = OpCopyObject %uint %x",
                        .decorations =
                            "OpDecorate %picture DescriptorSet 2 OpDecorate %picture Binding 0",
                        .modes = "%file = OpString \"a.comp\"",
                        .globals = "%image = OpTypeImage %float 2D 0 0 0 1 Unknown "
                                   "%toImage = OpTypePointer UniformConstant %image "
                                   "%picture = OpVariable %toImage UniformConstant "
                                   "%unused = OpFunction %void None %action %label = OpLabel "
                                   "%loaded = OpLoad %image %picture OpReturn OpFunctionEnd"};
  EXPECT_EQ(snippet.run(9), "9");
}

TEST(Import, DamagedModulesAreRefusedOrVerified) {
  unsigned imported = 0;
  unsigned refused = 0;
  std::vector<std::filesystem::path> paths = filesUnder("corpus/shaders", ".spvasm");
  for (const auto& path : filesUnder("corpus/stages", ".spvasm")) paths.push_back(path);
  for (const auto& path : paths) {
    const Words original = ir::spirv::assemble(contentsOf(path));
    for (std::uint64_t seed = 0; seed < 300; ++seed) {
      Words words = original;
      const Words random = sampleWords(seed, 1);
      std::uint32_t& victim = words[(seed * 2654435761U) % words.size()];
      victim = seed % 2 == 0 ? random[0] % original[3] : victim ^ (1U << (random[0] % 18));
      try {
        ir::spirv::import(words);
        ++imported;
      } catch (const ir::Error&) {
        ++refused;
      }
    }
  }
  EXPECT_GT(imported, 100U);
  EXPECT_GT(refused, 100U);
}

} // namespace
} // namespace passproof::test
