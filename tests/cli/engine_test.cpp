#include "cli.h"
#include "passproof/fuzz/campaign/driver/input.h"
#include "passproof/fuzz/compilers/spirv_opt/instrumentation.h"

namespace passproof::fuzz {
namespace {

class EngineTest : public Cli, public testing::WithParamInterface<std::string> {
protected:
  void SetUp() override {
    if (!findBeside("/proc/self/exe", "wrong-" + GetParam())) GTEST_SKIP() << "it was not built";
  }

  [[nodiscard]] Outcome fuzzWith(const Words& more) const {
    Words words = {"fuzz",   "--engine",   GetParam(),    "--seed", "1",
                   "--json", "--no-prove", "--no-reduce", "--out",  folder.file("out")};
    words.insert(words.end(), more.begin(), more.end());
    return passproof(words);
  }
};

TEST_P(EngineTest, TurnsAWrongResultAndACrashIntoFindingsAndGoesOn) {
  const std::string worker = requireCompanion("wrong-worker");
  for (const std::string pass : {"add-to-sub", "fail-assertion", "use-after-free"}) {
    const Outcome outcome = fuzzWith({"--exe", worker, "-p", pass, "--count", "24"});
    ASSERT_EQ(outcome.code, 1) << outcome.out << outcome.err;
    const Json summary = outcome.lines().back();
    EXPECT_EQ(summary["programs"], 24);
    const Json finding = summary["findings"].at(0);
    EXPECT_EQ(finding["pass"], pass);
    const std::string input = finding["path"].get<std::string>() + "/engine-input";
    const std::string copy = file("copy", readFile(input));
    EXPECT_EQ(passproof({"repro", copy, "--exe", worker, "-p", pass}).code, 1);
    // As after a change to the generator, it now stands for another program.
    writeFile(input, "");
    EXPECT_EQ(passproof({"repro", input, "--exe", worker}).code, 1);
  }
}

TEST_P(EngineTest, NoticesAFalseClaimAndInvalidIr) {
  for (const std::string pass : {"commute-in-secret", "add-bool"}) {
    const Outcome outcome = fuzzWith({"--exe", requireCompanion("wrong-worker"), "-p", pass,
                                      "--count", "500", "--max-findings", "1"});
    EXPECT_EQ(outcome.code, 1) << outcome.out << outcome.err;
    EXPECT_EQ(outcome.json()["verdict"], "invalid");
    EXPECT_EQ(outcome.json()["pass"], pass);
  }
}

TEST_P(EngineTest, TheInputsOfACampaignOnShadersReplay) {
  const std::string corpus = folder.file("corpus");
  makeFolder(corpus);
  writeFile(corpus + "/a.spvasm", readFile(PASSPROOF_SOURCE_DIR "/corpus/shaders/loops.spvasm"));
  const Words compiler = {"--compiler", "spirv-opt", "--exe", "linked", "-p", "compact-ids"};
  Words words = compiler;
  words.insert(words.end(), {"--corpus", corpus, "--count", "3"});
  ASSERT_EQ(fuzzWith(words).code, 0);
  const auto replay = [&](Words more) {
    more.insert(more.begin(), {"repro", "--no-prove"});
    more.insert(more.end(), compiler.begin(), compiler.end());
    return passproof(more).code;
  };
  for (const std::string& input : filesUnder(corpus)) {
    if (parseInput(readFile(input)).shader.empty() || replay({input}) != 0) continue;
    const std::string copy = file("copy", readFile(input));
    EXPECT_EQ(replay({copy, "--corpus", corpus}), 0);
    EXPECT_EQ(replay({copy, "--corpus", folder.file("elsewhere")}), 125);
    return;
  }
  FAIL() << "no input that mutates the shader replays";
}

TEST_P(EngineTest, MutatesTheIrOfItsCorpus) {
  const std::string corpus = folder.file("corpus");
  makeFolder(corpus);
  writeFile(corpus + "/a.ir",
            readFile(PASSPROOF_SOURCE_DIR "/tests/passes/cases/ssa/loop-and-branch.ir"));
  ASSERT_EQ(fuzzWith({"--corpus", corpus, "--count", "20"}).code, 0);
  const std::vector<std::string> files = filesUnder(corpus);
  const auto mutant = std::ranges::find_if(
      files, [](const std::string& input) { return !parseInput(readFile(input)).shader.empty(); });
  ASSERT_NE(mutant, files.end());
  EXPECT_EQ(passproof({"repro", "--no-prove", *mutant}).code, 0);
}

TEST_P(EngineTest, CountsStepsAndResumesFromItsCorpus) {
  const std::string corpus = folder.file("corpus");
  makeFolder(corpus);
  const std::string own = file("corpus/own", "an earlier input");
  const Outcome outcome = fuzzWith({"--corpus", corpus, "--count", "30"});
  ASSERT_EQ(outcome.code, 0) << outcome.out << outcome.err;
  EXPECT_GT(outcome.json()["verdicts"]["tested"], 0);
  EXPECT_EQ(readFile(own), "an earlier input");
  EXPECT_LT(filesUnder(corpus).size(), 200U) << "a corpus that has inputs needs no seeds";
}

TEST_P(EngineTest, SoonLeavesThePassOrderOfItsOnlyInput) {
  const std::string corpus = folder.file("corpus");
  makeFolder(corpus);
  writeFile(corpus + "/own", std::string(400, 'x'));
  const Outcome outcome = fuzzWith({"--corpus", corpus, "--count", "1000"});
  // An engine takes another path in each run, so whether it finds a fault is no matter here.
  ASSERT_LE(outcome.code, 1) << outcome.out << outcome.err;
  EXPECT_GE(outcome.lines().back()["passes"].size(), 15U) << outcome.out;
}

TEST_P(EngineTest, TakesRelativePathsWithAnyCharacters) {
  makeFolder(folder.file("my temp, (a=b)"));
  const Outcome outcome = execute({"/usr/bin/env", "-C", folder.path(), "TMPDIR=my temp, (a=b)",
                                   program(), "fuzz", "--engine", GetParam(), "--corpus",
                                   "it's a (corpus)", "--seed", "1", "--count", "3", "--json"});
  ASSERT_EQ(outcome.code, 0) << outcome.out << outcome.err;
  EXPECT_EQ(outcome.json()["programs"], 3);
}

TEST_P(EngineTest, DrivesTheLinkedSpirvOptAndNoOther) {
  const Outcome outcome =
      fuzzWith({"--compiler", "spirv-opt", "-p", "merge-blocks", "--count", "2"});
  ASSERT_EQ(outcome.code, 0) << outcome.out << outcome.err;
  EXPECT_EQ(outcome.json()["changed"]["merge-blocks"]["given"], 2);
  EXPECT_TRUE(contains(outcome.err, fuzz::linkedInstrumentationWarning())) << outcome.err;
  EXPECT_EQ(fuzzWith({"--compiler", "spirv-opt", "--exe", "spirv-opt"}).code, 2);
  EXPECT_EQ(fuzzWith({"-p", "no-such-pass"}).code, 2);
}

INSTANTIATE_TEST_SUITE_P(Engines, EngineTest, testing::Values("libfuzzer", "afl"),
                         [](const auto& test) { return test.param; });

TEST_F(Cli, ATargetOnItsOwnSkipsAWholePassIfItsKnownFileNamesNoCause) {
  const std::optional<std::string> built = findBeside("/proc/self/exe", "wrong-libfuzzer");
  if (!built) GTEST_SKIP() << "no libFuzzer in this build";
  const std::string target = folder.file("target");
  ASSERT_EQ(execute({"/bin/cp", *built, target}).code, 0);
  Words command = {"/usr/bin/env", "PASSPROOF_PASSES=use-after-free,add-to-sub", target};
  for (const std::string& seed : filesUnder(PASSPROOF_SOURCE_DIR "/corpus/engine/seeds")) {
    command.push_back(seed);
  }
  EXPECT_PRED2(contains, capture(command).log, "AddressSanitizer");
  std::ignore = file("target.known", "crash in use-after-free\n");
  EXPECT_PRED2(contains, capture(command).log, " in add-to-sub (add -> sub)\n");
  std::ignore = file("target.known",
                     "crash in use-after-free\nmismatch in add-to-sub\nnew-ub in add-to-sub\n");
  const Captured run = capture(command);
  EXPECT_TRUE(run.ending.succeeded());
  EXPECT_PRED2(contains, run.log, "`mismatch in add-to-sub` names no cause");
}

TEST_F(Cli, TheTextReadersTargetRunsWithItsDictionary) {
  const std::optional<std::string> target = findBeside("/proc/self/exe", "fuzz_text_reader");
  if (!target) GTEST_SKIP() << "no libFuzzer in this build";
  EXPECT_PRED2(contains, readFile(*target + ".dict"), "\n\"specialize\"\n");
  const std::string seeds = PASSPROOF_SOURCE_DIR "/tests/passes/cases/specialize";
  const Outcome outcome = execute({*target, "-dict=" + *target + ".dict", "-runs=500", "-seed=1",
                                   "-artifact_prefix=" + folder.file(""), folder.path(), seeds});
  EXPECT_EQ(outcome.code, 0) << outcome.err;
  EXPECT_PRED2(contains, outcome.err, "NEW ");
}

TEST_F(Cli, ARandomCampaignResumesWhereItsCorpusSays) {
  const auto tested = [&](Words more) {
    more.insert(more.begin(), {"fuzz", "--no-prove", "--json", "--out", folder.file("out")});
    return passproof(more).json()["verdicts"]["tested"].get<int>();
  };
  const int first = tested({"--corpus", folder.file("corpus"), "--count", "2", "--seed", "1"});
  const int second = tested({"--corpus", folder.file("corpus"), "--count", "2"});
  EXPECT_EQ(first + second, tested({"--count", "4", "--seed", "1"}));
}

TEST_F(Cli, ABookmarkOfAnotherVersionIsRefusedAndKept) {
  const std::string newer = "passproof-bookmark 2\n7 100\n";
  const std::string path = file("bookmark-0-of-1", newer);
  const Outcome outcome = passproof({"fuzz", "--count", "1", "--corpus", folder.file("")});
  EXPECT_EQ(outcome.code, 2);
  EXPECT_PRED2(contains, outcome.err, "starts with `passproof-bookmark 2`");
  EXPECT_EQ(readFile(path), newer);
}

} // namespace
} // namespace passproof::fuzz
