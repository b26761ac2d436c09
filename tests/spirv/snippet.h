#pragma once

#include "support.h"

namespace passproof::test {

/// A compute module around a few lines of assembly. The body can use `%x` and `%y`, the first two
/// input words, and `%fx` and `%fy`, the same as floats. It must define `%r`, the one output word.
struct Snippet {
  std::string body;
  std::string decorations;
  std::string modes;
  std::string globals;
  std::string capabilities;

  [[nodiscard]] std::string assembly() const {
    return "OpCapability Shader\n" + capabilities + R"(
      %glsl = OpExtInstImport "GLSL.std.450"
      OpMemoryModel Logical GLSL450
      OpEntryPoint GLCompute %main "main"
      OpExecutionMode %main LocalSize 1 1 1
      )" + modes +
           R"(
      OpDecorate %words ArrayStride 4   OpMemberDecorate %Buffer 0 Offset 0   OpDecorate %Buffer Block
      OpDecorate %in DescriptorSet 0    OpDecorate %in Binding 0
      OpDecorate %out DescriptorSet 0   OpDecorate %out Binding 1
      )" + decorations +
           R"(
      %void = OpTypeVoid      %bool = OpTypeBool        %action = OpTypeFunction %void
      %uint = OpTypeInt 32 0  %float = OpTypeFloat 32   %uint2 = OpTypeVector %uint 2
      %words = OpTypeRuntimeArray %uint   %Buffer = OpTypeStruct %words
      %toBuffer = OpTypePointer StorageBuffer %Buffer   %toWord = OpTypePointer StorageBuffer %uint
      %u0 = OpConstant %uint 0   %u1 = OpConstant %uint 1   %u5 = OpConstant %uint 5
      %in = OpVariable %toBuffer StorageBuffer   %out = OpVariable %toBuffer StorageBuffer
      )" + globals +
           R"(
      %main = OpFunction %void None %action
      %start = OpLabel
      %px = OpAccessChain %toWord %in %u0 %u0   %x = OpLoad %uint %px   %fx = OpBitcast %float %x
      %py = OpAccessChain %toWord %in %u0 %u1   %y = OpLoad %uint %py   %fy = OpBitcast %float %y
      )" + body +
           R"(
      %pr = OpAccessChain %toWord %out %u0 %u0
      OpStore %pr %r
      OpReturn
      OpFunctionEnd)";
  }

  [[nodiscard]] Words words() const { return ir::spirv::assemble(assembly()); }

  /// The imported text.
  [[nodiscard]] std::string text() const { return ir::print(ir::spirv::import(words())); }

  /// Why it cannot be imported.
  [[nodiscard]] std::string refusal() const {
    const Words assembled = words();
    return failureOf<ir::Unsupported>([&] { ir::spirv::import(assembled); });
  }

  /// The output word in decimal, `undef` or `ub`. The module must be valid.
  [[nodiscard]] std::string run(std::uint32_t x, std::uint32_t y = 0) const {
    const Words assembled = words();
    const oracle::Validation validation = oracle::validate(assembled);
    if (!validation.valid()) return validation.message;
    const ir::Module module = ir::spirv::import(assembled, {.strictFloats = true});
    const oracle::RunResult result =
        oracle::run(*module.find("main"), {{"0.0", {x, y}}, {"0.1", {0}}});
    if (result.status != oracle::RunResult::Status::Finished) return "ub";
    const oracle::Word word = result.output.at("0.1").front();
    return word.undefined != 0 ? "undef" : std::to_string(word.bits);
  }
};

} // namespace passproof::test
