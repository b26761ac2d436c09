#include <fcntl.h>
#include <sys/file.h>

#include <gtest/gtest.h>

#include "passproof/fuzz/check/checker.h"
#include "passproof/fuzz/check/exit_codes.h"
#include "passproof/fuzz/check/pipeline.h"
#include "passproof/fuzz/support/files/lock.h"
#include "passproof/fuzz/support/process/interrupt.h"
#include "passproof/ir/text.h"
#include "passproof/ir/time_limit.h"
#include "passproof/ir/verify.h"
#include "slow.h"

namespace passproof::fuzz {
namespace {

using oracle::Verdict;

/// Each program is one step, named by its number.
Result judgedWithin(double seconds, const std::vector<std::string>& programs,
                    std::optional<Failure> failure = {}) {
  Compilation compilation{.failure = std::move(failure)};
  for (const std::string& text : programs) {
    compilation.snapshots.push_back({std::to_string(compilation.snapshots.size()),
                                     Snapshot::State::Changed,
                                     {Format::Ir, text}});
  }
  const SpirvTools tools;
  Reader reader(tools, {});
  oracle::Oracle oracle({.prover = {.solverBudget = kEndlessBudget}});
  const Program input{Format::Ir, plainIdentity()};
  Reading first = reader.readFirst(input, "");
  const ir::TimeLimit limit(seconds);
  return judgePipeline(input, std::move(first), compilation, reader, oracle);
}

TEST(TimeLimit, ASlowProofLeavesItsStepTestedAndTheNextProved) {
  const Result result = judgedWithin(2, {slowIdentity(), slowIdentity("add %s, 0")});
  EXPECT_EQ(result.verdict(), Verdict::Tested) << result.judgement.detail;
  EXPECT_EQ(result.judgement.reason, oracle::Reason::MaxTime);
  EXPECT_GE(result.judgement.inputsTried, 64U);
  EXPECT_EQ(result.steps.at(1).judgement.verdict, Verdict::Proved);
}

TEST(TimeLimit, SlowProofsDoNotHideALaterFault) {
  const Result result =
      judgedWithin(2, {slowIdentity(), plainIdentity(), slowIdentity(), slowIdentity("add %s, 1")});
  EXPECT_EQ(result.verdict(), Verdict::Mismatch);
  EXPECT_EQ(result.pass, "3");
  EXPECT_TRUE(result.ranOutOfTime());
}

TEST(TimeLimit, AStepThatWasNeverRunIsUndecided) {
  const Result result = judgedWithin(0, {programWith("%r: u32 = add %x, 0"), sumProgram()});
  EXPECT_EQ(result.verdict(), Verdict::Undecided);
  for (const Step& step : result.steps) EXPECT_EQ(step.judgement.verdict, Verdict::Undecided);
  EXPECT_EQ(Policy().exitCode(result), 3);
  EXPECT_EQ((Policy{.allowed = {Verdict::Undecided}}.exitCode(result)), 0);
}

TEST(TimeLimit, ACrashThatHasHappenedIsStillAFault) {
  const Result result = judgedWithin(
      0, {sumProgram()}, Failure{.pass = "last", .judgement = {.verdict = Verdict::Crash}});
  EXPECT_EQ(result.verdict(), Verdict::Crash);
  EXPECT_EQ(result.pass, "0,last");
}

TEST(TimeLimit, TheInterpreterAndTheReadersHeedIt) {
  const ir::Module endless = ir::parse(programWith(R"(
  loop ^head(0), merge ^done, continue ^next
^head(%i: u32):
  %more: bool = ne %i, 4000000000
  if %more, ^body, ^done, merge ^body
^body:
  br ^next
^next:
  %j: u32 = add %i, 1
  br ^head(%j)
^done:
  %r: u32 = add %i, %x)"));
  ir::verify(endless);
  std::string body;
  for (int line = 0; line < 200'000; ++line) body += fmt::format("%v{}: u32 = add %x, %y\n", line);
  const ir::TimeLimit limit(0);
  EXPECT_EQ(oracle::Oracle().test(endless, endless).verdict, Verdict::Undecided);
  EXPECT_THROW(ir::parse(programWith(body + "%r: u32 = add %x, %y")), ir::OutOfTime);
}

TEST(TimeLimit, AWorkerThatWasStoppedIsReplaced) {
  Checker checker(
      {.compiler = {.exe = requireCompanion("wrong-worker")}, .cpuSeconds = 1000, .maxSeconds = 1});
  const Program program{Format::Ir, sumProgram()};
  EXPECT_EQ(checker.check("first", program, {"spin"}).verdict(), Verdict::Undecided);
  EXPECT_EQ(checker.check("second", program, {"commute"}).verdict(), Verdict::Proved);
}

TEST(Lock, IsNotWaitedForOnceTheRunIsOver) {
  const ScratchFolder folder;
  const Descriptor holder(open(folder.path().c_str(), O_RDONLY | O_CLOEXEC));
  const Descriptor waiter(open(folder.path().c_str(), O_RDONLY | O_CLOEXEC));
  ASSERT_TRUE(waitForLock(holder));
  const AbandonWhen over([] { return true; });
  EXPECT_FALSE(waitForLock(waiter));
  flock(holder.number(), LOCK_UN);
  EXPECT_TRUE(waitForLock(waiter));
}

} // namespace
} // namespace passproof::fuzz
