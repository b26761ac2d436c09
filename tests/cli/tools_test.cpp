#include "cli.h"

namespace passproof::fuzz {
namespace {

TEST_F(Cli, RunPrintsWordsOnOneLine) {
  const std::string sum = file("sum", sumProgram());
  EXPECT_EQ(passproof({"run", sum, "--input", "0x10,-1", "--output-words", "2"}).out, "15 0\n");
  const std::string shift = file("shift", programWith("%r: u32 = shl %x, %y"));
  EXPECT_EQ(passproof({"run", shift, "--input", "1,32", "--output-words", "1"}).out, "undef\n");
  EXPECT_EQ(passproof({"run", shift, "--input", "1,32", "--output-words", "1", "--json"})
                .json()["output"]["0.1"],
            Json::parse("[null]"));
  const Outcome outside = passproof({"run", sum, "--input", "1", "--output-words", "1"});
  EXPECT_EQ(outside.code, 1);
  EXPECT_PRED2(contains, outside.err, "undefined behaviour");
}

TEST_F(Cli, RunDispatchesWholeWorkgroupsAndReportsARace) {
  const auto run = [&](const std::string& name, const Words& flags) {
    Words command = {
        "run", PASSPROOF_SOURCE_DIR "/corpus/" + name, "--input", "1,2,3,4", "--output-words", "2"};
    command.insert(command.end(), flags.begin(), flags.end());
    return passproof(command);
  };
  const std::string reduction = "stages/reduction.spvasm";
  EXPECT_EQ(run(reduction, {"--dispatch", "1", "--subgroup-size", "4"}).out, "40 0\n");
  for (const Words& flags :
       {Words{"--dispatch", "0"}, Words{"--dispatch", "1,1,1,1"}, Words{"--dispatch", "x"},
        Words{"--dispatch", "1", "--subgroup-size", "3"}}) {
    EXPECT_EQ(run(reduction, flags).code, 2) << flags.back();
  }
  const Outcome racy = run("races/after.spvasm", {"--dispatch", "1"});
  EXPECT_EQ(racy.code, 1);
  EXPECT_PRED2(contains, racy.err, "a data race on word 0 of buffer 0.0: invocation 0");
}

TEST_F(Cli, ASeedIsOneProgramInEveryFormat) {
  std::vector<std::string> outputs;
  for (const std::string format : {"ir", "spirv", "spvasm"}) {
    const Outcome made = passproof({"gen", "--seed", "5", "--no-floats", "--format", format});
    ASSERT_EQ(made.code, 0) << made.err;
    const Outcome run = passproof(
        {"run", "-", "--input", "1,2,3,4,5,6,7,8,9,10,11,12,13,14,15,16", "--output-words", "16"},
        made.out);
    EXPECT_EQ(run.code, 0) << run.err;
    outputs.push_back(run.out);
  }
  EXPECT_EQ(outputs, Words(3, outputs[0]));
}

TEST_F(Cli, GenFillsAFolderFromConsecutiveSeeds) {
  ASSERT_EQ(passproof({"gen", "--seed", "4", "--count", "2", "-o", folder.file("a/b")}).code, 0);
  const std::string fifth = passproof({"gen", "--seed", "5"}).out;
  EXPECT_EQ(readFile(folder.file("a/b/000005.ir")), fifth);
  EXPECT_NE(readFile(folder.file("a/b/000004.ir")), fifth);
  EXPECT_GT(passproof({"gen", "--seed", "5", "--size", "2000"}).out.size(), 2 * fifth.size());
}

TEST_F(Cli, OptRunsPassesAndTakesItsFormatFromTheName) {
  const std::string dead = file("dead", programWith("%d: u32 = mul %x, %y\n%r: u32 = add %x, %y"));
  EXPECT_TRUE(contains(passproof({"opt", dead}).out, "mul"));
  ASSERT_EQ(passproof({"opt", dead, "-p", "dce", "-o", folder.file("a.spvasm")}).code, 0);
  EXPECT_TRUE(contains(readFile(folder.file("a.spvasm")), "OpIAdd"));
  EXPECT_FALSE(contains(readFile(folder.file("a.spvasm")), "OpIMul"));

  const Outcome broken =
      passproof({"opt", dead, "-p", "add-bool", "--exe", requireCompanion("wrong-worker")});
  EXPECT_EQ(broken.code, 1);
  EXPECT_EQ(broken.out, "");
}

TEST_F(Cli, OptListsEachPassWithItsHelp) {
  const std::string text = "\n" + passproof({"opt", "--list"}).out;
  for (const Json& pass : passproof({"opt", "--list", "--json"}).lines()) {
    EXPECT_PRED2(contains, text, "\n" + pass["name"].get<std::string>() + " ");
    EXPECT_PRED2(contains, text, pass["help"].get<std::string>());
  }
  EXPECT_PRED2(contains, text, "\ndce ");
  EXPECT_PRED2(contains, text, "\nlower ");
}

TEST_F(Cli, HelpAndVersionSucceed) {
  EXPECT_TRUE(passproof({"--version"}).out.starts_with("passproof "));
  for (const std::string command : {"check", "fuzz", "gen", "opt", "run"}) {
    EXPECT_PRED2(contains, passproof({"--help"}).out, "  " + command + " ");
    EXPECT_EQ(passproof({command, "--help"}).code, 0);
  }
}

TEST_F(Cli, BadUsageExitsTwoAndSaysWhatToDo) {
  const std::string sum = file("sum", sumProgram());
  const std::vector<std::pair<Words, std::string>> mistakes = {
      {{}, "the commands are"},
      {{"chek"}, "`chek` is no command"},
      {{"check"}, "passproof check --help"},
      {{"check", sum, "--fast"}, "--fast"},
      {{"check", sum, "-p", "dcee"}, "did you mean `dce`?"},
      {{"check", sum, "-p", "emit,dce"}, "must come last"},
      {{"check", sum, "--", "-O"}, "takes no flags"},
      {{"check", sum, "--exe", folder.file("absent")}, "no such file"},
      {{"check", sum, "--compiler", "gcc"}, "builtin, spirv-opt"},
      {{"check", sum, "--allow", "mismatch"}, "--allow"},
      {{"check", sum, "--no-prove", "--loop-bound", "4"}, "excludes"},
      {{"check", caseFile("smin-on-uint"), "--target-env", "vulkan9"}, "does not take"},
      {{"check", caseFile("smin-on-uint"), "--val-flag", "--lax"}, "does not take"},
      {{"fuzz", "--time", "1", "--count", "1"}, "excludes"},
      {{"fuzz", "--count", "-1"}, "`-1` is no number"},
      {{"gen", "--count", "2"}, "-o"},
      {{"opt"}, "FILE"},
      {{"run", sum, "--input", "1,2"}, "--output-words"},
      {{"run", sum, "--input", "1,x", "--output-words", "1"}, "`x`"},
      {{"run", sum, "--input-json", file("in.json", "{\"0.0\": [1,")}, "in.json: parse error"}};
  for (const auto& [command, advice] : mistakes) {
    const Outcome outcome = passproof(command);
    EXPECT_EQ(outcome.code, 2) << join(command, " ");
    EXPECT_PRED2(contains, outcome.err, advice);
  }
}

} // namespace
} // namespace passproof::fuzz
