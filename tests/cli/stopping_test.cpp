#include <sys/stat.h>

#include <csignal>
#include <filesystem>

#include "../fuzz/slow.h"
#include "cli.h"

namespace passproof::fuzz {
namespace {

/// Left alone, each run here would take many minutes. The machine may be busy, so the tests ask
/// only that it ends well before that.
class Stopping : public Cli {
protected:
  static constexpr double kPatience = 40;

  void SetUp() override { makeFolder(scratch); }

  [[nodiscard]] Captured run(const Words& launcher, const Words& arguments) const {
    Words command = {"/usr/bin/env", "TMPDIR=" + scratch};
    command.insert(command.end(), launcher.begin(), launcher.end());
    command.push_back(program());
    command.insert(command.end(), arguments.begin(), arguments.end());
    Captured captured = capture(command, {}, {.cpuSeconds = kPatience, .memoryMegabytes = 8192});
    EXPECT_FALSE(captured.ending.excess) << join(arguments, " ");
    EXPECT_TRUE(std::filesystem::is_empty(scratch)) << join(arguments, " ");
    return captured;
  }

  [[nodiscard]] Outcome finished(const Words& arguments) const {
    const Captured captured = run({}, arguments);
    return {.code = captured.ending.exitCode, .out = captured.output, .err = captured.log};
  }

  /// The signal comes once the process has used a second of CPU time, and so is deep in its work.
  [[nodiscard]] Captured signalled(const std::string& signal, const Words& arguments) const {
    const std::string wait = "(while [ $(awk '{print $14 + $15}' /proc/$$/stat) -lt 100 ]; do "
                             "sleep 0.1; done; kill -" +
                             signal + " $$) & exec \"$@\"";
    return run({"/bin/sh", "-c", wait, "sh"}, arguments);
  }

  [[nodiscard]] std::string stuckOptimizer(const std::string& stuck) const {
    return writeScript(folder, "spirv-opt", "[ \"$1\" = --version ] && exit\n" + stuck);
  }

  std::string scratch = folder.file("tmp");
  std::string out = folder.file("out");
  std::string budget = std::to_string(kEndlessBudget);
  std::string plain = file("plain.ir", plainIdentity());
  std::string slow = file("slow.ir", slowIdentity());
};

TEST_F(Stopping, ASignalEndsAProof) {
  for (const char* signal : {"INT", "TERM"}) {
    const Captured ended =
        signalled(signal, {"check", plain, slow, "--solver-budget", budget, "--max-time", "9999"});
    EXPECT_EQ(ended.ending.exitCode, 130) << signal;
    EXPECT_EQ(ended.output, "");
  }
}

TEST_F(Stopping, AGateSumsUpAfterASignalInTheLinkedValidator) {
  const std::string nested = file("nested.spvasm", deeplyNested());
  for (const char* jobs : {"1", "2"}) {
    const Captured ended = signalled("TERM", {"gate", "--compiler", "spirv-opt", "--exe", "linked",
                                              "-p", "ccp", "--corpus", nested, "--jobs", jobs,
                                              "--max-time", "9999", "--json", "--out", out});
    EXPECT_EQ(ended.ending.exitCode, 130);
    EXPECT_PRED2(contains, ended.output, "\"summary\"");
  }
}

TEST_F(Stopping, ACommandThatHasNothingToSumUpLeavesNoScratchFolder) {
  const std::string slangc =
      writeScript(folder, "slangc",
                  "case \"$*\" in *.slang*) kill -TERM $PPID; sleep 1000;; *) echo 2026.1;; esac");
  const std::string source = file("a.slang", "[numthreads(1, 1, 1)] void main() {}\n");
  EXPECT_EQ(run({}, {"run", source, "--exe", slangc}).ending.signal, SIGTERM);
}

TEST_F(Stopping, ASignalEndsAWaitThatNothingPolls) {
  // Opening a pipe waits for a writer. The first file is there to say that checking has begun.
  const std::string pipe = folder.file("pipe");
  ASSERT_EQ(mkfifo(pipe.c_str(), 0600), 0);
  const std::string first = folder.file("first");
  ASSERT_EQ(mkfifo(first.c_str(), 0600), 0);
  const std::string wait = fmt::format("(cat {} >{}; sleep 1; kill -TERM $$) & exec \"$@\"",
                                       shellWord(plain), shellWord(first));
  EXPECT_EQ(run({"/bin/sh", "-c", wait, "sh"}, {"check", first, pipe}).ending.exitCode, 130);
}

TEST_F(Stopping, TimeAbandonsAProgramAndTheBookmarkStaysBeforeIt) {
  for (const char* jobs : {"1", "2"}) {
    const std::string corpus = folder.file(std::string("corpus") + jobs);
    const Outcome outcome = finished({"fuzz",
                                      "--time",
                                      "2",
                                      "--seed",
                                      "1",
                                      "--jobs",
                                      jobs,
                                      "--compiler",
                                      "spirv-opt",
                                      "-p",
                                      "ccp",
                                      "--exe",
                                      stuckOptimizer("sleep 1000"),
                                      "--timeout",
                                      "1000",
                                      "--corpus",
                                      corpus,
                                      "--out",
                                      out,
                                      "--json"});
    EXPECT_EQ(outcome.code, 3);
    EXPECT_EQ(outcome.json()["programs"], 0);
    EXPECT_TRUE(outcome.json()["findings"].empty());
    for (const std::string& bookmark : filesUnder(corpus)) {
      EXPECT_FALSE(readFile(bookmark).ends_with(" 1\n"));
    }
  }
}

TEST_F(Stopping, MaxTimeLeavesASlowProofTested) {
  const Outcome outcome =
      finished({"check", plain, slow, "--solver-budget", budget, "--max-time", "1", "--json"});
  EXPECT_EQ(outcome.code, 0);
  EXPECT_EQ(outcome.json()["verdict"], "tested");
  EXPECT_EQ(outcome.json()["reason"], "max-time");
}

TEST_F(Stopping, MaxTimeBoundsEitherValidatorAndCostsOnlyThatFile) {
  makeFolder(folder.file("in"));
  const std::string nested = file("in/a.spvasm", deeplyNested());
  const Outcome pair = finished({"check", nested, nested, "--max-time", "1"});
  EXPECT_EQ(pair.code, 3);
  EXPECT_TRUE(pair.out.starts_with("undecided: ")) << pair.out;

  writeFile(folder.file("in/b.spvasm"), readFile(caseFile("fmul-zero")));
  const Outcome both =
      finished({"check", folder.file("in"), "--exe", "linked", "-p", "strip-debug", "--jobs", "1",
                "--max-time", "2", "--allow", "undecided", "--json"});
  EXPECT_EQ(both.code, 0) << both.out;
  EXPECT_EQ(both.lines().at(0)["verdict"], "undecided");
  EXPECT_NE(both.lines().at(1)["verdict"], "undecided");
}

TEST_F(Stopping, MaxTimeDoesNotCallASlowCompilerAHang) {
  for (const char* stuck : {"sleep 1000", "while :; do :; done"}) {
    const Outcome outcome =
        finished({"check", caseFile("fmul-zero"), "--exe", stuckOptimizer(stuck), "--timeout",
                  "1000", "--max-time", "0.5", "--json"});
    EXPECT_EQ(outcome.code, 3);
    EXPECT_EQ(outcome.json()["verdict"], "undecided");
  }
}

} // namespace
} // namespace passproof::fuzz
