#include "cli.h"
#include "passproof/fuzz/findings/folder.h"

namespace passproof::fuzz {
namespace {

/// Passes that are named after `--`.
class PassFlags : public Cli {
protected:
  /// The linked optimiser, behind a script that notes each command line.
  [[nodiscard]] Outcome logged(Words command, const Words& flags = {}) const {
    command.insert(command.end(), {"--exe", optimizer, "--json", "--"});
    command.insert(command.end(), flags.begin(), flags.end());
    return passproof(command);
  }

  void expectEachRunHadThePassOnce() const {
    ASSERT_PRED2(contains, readFile(log), pass);
    for (const std::string& line : split(readFile(log), '\n')) {
      EXPECT_LE(std::ranges::count(split(line, ' '), pass), 1) << line;
    }
  }

  std::string pass = "--loop-unroll";
  std::string shader = caseFile("unroll-header-value");
  std::string finding = folder.file("finding");
  std::string log = folder.file("log");
  std::string optimizer =
      writeScript(folder, "optimizer",
                  "[ \"$1\" = --version ] && exec echo SPIRV-Tools v2023.1\necho \"$@\" >> " + log +
                      "\nexec " + shellWord(requireCompanion("passproof-spirv-opt")) + " \"$@\"");
};

TEST_F(PassFlags, RunOnceAndAreWrittenOnce) {
  const Words flags = {pass, "--preserve-bindings"};
  const Outcome reduced = logged({"reduce", shader, "-o", finding, "--time", "0.2"}, flags);
  ASSERT_EQ(reduced.code, 0) << reduced.err;
  EXPECT_EQ(reduced.json()["pipeline"], Json({"loop-unroll"}));
  EXPECT_EQ(reduced.json()["compiler"]["flags"], Json({"--preserve-bindings"}));
  EXPECT_PRED2(contains, readFile(finding + "/report.md"), " --loop-unroll --preserve-bindings r");
  EXPECT_FALSE(contains(readFile(finding + "/report.md"), pass + " " + pass));
  EXPECT_EQ(logged({"repro", finding}).code, 1);
  EXPECT_EQ(logged({"repro", finding}, flags).code, 1);
  EXPECT_EQ(logged({"repro", finding}, {"--ccp"}).code, 0);
  EXPECT_EQ(logged({"reduce", finding, "--time", "0"}, flags).code, 0);
  EXPECT_EQ(logged({"check", shader, "--no-reduce", "--out", folder.file("out")}, flags).code, 1);
  expectEachRunHadThePassOnce();
}

TEST_F(PassFlags, FollowThoseOfTheOption) {
  const Json result = logged({"check", shader, "-p", "ccp"}, {pass}).json();
  EXPECT_EQ(result["pipeline"], Json({"ccp"}));
  EXPECT_EQ(result["compiler"]["flags"], Json({pass}));
  EXPECT_EQ(result["steps"].size(), 2U);
  EXPECT_EQ(result["pass"], "loop-unroll");
}

TEST_F(PassFlags, APipelineIsReducedToItsGuiltyPass) {
  const Outcome reduced = logged({"reduce", shader, "-o", finding, "--time", "0"}, {"-O"});
  ASSERT_EQ(reduced.code, 0) << reduced.err;
  EXPECT_EQ(reduced.json()["pipeline"], Json({"loop-unroll"}));
  EXPECT_FALSE(contains(readFile(finding + "/report.md"), " -O "));
}

TEST_F(PassFlags, AFindingThatStoredThemAsFlagsStillReplays) {
  ASSERT_EQ(logged({"reduce", shader, "-o", finding, "--time", "0"}, {pass}).code, 0);
  Json record = Json::parse(readFile(finding + "/finding.json"));
  record["compiler"]["flags"] = {pass};
  for (const Json& pipeline : {Json({"loop-unroll"}), Json::array()}) {
    record["pipeline"] = pipeline;
    writeFile(finding + "/finding.json", record.dump());
    EXPECT_EQ(logged({"repro", finding}).code, 1);
    EXPECT_EQ(loadFinding(finding).fault.passes, Words{"loop-unroll"});
  }
  expectEachRunHadThePassOnce();
}

} // namespace
} // namespace passproof::fuzz
