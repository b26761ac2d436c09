#include "gate.h"
#include "passproof/fuzz/findings/folder.h"

namespace passproof::fuzz {
namespace {

TEST_F(GateTest, PassesRightPassesAndSaysTheSameWithAnyNumberOfJobs) {
  const Outcome alone = execute(gate({"--count", "3", "--jobs", "1", "--junit", junit, "--json"}));
  ASSERT_EQ(alone.code, 0) << alone.out << alone.err;
  EXPECT_EQ(alone.json()["programs"], 4);
  const std::string report = readFile(junit);
  EXPECT_PRED2(contains, report, R"(tests="4" failures="0" errors="0")");
  const Outcome shared = execute(gate({"--count", "3", "--jobs", "3", "--junit", junit, "--json"}));
  EXPECT_EQ(shared.json()["passes"], alone.json()["passes"]);
  EXPECT_EQ(readFile(junit), report);
}

TEST_F(GateTest, FailsOnAFaultAndKeepsUsersTextAsText) {
  std::ignore = file("corpus/a<&\"%,\xff\n::warning::.ir", sumProgram());
  Words command = gate({"--exe", wrong, "-p", "add-to-sub", "--junit", junit});
  command.insert(command.begin(), {"/usr/bin/env", "GITHUB_ACTIONS=true"});
  const Outcome outcome = execute(command);
  EXPECT_EQ(outcome.code, 1);
  std::vector<std::string> commands = split(outcome.out + outcome.err, '\n');
  std::erase_if(commands, [](const std::string& line) { return !trim(line).starts_with("::"); });
  ASSERT_EQ(commands.size(), 1U) << outcome.out;
  EXPECT_TRUE(commands[0].starts_with("::error file="));
  EXPECT_PRED2(contains, commands[0], "%25%2C\\xff%0A");
  EXPECT_PRED2(contains, readFile(junit), R"(tests="2" failures="2")");
  EXPECT_PRED2(contains, readFile(junit), "a&lt;&amp;&quot;%,\\xff");
}

TEST_F(GateTest, WarnsOfANamedPassThatChangedNothing) {
  const Outcome outcome = gateWrong("commute,skip-bit-operations");
  EXPECT_EQ(outcome.code, 0);
  EXPECT_PRED2(contains, outcome.err,
               "skip-bit-operations changed none of 1 program, so it is untested");
  EXPECT_FALSE(contains(outcome.err, "commute changed none")) << outcome.err;
}

TEST_F(GateTest, RunsAUsersPassesUnderTheirOwnCommand) {
  Words command = gate({"-p", "add-to-sub"});
  command[0] = requireCompanion("wrong");
  const Outcome outcome = execute(command);
  EXPECT_EQ(outcome.code, 1) << outcome.err;
  EXPECT_PRED2(contains, outcome.out, "repeat it: " + shellWord(command[0]) + " repro ");
}

TEST_F(GateTest, FailsIfItCheckedNothingOrCannotReadItsCorpus) {
  EXPECT_EQ(gateWrong("decline", {"--junit", junit}).code, 3);
  EXPECT_PRED2(contains, readFile(junit), "<failure message=\"nothing could be checked\">");
  EXPECT_EQ(passproof({"gate", "--no-corpus", "--count", "0", "--out", folder.path()}).code, 3);
  std::ignore = file("corpus/broken.ir", "passproof-ir 1\nfunc");
  EXPECT_EQ(execute(gate({})).code, 2);
}

TEST_F(GateTest, OnlyFaultsOffTheKnownListFail) {
  ASSERT_EQ(gateWrong("add-to-sub", {"--known", list, "--update-known"}).code, 0);
  EXPECT_TRUE(readFile(list).starts_with("passproof-known 1\nknown-findings/add-to-sub-"));
  const Outcome again = gateWrong("add-to-sub", {"--known", list, "--json"});
  EXPECT_EQ(again.code, 0) << again.out << again.err;
  EXPECT_EQ(again.lines().back()["findings"].at(0)["known"], true);
  EXPECT_EQ(gateWrong("fail-assertion", {"--known", list}).code, 1);
  EXPECT_EQ(passproof({"check", sum, "--exe", wrong, "-p", "add-to-sub", "--known", list}).code, 0);
  EXPECT_EQ(passproof({"check", sum, "--exe", wrong, "-p", "add-bool", "--known", list}).code, 1);
}

TEST_F(GateTest, ReportsAKnownFaultThatIsGoneAndDropsItOnUpdate) {
  const std::string broken = writeScript(
      folder, "broken", "[ \"$1\" = --version ] && exec spirv-opt --version\nkill -SEGV $$");
  const Words common = {"--compiler", "spirv-opt",  "-p",          "ccp",     "--count",
                        "1",          "--no-prove", "--no-reduce", "--known", list};
  const auto run = [&](Words more) {
    more.insert(more.end(), common.begin(), common.end());
    return execute(gate(more));
  };
  ASSERT_EQ(run({"--exe", broken, "--update-known"}).code, 0);
  EXPECT_PRED2(contains, readFile(list), "known-findings/");
  const Outcome fixed = run({"--exe", "linked", "--update-known", "--json", "--junit", junit});
  EXPECT_EQ(fixed.code, 0) << fixed.err;
  EXPECT_EQ(fixed.json()["status"], "gone");
  EXPECT_PRED2(contains, readFile(junit), " is gone");
  EXPECT_EQ(readFile(list), "passproof-known 1\n");
}

TEST_F(GateTest, RefusesAKnownListThatItCannotFollow) {
  EXPECT_EQ(execute(gate({"--known", list})).code, 2);
  EXPECT_EQ(execute(gate({"--update-known"})).code, 2);
  EXPECT_PRED2(contains, execute(gate({"--known", file("new", "passproof-known 2\n")})).err,
               "reads `passproof-known 1`");
  EXPECT_PRED2(contains, execute(gate({"--known", file("stale", "nowhere\n")})).err, "`nowhere`");
}

TEST_F(GateTest, AFaultThatTheBaselineHasIsNotNew) {
  const Outcome shared = gateWrong("add-to-sub", {"--baseline-exe", wrong, "--json"});
  EXPECT_EQ(shared.code, 0) << shared.out << shared.err;
  EXPECT_EQ(shared.lines().back()["findings"].at(0)["known"], true);
  EXPECT_EQ(gateWrong("add-to-sub", {"--baseline-exe", requireCompanion("passproof-worker")}).code,
            1);
  EXPECT_EQ(gateWrong("dce", {"--baseline-exe", folder.file("missing")}).code, 2);
}

TEST_F(GateTest, NoPathInAStoredFindingChoosesAProgram) {
  ASSERT_EQ(gateWrong("add-to-sub").code, 1);
  const std::string finding = findingsIn(folder.file("out")).at(0);
  makeFolder(folder.file("planted"));
  const std::string planted =
      writeScript(folder, "planted/spirv-dis", "touch " + shellWord(folder.file("ran")));
  Json record = Json::parse(readFile(finding + "/finding.json"));
  record["validator"]["path"] = record["compiler"]["path"] = planted;
  writeFile(finding + "/finding.json", record.dump());
  ASSERT_EQ(unlink((finding + "/original.ir").c_str()), 0);
  writeFile(finding + "/original.spv", withUnknownLanguage(readFile(caseFile("smin-on-uint"))));

  ASSERT_EQ(gateWrong("add-to-sub", {"--known", list, "--update-known"}).code, 0);
  EXPECT_EQ(passproof({"reduce", finding, "--exe", wrong}).code, 0);
  EXPECT_EQ(passproof({"report", finding, "-o", "-"}).code, 0);
  EXPECT_NE(access(folder.file("ran").c_str(), F_OK), 0);
}

TEST_F(GateTest, AKnownFaultIsNotGoneOnTheWordOfAnotherCompilerOrOfOtherFlags) {
  ASSERT_EQ(gateWrong("add-to-sub").code, 1);
  const std::string finding = findingsIn(folder.file("out")).at(0);
  const auto isGoneWith = [&](const Json& compiler) {
    Json record = Json::parse(readFile(finding + "/finding.json"));
    record["pipeline"] = {"dce"};
    record["compiler"] = compiler;
    writeFile(finding + "/finding.json", record.dump());
    return passproof({"check", sum, "-p", "dce", "--json", "--known", finding}).json()["type"] ==
           "known";
  };
  EXPECT_TRUE(isGoneWith({{"name", "builtin"}}));
  EXPECT_FALSE(isGoneWith({{"name", "slangc"}}));
  EXPECT_FALSE(isGoneWith({{"name", "builtin"}, {"flags", Words{"-needed"}}}));
}

} // namespace
} // namespace passproof::fuzz
