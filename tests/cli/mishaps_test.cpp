#include <csignal>
#include <thread>

#include "cli.h"
#include "passproof/fuzz/check/check.h"
#include "passproof/fuzz/compilers/builtin/builtin.h"
#include "passproof/fuzz/findings/folder.h"

namespace passproof::fuzz {
namespace {

class Mishaps : public Cli {
protected:
  /// Every program hits one fault.
  [[nodiscard]] Words campaign(const std::string& count) const {
    return {program(), "fuzz", "--count",        count,    "--seed", "1", "--exe",
            wrong,     "-p",   "fail-assertion", "--json", "--out",  out};
  }

  void expectWholeFinding() const {
    const std::vector<std::string> findings = findingsIn(out);
    ASSERT_EQ(findings.size(), 1U);
    EXPECT_PRED2(contains, readFile(findings[0] + "/report.md"), "To reproduce");
    EXPECT_EQ(passproof({"repro", findings[0], "--exe", wrong}).code, 1);
  }

  std::string wrong = requireCompanion("wrong-worker");
  std::string out = folder.file("out");
};

TEST_F(Mishaps, AFindingThatWasPrintedIsWholeAfterCtrlCAndAfterKill) {
  for (const bool isKilled : {true, false}) {
    std::string printed;
    {
      // Its destructor kills it.
      Child child(campaign("1000000"), {.cpuSeconds = 300});
      while (!contains(printed, "\n")) ASSERT_TRUE(child.read(printed));
      if (!isKilled) {
        Child::stopAll(std::array{&child}, std::chrono::seconds(3));
        EXPECT_EQ(child.ending().exitCode, 1);
      }
    }
    expectWholeFinding();
  }
}

TEST_F(Mishaps, CtrlCEndsAWaitForStandardInput) {
  // Blocked from the start, the signal is deferred however early it comes.
  Child child({"/usr/bin/env", "--block-signal=INT", "/bin/bash", "-c",
               R"(echo started; exec "$0" check -)", program()},
              {});
  std::string printed;
  ASSERT_TRUE(child.read(printed));
  Child::stopAll(std::array{&child}, std::chrono::seconds(3));
  EXPECT_EQ(child.ending().exitCode, 130);
}

TEST_F(Mishaps, TwoCampaignsShareAFolderAndCountEveryHit) {
  std::thread other([this] { EXPECT_EQ(execute(campaign("3")).code, 1); });
  EXPECT_EQ(execute(campaign("4")).code, 1);
  other.join();
  expectWholeFinding();
  EXPECT_EQ(loadFinding(findingsIn(out).at(0)).count, 7U);
}

TEST_F(Mishaps, AFullDiskLeavesOldFindingsWholeAndNoHalfOfANewOne) {
  Words starved = campaign("2");
  starved.insert(starved.begin(), {"/bin/sh", "-c", R"(ulimit -f 0; exec "$@")", "sh"});
  const Outcome first = execute(starved);
  EXPECT_EQ(first.code, 1);
  EXPECT_EQ(first.lines().back()["programs"], 2);
  EXPECT_PRED2(contains, first.err, "was not saved");
  EXPECT_EQ(filesUnder(out), Words());

  ASSERT_EQ(execute(campaign("1")).code, 1);
  EXPECT_EQ(execute(starved).code, 1);
  expectWholeFinding();
}

TEST_F(Mishaps, AWorkerThatIsKilledBetweenProgramsIsNoFault) {
  const std::string id = folder.file("id");
  Builtin compiler(writeScript(folder, "worker", "echo $$ > " + id + "; exec " + shellWord(wrong)));
  const auto killWorker = [&] { ASSERT_EQ(kill(std::stoi(readFile(id)), SIGKILL), 0); };
  const PassList order = compiler.choose({}, {.seed = 1});
  killWorker();
  EXPECT_EQ(compiler.choose({}, {.seed = 1}), order);
  killWorker();
  EXPECT_FALSE(compilePatiently(compiler, {Format::Ir, sumProgram()}, {"dce"}, {}).failure);
}

TEST_F(Mishaps, ACampaignWhoseCompilerVanishesEndsWithItsSummary) {
  const std::string script = writeScript(folder, "tool", R"(rm "$0"; cat "$1")");
  const Outcome outcome = passproof({"fuzz", "--count", "5", "--json", "--out", out, "--compiler",
                                     "command", "--", script, "{in.ir}"});
  EXPECT_EQ(outcome.code, 2);
  EXPECT_EQ(outcome.json()["programs"], 1);
}

TEST_F(Mishaps, ACompilerThatCannotStartHasNotCrashed) {
  const std::string broken = writeScript(folder, "broken", "exec ./not-built-yet");
  const Outcome checked = passproof({"check", caseFile("smin-on-uint"), "--exe", broken});
  EXPECT_EQ(checked.code, 2);
  EXPECT_PRED2(contains, checked.err, "not-built-yet");
  const std::string crash = PASSPROOF_SOURCE_DIR "/corpus/spirv-opt-faults/peeling-crash";
  EXPECT_EQ(passproof({"repro", crash, "--exe", broken}).code, 125);
}

} // namespace
} // namespace passproof::fuzz
