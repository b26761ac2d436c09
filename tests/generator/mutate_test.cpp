#include <filesystem>
#include <fstream>
#include <set>
#include <sstream>

#include <gtest/gtest.h>

#include "passproof/fuzz/generator/edits/edits.h"
#include "passproof/fuzz/generator/edits/mutate.h"
#include "passproof/ir/clone.h"
#include "passproof/ir/text.h"
#include "passproof/ir/verify.h"
#include "passproof/oracle/oracle.h"
#include "passproof/passes/registry.h"
#include "programs.h"

namespace passproof::fuzz {
namespace {

ir::Module mutated(const ir::Module& original, std::uint64_t seed) {
  ir::Module module = ir::cloneModule(original);
  ByteSource source({}, seed);
  if (!mutate(module, source)) EXPECT_EQ(ir::print(module), ir::print(original));
  return module;
}

std::vector<ir::Module> passTests() {
  std::set<std::filesystem::path> paths;
  for (const auto& file :
       std::filesystem::recursive_directory_iterator(PASSPROOF_SOURCE_DIR "/tests/passes/cases")) {
    if (file.path().extension() == ".ir") paths.insert(file.path());
  }
  std::vector<ir::Module> modules;
  for (const std::filesystem::path& path : paths) {
    std::ostringstream text;
    text << std::ifstream(path).rdbuf();
    modules.push_back(ir::parse(text.str()));
  }
  return modules;
}

TEST(Mutate, GivesValidAndDistinctMutantsOfThePassesTests) {
  std::set<std::string> mutants;
  std::uint64_t seed = 0;
  for (const ir::Module& original : passTests()) {
    for (std::uint64_t count = 0; count < seedCount() / 25; ++count) {
      const ir::Module mutant = mutated(original, ++seed);
      const std::string text = ir::print(mutant);
      ASSERT_NO_THROW(ir::verify(ir::parse(text))) << text;
      if (text != ir::print(original)) mutants.insert(text);
    }
  }
  EXPECT_GT(mutants.size(), seed / 2);
}

TEST(Mutate, OftenChangesWhatAProgramMeansAndLeavesItFitToCheck) {
  oracle::Oracle judge({.prove = false, .inputs = 8, .shrinks = false});
  std::uint64_t differing = 0;
  std::uint64_t unchecked = 0;
  for (std::uint64_t seed = 0; seed < seedCount(); ++seed) {
    ir::Module original = aimedProgram(seed);
    // What a pass wrote has forms that the generator's programs lack.
    if (seed % 4 == 0) passes::runPass(*passes::findPass("inline"), original);
    const ir::Module mutant = mutated(original, seed);
    ASSERT_EQ(ir::print(mutant), ir::print(mutated(original, seed)));
    unchecked += judge.test(mutant, mutant).verdict != oracle::Verdict::Tested ? 1 : 0;
    differing += oracle::isFault(judge.test(original, mutant).verdict) ? 1 : 0;
  }
  EXPECT_GT(differing * 4, seedCount());
  EXPECT_LT(unchecked * 20, seedCount());
}

TEST(Detours, EachIsOftenValidAndMostKeepTheMeaning) {
  struct Row {
    bool (*take)(edits::Site&);
    bool keepsMeaning;
  };
  oracle::Oracle judge({.prove = false, .inputs = 4, .shrinks = false});
  int index = 0;
  for (const Row row : std::vector<Row>{{edits::outline, true},
                                        {edits::addParameters, true},
                                        {edits::nestGenerics, true},
                                        {edits::callIndirectly, true},
                                        {edits::passThroughMemory, true},
                                        {edits::passThroughComposites, true},
                                        {edits::generalise, false},
                                        {edits::chooseTablesAtRunTime, false},
                                        {edits::guardOperations, false},
                                        {edits::wrapInLoops, false},
                                        {edits::passThroughBranches, false},
                                        {edits::probeTypes, false}}) {
    SCOPED_TRACE(index++);
    int taken = 0;
    int valid = 0;
    for (std::uint64_t seed = 0; seed < 120; ++seed) {
      const ir::Module original = aimedProgram(seed);
      ir::Module module = ir::cloneModule(original);
      ByteSource source({}, seed);
      edits::Site site{module, source, ir::descendants(*module.root())};
      if (!row.take(site)) continue;
      ++taken;
      try {
        ir::verify(module);
      } catch (const ir::Error&) {
        continue;
      }
      ++valid;
      if (!row.keepsMeaning) continue;
      EXPECT_NE(judge.test(original, module).verdict, oracle::Verdict::Mismatch) << seed;
    }
    EXPECT_GE(valid, 10);
    EXPECT_GT(valid * 3, taken * 2);
  }
}

TEST(Habits, MakeARunOfRareAnswersCommonButKeepEachAsRare) {
  const auto count = [](unsigned strength) {
    std::pair<int, int> yesesAndRuns;
    for (std::uint64_t seed = 0; seed < 4000; ++seed) {
      Habits habits{.strength = strength};
      ByteSource source({}, seed);
      source.adopt(habits);
      int yeses = 0;
      for (int round = 0; round < 3; ++round) yeses += source.split(0).percent(10) ? 1 : 0;
      yesesAndRuns.first += yeses;
      yesesAndRuns.second += yeses / 3;
    }
    return yesesAndRuns;
  };
  EXPECT_NEAR(count(128).first, count(0).first, 200);
  EXPECT_LT(count(0).second, 15);
  EXPECT_GT(count(128).second, 80);
}

TEST(Mutate, KeepsNoLoopThatDoesNotEnd) {
  const ir::Module original = ir::parse(R"(passproof-ir 1
func @f(%x: u32) -> u32 [export] {
  loop ^head(0), merge ^done, continue ^next
^head(%i: u32):
  %more: bool = ne %i, 4
  if %more, ^next, ^done, merge ^dead
^dead:
  unreachable
^next:
  %j: u32 = add %i, 2
  br ^head(%j)
^done:
  return %i
})");
  oracle::Oracle judge({.prove = false, .inputs = 4});
  for (std::uint64_t seed = 0; seed < seedCount(); ++seed) {
    const ir::Module mutant = mutated(original, seed);
    EXPECT_NE(judge.test(mutant, mutant).reason, oracle::Reason::OutOfFuel) << ir::print(mutant);
  }
}

} // namespace
} // namespace passproof::fuzz
