#include <algorithm>

#include <gtest/gtest.h>

#include "passproof/fuzz/campaign/campaign.h"
#include "passproof/fuzz/compilers/builtin/builtin.h"
#include "passproof/fuzz/support/process/child.h"
#include "passproof/fuzz/support/text.h"
#include "support.h"

namespace passproof::fuzz {
namespace {

using oracle::Verdict;

CheckSettings wrongWorker() {
  return {.compiler = {.exe = requireCompanion("wrong-worker")}};
}

Result checkSum(Checker& checker, const PassList& passes) {
  return checker.check("sum.ir", {Format::Ir, sumProgram()}, passes);
}

Result checkSum(const PassList& passes, std::optional<double> cpuSeconds = {}) {
  CheckSettings settings = wrongWorker();
  settings.cpuSeconds = cpuSeconds;
  Checker checker(settings);
  return checkSum(checker, passes);
}

TEST(Builtin, RightPassesAreProved) {
  const Result result = checkSum({"chatter", "commute", "lower", "emit"});
  EXPECT_EQ(result.verdict(), Verdict::Proved) << result.judgement.detail;
  EXPECT_EQ(result.steps.front().judgement.verdict, Verdict::Unchanged);
  EXPECT_EQ(result.steps.at(1).judgement.verdict, Verdict::Proved);
  EXPECT_EQ(result.steps.back().pass, "emit");
  EXPECT_EQ(result.steps.back().judgement.verdict, Verdict::Proved);
}

TEST(Builtin, EmitLeavesExportsOutAndMayNeedScalarLayout) {
  const std::string text = programWith("%p: ptr<u32, storage> = address @vectors, 1, 2\n"
                                       "%r: u32 = load %p") +
                           R"(
global @vectors: ptr<unsized<vec<u32, 3>>, storage> [binding(0, 2)]
func @extra(%a: u32) -> u32 [export] {
  return %a
})";
  const Result result = Checker({}).check("", {Format::Ir, text}, {"emit"});
  EXPECT_EQ(result.verdict(), Verdict::Proved) << result.judgement.detail;
  EXPECT_EQ(result.validator->settings.flags, PassList{"--scalar-block-layout"});
}

TEST(Builtin, AWrongResultIsAMismatchInItsStep) {
  const Result result = checkSum({"commute", "commute", "add-to-sub", "decline"});
  EXPECT_EQ(result.verdict(), Verdict::Mismatch);
  EXPECT_EQ(result.pass, "add-to-sub");
  EXPECT_EQ(result.step, 2U);
  EXPECT_EQ(result.plannedSteps, 4U);
  const oracle::Counterexample& example = result.judgement.counterexample.value();
  const std::vector<std::uint32_t>& input = example.input.at("0.0");
  EXPECT_EQ(example.before.at("0.1")[0].bits, input[0] + input[1]);
  EXPECT_EQ(example.after.at("0.1")[0].bits, input[0] - input[1]);
}

TEST(Builtin, AnUnearnedFlagIsNewUndefinedBehaviour) {
  EXPECT_EQ(checkSum({"assume-no-wrap"}).verdict(), Verdict::NewUb);
}

TEST(Builtin, AnIllTypedModuleIsInvalid) {
  const Result result = checkSum({"add-bool", "spin"});
  EXPECT_EQ(result.verdict(), Verdict::Invalid);
  EXPECT_EQ(result.pass, "add-bool");
}

TEST(Builtin, AFalseNoChangeIsInvalid) {
  const Result result = checkSum({"commute-in-secret"});
  EXPECT_EQ(result.verdict(), Verdict::Invalid);
  EXPECT_PRED2(contains, result.judgement.detail, "reported no change");
}

TEST(Builtin, AUseAfterFreeIsACrash) {
  if (!PASSPROOF_SANITIZE) GTEST_SKIP() << "the worker is not sanitized in this build";
  const Result result = checkSum({"commute", "use-after-free", "dce"});
  EXPECT_EQ(result.verdict(), Verdict::Crash);
  EXPECT_EQ(result.pass, "use-after-free");
  EXPECT_PRED2(contains, result.judgement.detail, "heap-use-after-free");
  EXPECT_PRED2(contains, result.log, "useAfterFree");
  EXPECT_PRED2(contains, checkSum({"free-wrongly"}).judgement.detail, "alloc-dealloc-mismatch");
}

TEST(Builtin, TheWorkerStartsAgainAfterACrash) {
  Checker checker(wrongWorker());
  const Result crash = checkSum(checker, {"fail-assertion"});
  EXPECT_EQ(crash.verdict(), Verdict::Crash);
  EXPECT_PRED2(contains, crash.judgement.detail, "module.funcs().empty()");
  EXPECT_EQ(checkSum(checker, {"commute"}).verdict(), Verdict::Proved);
}

TEST(Builtin, SpinningAndBlockingAreHangsAtFourTimesTheLimit) {
  for (const std::string pass : {"spin", "block"}) {
    const Result result = checkSum({"commute", pass}, 0.05);
    EXPECT_EQ(result.verdict(), Verdict::Hang);
    EXPECT_EQ(result.pass, pass);
    EXPECT_PRED2(contains, result.judgement.detail, "0.2 s");
  }
}

TEST(Builtin, PassesThatAreOnlySlowAreNoHang) {
  // Each passes the limit, and together they pass four times the limit.
  EXPECT_EQ(checkSum({"dawdle", "dawdle"}, 0.15).verdict(), Verdict::Unchanged);
}

TEST(Builtin, PassingTheMemoryLimitIsACrash) {
  CheckSettings settings = wrongWorker();
  settings.memoryMegabytes = 200;
  Checker checker(settings);
  const Result result = checkSum(checker, {"hoard"});
  EXPECT_EQ(result.verdict(), Verdict::Crash);
  EXPECT_PRED2(contains, result.judgement.detail, "200 MB");
}

TEST(Builtin, AnErrorFromAPassIsARejection) {
  const Result result = checkSum({"commute", "decline", "add-to-sub"});
  EXPECT_EQ(result.verdict(), Verdict::Rejected);
  EXPECT_EQ(result.pass, "decline");
  EXPECT_EQ(result.judgement.detail, "not today");
}

TEST(Builtin, APassThatTripsOverItsOwnBrokenControlFlowIsAtFault) {
  const Result result = checkSum({"tangle"});
  EXPECT_EQ(result.verdict(), Verdict::Invalid);
  EXPECT_PRED2(contains, result.judgement.detail, "not structured");
}

TEST(Builtin, RandomOrdersRepeatHoldOwnPassesAndEndInSpirv) {
  Builtin worker(requireCompanion("wrong-worker"));
  const PassList order = worker.choose({}, {.seed = 7});
  EXPECT_EQ(order, worker.choose({}, {.seed = 7}));
  EXPECT_NE(order, worker.choose({}, {.seed = 8}));
  EXPECT_EQ(std::count(order.begin(), order.end(), "add-to-sub"), 1);
  EXPECT_EQ(std::count(order.begin(), order.end(), "spin"), 0);
  EXPECT_EQ(PassList(order.end() - 2, order.end()), (PassList{"lower", "emit"}));
  EXPECT_EQ(worker.choose({"dce"}, {.seed = 7}), (PassList{"dce", "lower", "emit"}));
}

TEST(Builtin, SmallSamplesHaveFewPassesWhoseNeedsAreMetAndFavourOwnOnes) {
  Builtin worker(requireCompanion("wrong-worker"));
  std::map<std::string, int> drawn;
  for (std::uint64_t seed = 0; seed < 400; ++seed) {
    const PassList passes = worker.sample({}, {.seed = seed, .size = 16}).passes;
    EXPECT_LE(passes.size(), 11U);
    for (const std::string& pass : passes) ++drawn[pass];
    const auto place = [&](const char* pass) { return std::ranges::find(passes, pass); };
    if (place("lower-dispatch") == passes.end()) continue;
    EXPECT_LT(place("specialize"), place("lower-existentials"));
    EXPECT_LT(place("lower-existentials"), place("lower-associated-lookups"));
    EXPECT_LT(place("lower-associated-lookups"), place("lower-dispatch"));
  }
  for (const PassInfo& pass : worker.offered()) {
    if (pass.members.empty() && !pass.isOwn) EXPECT_GT(drawn[pass.name], 0) << pass.name;
  }
  EXPECT_GT(drawn["add-to-sub"], 400);
  EXPECT_EQ(drawn["spin"] + drawn["emit"], 0);
  EXPECT_EQ(worker.sample({"dce"}, {.seed = 1, .size = 16}).passes, PassList{"dce"});
  EXPECT_EQ(worker.sample({"dce"}, {.seed = 1}).passes, (PassList{"dce", "lower", "emit"}));
}

TEST(Builtin, ComparingTheEndsFirstStillBlamesTheStepAndCountsEach) {
  Checker checker({.compiler = {.exe = requireCompanion("wrong-worker")}});
  const Program sum{Format::Ir, sumProgram()};
  const Result right = checker.test("sum", sum, {"commute", "chatter", "commute"});
  ASSERT_EQ(right.steps.size(), 3U);
  EXPECT_TRUE(right.steps[0].changed && right.steps[0].bridged && !right.steps[1].changed);
  EXPECT_EQ(right.steps[0].judgement.verdict, Verdict::Tested);
  const Result wrong = checker.test("sum", sum, {"commute", "add-to-sub", "eliminate-phis", "dce"});
  EXPECT_EQ(wrong.verdict(), Verdict::Mismatch);
  EXPECT_EQ(wrong.pass, "add-to-sub");
  EXPECT_EQ(wrong.step, 1U);
}

TEST(Builtin, AnotherProgramIsNoWorker) {
  EXPECT_THROW(Builtin("/bin/true"), UsageError);
}

Captured runEngine(const std::string& name, const ScratchFolder& folder) {
  return capture(
      {requireCompanion(name), "-seed=1", "-runs=300", "-artifact_prefix=" + folder.path() + "/"},
      {}, {.cpuSeconds = 300});
}

TEST(Engine, PassesRightPassesAndNamesAWrongOne) {
  if (!findBeside("/proc/self/exe", "wrong-libfuzzer"))
    GTEST_SKIP() << "no libFuzzer in this build";
  const ScratchFolder folder;
  const Captured right = runEngine("passproof-libfuzzer", folder);
  EXPECT_TRUE(right.ending.succeeded()) << right.log;
  EXPECT_PRED2(contains, right.log, "cov: ");

  const Captured wrong = runEngine("wrong-libfuzzer", folder);
  EXPECT_FALSE(wrong.ending.succeeded());
  for (const char* part :
       {"passproof-ir 1", "\npasses: ", "  input ", "\nASSERTION FAILED: FuzzerHash="}) {
    EXPECT_PRED2(contains, wrong.log, part);
  }
  EXPECT_PRED2(contains, lineFrom(wrong.log, "ASSERTION FAILED: "), " in add-to-sub (add -> sub");
}

} // namespace
} // namespace passproof::fuzz
