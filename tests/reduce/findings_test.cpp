#include "passproof/fuzz/campaign/gate/triage.h"
#include "passproof/fuzz/findings/findings.h"
#include "passproof/fuzz/findings/replay.h"
#include "passproof/fuzz/findings/variants.h"
#include "passproof/fuzz/report/html.h"
#include "passproof/fuzz/report/markdown.h"
#include "passproof/fuzz/support/text.h"
#include "support.h"

namespace passproof::fuzz {
namespace {

class Store : public testing::Test {
protected:
  Result sumFault(const std::string& pass = "add-to-sub") {
    return faultOf(checker, sumProgram(), {pass});
  }
  StoredFinding stored() {
    return loadFinding(Findings(checker, {.folder = out}).add(sumFault()).finding.path);
  }

  ScratchFolder folder;
  std::string out = folder.file("out");
  Checker checker{wrongWorker()};
};

TEST_F(Store, OneCauseIsOneFindingWhateverTheProgram) {
  Findings findings(checker, {.folder = out, .scribe = scribeFor({})});
  EXPECT_TRUE(findings.add(sumFault()).fault);
  for (int hit = 0; hit < 4; ++hit) {
    EXPECT_FALSE(findings.add(faultOf(checker, clutteredProgram(), {"add-to-sub"})).fault);
  }
  EXPECT_TRUE(findings.add(sumFault("add-bool")).fault);
  ASSERT_EQ(findingsIn(out).size(), 2U);
  EXPECT_EQ(loadFinding(findings.all()[0].path).count, 5U);
}

TEST_F(Store, TwoCausesInOnePassAreTwoFindings) {
  Findings findings(checker, {.folder = out, .scribe = scribeFor({})});
  for (const char* body : {"  %r: u32 = popcount %x", "  %r: u32 = bitreverse %x",
                           "  %n: u32 = not %x\n  %r: u32 = popcount %n"}) {
    findings.add(faultOf(checker, programWith(body), {"skip-bit-operations"}));
  }
  ASSERT_EQ(findings.all().size(), 2U);
  EXPECT_EQ(findings.all()[0].count, 2U);
}

TEST(Buckets, BridgesThatStartAlikeShareABucket) {
  const auto bucket = [](const std::string& pass) { return bucketOf({.pass = pass}); };
  EXPECT_EQ(bucket("one,two"), bucket("one,three,four"));
  EXPECT_NE(bucket("one,two"), bucket("one"));
  EXPECT_NE(bucket("one,two"), bucket("two,one"));
}

TEST_F(Store, RunsThatShareAFolderShareItsFindings) {
  Findings one(checker, {.folder = out});
  Findings other(checker, {.folder = out});
  const std::string path = one.add(sumFault()).finding.path;
  EXPECT_EQ(other.add(faultOf(checker, clutteredProgram(), {"add-to-sub"})).finding.path, path);
  one.add(sumFault());
  EXPECT_EQ(findingsIn(out), std::vector{path});
  EXPECT_EQ(loadFinding(path).count, 3U);
}

TEST_F(Store, AFaultThatDoesNotRepeatIsKeptAsFlaky) {
  Result fault = sumFault();
  fault.pass = fault.steps[0].pass = fault.passes[0] = "commute";
  const Finding finding = Findings(checker, {.folder = out}).add(fault).finding;
  EXPECT_TRUE(finding.flaky);
  EXPECT_TRUE(loadFinding(finding.path).flaky);
}

TEST_F(Store, AFaultThatCannotBeSavedIsStillReported) {
  for (const FindingsOptions& options : {FindingsOptions{.folder = out, .mostMegabytes = 0},
                                         FindingsOptions{.folder = "/dev/null/out"}}) {
    const Recorded recorded = Findings(checker, options).add(sumFault());
    EXPECT_TRUE(recorded.fault);
    EXPECT_EQ(recorded.finding.path, "");
    EXPECT_NE(recorded.problem, "");
  }
  EXPECT_TRUE(findingsIn(out).empty());
}

TEST_F(Store, AKnownFindingTakesItsOwnHitsAndNoOthers) {
  Triage triage(checker, {}, replayKnown(checker, stored().path), "");
  EXPECT_TRUE(
      triage.add(faultOf(checker, clutteredProgram(), {"add-to-sub"})).recorded.finding.known);
  EXPECT_FALSE(triage.add(sumFault("assume-no-wrap")).recorded.finding.known);
}

TEST_F(Store, AFindingKeepsAVariantOfEachSortSoThatItsHitsAreKnown) {
  const auto faultIn = [&](const std::string& operation) {
    return faultOf(checker, programWith("  %r: u32 = " + operation + " %x, %y"), {"swap-min-max"});
  };
  Findings findings(checker, {.folder = out, .scribe = scribeFor({})});
  const std::string path = findings.add(faultIn("umin")).finding.path;
  EXPECT_FALSE(Triage(checker, {}, replayKnown(checker, out), "")
                   .add(faultIn("smax"))
                   .recorded.finding.known);
  for (const char* operation : {"smax", "umin", "smax"}) {
    EXPECT_EQ(findings.add(faultIn(operation)).finding.path, path);
  }
  EXPECT_EQ(variantsOf(path).size(), 1U);
  EXPECT_TRUE(Triage(checker, {}, replayKnown(checker, out), "")
                  .add(faultIn("smax"))
                  .recorded.finding.known);
}

TEST_F(Store, SavingReplacesOnlyAFindingAndKeepsWhatWasAddedToIt) {
  StoredFinding finding = stored();
  writeFile(finding.path + "/notes.txt", "mine");
  saveFinding(finding, {});
  EXPECT_EQ(readFile(finding.path + "/notes.txt"), "mine");
  finding.path = folder.path();
  EXPECT_THROW(saveFinding(finding, {}), ir::Error);
}

TEST_F(Store, ADamagedOrNewerFindingIsAnError) {
  const std::string path = stored().path;
  for (const char* text : {"", "[1]", R"({"type": "result", "format": 2, "verdict": "crash"})",
                           R"({"type": "result", "format": 1, "verdict": 7})"}) {
    writeFile(path + "/finding.json", text);
    EXPECT_THROW(loadFinding(path), ir::Error) << text;
  }
}

TEST_F(Store, ReplayTellsPresentFromGoneFromUnknown) {
  const StoredFinding finding = stored();
  EXPECT_EQ(replay(checker, finding).presence, Presence::Present);
  EXPECT_EQ(replay(checker, finding, {"commute"}).presence, Presence::Gone);
  EXPECT_EQ(replay(checker, finding, {"fail-assertion"}).presence, Presence::Unknown);
  EXPECT_EQ(replay(checker, finding, {"decline"}).presence, Presence::Unknown);
  Checker withoutThePass({});
  EXPECT_EQ(replay(withoutThePass, finding).presence, Presence::Unknown);
}

TEST_F(Store, ReplayFallsBackOnTheFirstPipelineWhenAPassHasAnotherName) {
  StoredFinding finding = stored();
  finding.fault.passes = {"its-old-name"};
  EXPECT_EQ(replay(checker, finding).presence, Presence::Present);
  finding.originalPasses = {"optimize"};
  EXPECT_EQ(replay(checker, finding).presence, Presence::Gone);
}

TEST_F(Store, TextFromCompilersStaysText) {
  StoredFinding finding = stored();
  const std::string hostile = "<script>alert(1)</script>";
  finding.id = finding.path = finding.fault.pass = finding.fault.compiler->version = hostile;
  finding.fault.log = "```\n" + hostile;
  finding.fault.after->bytes += hostile;
  const std::string page = htmlReport(
      {finding}, {{.compiler = hostile, .passes = {{hostile, {}}}, .progress = {{}}}}, {hostile});
  EXPECT_FALSE(contains(page, "<script"));
  EXPECT_PRED2(contains, page, "<ins>+&lt;script&gt;");
  const std::string report = scribeFor({}).report(finding);
  EXPECT_PRED2(contains, report, "# builtin \\<script\\>");
  EXPECT_PRED2(contains, report, "````\n```\n<script>");
  EXPECT_EQ(idOf({.pass = "../a"}).find_first_of("./"), std::string::npos);
}

} // namespace
} // namespace passproof::fuzz
