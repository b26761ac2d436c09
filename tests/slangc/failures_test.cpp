#include <gtest/gtest.h>

#include "passproof/fuzz/compilers/slangc/slang_output.h"
#include "support.h"

namespace passproof::fuzz {
namespace {

constexpr std::string_view kSmallDump = "warning[E1]: w\n### LOWER-TO-IR:\nx\n###\n"
                                        "### AFTER link:\na\n###\n### AFTER same:\na\n###\n"
                                        "### AFTER other:\nb\n###\n";

/// A slangc that writes `log` and then runs `ending`.
class FakeSlangc : public Cli {
protected:
  Outcome checkWith(const std::string& log, const std::string& ending, Words more = {}) {
    const std::string slangc = writeScript(folder, "slangc",
                                           "[ \"$1\" = -v ] && exec echo 2026.1\ncat " +
                                               file("log", log) + " >&2\n" + ending);
    more.insert(more.begin(), {"check", slangCase("fold-generic"), "--json", "--exe", slangc});
    return passproof(more);
  }
};

TEST(SlangOutput, KeepsOnlyChangesHoweverTheBytesArrive) {
  for (const std::size_t piece : {1, 7, 1000}) {
    SlangOutput output;
    std::string unread;
    for (std::size_t at = 0; at < kSmallDump.size(); at += piece) {
      output.take(unread.append(kSmallDump.substr(at, piece)));
    }
    EXPECT_EQ(unread, "");
    Words steps;
    for (const Snapshot& snapshot : output.finish(unread).snapshots) {
      steps.push_back(snapshot.pass + (snapshot.state == Snapshot::State::Changed ? "*" : ""));
    }
    EXPECT_EQ(join(steps, " "), "front-end* same other*");
    EXPECT_EQ(output.log(), "warning[E1]: w\n");
  }
}

TEST_F(FakeSlangc, ACrashIsAfterTheLastPassThatFinished) {
  const Json result = checkWith(std::string(kSmallDump), "kill -SEGV $$").json();
  EXPECT_EQ(result["verdict"], "crash");
  EXPECT_EQ(result["pass"], "after other");
  EXPECT_EQ(checkWith("", "kill -SEGV $$").json()["pass"], "front-end");
}

TEST_F(FakeSlangc, AnInternalErrorIsACrashAndAnyOtherIsNot) {
  const Json internal = checkWith("error[E99997]: Slang compilation aborted due to an exception of "
                                  "N5Slang13InternalErrorE: assert failure: x\n",
                                  "exit 255")
                            .json();
  EXPECT_EQ(internal["verdict"], "crash");
  EXPECT_EQ(internal["detail"], "internal error E99997: assert failure: x");
  const Outcome ordinary = checkWith("error[E30015]: no `y`\n --> a.slang:3:4\n  |\n", "exit 255");
  EXPECT_EQ(ordinary.code, 3);
  EXPECT_EQ(ordinary.json()["verdict"], "rejected");
  EXPECT_EQ(ordinary.json()["detail"], "a.slang:3:4: error[E30015]: no `y`");
}

TEST_F(FakeSlangc, WhatTheCommandLineGetsWrongIsBadUsage) {
  EXPECT_EQ(checkWith("error[E00017]: unknown option\n --> command line\n", "exit 1").code, 2);
  EXPECT_EQ(checkWith("", "exit 0").code, 2);
  EXPECT_EQ(checkWith("", "exit 9", {"-p", "simplifyIR"}).code, 2);
  EXPECT_EQ(checkWith("", "exit 9", {"--", "-target", "dxil"}).code, 2);
}

TEST_F(FakeSlangc, MalformedSpirvIsInvalidEvenIfNoSnapshotCanBeRead) {
  const std::string good = folder.file("good.spv");
  ASSERT_EQ(passproof({"gen", "--size", "10", "-o", good}).code, 0);
  // Without its last instruction, a function has no end.
  const std::string bytes = readFile(good);
  const std::string cut = file("cut.spv", bytes.substr(0, bytes.size() - 4));
  const Json result =
      checkWith(std::string(kSmallDump), "for last; do :; done; cp " + cut + " $last").json();
  if (result.value("reason", "") == "validator-too-old")
    GTEST_SKIP() << "there is no current spirv-val";
  EXPECT_EQ(result["verdict"], "invalid");
  EXPECT_EQ(result["pass"], "emit");
}

TEST_F(Cli, ASavedDumpThatIsCutShortIsNotCalledRight) {
  const Outcome outcome =
      passproof({"check", "--json", file("a.txt", "### AFTER a:\nx\n###\n### AFTER b:\ny")});
  EXPECT_EQ(outcome.code, 3);
  EXPECT_EQ(outcome.json()["reason"], "missing-snapshot");
}

TEST_F(Cli, ExpectedWordsGoWithAnyCompiler) {
  const std::string sum = file("sum.ir", sumProgram());
  const std::string product = file("product.ir", programWith("  %r: u32 = mul %x, %y"));
  EXPECT_EQ(passproof({"check", sum, "--input", "2,3", "--expect", "5"}).code, 0);
  const Outcome wrongFromTheStart = passproof({"check", sum, "--input", "2,3", "--expect", "6"});
  EXPECT_EQ(wrongFromTheStart.code, 2);
  EXPECT_PRED2(contains, wrongFromTheStart.err, "before any pass");
  EXPECT_EQ(passproof({"check", sum, "--input", "2", "--expect", "5"}).code, 3);
  const Json pair =
      passproof({"check", sum, product, "--json", "--input", "20,30", "--expect", "50"}).json();
  EXPECT_EQ(pair["counterexample"]["after"]["0.1"], Json::array({600}));
}

} // namespace
} // namespace passproof::fuzz
