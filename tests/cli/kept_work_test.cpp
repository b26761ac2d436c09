#include <sys/xattr.h>

#include <filesystem>

#include <fmt/core.h>

#include "cli.h"
#include "passproof/fuzz/campaign/bookmark.h"
#include "passproof/fuzz/findings/folder.h"
#include "passproof/fuzz/report/history.h"

namespace passproof::fuzz {
namespace {

class KeptWork : public Cli {
protected:
  /// In the test's own folder, where `findings` then is.
  [[nodiscard]] Outcome here(Words arguments) const {
    arguments.insert(arguments.begin(), {"/usr/bin/env", "-C", folder.path(), program()});
    return execute(arguments);
  }
  [[nodiscard]] Outcome reduce(Words arguments, const std::string& pass = "add-to-sub") const {
    arguments.insert(arguments.begin(), {"reduce", "--exe", worker, "-p", pass});
    return here(arguments);
  }
  [[nodiscard]] std::string read(const std::string& name) const {
    return readFile(folder.file(name));
  }
  /// Gives what the file then holds.
  std::string append(const std::string& name, const std::string& more) {
    writeFile(folder.file(name), read(name) + more);
    return read(name);
  }
  [[nodiscard]] Words findings() const { return findingsIn(folder.file("findings")); }

  std::string worker = requireCompanion("wrong-worker");
  std::string sum = file("sum.ir", sumProgram());
  std::string other =
      file("other.ir", programWith("  %s: u32 = mul %x, %x\n  %r: u32 = add %s, %y"));
};

TEST_F(KeptWork, AReportToARedirectedStreamKeepsTheLog) {
  for (const char* flag : {"--summary", "--sarif", "--junit"}) {
    for (const char* stream : {"/dev/stdout", "/dev/stderr", "/dev/fd/1", "/proc/self/fd/2"}) {
      const Outcome outcome =
          execute({"/bin/sh", "-c", R"({ echo first; "$@"; echo last; } >"$0" 2>&1)",
                   folder.file("log"), program(), "check", sum, sum, flag, stream});
      EXPECT_EQ(outcome.code, 0);
      const std::string log = read("log");
      EXPECT_TRUE(log.starts_with("first\nunchanged") && log.ends_with("\nlast\n")) << log;
      EXPECT_PRED2(contains, log, "passproof");
      EXPECT_FALSE(contains(log, "did not finish"));
    }
  }
}

TEST_F(KeptWork, ReproNamesTheWorkerThatHadThePass) {
  ASSERT_EQ(reduce({sum}).code, 0);
  const Outcome outcome = here({"repro", findings().at(0)});
  EXPECT_EQ(outcome.code, 125);
  EXPECT_PRED2(contains, outcome.err, "it was found with --exe " + worker);
}

TEST_F(KeptWork, ASecondReduceReplacesOnlyItsOwnUntouchedFinding) {
  ASSERT_EQ(reduce({sum}).code, 0);
  const std::string first = findings().at(0);
  writeFile(first + "/notes.txt", "mine");
  ASSERT_EQ(reduce({sum}).code, 0);
  EXPECT_EQ(findings(), Words{first});
  EXPECT_EQ(read(first + "/notes.txt"), "mine");
  EXPECT_FALSE(isThere(first + "/earlier"));

  const std::string original = read(first + "/original.ir");
  ASSERT_EQ(reduce({other}).code, 0);
  EXPECT_EQ(findings().size(), 2U);
  EXPECT_EQ(read(first + "/original.ir"), original);

  const std::string report = append(first + "/report.md", "My notes.\n");
  ASSERT_EQ(reduce({sum}).code, 0);
  EXPECT_EQ(findings().size(), 3U);
  EXPECT_EQ(read(first + "/report.md"), report);
}

TEST_F(KeptWork, ANamedFolderIsRefusedIfItHoldsOtherWork) {
  ASSERT_EQ(reduce({sum, "-o", "f"}).code, 0);
  ASSERT_EQ(reduce({sum, "-o", "f"}).code, 0);
  const std::string record = read("f/finding.json");
  for (const Outcome& refused :
       {reduce({other, "-o", "f"}), reduce({sum, "-o", "f"}, "add-bool")}) {
    EXPECT_EQ(refused.code, 2);
    EXPECT_PRED2(contains, refused.err, "another program or another fault");
  }
  EXPECT_EQ(read("f/finding.json"), record);

  append("f/reduced.ir", "; mine\n");
  writeFile(folder.file("f/finding.json"), R"({"ticket": 7,)" + record.substr(1));
  const Outcome refused = reduce({sum, "-o", "f"});
  EXPECT_EQ(refused.code, 2);
  EXPECT_PRED2(contains, refused.err, "(finding.json, reduced.ir)");
}

TEST_F(KeptWork, ReducingAnEditedFindingAgainKeepsEachEdit) {
  ASSERT_EQ(reduce({sum, "-o", "f"}).code, 0);
  const std::string report = append("f/report.md", "My notes.\n");
  const std::string edited = append("f/reduced.ir", "; mine\n");
  for (unsigned round = 0; round < 2; ++round) {
    const Outcome again = here({"reduce", "f", "--exe", worker});
    ASSERT_EQ(again.code, 0) << again.err;
    EXPECT_PRED2(contains, again.err, "f/report-2.md");
    EXPECT_EQ(read("f/report.md"), report);
    EXPECT_EQ(read("f/earlier/reduced.ir"), edited);
  }
  EXPECT_PRED2(contains, read("f/report-2.md"), "To reproduce");
  EXPECT_FALSE(isThere(folder.file("f/earlier-2")) || isThere(folder.file("f/report-3.md")));
  EXPECT_EQ(here({"repro", "f", "--exe", worker}).code, 1);
}

TEST_F(KeptWork, SavingKeepsAllOfAnotherFaultAndOfAFindingWithoutChecksums) {
  ASSERT_EQ(reduce({sum, "-o", "f"}).code, 0);
  ASSERT_EQ(reduce({other, "-o", "g"}).code, 0);
  const std::string original = read("f/original.ir");
  StoredFinding finding = loadFinding(folder.file("g"));
  finding.path = folder.file("f");
  saveFinding(finding, {});
  EXPECT_EQ(read("f/earlier/original.ir"), original);
  EXPECT_EQ(read("f/original.ir"), read("g/original.ir"));

  Json record = Json::parse(read("g/finding.json"));
  record.erase("checksum");
  record.erase("checksums");
  writeFile(folder.file("g/finding.json"), record.dump());
  const std::string report = append("g/report.md", "My notes.\n");
  const std::string edited = append("g/before.ir", "; mine\n");
  saveFinding(loadFinding(folder.file("g")), {});
  EXPECT_EQ(read("g/report.md"), report);
  EXPECT_EQ(read("g/earlier/before.ir"), edited);
}

TEST_F(KeptWork, AReportReplacesOnlyAnUneditedReport) {
  ASSERT_EQ(reduce({sum, "-o", "f"}).code, 0);
  EXPECT_EQ(here({"report", "f", "-o", sum}).code, 2);
  EXPECT_EQ(read(sum), sumProgram());
  EXPECT_EQ(here({"report", "f"}).code, 0);
  EXPECT_EQ(here({"report", "f", "f"}).code, 0);
  EXPECT_EQ(here({"report", "f", "-o", "/dev/null"}).code, 0);

  const std::string page = read("report.html");
  const std::string edited = append("report.html", "<p>Mine.</p>\n");
  EXPECT_PRED2(contains, here({"report", "f"}).err, "has been edited");
  EXPECT_EQ(read("report.html"), edited);

  const std::string old = page.substr(0, page.rfind("<!--"));
  writeFile(folder.file("report.html"), old);
  EXPECT_EQ(here({"report", "f"}).code, 0);
  EXPECT_EQ(read("report.html.old"), old);
}

TEST_F(KeptWork, GenAndOptReplaceOnlyTheirOwnOutput) {
  for (const char* seed : {"1", "2"}) {
    EXPECT_EQ(here({"gen", "--size", "10", "--seed", seed, "-o", "a.spv"}).code, 0);
  }
  EXPECT_EQ(here({"opt", sum, "-o", "y.ir"}).code, 0);
  EXPECT_EQ(here({"opt", other, "-o", "y.ir"}).code, 0);
  EXPECT_PRED2(contains, read("y.ir"), "mul");
  EXPECT_EQ(here({"gen", "--size", "10", "-o", file("notes.txt", "mine")}).code, 2);
  EXPECT_EQ(read("notes.txt"), "mine");

  if (setxattr(sum.c_str(), "user.test", "1", 1, 0) != 0) GTEST_SKIP() << "no extended attributes";
  const std::string edited = append("y.ir", "; mine\n");
  EXPECT_PRED2(contains, here({"opt", sum, "-o", "y.ir"}).err, "has been edited");
  EXPECT_EQ(read("y.ir"), edited);
  EXPECT_EQ(here({"gen", "--size", "10", "-o", sum}).code, 2);
  EXPECT_EQ(read(sum), sumProgram());
}

TEST_F(KeptWork, EachSeedHasItsOwnBookmark) {
  const auto advance = [&](std::optional<std::uint64_t> seed) {
    Bookmark bookmark(folder.path(), {}, seed);
    const std::uint64_t place = bookmark.next();
    bookmark.pass(place);
    return fmt::format("{} at {}", bookmark.seed(), place);
  };
  const std::string first = file("bookmark-0-of-1", "passproof-bookmark 1\n7 100\nMy notes.\n");
  EXPECT_EQ(advance(8), "8 at 0");
  EXPECT_EQ(advance(7), "7 at 100");
  EXPECT_EQ(advance(8), "8 at 1");
  EXPECT_EQ(advance({}), "7 at 101");
  EXPECT_TRUE(read(first).ends_with(" 102\nMy notes.\n"));
}

TEST_F(KeptWork, TwoSeedsThatStartTogetherShareNoBookmark) {
  {
    Bookmark one(folder.path(), {}, 1);
    Bookmark two(folder.path(), {}, 2);
    one.pass(0);
    two.pass(0);
  }
  EXPECT_EQ(Bookmark(folder.path(), {}, 1).next(), 1U);
  EXPECT_EQ(Bookmark(folder.path(), {}, 2).next(), 1U);
}

TEST_F(KeptWork, ReplacingAFileKeepsItsLinkItsModeAndItsNeighbour) {
  const std::string list = file("list", "old");
  const std::string link = folder.file("link");
  ASSERT_EQ(symlink("list", link.c_str()), 0);
  ASSERT_EQ(chmod(list.c_str(), 0600), 0);
  const std::string neighbour = file("link.new", "mine");
  replaceFile(link, "new");
  EXPECT_EQ(read(list), "new");
  EXPECT_TRUE(std::filesystem::is_symlink(link));
  EXPECT_EQ(std::filesystem::status(list).permissions(), std::filesystem::perms(0600));
  EXPECT_EQ(read(neighbour), "mine");
}

TEST_F(KeptWork, OnlyUneditedCampaignFilesAreForgotten) {
  CampaignHistory(folder.file("one")).update({});
  const std::string own = read(filesUnder(folder.file("one")).at(0));
  const auto name = [](unsigned index) {
    return fmt::format(".campaign-2020-01-01T000000Z-{:08x}.json", index);
  };
  for (unsigned index = 0; index < 203; ++index) writeFile(folder.file(name(index)), own);
  writeFile(folder.file(name(0)), R"({"note":"mine",)" + own.substr(1));
  const std::string renamed = file(".campaign-0-best.json", own);
  CampaignHistory(folder.path()).update({});
  EXPECT_TRUE(isThere(renamed) && isThere(folder.file(name(0))));
  EXPECT_FALSE(isThere(folder.file(name(1))));
}

TEST_F(KeptWork, AnEditedQueryIsNotDumpedAgain) {
  const Words command = {"check", caseFile("hash-one-input"),
                         caseFile("hash-one-input", "after.spvasm"), "--dump-smt", "queries"};
  ASSERT_EQ(here(command).code, 1);
  const std::string query = filesUnder(folder.file("queries")).at(0);
  const std::string edited = append(query, "(get-model)\n");
  ASSERT_EQ(here(command).code, 1);
  EXPECT_EQ(read(query), edited);
}

TEST_F(KeptWork, ADashIsNoFolder) {
  for (const Words& command :
       {Words{"reduce", sum, "--exe", worker, "-p", "add-to-sub", "-o", "-"},
        Words{"check", sum, "--out", "-"}, Words{"check", sum, "--dump-smt", "-"},
        Words{"fuzz", "--count", "1", "--corpus", "-"}, Words{"fuzz", "--count", "1", "--out", "-"},
        Words{"gate", "--count", "0", "--corpus", "-"}, Words{"report", "-"}}) {
    EXPECT_EQ(here(command).code, 2) << join(command, " ");
    EXPECT_FALSE(isThere(folder.file("-")));
  }
}

TEST_F(KeptWork, AdviceNamesNoPathThatLooksLikeAFlag) {
  EXPECT_PRED2(contains, reduce({sum, "-o-f"}).out, " repro ./-f ");
  const Outcome fuzzed = here({"fuzz", "--count", "1", "--seed", "1", "--exe", worker, "-p",
                               "fail-assertion", "--no-reduce", "--out=-out"});
  EXPECT_PRED2(contains, fuzzed.out, " repro ./-out/");
  EXPECT_PRED2(contains, fuzzed.out, " reduce ./-out/");
}

} // namespace
} // namespace passproof::fuzz
