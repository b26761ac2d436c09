#include <sys/wait.h>

#include <csignal>

#include <gtest/gtest.h>

#include "passproof/fuzz/support/process/child.h"
#include "passproof/fuzz/support/text.h"
#include "passproof/ir/error.h"
#include "support.h"

namespace passproof::fuzz {
namespace {

Captured runShell(const std::string& script, const Limits& limits = {}) {
  return capture({"/bin/sh", "-c", script}, {}, limits);
}

/// Waits a while for it. One that only awaits reaping has ended.
bool processEnds(const std::string& id) {
  for (int attempt = 0; attempt < 1000; ++attempt, usleep(10'000)) {
    try {
      if (contains(readFile("/proc/" + std::string(trim(id)) + "/stat"), ") Z ")) return true;
    } catch (const ir::Error&) {
      return true;
    }
  }
  return false;
}

TEST(Child, GivesItsStreamsAndExitCode) {
  const Captured run = runShell("echo out; echo err >&2; exit 3");
  EXPECT_EQ(run.output, "out\n");
  EXPECT_EQ(run.log, "err\n");
  EXPECT_EQ(run.ending.describe({}), "exited with status 3");
}

TEST(Child, GetsItsArgumentsUntouched) {
  EXPECT_EQ(capture({"/bin/echo", "$HOME; *", "a b"}).output, "$HOME; * a b\n");
}

TEST(Child, MayWriteBeforeItHasReadEverything) {
  const std::string text(3 << 20, 'x');
  EXPECT_TRUE(capture({"/bin/cat"}, text).output == text);
}

TEST(Child, NeedNotReadItsInput) {
  EXPECT_TRUE(capture({"/bin/true"}, std::string(3 << 20, 'x')).ending.succeeded());
}

TEST(Child, ThatCannotStartIsAnError) {
  EXPECT_THROW(capture({"/no/such/program"}), ir::Error);
}

TEST(Child, ReportsItsSignal) {
  EXPECT_EQ(runShell("kill -SEGV $$").ending.signal, SIGSEGV);
}

TEST(Child, IsChargedForItsChildrensTime) {
  EXPECT_EQ(runShell("(while :; do :; done) & wait", {.cpuSeconds = 0.1}).ending.excess,
            Excess::Cpu);
}

TEST(Child, CannotBlockForEver) {
  EXPECT_EQ(runShell("sleep 100", {.cpuSeconds = 0.1}).ending.excess, Excess::Blocked);
  EXPECT_EQ(runShell("exec sleep 100 >&- 2>&-", {.cpuSeconds = 0.1}).ending.excess,
            Excess::Blocked);
}

TEST(Child, CannotFloodEitherStream) {
  EXPECT_EQ(runShell("yes", {.outputBytes = 1 << 20}).ending.excess, Excess::Output);
  EXPECT_EQ(runShell("yes >&2", {.outputBytes = 1 << 20}).ending.excess, Excess::Output);
}

TEST(Child, TakesItsChildrenWithIt) {
  const Captured run = runShell("sleep 100 & echo $!");
  EXPECT_TRUE(run.ending.succeeded());
  EXPECT_TRUE(processEnds(run.output));
}

TEST(Child, EndsWithItsChildrenWhenThisProcessIsKilled) {
  const ScratchFolder folder;
  const pid_t parent = fork();
  if (parent == 0) {
    Child child({"/bin/sh", "-c", "sleep 100 & echo $!; wait"}, {});
    std::string id;
    child.read(id);
    writeFile(folder.file("id"), id);
    raise(SIGKILL);
  }
  waitpid(parent, nullptr, 0);
  EXPECT_TRUE(processEnds(readFile(folder.file("id"))));
}

TEST(Text, ShellWordsSurviveAShell) {
  for (const std::string word : {"plain/a.spv", "a b", "it's", "$HOME `x` \"q\" \\", "", "*\n~"}) {
    EXPECT_EQ(runShell("printf '[%s]' " + shellWord(word)).output, "[" + word + "]");
  }
}

TEST(Text, ControlCharactersAreSpeltOut) {
  EXPECT_EQ(printable("\xc3\xa9 \xff \xc2\x9b"), "\xc3\xa9 \\xff \\xc2\\x9b");
  EXPECT_EQ(printable(std::string("\xe2\x80") + "\xae"), "\\xe2\\x80\\xae");
  EXPECT_EQ(printable("a\x1b[2J\tb\r\n"), "a\\x1b[2J\tb\\x0d\n");
}

TEST(Child, MayOpenItsInputByName) {
  EXPECT_EQ(capture({"/bin/cat", "/dev/stdin"}, "text").output, "text");
}

} // namespace
} // namespace passproof::fuzz
