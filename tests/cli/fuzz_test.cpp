#include "cli.h"
#include "passproof/fuzz/findings/folder.h"

namespace passproof::fuzz {
namespace {

TEST_F(Cli, FuzzEndsWithCountsThatASeedRepeats) {
  const Words command = {"fuzz", "--count", "3", "--seed", "1", "--out", folder.path(), "--json"};
  const Outcome outcome = passproof(command);
  ASSERT_EQ(outcome.code, 0) << outcome.out << outcome.err;
  EXPECT_PRED2(contains, outcome.err, " s: 1 program");
  Json summary = outcome.json();
  EXPECT_EQ(summary["type"], "summary");
  EXPECT_EQ(summary["programs"], 3);
  EXPECT_GT(summary["verdicts"]["proved"], 0);
  EXPECT_GT(summary["verdicts"]["tested"], 0);
  EXPECT_EQ(summary["findings"], Json::array());
  EXPECT_EQ(summary["passes"], passproof(command).json()["passes"]);
}

TEST_F(Cli, FuzzSavesAFaultWithACommandThatRepeatsIt) {
  const std::string out = folder.file("it's out");
  const Outcome outcome =
      passproof({"fuzz", "--count", "50", "--max-findings", "1", "--seed", "1", "--no-prove",
                 "--exe", requireCompanion("wrong-worker"), "--out", out});
  ASSERT_EQ(outcome.code, 1) << outcome.out << outcome.err;
  const std::string headline = split(outcome.out, '\n').at(0);
  EXPECT_PRED2(contains, headline, ": add-to-sub ");

  const std::string_view prefix = "repeat it: passproof";
  const std::string arguments(lineFrom(outcome.out, prefix).substr(prefix.size()));
  const Outcome again = execute({"/bin/sh", "-c", shellWord(program()) + arguments});
  EXPECT_EQ(again.code, 1);
  EXPECT_EQ(split(again.out, '\n').at(0), headline);

  const std::string path(lineFrom(outcome.out.substr(outcome.out.find("\nfaults\n")), out));
  EXPECT_EQ(Json::parse(readFile(path + "/finding.json"))["pass"], "add-to-sub");
  EXPECT_PRED2(contains, readFile(path + "/report.md"), headline);
  EXPECT_EQ(passproof({"check", path + "/before.ir", path + "/after.ir"}).code, 1);
}

TEST_F(Cli, FuzzCountsRepeatsOfOneFaultAndGoesOn) {
  const Outcome outcome =
      passproof({"fuzz", "--count", "3", "--seed", "1", "-p", "fail-assertion", "--json", "--exe",
                 requireCompanion("wrong-worker"), "--out", folder.path()});
  ASSERT_EQ(outcome.lines().size(), 2U);
  EXPECT_EQ(outcome.lines()[0]["verdict"], "crash");
  EXPECT_EQ(outcome.lines()[1]["findings"].at(0)["count"], 3);
}

TEST_F(Cli, FuzzThatCheckedNothingExitsThreeAndSaysWhy) {
  const Outcome outcome = passproof(
      {"fuzz", "--count", "2", "-p", "decline", "--exe", requireCompanion("wrong-worker")});
  EXPECT_EQ(outcome.code, 3);
  EXPECT_PRED2(contains, outcome.out, "at decline: not today");
}

TEST_F(Cli, FuzzMutatesTheShadersOfItsCorpusAndLeavesThemAlone) {
  const std::string shader = readFile(caseFile("smin-on-uint"));
  makeFolder(folder.file("own"));
  writeFile(folder.file("own/a.spvasm"), shader);
  writeFile(folder.file("own/b.spv"), "no shader");
  const Outcome outcome = passproof({"fuzz", "--count", "6", "--seed", "1", "--compiler",
                                     "spirv-opt", "--exe", "linked", "-p", "ccp", "--no-reduce",
                                     "--corpus", folder.file("own"), "--out", folder.file("out")});
  EXPECT_EQ(outcome.code, 1) << outcome.out << outcome.err;
  EXPECT_PRED2(contains, outcome.err, "b.spv");
  const std::string finding = findingsIn(folder.file("out")).at(0);
  EXPECT_PRED2(contains, loadFinding(finding).source, "a.spvasm mutated");
  EXPECT_EQ(readFile(folder.file("own/a.spvasm")), shader);
}

TEST_F(Cli, FuzzMutatesTheIrOfItsCorpusAndRunsThePassesThatItNames) {
  makeFolder(folder.file("own"));
  // It has no `add` until it is mutated, and nothing else names that pass.
  writeFile(folder.file("own/a.ir"), R"(; passes: assume-no-wrap
passproof-ir 1
func @f(%x: u32, %y: u32) -> u32 [export] {
  %r: u32 = mul %x, %y
  return %r
}
)");
  writeFile(folder.file("own/b.ir"), "passproof-ir 1\nfunc @f() -> u32 [export] {\n  return\n}\n");
  const Outcome outcome = passproof({"fuzz", "--count", "150", "--seed", "1", "--no-reduce",
                                     "--no-prove", "--exe", requireCompanion("wrong-worker"),
                                     "--corpus", folder.file("own"), "--out", folder.file("out")});
  EXPECT_EQ(outcome.code, 1) << outcome.out << outcome.err;
  EXPECT_PRED2(contains, outcome.err, "b.ir");
  EXPECT_TRUE(std::ranges::any_of(findingsIn(folder.file("out")), [](const std::string& path) {
    const StoredFinding finding = loadFinding(path);
    return finding.fault.pass == "assume-no-wrap" && contains(finding.source, "a.ir mutated");
  }));
}

TEST_F(Cli, GenPrintsAProgramOnATopic) {
  const Outcome outcome = passproof({"gen", "--topic", "dispatch"});
  EXPECT_EQ(outcome.code, 0) << outcome.err;
  EXPECT_PRED2(contains, outcome.out, "interface ");
  EXPECT_EQ(passproof({"gen", "--topic", "dispatch", "--format", "spirv"}).code, 2);
}

TEST_F(Cli, FuzzDrivesSpirvOpt) {
  const Outcome outcome = passproof(
      {"fuzz", "--count", "2", "--seed", "1", "--compiler", "spirv-opt", "--no-prove", "-p",
       "eliminate-dead-code-aggressive,merge-blocks", "--json", "--out", folder.path()});
  EXPECT_EQ(outcome.code, 0) << outcome.out << outcome.err;
  EXPECT_EQ(outcome.json()["changed"]["merge-blocks"]["given"], 2);
}

TEST_F(Cli, FuzzSumsUpAfterAnInterruptEvenInsideAPass) {
  // The script signals its parent, which is passproof, once that is waiting for it.
  const std::string script =
      writeScript(folder, "spirv-opt", "[ \"$1\" = --version ] || { kill -INT $PPID; sleep 100; }");
  const Outcome outcome = passproof({"fuzz", "--compiler", "spirv-opt", "--exe", script, "--json"});
  EXPECT_EQ(outcome.code, 3);
  EXPECT_EQ(outcome.json()["type"], "summary");
}

} // namespace
} // namespace passproof::fuzz
