#include "passproof/oracle/tester/builtins.h"
#include "support.h"

namespace passproof::oracle::tests {
namespace {

const std::string kSum = "%r: u32 = add %x, %y";

std::string replaced(std::string text, const std::string& old, const std::string& replacement) {
  return text.replace(text.find(old), old.size(), replacement);
}

/// Counts `%i` up from 0 by `stride` until it is `limit`, and gives that.
std::string countingLoop(const std::string& type, const std::string& stride,
                         const std::string& limit) {
  return fmt::format(R"(
  %limit: {0} = uconvert {2}
  loop ^head(0{0}), merge ^done, continue ^next
^head(%i: {0}):
  %more: bool = ne %i, %limit
  if %more, ^next, ^done, merge ^never
^never:
  unreachable
^next:
  %i1: {0} = add %i, {1}{0}
  br ^head(%i1)
^done:
  %r: u32 = uconvert %i)",
                     type, stride, limit);
}

TEST(Verdicts, HaveNames) {
  EXPECT_EQ(nameOf(Verdict::NewUb), "new-ub");
  EXPECT_EQ(findVerdict("vacuous"), Verdict::Vacuous);
  EXPECT_EQ(findVerdict("fine"), std::nullopt);
}

TEST(Oracle, SaysHowManyInputsAgreed) {
  const Judgement judgement = testModules(shader(kSum), shader("%r: u32 = add %y, %x"));
  EXPECT_EQ(judgement.verdict, Verdict::Tested);
  EXPECT_EQ(judgement.reason, Reason::NoProve);
  EXPECT_EQ(judgement.entry, "main");
  EXPECT_EQ(judgement.inputsTried, 64U);
}

TEST(Oracle, ShrinksACounterexample) {
  const Judgement judgement = testModules(shader(kSum), shader("%r: u32 = or %x, %y"));
  ASSERT_EQ(judgement.verdict, Verdict::Mismatch);
  const Counterexample& example = *judgement.counterexample;
  const std::uint32_t x = example.input.at("0.0").at(0);
  EXPECT_EQ(example.input, (Input{{"0.0", {x, x}}, {"0.1", {0}}}));
  EXPECT_LE(x, 4U);
  EXPECT_EQ(example.before, (Output{{"0.1", {{2 * x}}}}));
  EXPECT_EQ(example.after, (Output{{"0.1", {{x}}}}));
  EXPECT_EQ(judgement.detail,
            fmt::format("word 0 of buffer 0.1 is {} before and {} after", 2 * x, x));
}

TEST(Oracle, TriesTheModulesOwnConstants) {
  EXPECT_EQ(testShaders("%c: bool = ult %x, 123456789\n%r: u32 = select %c, 7, 9",
                        "%c: bool = ule %x, 123456789\n%r: u32 = select %c, 7, 9"),
            "mismatch");
}

TEST(Oracle, SeesADroppedStoreOfZero) {
  const std::string before = shader("%r: u32 = and %x, 0");
  EXPECT_EQ(testModules(before, replaced(before, "store %pr, %r", "")).verdict, Verdict::Mismatch);
}

TEST(Oracle, LengthensBuffersUntilBeforeIsDefined) {
  const std::string far = "%p: ptr<u32, storage> = address @in, 5000\n%z: u32 = load %p\n";
  EXPECT_EQ(testShaders(far + "%r: u32 = add %z, 1", far + "%r: u32 = or %z, 1"), "mismatch");
}

TEST(Oracle, UndefinedBehaviourMayBeRemovedButNotAdded) {
  const std::string divides = "%q: u32 = udiv 1, %y\n" + kSum;
  EXPECT_EQ(testShaders(divides, kSum), "tested");
  const Judgement judgement = testModules(shader(kSum), shader(divides));
  ASSERT_EQ(judgement.verdict, Verdict::NewUb);
  EXPECT_TRUE(judgement.counterexample->afterUb.starts_with("division by zero at "));
  EXPECT_NE(judgement.counterexample->afterUb.find("udiv"), std::string::npos);
  EXPECT_EQ(testShaders(kSum, "%q: u32 = udiv 1, %y\n%r: u32 = add %x, 1"), "mismatch");
}

TEST(Oracle, AnAddressOutOfRangeIsAFaultOnlyWithAnAccess) {
  const std::string address = "%p: ptr<u32, storage> = address @in, 2\n";
  EXPECT_EQ(testShaders(kSum, address + kSum), "tested");
  EXPECT_EQ(testShaders(kSum, address + "%z: u32 = load %p\n" + kSum), "new-ub");
}

TEST(Oracle, AnAfterThatDoesNotEndIsNewUb) {
  const auto detailFor = [](const std::string& type) {
    const Judgement judgement =
        testModules(shader(countingLoop(type, "1", "3")), shader(countingLoop(type, "2", "3")));
    EXPECT_EQ(judgement.verdict, Verdict::NewUb);
    return judgement.detail;
  };
  EXPECT_TRUE(detailFor("u8").starts_with("does not end: it repeats a state"));
  EXPECT_TRUE(detailFor("u64").starts_with("does not end: it never leaves a loop"));
  EXPECT_EQ(testShaders("%r: u32 = add 5000, 0", countingLoop("u32", "1", "5000")), "tested");
}

TEST(Oracle, DiscardsAndCountsRunsOutOfFuel) {
  const Judgement judgement =
      testModules(shader(countingLoop("u32", "1", "%x")), shader("%r: u32 = add %x, 0"));
  EXPECT_EQ(judgement.verdict, Verdict::Tested);
  EXPECT_EQ(judgement.inputsTried, 64U);
  EXPECT_NE(judgement.detail.find("out of fuel"), std::string::npos);
  EXPECT_EQ(testShaders(countingLoop("u32", "1", "100000"), "%r: u32 = add 1, 0"), "mismatch");
}

TEST(Oracle, IsVacuousWhenBeforeDefinesNothing) {
  const auto reasonFor = [](const std::string& body) {
    const ir::Module module = moduleOf(shader(body));
    const Judgement judgement = Oracle().compare(module, module);
    EXPECT_EQ(judgement.verdict, Verdict::Vacuous);
    return nameOf(judgement.reason);
  };
  EXPECT_EQ(reasonFor("%r: u32 = udiv %x, 0"), "always-undefined");
  EXPECT_EQ(reasonFor("%r: u32 = shl %x, 33"), "undefined-outputs");
  EXPECT_EQ(reasonFor(countingLoop("u8", "2", "3")), "out-of-fuel");
  EXPECT_EQ(testModules("", "").reason, Reason::NoEntry);
  EXPECT_EQ(
      testModules(shader("%r: u32 = shl 1, %x"), shader("%r: u32 = shl 1, %x")).undefinedOutputs,
      1U);
}

TEST(Oracle, SaysSoWhenItIsGivenNoInputToTry) {
  const ir::Module module = moduleOf(shader("%r: u32 = add %x, %y"));
  const Judgement judgement = Oracle({.prove = false, .inputs = 0}).compare(module, module);
  EXPECT_EQ(judgement.verdict, Verdict::Vacuous);
  EXPECT_EQ(judgement.reason, Reason::NotRun);
}

TEST(Oracle, VolatileAccessesKeepTheirOrder) {
  const std::string first = "%a: u32 = load volatile %px\n";
  const std::string second = "%b: u32 = load volatile %py\n";
  EXPECT_EQ(testShaders(first + second + kSum, first + second + kSum), "tested");
  EXPECT_EQ(testShaders(first + second + kSum, second + first + kSum), "mismatch");
  EXPECT_EQ(testShaders(first + kSum, kSum), "mismatch");
}

TEST(Oracle, AVolatileLoadAtAnUndefinedIndexMayBeAtAny) {
  const auto loadingAt = [](const std::string& index) {
    return shader(
        "%i: u32 = and " + index +
            ", 1\n%p: ptr<u32, storage> = address @pair, %i\n%a: u32 = load volatile %p\n" + kSum,
        "global @pair: ptr<array<u32, 2>, storage> [binding(3, 4)]");
  };
  EXPECT_FALSE(isFault(testModules(loadingAt("undef<u32>"), loadingAt("1")).verdict));
  EXPECT_EQ(testModules(loadingAt("0"), loadingAt("1")).verdict, Verdict::Mismatch);
}

TEST(Oracle, AFaultThatNeedsANegativeRemainderSaysSo) {
  const auto mentionsIt = [](const std::string& after) {
    const Judgement judgement = testModules(shader("%r: u32 = srem %x, 4"), shader(after));
    EXPECT_EQ(judgement.verdict, Verdict::Mismatch);
    return judgement.detail.find("maintenance8") != std::string::npos;
  };
  EXPECT_TRUE(mentionsIt("%r: u32 = and %x, 3"));
  EXPECT_FALSE(mentionsIt("%r: u32 = and %x, 1"));
}

TEST(Oracle, BuffersMayComeAndGoUnlessWritten) {
  const std::string extra = "global @extra: ptr<u32, storage> [binding(3, 4)]";
  const std::string writes = shader("store @extra, 1\n" + kSum, extra);
  EXPECT_EQ(testModules(shader(kSum, extra), shader(kSum)).verdict, Verdict::Tested);
  EXPECT_EQ(testModules(shader(kSum), shader(kSum, extra)).verdict, Verdict::Tested);
  EXPECT_EQ(testModules(shader(kSum), writes).detail,
            "word 0 of buffer 3.4 is 0 before and 1 after");
  EXPECT_EQ(testModules(writes, shader(kSum)).detail,
            "word 0 of buffer 3.4 is 1 before and 0 after");
}

TEST(Oracle, AWriteToAReadOnlyBufferIsUndefinedBehaviour) {
  const std::string writes = shader("store %px, 9\n" + kSum);
  const Judgement added = testModules(shader(kSum), writes);
  EXPECT_EQ(added.verdict, Verdict::NewUb);
  EXPECT_TRUE(added.detail.starts_with("a store to a readonly buffer")) << added.detail;
  // It is no output, so dropping it is no fault.
  EXPECT_EQ(testModules(writes, shader(kSum)).verdict, Verdict::Vacuous);
}

TEST(Oracle, SpecConstantsAreInputs) {
  const std::string spec = "spec @n: u32 = 4 [spec_id(0)]";
  const Judgement judgement =
      testModules(shader("%r: u32 = add @n, 0", spec), shader("%r: u32 = add 4, 0", spec));
  ASSERT_EQ(judgement.verdict, Verdict::Mismatch);
  EXPECT_EQ(judgement.counterexample->input.at("spec.0"), std::vector<std::uint32_t>{0});
  EXPECT_EQ(testShaders("%r: u32 = length zero<array<u8, @n>>", "%r: u32 = add @n, 0", spec),
            "tested");
}

TEST(Oracle, TheWayInMustStay) {
  const std::string exported = "func @f(%a: u32) -> u32 [export] {\nreturn 1\n}";
  EXPECT_EQ(testModules(exported, replaced(exported, "@f", "@g")).reason, Reason::MissingEntry);
  EXPECT_EQ(testModules(exported, replaced(exported, "%a: u32", "%a: u64")).reason,
            Reason::SignatureChanged);
  EXPECT_EQ(testModules(exported, replaced(exported, "%a: u32", "%a: ptr<u32>")).reason,
            Reason::SignatureChanged);
  EXPECT_EQ(testModules(exported, replaced(exported, "%a: u32", "")).verdict, Verdict::Invalid);
  EXPECT_EQ(testModules(shader(kSum), replaced(shader(kSum), "[entry]", "[entry(2, 1, 1)]")).reason,
            Reason::WorkgroupSize);
}

TEST(Oracle, ReportsTheEntryWithTheFault) {
  const std::string both =
      "func @f() -> u32 [export] {\nreturn 1\n}\nfunc @g() -> u32 [export] {\nreturn 2\n}";
  const Judgement judgement = testModules(both, replaced(both, "return 2", "return 3"));
  EXPECT_EQ(judgement.verdict, Verdict::Mismatch);
  EXPECT_EQ(judgement.entry, "g");
}

TEST(Oracle, BuiltinsDescribeOneInvocation) {
  Input input = {{"builtin.GlobalInvocationId", {21, 7, 3}},
                 {"builtin.LocalInvocationIndex", {13}},
                 {"builtin.NumWorkgroups", {0, 9, 0}}};
  settleBuiltins(input, {8, 2, 1});
  EXPECT_EQ(input, (Input{{"builtin.GlobalInvocationId", {21, 7, 3}},
                          {"builtin.LocalInvocationIndex", {13}},
                          {"builtin.NumWorkgroups", {3, 9, 4}}}));
  input = {{"builtin.LocalInvocationId", {9, 3, 1}}, {"builtin.LocalInvocationIndex", {0}}};
  settleBuiltins(input, {8, 2, 1});
  EXPECT_EQ(input, (Input{{"builtin.LocalInvocationId", {1, 1, 0}},
                          {"builtin.LocalInvocationIndex", {9}}}));
}

} // namespace
} // namespace passproof::oracle::tests
