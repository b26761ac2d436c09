#include <set>

#include <gtest/gtest.h>

#include "passproof/fuzz/campaign/driver/input.h"

namespace passproof::fuzz {
namespace {

TEST(EngineInput, MutationsRedrawThePassesTheProgramOrBoth) {
  const std::string input(4096, 'x');
  const std::size_t order = orderBytesOf(input).size();
  int left = 0;
  int passes = 0;
  int program = 0;
  int both = 0;
  for (std::uint64_t seed = 0; seed < 800; ++seed) {
    const std::optional<std::string> mutant = redrawn(input, 8192, seed);
    if (!mutant) {
      ++left;
      continue;
    }
    const bool newPasses = orderBytesOf(*mutant) != orderBytesOf(input);
    const bool newProgram = mutant->substr(order) != input.substr(order);
    ++(newPasses && newProgram ? both : newPasses ? passes : program);
  }
  EXPECT_NEAR(left, 400, 50);
  EXPECT_NEAR(both, 200, 40);
  EXPECT_NEAR(passes, 100, 30);
  EXPECT_NEAR(program, 100, 30);
}

TEST(EngineInput, OneSeedGivesOtherMutantsOfOtherInputs) {
  std::set<std::string> mutants;
  for (char fill = 0; fill < 100; ++fill) {
    if (const auto mutant = redrawn(std::string(4096, fill), 8192, 1)) {
      EXPECT_TRUE(mutants.insert(*mutant).second);
    }
  }
  EXPECT_NEAR(static_cast<double>(mutants.size()), 50, 20);
}

TEST(EngineInput, AMutantFitsItsRoom) {
  for (const std::size_t size : {0, 5, 40, 6000}) {
    for (std::uint64_t seed = 0; seed < 40; ++seed) {
      EXPECT_LE(redrawn(std::string(size, 'x'), size + 1, seed).value_or("").size(), size + 1);
    }
  }
}

} // namespace
} // namespace passproof::fuzz
