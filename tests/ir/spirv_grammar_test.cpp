#include <gtest/gtest.h>

#include "passproof/ir/spirv/classes.h"
#include "passproof/ir/spirv/names.h"
#include "passproof/ir/spirv/operands.h"

namespace passproof::ir::spirv {
namespace {

TEST(SpirvGrammar, NamesGoBothWays) {
  EXPECT_EQ(nameOf(spv::Op::OpNop), "OpNop");
  EXPECT_EQ(nameOf(spv::Decoration::NonUniform), "NonUniform");
  EXPECT_EQ(glslName(GLSLstd450NClamp), "NClamp");
  EXPECT_EQ(findOpcode("OpSwitch"), spv::Op::OpSwitch);
  EXPECT_EQ(findBuiltIn("SubgroupEqMaskKHR"), spv::BuiltIn::SubgroupEqMask);
  EXPECT_EQ(findOpcode("Position"), std::nullopt);
}

TEST(SpirvGrammar, EveryQualifierHasAClass) {
  for (const auto& [kind, word] : {std::pair(Qualifier::Decoration, "Decoration"),
                                   {Qualifier::ExecutionMode, "ExecutionMode"},
                                   {Qualifier::MemoryAccess, "MemoryAccess"},
                                   {Qualifier::FunctionControl, "FunctionControl"}}) {
    const auto enumerants = enumerantsOf(word);
    EXPECT_GE(enumerants.size(), 5U) << word;
    for (const auto& [value, name] : enumerants) {
      EXPECT_TRUE(classOf(kind, value)) << word << " " << name << " needs a row in classes.def";
    }
  }
}

TEST(SpirvGrammar, PositionsLeaveOutTheResult) {
  EXPECT_EQ(firstLiteralInteger(spv::Op::OpCompositeExtract), 1U);
  EXPECT_EQ(firstLiteralInteger(spv::Op::OpVectorShuffle), 2U);
  EXPECT_EQ(firstLiteralInteger(spv::Op::OpExtInst), std::nullopt);
  EXPECT_EQ(groupOperationAt(spv::Op::OpGroupNonUniformIAdd), 1U);
  EXPECT_EQ(groupOperationAt(spv::Op::OpGroupNonUniformBallot), std::nullopt);
}

} // namespace
} // namespace passproof::ir::spirv
