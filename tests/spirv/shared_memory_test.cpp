// Atomics, addresses and the memory model, as SPIR-V spells them.

#include "stage_snippet.h"

namespace passproof::test {
namespace {

/// The body has the input word `%x`, and the workgroup words `%s` and `%t`. `%px` and `%pr` point
/// into storage. It must define `%r`, which is stored to the latter.
Editable sharingShader(const std::string& body) {
  return Editable(R"(
    OpCapability Shader   OpCapability GroupNonUniformArithmetic   OpCapability GroupNonUniformShuffle
    OpMemoryModel Logical GLSL450
    OpEntryPoint GLCompute %main "main"
    OpExecutionMode %main LocalSize 1 1 1
    OpName %s "s"   OpName %t "t"
    OpMemberDecorate %Buffer 0 Offset 0   OpDecorate %Buffer Block
    OpDecorate %in DescriptorSet 0    OpDecorate %in Binding 0
    OpDecorate %out DescriptorSet 0   OpDecorate %out Binding 1
    %void = OpTypeVoid   %action = OpTypeFunction %void   %uint = OpTypeInt 32 0
    %u0 = OpConstant %uint 0   %u1 = OpConstant %uint 1   %u2 = OpConstant %uint 2
    %u3 = OpConstant %uint 3   %workgroup = OpConstant %uint 0x108   %buffers = OpConstant %uint 0x48
    %Buffer = OpTypeStruct %uint   %toBuffer = OpTypePointer StorageBuffer %Buffer
    %toWord = OpTypePointer StorageBuffer %uint   %toShared = OpTypePointer Workgroup %uint
    %in = OpVariable %toBuffer StorageBuffer   %out = OpVariable %toBuffer StorageBuffer
    %s = OpVariable %toShared Workgroup   %t = OpVariable %toShared Workgroup
    %main = OpFunction %void None %action
    %start = OpLabel
    %px = OpAccessChain %toWord %in %u0   %x = OpLoad %uint %px   %pr = OpAccessChain %toWord %out %u0
    )" + body + R"(
    OpStore %pr %r
    OpReturn
    OpFunctionEnd)");
}

TEST(Atomics, AloneTheyReadAndWrite) {
  const auto both = [](const std::string& atomic) {
    const Editable shader = sharingShader("%r = " + atomic);
    return shader.show({{"0.0", {1}}}, "0.1") + " " + shader.show({{"0.0", {1}}}, "0.0");
  };
  EXPECT_EQ(both("OpAtomicIAdd %uint %px %u1 %u0 %u3"), "1 4");
  EXPECT_EQ(both("OpAtomicIDecrement %uint %px %u1 %u0"), "1 0");
  EXPECT_EQ(both("OpAtomicUMax %uint %px %u1 %u0 %u2"), "1 2");
  EXPECT_EQ(both("OpAtomicExchange %uint %px %u1 %u0 %u3"), "1 3");
  EXPECT_EQ(both("OpAtomicCompareExchange %uint %px %u1 %u0 %u0 %u3 %u1"), "1 3");
  EXPECT_EQ(both("OpAtomicCompareExchange %uint %px %u1 %u0 %u0 %u3 %u2"), "1 1");
  EXPECT_EQ(both("OpAtomicLoad %uint %px %u1 %u0"), "1 1");
}

TEST(Atomics, OneUpdateHasSeveralSpellings) {
  const std::string decrement = "%old = OpAtomicIDecrement %uint %px %u1 %u0";
  const Editable shader =
      sharingShader("%m1 = OpSNegate %uint %u1 " + decrement + " %r = OpCopyObject %uint %x");
  EXPECT_EQ(shader.outcome({{decrement, "%old = OpAtomicIAdd %uint %px %u1 %u0 %m1"}}), "passes");
  EXPECT_TRUE(holds(shader.outcome({{"IDecrement", "IIncrement"}}), "mismatch"));
  EXPECT_EQ(shader.edited({{decrement, "%old = OpAtomicExchange %uint %px %u1 %u0 %u3"}})
                .outcome({{"%old = OpAtomicExchange %uint", "OpAtomicStore"}}),
            "passes");
}

TEST(Workgroups, ASpecialisedSizeMustStayOne) {
  const Editable shader =
      sharingShader("%r = OpCopyObject %uint %x")
          .edited(
              {{"OpDecorate %in",
                "OpDecorate %width SpecId 0 OpDecorate %size BuiltIn WorkgroupSize OpDecorate %in"},
               {"%in = OpVariable",
                "%width = OpSpecConstant %uint 2 %uint3 = OpTypeVector %uint 3 "
                "%size = OpSpecConstantComposite %uint3 %width %u1 %u1 %in = OpVariable"}});
  EXPECT_EQ(shader.judge({{"%width %u1 %u1", "%u2 %u1 %u1"}}).reason,
            oracle::Reason::InterfaceChanged);
}

TEST(MemoryModel, DroppingAnOperandIsUndecidedWithoutARace) {
  const Editable shader =
      sharingShader("%r = OpLoad %uint %px MakePointerVisible|NonPrivatePointer %u2")
          .edited({{"OpMemoryModel Logical GLSL450",
                    "OpCapability VulkanMemoryModel OpExtension \"SPV_KHR_vulkan_memory_model\" "
                    "OpMemoryModel Logical Vulkan"}});
  EXPECT_EQ(shader.judge({{"MakePointerVisible|NonPrivatePointer %u2", ""}}).reason,
            oracle::Reason::Loosened);
}

TEST(Addresses, ReachOneMemoryInWhichStoresAreNoEffects) {
  const std::string first = "OpStore %p0 %x Aligned 4 ";
  const std::string second = "OpStore %p1 %u3 Aligned 4 ";
  const Editable shader =
      sharingShader("%words = OpCompositeConstruct %uint2 %workgroup %u1 "
                    "%base = OpBitcast %toPair %words %p0 = OpAccessChain %toFar %base %u0 "
                    "%p1 = OpAccessChain %toFar %base %u1 " +
                    first + second + "%r = OpLoad %uint %p1 Aligned 4")
          .edited({{"OpMemoryModel Logical", "OpCapability PhysicalStorageBufferAddresses "
                                             "OpExtension \"SPV_KHR_physical_storage_buffer\" "
                                             "OpMemoryModel PhysicalStorageBuffer64"},
                   {"OpDecorate %in", "OpMemberDecorate %Pair 0 Offset 0 OpDecorate %Pair Block "
                                      "OpMemberDecorate %Pair 1 Offset 8 OpDecorate %in"},
                   {"%in = OpVariable",
                    "%uint2 = OpTypeVector %uint 2 %Pair = OpTypeStruct %uint %uint "
                    "%toPair = OpTypePointer PhysicalStorageBuffer %Pair "
                    "%toFar = OpTypePointer PhysicalStorageBuffer %uint %in = OpVariable"}});
  EXPECT_EQ(shader.show({{"0.0", {7}}}, "memory"), "264 1 7 272 1 3");
  EXPECT_EQ(shader.show({{"0.0", {7}}}, "0.1"), "3");
  EXPECT_EQ(shader.outcome({{first + second, second + first}}), "passes");
  EXPECT_TRUE(holds(shader.outcome({{first, ""}}), "the word at address 0x100000108"));
  EXPECT_TRUE(holds(shader.outcome({{"Offset 8", "Offset 4"}}), "the word at address"));
}

} // namespace
} // namespace passproof::test
