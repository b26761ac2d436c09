#include "cli.h"

namespace passproof::fuzz {
namespace {

TEST_F(Cli, AFaultEndsWithACommandThatMakesAFindingOfIt) {
  const std::string worker = requireCompanion("wrong-worker");
  const Outcome checked =
      passproof({"check", file("it's.ir", sumProgram()), "--exe", worker, "-p", "dce,add-to-sub"});
  const std::string_view prefix = "shrink it: passproof";
  const std::string arguments(lineFrom(checked.out, prefix).substr(prefix.size()));
  const std::string finding = folder.file("finding");
  const Outcome reduced =
      execute({"/bin/sh", "-c", shellWord(program()) + arguments + " -o " + shellWord(finding)});
  ASSERT_EQ(reduced.code, 0) << reduced.err;
  EXPECT_EQ(Json::parse(readFile(finding + "/finding.json"))["pipeline"], Json({"add-to-sub"}));

  EXPECT_EQ(passproof({"reduce", finding, "--exe", worker}).code, 0);
  EXPECT_PRED2(contains, readFile(finding + "/original.ir"), "%y");
  EXPECT_EQ(passproof({"repro", finding, "--exe", worker}).code, 1);
  EXPECT_EQ(passproof({"repro", finding, "-p", "dce"}).code, 0);
  EXPECT_EQ(passproof({"repro", finding, "--exe", folder.file("not built")}).code, 125);
  EXPECT_EQ(passproof({"repro", folder.path()}).code, 2);
}

TEST_F(Cli, ReduceSaysWhenThereIsNoFault) {
  const Outcome outcome = passproof({"reduce", file("a.ir", sumProgram()), "-o", folder.file("f")});
  EXPECT_EQ(outcome.code, 3);
  EXPECT_PRED2(contains, outcome.err, "no fault to reduce");
}

TEST_F(Cli, ReproReplaysAnEnginesInput) {
  const std::string input = file("crash-1", "any bytes");
  const std::string worker = requireCompanion("wrong-worker");
  EXPECT_EQ(passproof({"repro", input, "--exe", worker, "-p", "fail-assertion"}).code, 1);
  EXPECT_EQ(passproof({"repro", input, "--no-prove"}).code, 0);
}

TEST_F(Cli, ReportShowsACampaignsFindingsVerdictsAndProgress) {
  const std::string out = folder.file("out");
  const Outcome campaign =
      passproof({"fuzz", "--count", "8", "--seed", "1", "-p", "add-bool", "--out", out, "--json",
                 "--exe", requireCompanion("wrong-worker")});
  // A small program may have no `add`.
  const int hits = campaign.lines().back()["findings"][0]["count"];
  EXPECT_GT(hits, 1);
  const std::string row = "<td class=\"number fault\">" + std::to_string(hits);
  const Outcome outcome = passproof({"report", out, "-o", "-"});
  EXPECT_EQ(outcome.code, 0);
  for (const char* part :
       {"1 finding; 8 programs", row.c_str(), "<polyline", "add-bool made a malformed module"}) {
    EXPECT_PRED2(contains, outcome.out, part);
  }
}

TEST_F(Cli, ReduceRefusesADump) {
  std::string dump = readFile(PASSPROOF_SOURCE_DIR "/tests/slang/dumps/dispatch.dump");
  const std::string path = file("wrong.dump", dump.replace(dump.rfind("= add("), 5, "= sub"));
  const Outcome outcome = passproof({"reduce", path, "-o", folder.file("finding")});
  EXPECT_EQ(outcome.code, 2);
  EXPECT_PRED2(contains, outcome.err, "reduce the source");
}

TEST_F(Cli, CheckNamesItsFindingAndReducingThatWritesThroughNoLink) {
  const std::string worker = requireCompanion("wrong-worker");
  const Outcome checked = passproof({"check", file("a.ir", sumProgram()), "--exe", worker, "-p",
                                     "add-to-sub", "--out", folder.file("out")});
  const std::string finding(lineFrom(checked.err, folder.file("out")));
  ASSERT_EQ(unlink((finding + "/report.md").c_str()), 0) << checked.err;
  const std::string precious = file("precious", "mine");
  ASSERT_EQ(symlink(precious.c_str(), (finding + "/report.md").c_str()), 0);
  EXPECT_EQ(passproof({"reduce", finding, "--exe", worker}).code, 0);
  EXPECT_EQ(readFile(precious), "mine");
}

TEST_F(Cli, WhatCannotBeAFolderIsRefusedAtOnce) {
  EXPECT_EQ(passproof({"fuzz", "--count", "1", "--out", file("taken", "")}).code, 2);
  EXPECT_EQ(passproof({"gen", "--count", "2", "-o", "-"}).code, 2);
}

} // namespace
} // namespace passproof::fuzz
