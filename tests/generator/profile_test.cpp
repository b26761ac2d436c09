#include <algorithm>
#include <array>
#include <ostream>

#include <gtest/gtest.h>

#include "passproof/fuzz/generator/byte_source.h"
#include "passproof/fuzz/generator/generate.h"
#include "passproof/ir/spirv/emit.h"
#include "passproof/ir/text.h"
#include "passproof/ir/types.h"
#include "passproof/ir/verify.h"
#include "passproof/ir/walk.h"
#include "passproof/oracle/validate.h"
#include "passproof/passes/registry.h"

namespace passproof::fuzz {
namespace {

using InstTest = bool (*)(const ir::Inst&);

struct ProfileSwitch {
  const char* name;
  bool FeatureProfile::* member;
  /// What the switch removes, and its nearest relatives, which must stay.
  InstTest isRemoved;
  InstTest isKept;
};

std::ostream& operator<<(std::ostream& stream, const ProfileSwitch& row) {
  return stream << row.name;
}

bool isHighProduct(const ir::Inst& inst) {
  return inst.is(ir::Op::UMulHigh) || inst.is(ir::Op::SMulHigh);
}

bool changesLaneCount(const ir::Inst& inst) {
  return inst.is(ir::Op::Bitcast) &&
         ir::laneCount(inst.type()) != ir::laneCount(inst.operand(0)->type());
}

bool packsOrUnpacks(const ir::Inst& inst) {
  if (!changesLaneCount(inst)) return false;
  ir::Inst* scalar = inst.type();
  ir::Inst* vector = inst.operand(0)->type();
  if (ir::laneCount(vector) == 1) std::swap(scalar, vector);
  return ir::laneCount(scalar) == 1 && ir::isSigned(scalar) == ir::isSigned(vector) &&
         (ir::bitWidth(vector) != 32 || !ir::isSigned(vector));
}

constexpr auto kProfileSwitches = std::to_array<ProfileSwitch>({
    {"HighProductsOfAnyWidth", &FeatureProfile::highProductsOfAnyWidth,
     [](const ir::Inst& inst) { return isHighProduct(inst) && ir::bitWidth(inst.type()) != 32; },
     isHighProduct},
    {"SignedHighProductsOfUnsigned", &FeatureProfile::signedHighProductsOfUnsigned,
     [](const ir::Inst& inst) { return inst.is(ir::Op::SMulHigh) && !ir::isSigned(inst.type()); },
     [](const ir::Inst& inst) { return inst.is(ir::Op::SMulHigh); }},
    {"BitcastsOfAnyShape", &FeatureProfile::bitcastsOfAnyShape,
     [](const ir::Inst& inst) { return changesLaneCount(inst) && !packsOrUnpacks(inst); },
     changesLaneCount},
    {"TypeAssumptions", &FeatureProfile::typeAssumptions,
     [](const ir::Inst& inst) { return inst.is(ir::Op::AssumeType); },
     [](const ir::Inst& inst) { return inst.is(ir::Op::SameType); }},
    {"Workgroups", &FeatureProfile::workgroups,
     [](const ir::Inst& inst) {
       return inst.decoration(ir::Op::Builtin) != nullptr ||
              ir::info(inst.op()).typing == ir::Typing::External;
     },
     [](const ir::Inst& inst) { return inst.is(ir::Op::Store); }},
    {"AliasedBuffers", &FeatureProfile::aliasedBuffers,
     [](const ir::Inst& inst) { return inst.decoration(ir::Op::Aliased) != nullptr; },
     [](const ir::Inst& inst) { return inst.decoration(ir::Op::Binding) != nullptr; }},
});

bool holdsAny(const ir::Module& module, InstTest test) {
  return std::ranges::any_of(ir::descendants(*module.root()),
                             [&](const ir::Inst* inst) { return test(*inst); });
}

class FeatureProfileTest : public testing::TestWithParam<ProfileSwitch> {};

TEST_P(FeatureProfileTest, RemovesOnlyWhatItNamesAlsoAfterLowering) {
  constexpr std::uint64_t kSeeds = 400;
  constexpr int kMostLowered = 10;
  const ProfileSwitch& row = GetParam();
  GeneratorSettings restricted{.forVulkan = true};
  restricted.features.*row.member = false;
  int affected = 0;
  int kept = 0;
  for (std::uint64_t seed = 0; seed < kSeeds; ++seed) {
    SCOPED_TRACE(seed);
    const std::vector<std::uint8_t> bytes = bytesFromSeed(seed);
    const ir::Module full = generate(bytes, {.forVulkan = true});
    ir::Module module = generate(bytes, restricted);
    ASSERT_FALSE(holdsAny(module, row.isRemoved));
    if (!holdsAny(full, row.isRemoved)) {
      ASSERT_EQ(ir::print(module), ir::print(full));
      continue;
    }
    ASSERT_NO_THROW(ir::verify(module));
    kept += holdsAny(module, row.isKept) ? 1 : 0;
    if (++affected > kMostLowered) continue;
    for (const std::string& name : passes::expandPipelines({"lower"})) {
      passes::runPass(*passes::findPass(name), module);
    }
    EXPECT_FALSE(holdsAny(module, row.isRemoved));
    const oracle::Validation validation = oracle::validate(ir::spirv::emit(module));
    EXPECT_TRUE(validation.valid()) << validation.message;
  }
  EXPECT_GT(affected, 0);
  EXPECT_GT(kept, 0);
}

INSTANTIATE_TEST_SUITE_P(Switches, FeatureProfileTest, testing::ValuesIn(kProfileSwitches),
                         testing::PrintToStringParamName());

} // namespace
} // namespace passproof::fuzz
