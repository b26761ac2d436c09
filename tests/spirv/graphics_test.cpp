// Vertex and fragment shaders, and edits to them that must or must not be faults.

#include <bit>

#include <fmt/format.h>

#include "stage_snippet.h"

namespace passproof::test {
namespace {

using oracle::Verdict;

constexpr const char* kPassThrough = "%r = OpCopyObject %float4 %flat";
constexpr const char* kColourDiffers = "of out.0 is";

std::string whenZero(const std::string& body) {
  return "OpSelectionMerge %end None OpBranchConditional %isZero %then %end %then = OpLabel " +
         body + " %end = OpLabel ";
}

Words floatWords(std::initializer_list<float> values) {
  Words words;
  for (const float value : values) words.push_back(std::bit_cast<std::uint32_t>(value));
  return words;
}

Editable skinned() {
  return Editable(contentsOf("corpus/stages/skinned.spvasm"));
}

TEST(Stages, EachLocationHasAKeyOfItsOwn) {
  const oracle::Input input = {{"in.4", floatWords({3, 5, 9, 12})}, {"builtin.InstanceIndex", {7}}};
  const Editable shader = skinned();
  const oracle::Output output = shader.run(input).output;
  const auto floatAt = [&](const char* key, std::size_t word) {
    return std::bit_cast<float>(output.at(key).at(word).bits);
  };
  EXPECT_EQ(floatAt("out.0", 1), 5);
  EXPECT_EQ(shader.show(input, "out.1"), "21");
  // The weight is the fourth component, and 12 is 0.75 times 2 to the 4th.
  EXPECT_EQ(floatAt("out.2", 0), 0.75);
  EXPECT_EQ(floatAt("out.3", 0), 48);
  EXPECT_EQ(output.at("builtin.Position").size(), 4U);
  EXPECT_EQ(shader.show(input, "builtin.PointSize"), "undef");
}

TEST(Stages, AChangedLayoutIsAMismatch) {
  EXPECT_TRUE(holds(skinned().outcome({{"%Camera 0 RowMajor", "%Camera 0 ColMajor"}}),
                    "of builtin.Position is"));
  EXPECT_TRUE(holds(skinned().outcome({{"Component 3", "Component 2"}}), "mismatch"));
  const Editable shader = fragmentShader(kPassThrough);
  EXPECT_TRUE(
      holds(shader.outcome({{"%colour Location 0", "%colour Location 1"}}), "missing after"));
  EXPECT_TRUE(holds(shader.outcome({{"%inUv Location 0", "%inUv Location 2"}}), kColourDiffers));
  EXPECT_TRUE(holds(shader.outcome({{"OpStore %colour %r", ""}}), kColourDiffers));
}

TEST(Stages, WhatNoRunShowsMustNotChange) {
  const Editable shader = fragmentShader(kPassThrough);
  for (const auto& edit :
       TextEdits{{"OpDecorate %inN Flat", "OpDecorate %inN Flat OpDecorate %inUv Centroid"},
                 {"OpDecorate %inN Flat", "OpDecorate %inN Flat OpDecorate %canvas Coherent"},
                 {"OpDecorate %inN Flat", "OpDecorate %inN Flat OpDecorate %buffer Coherent"},
                 {"OriginUpperLeft", "OriginUpperLeft OpExecutionMode %main EarlyFragmentTests"}}) {
    EXPECT_EQ(shader.judge({edit}).reason, oracle::Reason::InterfaceChanged) << edit.second;
  }
  EXPECT_TRUE(holds(shader.outcome({{"OpDecorate %inN Flat",
                                     "OpDecorate %inN Flat OpDecorate %inUv NoPerspective"}}),
                    "interpolate an input differently"));
  const TextEdits relaxed = {
      {"OpDecorate %inN", "OpDecorate %colour RelaxedPrecision OpDecorate %inN"}};
  EXPECT_EQ(shader.judge(relaxed).verdict, Verdict::Mismatch);
}

TEST(Stages, ABuiltInOutputMustNotAppear) {
  const TextEdits masked = {
      {"%inN %colour", "%inN %colour %mask"},
      {"OpDecorate %inN", "OpDecorate %mask BuiltIn SampleMask OpDecorate %inN"},
      {"%inUv = OpVariable", "%Mask = OpTypeArray %int %i1 %toMask = OpTypePointer Output %Mask "
                             "%none = OpConstantNull %Mask "
                             "%mask = OpVariable %toMask Output %none %inUv = OpVariable"}};
  EXPECT_EQ(fragmentShader(kPassThrough).judge(masked).verdict, Verdict::Mismatch);
}

TEST(Stages, AnUndefinedOutputMayGo) {
  const Editable shader = fragmentShader("%r = OpUndef %float4 OpStore %word %n");
  EXPECT_EQ(shader.outcome({{"OpStore %colour %r", ""}}), "passes");
  EXPECT_EQ(shader.edited({{"OpStore %word %n", ""}}).judge({}).verdict, Verdict::Vacuous);
}

TEST(Stages, EntryPointsOfOneNameKeepTheirOwnVariables) {
  const Editable both =
      fragmentShader(kPassThrough)
          .edited({{"OpExecutionMode",
                    "OpEntryPoint Vertex %other \"main\" %inN %copy OpExecutionMode"},
                   {"OpDecorate %inN Flat", "OpDecorate %copy Location 0"},
                   {"%inUv %inN %colour", "%inUv %colour"},
                   {"%n = OpLoad %int %inN", "%n = OpCopyObject %int %i1"},
                   {"%main = OpFunction",
                    "%toCopy = OpTypePointer Output %int %copy = OpVariable %toCopy Output "
                    "%other = OpFunction %void None %action %only = OpLabel %m = OpLoad %int %inN "
                    "OpStore %copy %m OpReturn OpFunctionEnd %main = OpFunction"}});
  const ir::Module module = both.module();
  const oracle::Input input = {{"in.0", {1, 2}}, {"in.1", {9}}};
  EXPECT_EQ(oracle::run(*module.find("main.vertex"), input).output.at("out.0"),
            std::vector{oracle::Word{9}});
  EXPECT_EQ(oracle::run(*module.find("main.fragment"), input).output.at("out.0").size(), 4U);
}

TEST(Discard, LeavesBuffersButNoStageOutputs) {
  const Editable shader = fragmentShader("OpStore %word %i2 " + whenZero("OpKill") + kPassThrough);
  EXPECT_EQ(shader.show({}, "discarded"), "1");
  EXPECT_EQ(shader.show({}, "out.0"), "none");
  EXPECT_EQ(shader.show({}, "0.4"), "2");
  EXPECT_EQ(shader.outcome({{"OpKill", "OpBranch %end"}}),
            "mismatch: the fragment is discarded before, but not after");
  EXPECT_EQ(shader.outcome({{"OpKill", "OpStore %colour %flat OpKill"}}), "passes");
  EXPECT_TRUE(holds(shader.outcome({{"OpKill", "OpStore %word %i1 OpKill"}}), "buffer 0.4"));
}

TEST(Discard, ADemotedInvocationWritesNothingMore) {
  const Editable shader =
      fragmentShader(whenZero("OpDemoteToHelperInvocation OpBranch %end") +
                     "OpStore %word %i2 OpImageWrite %image %corner %flat " + kPassThrough);
  EXPECT_EQ(shader.show({}, "0.4"), "0");
  EXPECT_EQ(shader.show({}, "effects"), "none");
  EXPECT_EQ(shader.show({{"in.1", {1}}}, "0.4"), "2");
  EXPECT_TRUE(holds(shader.outcome({{"OpDemoteToHelperInvocation", ""}}), "discarded before"));
}

TEST(Sampling, ARealPictureShowsWrongOperands) {
  const Editable shader = fragmentShader("%r = OpImageSampleExplicitLod %float4 %a %uv Lod %f0");
  for (const char* wrong : {"%b %uv Lod %f0", "%a %uv Lod %f2"}) {
    EXPECT_TRUE(holds(shader.outcome({{"%a %uv Lod %f0", wrong}}), kColourDiffers)) << wrong;
  }
  EXPECT_TRUE(holds(shader.outcome({{"%r =", "%vu = OpVectorShuffle %float2 %uv %uv 1 0 %r ="},
                                    {"%a %uv", "%a %vu"}}),
                    kColourDiffers));
  // One texel is too little to see through the filter, but it is no proof either.
  EXPECT_EQ(shader.judge({{"Lod %f0", "Lod|ConstOffset %f0 %corner"}}).verdict == Verdict::Proved,
            false);
}

TEST(Sampling, OtherSpellingsAreTheSameOperation) {
  const Editable shader = fragmentShader("%r = OpImageSampleImplicitLod %float4 %a %uv");
  EXPECT_EQ(shader.outcome({{"%a %uv", "%a %uv ConstOffset %origin"}}), "passes");
  EXPECT_EQ(shader.outcome({{"%a %uv", "%a %flat"}}), "passes");
  EXPECT_EQ(shader.outcome({{"%r =", "%twice = OpFAdd %float2 %uv %uv "
                                     "%same = OpFSub %float2 %twice %uv %r ="},
                            {"%a %uv", "%a %same"}}),
            "passes");
  EXPECT_NE(shader.judge({{"%a %uv", "%a %uv Bias %half"}}).verdict, Verdict::Proved);
}

TEST(Sampling, FetchesAndSizesAreExact) {
  const Editable shader =
      fragmentShader("%raw = OpImage %picture %a %size = OpImageQuerySizeLod %int2 %raw %i0 "
                     "%width = OpCompositeExtract %int %size 0 OpStore %word %width "
                     "%r = OpImageFetch %float4 %raw %corner");
  EXPECT_TRUE(holds(shader.outcome({{"%size 0", "%size 1"}}), "buffer 0.4"));
  EXPECT_TRUE(holds(shader.outcome({{"%raw %corner", "%raw %origin"}}), kColourDiffers));
  EXPECT_EQ(shader.outcome({{"%raw %corner", "%raw %corner Lod %i0"}}), "passes");
}

TEST(Sampling, OnlyUsingADescriptorOutOfRangeIsUndefined) {
  const std::string pick = "%p = OpAccessChain %toSampled %many %n %c = OpLoad %sampled %p ";
  const std::string sample = "%s = OpImageSampleExplicitLod %float4 %c %uv Lod %f0 ";
  const std::string merge = "%r = OpPhi %float4 %s %then %flat %start";
  const Editable shader = fragmentShader(whenZero(pick + sample + "OpBranch %end") + merge);
  const std::string branch = "OpSelectionMerge";
  EXPECT_EQ(shader.outcome({{pick, ""}, {branch, pick + branch}}), "passes");
  EXPECT_TRUE(holds(shader.outcome({{pick + sample, ""}, {branch, pick + sample + branch}}),
                    "new-ub: an access out of range"));
  EXPECT_TRUE(holds(shader.outcome({{"%many %n", "%many %i1"}}), kColourDiffers));
}

TEST(Sampling, ImagesMayBeHeldInLocals) {
  const Editable direct = fragmentShader("%r = OpImageSampleImplicitLod %float4 %a %uv");
  const Editable held = direct.edited(
      {{"%inUv = OpVariable", "%toLocal = OpTypePointer Function %sampled %inUv = OpVariable"},
       {"%uv = OpLoad", "%local = OpVariable %toLocal Function %uv = OpLoad"},
       {"%r =", "OpStore %local %a %copy = OpLoad %sampled %local %r ="},
       {"%a %uv", "%copy %uv"}});
  EXPECT_EQ(oracle::Oracle().compare(held.module(), direct.module()).verdict, Verdict::Proved);
  EXPECT_TRUE(holds(held.outcome({{"%local %a", "%local %b"}}), kColourDiffers));
  EXPECT_TRUE(holds(held.outcome({{"OpStore %local %a", ""}}), "new-ub"));
}

TEST(Derivatives, AreUndefinedUnderABranchThatPartsTheQuad) {
  for (const std::string use :
       {"%d = OpDPdx %float4 %flat ", "%d = OpImageSampleImplicitLod %float4 %a %uv "}) {
    const Editable shader = fragmentShader(
        "%x = OpCompositeExtract %float %uv 0 %isLeft = OpFOrdLessThan %bool %x %half " + use +
        whenZero("OpBranch %end") + "%r = OpPhi %float4 %d %then %flat %start");
    const TextEdits sunk = {{use, ""}, {"OpBranch %end", use + "OpBranch %end"}};
    // A flat input never parts a quad, but passproof does not know that.
    EXPECT_EQ(shader.judge(sunk).reason, oracle::Reason::Loosened);
    EXPECT_EQ(shader.edited({{"Conditional %isZero", "Conditional %isLeft"}}).judge(sunk).verdict,
              Verdict::Mismatch);
  }
}

TEST(Derivatives, AreStepsWithinAQuad) {
  const auto bits = [](float value) { return std::bit_cast<std::uint32_t>(value); };
  const oracle::Input input = {{"draw", {0xE}},
                               {"in.0", {bits(1), bits(2)}},
                               {"dx.in.0", {bits(0.5), 0}},
                               {"dy.in.0", {0, bits(-4)}}};
  const auto derivative = [&](const std::string& opcode) {
    return fragmentShader("%r = " + opcode + " %float4 %flat").show(input, "out.0");
  };
  EXPECT_EQ(derivative("OpDPdx"), fmt::format("{0} 0 {0} 0", bits(0.5)));
  EXPECT_EQ(derivative("OpDPdy"), fmt::format("0 {0} 0 {0}", bits(-4)));
  EXPECT_EQ(derivative("OpFwidth"), fmt::format("{0} {1} {0} {1}", bits(0.5), bits(4)));
}

TEST(Derivatives, SteerARunLikeAnyValue) {
  const Editable shader = fragmentShader(
      "%d = OpDPdx %float2 %uv %x = OpCompositeExtract %float %d 0 "
      "%rises = OpFOrdLessThan %bool %f0 %x OpSelectionMerge %end None "
      "OpBranchConditional %rises %then %end %then = OpLabel OpKill %end = OpLabel " +
      std::string(kPassThrough));
  EXPECT_TRUE(holds(shader.outcome({{"OpDPdx", "OpDPdy"}}), "the fragment is discarded"));
}

TEST(ImageWrites, AreComparedByTheTexelsThatTheyLeave) {
  const std::string first = "OpImageWrite %image %origin %flat ";
  const std::string second = "OpImageWrite %image %corner %flat ";
  const std::string read = "%r = OpImageRead %float4 %image %corner ";
  const Editable shader = fragmentShader(first + second + read);
  EXPECT_EQ(shader.outcome({{first + second, second + first}}), "passes");
  EXPECT_TRUE(holds(shader.outcome({{first, ""}}), "texel (0, 0, 0) of image 0.3"));
  EXPECT_TRUE(holds(shader.outcome({{second + read, read + second}}), kColourDiffers));
  EXPECT_EQ(shader.outcome({{second, "%unused = OpImageRead %float4 %image %origin " + second}}),
            "passes");
}

} // namespace
} // namespace passproof::test
