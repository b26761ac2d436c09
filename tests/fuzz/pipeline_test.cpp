#include <fmt/core.h>
#include <gtest/gtest.h>

#include "passproof/fuzz/campaign/campaign.h"
#include "passproof/fuzz/check/exit_codes.h"
#include "passproof/fuzz/check/pipeline.h"
#include "passproof/fuzz/support/text.h"
#include "passproof/ir/spirv/assembly.h"
#include "support.h"

namespace passproof::fuzz {
namespace {

using oracle::Verdict;

Snapshot made(const std::string& pass, const std::string& text) {
  return {.pass = pass, .state = Snapshot::State::Changed, .program = {Format::Ir, text}};
}

Snapshot computing(const std::string& pass, const std::string& expression) {
  return made(pass, programWith("%r: u32 = " + expression));
}

Snapshot lost(const std::string& pass) {
  return {.pass = pass, .state = Snapshot::State::Missing};
}

Failure crashIn(const std::string& pass) {
  return {.pass = pass, .judgement = {.verdict = Verdict::Crash}};
}

Result judged(const Compilation& compilation, const std::string& text = sumProgram()) {
  const SpirvTools tools;
  Reader reader(tools, {});
  oracle::Oracle oracle;
  const Program input{Format::Ir, text};
  return judgePipeline(input, reader.readFirst(input, ""), compilation, reader, oracle);
}

TEST(Pipeline, TheFirstFaultIsItsVerdict) {
  const Result result = judged(
      {.snapshots = {{.pass = "a"}, computing("b", "sub %x, %y"), computing("c", "mul %x, %y")},
       .failure = crashIn("d")});
  EXPECT_EQ(result.verdict(), Verdict::Mismatch);
  EXPECT_EQ(result.pass, "b");
  EXPECT_EQ(result.step, 1U);
  EXPECT_EQ(result.before->bytes, sumProgram());
}

TEST(Pipeline, UnreadableSnapshotsAreBridgedButNotPassed) {
  const Result result =
      judged({.snapshots = {lost("a"), made("b", "garbled"), computing("c", "add %y, %x")}});
  EXPECT_EQ(result.verdict(), Verdict::Unsupported);
  EXPECT_EQ(result.steps.at(0).judgement.reason, oracle::Reason::MissingSnapshot);
  EXPECT_EQ(result.steps.at(1).judgement.reason, oracle::Reason::UnreadableSnapshot);
  EXPECT_EQ(result.steps.at(2).judgement.verdict, Verdict::Proved);
  for (const Step& step : result.steps) EXPECT_TRUE(step.bridged);
}

TEST(Pipeline, AFaultAcrossABridgeNamesEveryPassOnIt) {
  const Result result = judged({.snapshots = {computing("a", "add %y, %x"),
                                              made("b", "garbled"),
                                              {.pass = "c"},
                                              computing("d", "sub %x, %y")}});
  EXPECT_EQ(result.verdict(), Verdict::Mismatch);
  EXPECT_EQ(result.pass, "b,d");
  EXPECT_EQ(result.step, 3U);
}

TEST(Pipeline, AnUnreadableEndIsTheWeakestStep) {
  const Result result = judged({.snapshots = {computing("a", "add %y, %x"), made("b", "garbled")}});
  EXPECT_EQ(result.verdict(), Verdict::Unsupported);
  EXPECT_EQ(result.pass, "b");
  EXPECT_EQ(result.judgement.reason, oracle::Reason::UnreadableSnapshot);
}

TEST(Pipeline, AnInvalidSnapshotIsBlamedBeforeALaterCrash) {
  const Result result =
      judged({.snapshots = {computing("a", "add %x, true")}, .failure = crashIn("b")});
  EXPECT_EQ(result.verdict(), Verdict::Invalid);
  EXPECT_EQ(result.pass, "a");
  EXPECT_EQ(judged({.snapshots = {lost("a")}, .failure = crashIn("b")}).pass, "a,b");
}

TEST(Pipeline, AnExternalValidatorSeesEverySnapshot) {
  const ScratchFolder folder;
  writeScript(folder, "spirv-as", "exec " + shellWord(requireProgram("spirv-as")) + " \"$@\"");
  writeScript(folder, "spirv-val",
              "[ \"$1\" = --version ] && { echo 'SPIRV-Tools 2099.1'; exit; }\necho >>\"$0.runs\"\n"
              "grep -q banned || exit 0\necho 'error: a new rule' >&2; exit 1");
  const SpirvTools tools = SpirvTools::forOptimizer(folder.file("spirv-opt"), "2099.1");
  const std::string text = readFile(caseFile("fmul-zero"));
  const auto naming = [&](const std::string& name) {
    std::string named = text;
    named.insert(named.find("OpDecorate"), "OpSource Slang 1\nOpName %main \"" + name + "\"\n");
    return Snapshot{name, Snapshot::State::Changed, {Format::SpirvAssembly, named}};
  };
  const auto judge = [&](const Compilation& compilation) {
    const Program input{Format::Spirv, ir::spirv::bytesFromWords(ir::spirv::assemble(text))};
    Reader reader(tools, {});
    oracle::Oracle oracle;
    return judgePipeline(input, reader.readFirst(input, ""), compilation, reader, oracle);
  };
  EXPECT_EQ(judge({.snapshots = {naming("a"), naming("b"), naming("c")}}).verdict(),
            Verdict::Proved);
  EXPECT_EQ(readFile(folder.file("spirv-val.runs")).size(), 4U);
  for (const Compilation& compilation :
       {Compilation{.snapshots = {naming("a"), naming("banned"), naming("c")}},
        Compilation{.snapshots = {naming("a"), naming("banned"), naming("banned too")}},
        Compilation{.snapshots = {naming("a"), naming("banned"), naming("c")},
                    .failure = crashIn("d")}}) {
    const Result result = judge(compilation);
    EXPECT_EQ(result.verdict(), Verdict::Invalid);
    EXPECT_EQ(result.pass, "banned");
    EXPECT_EQ(result.steps.size(), 2U);
  }
}

TEST(Pipeline, APassThatIsMeantToChangeMeaningIsNoFault) {
  Snapshot freeze = computing("freeze", "add %x, 7");
  freeze.changesMeaning = true;
  const Result result =
      judged({.snapshots = {freeze, computing("b", "add 7, %x"), computing("c", "add %x, 7")}});
  EXPECT_EQ(result.verdict(), Verdict::Unsupported);
  EXPECT_EQ(result.judgement.reason, oracle::Reason::ChangesMeaning);
  EXPECT_EQ(result.steps.at(1).judgement.verdict, Verdict::Proved);
}

TEST(Pipeline, SmallDriftsAddUpToAFault) {
  const auto scaledBy = [](std::uint32_t ulps) {
    return programWith(fmt::format("%f: f32 = utof inexact %x\n"
                                   "%g: f32 = fdiv inexact %f, f32({:#x})\n"
                                   "%r: u32 = bitcast %g",
                                   0x3fc00000 + ulps));
  };
  Compilation compilation;
  for (std::uint32_t ulps = 1; ulps <= 24; ++ulps) {
    compilation.snapshots.push_back(made("nudge", scaledBy(ulps)));
  }
  const Result result = judged(compilation, scaledBy(0));
  EXPECT_EQ(result.verdict(), Verdict::Mismatch) << result.judgement.detail;
  EXPECT_EQ(result.steps.back().pass, "end-to-end");
}

TEST(Policy, AnAllowedStepDoesNotHideAnother) {
  const Result result{.judgement = {.verdict = Verdict::Unsupported},
                      .steps = {{.judgement = {.verdict = Verdict::Tested}},
                                {.judgement = {.verdict = Verdict::Unsupported}}}};
  EXPECT_EQ(Policy().exitCode(result), 3);
  EXPECT_EQ((Policy{.allowed = {Verdict::Unsupported}}.exitCode(result)), 0);
  EXPECT_EQ((Policy{.requireProof = true, .allowed = {Verdict::Unsupported}}.exitCode(result)), 3);
}

TEST(Tally, CountsStepsButSharesOfPrograms) {
  Tally tally;
  tally.add(judged({.snapshots = {computing("a", "add %y, %x"), computing("a", "add %x, %y")}}));
  tally.add(judged({.snapshots = {{.pass = "a"}}}));
  EXPECT_EQ(tally.verdicts, (VerdictCounts{{Verdict::Unchanged, 1}, {Verdict::Proved, 2}}));
  EXPECT_EQ(tally.passes.at("a").programsGiven, 2U);
  EXPECT_EQ(tally.passes.at("a").programsChanged, 1U);
}

} // namespace
} // namespace passproof::fuzz
