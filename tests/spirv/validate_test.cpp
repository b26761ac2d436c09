#include "snippet.h"

namespace passproof::test {
namespace {

using Status = oracle::Validation::Status;
using Strings = std::vector<std::string>;

constexpr const char* kCopy = "%r = OpCopyObject %uint %x";

Snippet withUniformArray(unsigned stride, unsigned offset) {
  return {.body = kCopy,
          .decorations =
              "OpDecorate %pairs ArrayStride " + std::to_string(stride) +
              " OpMemberDecorate %U 0 Offset " + std::to_string(offset) +
              " OpDecorate %U Block OpDecorate %u DescriptorSet 1 OpDecorate %u Binding 0",
          .globals = "%pairs = OpTypeArray %uint2 %u5 %U = OpTypeStruct %pairs "
                     "%toU = OpTypePointer Uniform %U %u = OpVariable %toU Uniform"};
}

TEST(Validate, FindsTheFewestRelaxations) {
  const auto flagsFor = [](unsigned stride, unsigned offset) {
    const oracle::Calibration found = oracle::calibrate(withUniformArray(stride, offset).words());
    EXPECT_TRUE(found.validation.valid()) << found.validation.message;
    return found.settings.arguments();
  };
  EXPECT_EQ(flagsFor(16, 0), (Strings{"--target-env", "vulkan1.1"}));
  EXPECT_EQ(flagsFor(8, 0),
            (Strings{"--target-env", "vulkan1.1", "--uniform-buffer-standard-layout"}));
  EXPECT_EQ(flagsFor(8, 4), (Strings{"--target-env", "vulkan1.1", "--scalar-block-layout"}));
}

TEST(Validate, HoldsLaterStepsToTheSameRules) {
  const oracle::ValidatorSettings settings =
      oracle::calibrate(withUniformArray(8, 0).words()).settings;
  EXPECT_EQ(oracle::validate(withUniformArray(8, 4).words(), settings).status, Status::Invalid);
}

TEST(Validate, PicksTheEnvironmentByVersionUnlessGiven) {
  Words words = Snippet{.body = kCopy}.words();
  EXPECT_EQ(oracle::calibrate(words, {.targetEnv = "vulkan1.2"}).settings.targetEnv, "vulkan1.2");
  EXPECT_FALSE(oracle::calibrate(words, {.targetEnv = "vulkan1.0"}).validation.valid());
  words[1] = 0x00010500;
  EXPECT_EQ(oracle::calibrate(words).settings.targetEnv, "vulkan1.2");
}

TEST(Validate, NoRelaxationHidesARealError) {
  const oracle::Calibration found =
      oracle::calibrate(Snippet{.body = "%r = OpIAdd %uint %x %fy"}.words());
  EXPECT_EQ(found.validation.status, Status::Invalid);
  EXPECT_TRUE(holds(found.validation.message, "IAdd"));
  EXPECT_TRUE(found.settings.flags.empty());
}

TEST(Validate, TellsItsOwnAgeFromAFault) {
  const auto statusOf = [](const Snippet& snippet) {
    return oracle::calibrate(snippet.words()).validation.status;
  };
  EXPECT_EQ(statusOf({.body = kCopy, .capabilities = "OpCapability !60000"}), Status::TooOld);
  EXPECT_EQ(statusOf({.body = std::string(kCopy) + " OpNop !0x0001ea60"}), Status::TooOld);
  // A source language means nothing, so not knowing it is no reason to stop.
  EXPECT_EQ(statusOf({.body = kCopy, .modes = "OpSource !99 1"}), Status::Valid);
  Words future = Snippet{.body = kCopy}.words();
  future[1] = 0x00010900;
  EXPECT_EQ(oracle::validate(future).status, Status::TooOld);
}

} // namespace
} // namespace passproof::test
