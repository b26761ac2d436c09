#include <set>

#include <gtest/gtest.h>

#include "passproof/fuzz/campaign/driver/mutation.h"
#include "passproof/fuzz/compilers/builtin/builtin.h"
#include "passproof/fuzz/compilers/spirv_opt/spirv_opt.h"
#include "passproof/fuzz/languages/language.h"
#include "passproof/fuzz/support/text.h"
#include "passproof/ir/verify.h"
#include "passproof/ir/walk.h"

namespace passproof::fuzz {
namespace {

class EngineInputs : public testing::Test {
protected:
  Sample read(EngineInput& input) { return sampleOf(input, compiler, {}, {}); }
  Sample read(std::string_view bytes) {
    EngineInput input = parseInput(bytes);
    return read(input);
  }

  static EngineInput inputOfSize(std::uint64_t seed, std::size_t size) {
    EngineInput input = inputOfSeed(seed);
    input.size = size;
    return input;
  }

  static std::string textOf(const Sample& sample) {
    return join(sample.passes, ",") + "\n" + sample.written().bytes;
  }

  /// The share of their operations that two programs have in common, in percent. An operation is an
  /// opcode with those of its operands.
  static std::size_t likeness(const Sample& one, const Sample& other) {
    const auto operationsOf = [](const Sample& sample) {
      std::multiset<std::vector<ir::Op>> operations;
      for (const ir::Inst* inst : ir::descendants(*sample.module->root())) {
        std::vector<ir::Op> operation = {inst->op()};
        for (const ir::Inst* operand : inst->operands()) operation.push_back(operand->op());
        operations.insert(std::move(operation));
      }
      return operations;
    };
    const auto left = operationsOf(one);
    const auto right = operationsOf(other);
    std::vector<std::vector<ir::Op>> common;
    std::ranges::set_intersection(left, right, std::back_inserter(common));
    return 200 * common.size() / (left.size() + right.size());
  }

  Builtin compiler;
};

TEST_F(EngineInputs, AnyBytesGiveAValidProgramWhoseSizeFollowsTheirLength) {
  std::vector<std::size_t> totals;
  for (const std::size_t length : {0, 300, 1000, 4000}) {
    totals.push_back(0);
    for (std::uint64_t seed = 0; seed < 20; ++seed) {
      const std::vector<std::uint8_t> bytes = bytesFromSeed(seed);
      const Sample sample = read({reinterpret_cast<const char*>(bytes.data()), length});
      EXPECT_NO_THROW(ir::verify(*sample.module));
      totals.back() += ir::descendants(*sample.module->root()).size();
    }
  }
  EXPECT_LT(totals[1], totals[2]);
  EXPECT_LT(2 * totals[2], totals[3]);
}

TEST_F(EngineInputs, AnInputThatWasReadIsSpeltAsTheSameSample) {
  for (std::uint64_t seed = 0; seed < 70; ++seed) {
    EngineInput input = inputOfSize(seed, seed % kSampleSizes.size());
    const std::string text = textOf(read(input));
    EXPECT_EQ(spellInput(input).size(), kInputLengths.at(input.size));
    EXPECT_EQ(textOf(read(spellInput(input))), text);

    mutateRepeatedly(input, nullptr, {}, seed);
    const std::string mutant = spellInput(input);
    input = parseInput(mutant);
    const std::string changed = textOf(read(input));
    for (const bool isBrief : {false, true}) {
      EngineInput again{.size = input.size,
                        .choices = parseChoices(spellChoices(input.choices, isBrief))};
      EXPECT_EQ(textOf(read(again)), changed) << seed;
    }
  }
}

TEST_F(EngineInputs, MostMutantsDifferAndAreFarNearerThanAnotherProgram) {
  constexpr std::size_t kTries = 300;
  std::size_t different = 0;
  std::size_t near = 0;
  std::size_t far = 0;
  for (std::uint64_t seed = 0; seed < kTries; ++seed) {
    EngineInput input = inputOfSize(seed, 3);
    EngineInput donor = inputOfSize(seed + kTries, 3);
    const Sample parent = read(input);
    far += likeness(parent, read(donor));
    mutate(input, &donor, {}, seed);
    const Sample mutant = read(spellInput(input));
    ASSERT_NO_THROW(ir::verify(*mutant.module));
    different += textOf(mutant) != textOf(parent) ? 1 : 0;
    near += likeness(parent, mutant);
  }
  EXPECT_GT(different, kTries * 2 / 3);
  EXPECT_GT(near / kTries, 75U);
  EXPECT_LT(far / kTries, 45U);
}

TEST_F(EngineInputs, PartsOfADonorTurnUpWhole) {
  const auto saltsIn = [](const auto& self, const Choices& node) -> std::set<std::uint32_t> {
    std::set<std::uint32_t> salts = {node.salt};
    for (const Choices& part : node.parts) salts.merge(self(self, part));
    return salts;
  };
  EngineInput parent = inputOfSize(1, 5);
  EngineInput donor = inputOfSize(2, 5);
  read(parent);
  read(donor);
  const std::set<std::uint32_t> theirs = saltsIn(saltsIn, donor.choices);
  std::set<std::size_t> sizesTaken;
  for (std::uint64_t seed = 0; seed < 300; ++seed) {
    EngineInput mutant = parent;
    mutate(mutant, &donor, {}, seed);
    sizesTaken.insert(std::ranges::count_if(saltsIn(saltsIn, mutant.choices),
                                            [&](auto salt) { return theirs.contains(salt); }));
  }
  EXPECT_TRUE(sizesTaken.contains(1)) << "a statement";
  EXPECT_GT(*sizesTaken.rbegin(), 3U) << "a definition";
}

TEST_F(EngineInputs, AnInputNamesItsShaderOrHoldsIt) {
  SpirvOpt optimizer{std::string(kLinked)};
  const auto shaderOf = [](std::uint64_t seed) -> Shader {
    return {.binary = languageOf(Format::Spirv)
                          .from(generate(bytesFromSeed(seed),
                                         {.forVulkan = true, .focus = Focus::Folding}))};
  };
  const auto binaryOf = [&](const std::string& bytes, const ShaderIndex& shaders) {
    EngineInput input = parseInput(bytes);
    return sampleOf(input, optimizer, {"ccp"}, shaders).program.bytes;
  };
  const ShaderIndex one = indexOf({shaderOf(1)});
  EngineInput input = inputOfSeed(1);
  input.shader = one.begin()->first;
  const std::string bytes = spellInput(input);
  const std::string mutant = binaryOf(bytes, one);
  EXPECT_EQ(binaryOf(bytes, indexOf({shaderOf(2), shaderOf(1), shaderOf(3)})), mutant);
  EXPECT_EQ(binaryOf(withItsShader(bytes, one), {}), mutant);
  EXPECT_THROW(binaryOf(bytes, {}), UsageError);
}

} // namespace
} // namespace passproof::fuzz
