// What users stored with an earlier release must open whole.

#include <filesystem>

#include "cli.h"
#include "passproof/fuzz/findings/folder.h"
#include "passproof/ir/text.h"

namespace passproof::fuzz {
namespace {

class FirstRelease : public Cli {
protected:
  void SetUp() override {
    std::filesystem::copy(PASSPROOF_SOURCE_DIR "/tests/released/7f19c80", folder.path(),
                          std::filesystem::copy_options::recursive);
  }

  [[nodiscard]] std::string finding(const std::string& name) const {
    return folder.file("findings/" + name);
  }

  std::string wrong = requireCompanion("wrong-worker");
};

TEST_F(FirstRelease, IrTextReadsAndPrintsAsItWas) {
  const std::string text = readFile(folder.file("generated.ir"));
  EXPECT_EQ(ir::print(ir::parse(text)), text);
  EXPECT_EQ(passproof({"check", folder.file("generated.ir"), "-p", "optimize"}).code, 0);
}

TEST_F(FirstRelease, FindingsKeepAllThatTheyHeld) {
  const Outcome outcome =
      passproof({"report", folder.file("findings"), "--json", "-o", folder.file("page.html")});
  EXPECT_EQ(outcome.code, 0);
  EXPECT_PRED2(contains, outcome.err, "6 findings, 1 campaign");
  EXPECT_FALSE(contains(outcome.err, "left out")) << outcome.err;
  for (const Json& now : outcome.lines()) {
    const std::filesystem::path program = now["file"].get<std::string>();
    const Json stored = Json::parse(readFile(program.parent_path() / "finding.json"));
    for (const char* key : {"verdict", "detail", "pass", "counterexample", "log", "validator"}) {
      EXPECT_EQ(now.value(key, Json()), stored.value(key, Json())) << program << " " << key;
    }
  }
}

TEST_F(FirstRelease, FindingsStillShowTheirFaults) {
  EXPECT_EQ(passproof({"repro", finding("assertion"), "--exe", wrong}).code, 1);
  EXPECT_EQ(passproof({"repro", finding("pair"), "--exe", wrong, "-p", "add-to-sub"}).code, 1);
  EXPECT_EQ(passproof({"repro", finding("spirv"), "--exe", "linked"}).code, 1);
  EXPECT_EQ(passproof({"repro", finding("pass-in-flags"), "--exe", "linked"}).code, 1);
  EXPECT_EQ(
      passproof({"repro", finding("command"), "--", "sed", "s/= add /= sub /", "{in.ir}"}).code, 1);
  EXPECT_EQ(passproof({"repro", finding("command"), "--", "cat", "{in.ir}"}).code, 0);
}

TEST_F(FirstRelease, AKnownListExcusesItsFaultsAndAJUnitFileIsKept) {
  const std::string junit = folder.file("gate.xml");
  const std::string old = readFile(junit);
  const auto gate = [&](const char* pass, const std::string& known) {
    return passproof({"gate", "--corpus", folder.file("sum.ir"), "--count", "0", "--exe", wrong,
                      "-p", pass, "--known", known, "--out", folder.file("out"), "--junit", junit})
        .code;
  };
  EXPECT_EQ(gate("add-to-sub", folder.file("known.txt")), 0);
  EXPECT_EQ(gate("fail-assertion", folder.file("known.txt")), 1);
  EXPECT_EQ(gate("fail-assertion", finding("assertion")), 0);
  EXPECT_EQ(readFile(junit + ".old"), old);
}

TEST_F(FirstRelease, ACampaignResumesFromItsBookmark) {
  const Outcome outcome = passproof({"fuzz", "--count", "1", "--no-prove", "-p", "dce", "--corpus",
                                     folder.file("campaign"), "--out", folder.file("out")});
  EXPECT_EQ(outcome.code, 0);
  EXPECT_PRED2(contains, outcome.err, "from seed 7, after 3 programs");
}

} // namespace
} // namespace passproof::fuzz
