#include <algorithm>
#include <map>
#include <set>
#include <sstream>

#include <gtest/gtest.h>

#include "passproof/fuzz/generator/byte_source.h"
#include "passproof/ir/clone.h"
#include "passproof/ir/text.h"
#include "passproof/ir/verify.h"
#include "passproof/oracle/oracle.h"
#include "passproof/passes/registry.h"
#include "programs.h"

namespace passproof::fuzz {
namespace {

TEST(Topics, ProgramsVerifyAndRoundTripAndNearlyAllCanBeChecked) {
  oracle::Oracle judge({.prove = false, .inputs = 4});
  const std::uint64_t count = 6 * seedCount();
  std::uint64_t unchecked = 0;
  for (std::uint64_t seed = 0; seed < count; ++seed) {
    SCOPED_TRACE(seed);
    const ir::Module module = aimedProgram(seed);
    ASSERT_NO_THROW(ir::verify(module));
    const std::string text = ir::print(module);
    ASSERT_EQ(ir::print(ir::parse(text)), text);
    const oracle::Judgement judgement = judge.test(module, module);
    ASSERT_NE(judgement.reason, oracle::Reason::OutOfFuel);
    unchecked += judgement.verdict != oracle::Verdict::Tested ? 1 : 0;
  }
  EXPECT_LT(unchecked * 50, count);
}

TEST(Topics, AnyBytesGiveAValidProgram) {
  for (std::uint64_t round = 0; round < 6 * seedCount(); ++round) {
    SCOPED_TRACE(round);
    ByteSource source({}, round);
    std::vector<std::uint8_t> bytes(source.pick({0U, 1U, 40U, 200U, 1000U}), source.byte());
    for (std::uint8_t& byte : bytes) byte = source.percent(round % 20) ? source.byte() : byte;
    const std::uint32_t size = source.pick({0U, 15U, 40U, 40U, 200U});
    const ir::Module module = generate(bytes, {.size = size, .topic = source.pick(kTopics)});
    ASSERT_NO_THROW(ir::verify(module));
    ASSERT_LT(codeSize(module), 2000U);
  }
}

TEST(Topics, SizeIsRoughlyTheNumberOfInstructions) {
  constexpr std::uint64_t kCount = 60;
  for (const Topic topic : kTopics) {
    for (const std::uint32_t size : {15U, 40U, 120U}) {
      std::size_t total = 0;
      for (std::uint64_t seed = 0; seed < kCount; ++seed) {
        total += codeSize(generate(bytesFromSeed(seed), {.size = size, .topic = topic}));
      }
      // Definitions and their uses take some room, above all an interface with two tables.
      constexpr std::array kLeastSizes = {42U, 45U, 33U, 29U, 38U, 22U};
      const double expected = std::max(size, kLeastSizes.at(static_cast<std::size_t>(topic)));
      EXPECT_NEAR(static_cast<double>(total) / kCount, expected, std::max(8.0, expected * 0.35))
          << "topic " << static_cast<int>(topic);
    }
  }
}

/// Its instructions, without the names and numbers that tell one from another.
std::multiset<std::pair<ir::Op, std::size_t>> shapesIn(const ir::Module& module) {
  std::multiset<std::pair<ir::Op, std::size_t>> shapes;
  for (const ir::Inst* inst : ir::descendants(*module.root())) {
    shapes.emplace(inst->op(), inst->operandCount());
  }
  return shapes;
}

TEST(Topics, ChangingOneByteMostlyChangesLittle) {
  unsigned changed = 0;
  unsigned alike = 0;
  for (std::uint64_t seed = 0; seed < 6 * seedCount(); ++seed) {
    const GeneratorSettings settings{.size = 30, .topic = kTopics.at(seed % kTopics.size())};
    std::vector<std::uint8_t> bytes = bytesFromSeed(seed);
    const ir::Module before = generate(bytes, settings);
    ByteSource source({}, seed);
    bytes[source.below(300)] = source.byte();
    const ir::Module after = generate(bytes, settings);
    if (ir::print(before) == ir::print(after)) continue;
    std::vector<std::pair<ir::Op, std::size_t>> common;
    std::ranges::set_intersection(shapesIn(before), shapesIn(after), std::back_inserter(common));
    ++changed;
    alike += common.size() * 4 >= shapesIn(before).size() * 3 ? 1 : 0;
  }
  std::cout << alike << " of " << changed << " keep three quarters of their instructions\n";
  EXPECT_GT(changed, seedCount());
  EXPECT_GT(alike * 3, changed * 2);
}

} // namespace
} // namespace passproof::fuzz
