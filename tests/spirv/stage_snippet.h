#pragma once

#include <utility>

#include "support.h"

namespace passproof::test {

/// Replaces the first text with the second.
using TextEdits = std::vector<std::pair<std::string, std::string>>;

/// Assembly that a test can run, and edit by hand as a wrong or a right pass might.
class Editable {
public:
  explicit Editable(std::string text) : text_(std::move(text)) {}

  [[nodiscard]] Editable edited(const TextEdits& edits) const {
    std::string text = text_;
    for (const auto& [from, to] : edits) {
      const std::size_t at = text.find(from);
      if (at == std::string::npos) throw ir::Error("the test's text has no " + from);
      text.replace(at, from.size(), to);
    }
    return Editable(text);
  }

  [[nodiscard]] ir::Module module() const {
    const Words words = ir::spirv::assemble(text_);
    const oracle::Validation validation = oracle::validate(words);
    EXPECT_TRUE(validation.valid()) << validation.message;
    return ir::spirv::import(words);
  }

  [[nodiscard]] oracle::RunResult run(const oracle::Input& input) const {
    return oracle::run(*module().find("main"), input);
  }

  /// The words of one output, with `undef` for undefined ones; or `ub`, or `none`.
  [[nodiscard]] std::string show(const oracle::Input& input, const std::string& key) const {
    const oracle::RunResult result = run(input);
    if (result.status != oracle::RunResult::Status::Finished) return "ub";
    if (!result.output.contains(key)) return "none";
    std::string text;
    for (const oracle::Word& word : result.output.at(key)) {
      text += text.empty() ? "" : " ";
      text += word.undefined != 0 ? "undef" : std::to_string(word.bits);
    }
    return text;
  }

  /// Of the edited module against this one. A mismatch must show again in two plain runs.
  [[nodiscard]] oracle::Judgement judge(const TextEdits& edits) const {
    const Editable after = edited(edits);
    oracle::Judgement judgement = oracle::Oracle().compare(module(), after.module());
    const bool needsOtherFloats = judgement.detail.find("on a device that") != std::string::npos;
    if (judgement.verdict == oracle::Verdict::Mismatch && !needsOtherFloats &&
        judgement.detail.find("interpolate") == std::string::npos) {
      const oracle::Input& input = judgement.counterexample->input;
      EXPECT_NE(run(input).output, after.run(input).output) << judgement.detail;
    }
    return judgement;
  }

  /// `passes` for any verdict from `proved` to `tested`; else the verdict and its detail.
  [[nodiscard]] std::string outcome(const TextEdits& edits) const {
    const oracle::Judgement judgement = judge(edits);
    if (judgement.verdict <= oracle::Verdict::Tested) return "passes";
    return std::string(nameOf(judgement.verdict)) + ": " + judgement.detail;
  }

private:
  std::string text_;
};

/// A fragment shader with the inputs `%uv` and `%n`, the sampled images `%a` and `%b`, an array of
/// two more, a storage image and a word of storage. The body must define `%r`, its one output.
inline Editable fragmentShader(const std::string& body) {
  return Editable(R"(
    OpCapability Shader   OpCapability ImageQuery   OpCapability DemoteToHelperInvocation
    OpExtension "SPV_EXT_demote_to_helper_invocation"
    %glsl = OpExtInstImport "GLSL.std.450"
    OpMemoryModel Logical GLSL450
    OpEntryPoint Fragment %main "main" %inUv %inN %colour
    OpExecutionMode %main OriginUpperLeft
    OpDecorate %inUv Location 0   OpDecorate %inN Location 1   OpDecorate %inN Flat
    OpDecorate %colour Location 0
    OpDecorate %first DescriptorSet 0    OpDecorate %first Binding 0
    OpDecorate %second DescriptorSet 0   OpDecorate %second Binding 1
    OpDecorate %many DescriptorSet 0     OpDecorate %many Binding 2
    OpDecorate %canvas DescriptorSet 0   OpDecorate %canvas Binding 3
    OpDecorate %buffer DescriptorSet 0   OpDecorate %buffer Binding 4
    OpDecorate %Buffer Block   OpMemberDecorate %Buffer 0 Offset 0
    %void = OpTypeVoid   %bool = OpTypeBool   %action = OpTypeFunction %void
    %int = OpTypeInt 32 1   %float = OpTypeFloat 32   %int2 = OpTypeVector %int 2
    %float2 = OpTypeVector %float 2   %float4 = OpTypeVector %float 4
    %i0 = OpConstant %int 0   %i1 = OpConstant %int 1   %i2 = OpConstant %int 2
    %f0 = OpConstant %float 0   %half = OpConstant %float 0.5   %f2 = OpConstant %float 2
    %origin = OpConstantNull %int2   %corner = OpConstantComposite %int2 %i1 %i2
    %picture = OpTypeImage %float 2D 0 0 0 1 Unknown   %sampled = OpTypeSampledImage %picture
    %storage = OpTypeImage %float 2D 0 0 0 2 Rgba32f   %pair = OpTypeArray %sampled %i2
    %Buffer = OpTypeStruct %int
    %toSampled = OpTypePointer UniformConstant %sampled   %toPair = OpTypePointer UniformConstant %pair
    %toStorage = OpTypePointer UniformConstant %storage
    %toBuffer = OpTypePointer StorageBuffer %Buffer   %toWord = OpTypePointer StorageBuffer %int
    %toUv = OpTypePointer Input %float2   %toN = OpTypePointer Input %int
    %toColour = OpTypePointer Output %float4
    %inUv = OpVariable %toUv Input   %inN = OpVariable %toN Input
    %colour = OpVariable %toColour Output
    %first = OpVariable %toSampled UniformConstant   %second = OpVariable %toSampled UniformConstant
    %many = OpVariable %toPair UniformConstant   %canvas = OpVariable %toStorage UniformConstant
    %buffer = OpVariable %toBuffer StorageBuffer
    %main = OpFunction %void None %action
    %start = OpLabel
    %uv = OpLoad %float2 %inUv   %n = OpLoad %int %inN   %isZero = OpIEqual %bool %n %i0
    %a = OpLoad %sampled %first   %b = OpLoad %sampled %second   %image = OpLoad %storage %canvas
    %flat = OpVectorShuffle %float4 %uv %uv 0 1 0 1   %word = OpAccessChain %toWord %buffer %i0
    )" + body + R"(
    OpStore %colour %r
    OpReturn
    OpFunctionEnd)");
}

} // namespace passproof::test
