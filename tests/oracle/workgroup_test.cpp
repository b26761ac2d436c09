// Whole workgroups: barriers, atomics, subgroups and data races.

#include "support.h"

namespace passproof::oracle::tests {
namespace {

const std::string kMeet = "barrier \"control 2 scope 2 semantics 0x108\", 1\n";
const std::string kPutOwn = "store %own, %x\n";
const std::string kTakeNext = "%r: u32 = load %next\n";

/// Eight invocations. Each has its index `%me` and its input word `%x`, its own element `%own` of
/// workgroup memory and the one after it, and `%total` in a buffer. It gives `%r`.
std::string crowd(const std::string& body, const std::string& marks = "") {
  return R"(
global @in: ptr<unsized<u32>, storage> [binding(0, 0), readonly]
global @out: ptr<unsized<u32>, storage> [binding(0, 1)]
global @sums: ptr<unsized<u32>, storage> [binding(0, 2)]
global @local: ptr<u32, input> [builtin("LocalInvocationIndex")]
global @global: ptr<vec<u32, 3>, input> [builtin("GlobalInvocationId")]
global @tile: ptr<array<u32, 8>, workgroup>
func @main() -> void [entry(8, 1, 1))" +
         marks + R"(] {
  %me: u32 = load @local
  %ids: vec<u32, 3> = load @global
  %id: u32 = extract %ids, 0
  %px: ptr<u32, storage> = address @in, %id
  %x: u32 = load %px
  %own: ptr<u32, workgroup> = address @tile, %me
  %after: u32 = add %me, 1
  %wrapped: u32 = and %after, 7
  %next: ptr<u32, workgroup> = address @tile, %wrapped
  %total: ptr<u32, storage> = address @sums, 0
  %odd: u32 = and %me, 1
  %isOdd: bool = ne %odd, 0
)" + body +
         R"(
  %pr: ptr<u32, storage> = address @out, %id
  store %pr, %r
  return
})";
}

/// The invocations' inputs are 10, 11 and so on.
RunResult dispatch(const std::string& text, std::uint32_t groups = 1, std::uint32_t subgroup = 4) {
  Input input = {{"0.1", std::vector<std::uint32_t>(std::size_t{8} * groups)},
                 {"0.2", {0, 0}},
                 {"dispatch", {groups}},
                 {"subgroup-size", {subgroup}}};
  for (std::uint32_t index = 0; index < 8 * groups; ++index) input["0.0"].push_back(10 + index);
  return run(*moduleOf(text).find("main"), input);
}

std::string wordsOf(const std::string& body, std::uint32_t subgroup = 4) {
  return show(dispatch(crowd(body), 1, subgroup), "0.1");
}

/// How the description of a race ends, or `none`.
std::string raceIn(const std::string& text, std::uint32_t groups = 1, std::uint32_t subgroup = 4) {
  const std::string detail = dispatch(text, groups, subgroup).detail;
  return detail.empty() ? "none" : detail.substr(detail.rfind(", ") + 2);
}

Judgement judge(const std::string& before, const std::string& after) {
  return Oracle().compare(moduleOf(crowd(before)), moduleOf(crowd(after)));
}

std::string whenOdd(const std::string& body, const std::string& otherwise) {
  return "if %isOdd, ^then, ^else, merge ^join\n^then:\n" + body +
         "\nbr ^join(%v)\n^else:\nbr ^join(" + otherwise + ")\n^join(%r: u32):\n";
}

TEST(Workgroups, ExchangeValuesAcrossABarrier) {
  EXPECT_EQ(wordsOf(kPutOwn + kMeet + kTakeNext), "11 12 13 14 15 16 17 10");
  EXPECT_EQ(wordsOf(kMeet + kTakeNext), "undef undef undef undef undef undef undef undef");
}

TEST(Workgroups, ARaceNamesBothInvocationsAndBothAccesses) {
  EXPECT_EQ(dispatch(crowd(kPutOwn + kTakeNext)).detail,
            "a data race on workgroup memory: invocation 0 of workgroup 0 reads it at "
            "`%r: u32 = load %next` in @main, and invocation 1 of workgroup 0 writes it at "
            "`store %own, %x` in @main, with no barrier that orders them");
}

TEST(Workgroups, ABarrierOrdersOnlyWhatItsScopesAndSemanticsSay) {
  const auto race = [](const std::string& name, std::uint32_t subgroup) {
    return raceIn(crowd(kPutOwn + "barrier \"" + name + "\", 0\n" + kTakeNext), 1, subgroup);
  };
  const std::string unordered = "with no barrier that orders them";
  EXPECT_EQ(race("control 3 scope 3 semantics 0x108", 8), "none");
  EXPECT_EQ(race("control 3 scope 3 semantics 0x108", 4), unordered);
  EXPECT_EQ(race("control 2 scope 3 semantics 0x108", 4), unordered);
  EXPECT_EQ(race("control 2 scope 2 semantics 0x48", 4), unordered);
  EXPECT_EQ(race("memory scope 2 semantics 0x108", 4), unordered);
}

TEST(Workgroups, ShareABufferOnlyByCoherentAccesses) {
  const auto exchange = [](const std::string& fences, const std::string& sharing,
                           const std::string& marks = "") {
    return raceIn(crowd(
        "%isFirst: bool = eq %me, 0\nif %isFirst, ^put, ^on, merge ^on\n^put:\nstore %total, %x" +
            sharing + "\nbr ^on\n^on:\n" + fences + "%r: u32 = load %total" + sharing,
        marks));
  };
  const std::string fence = "barrier \"memory scope 1 semantics 0x48\", 2\n";
  const std::string vulkan = R"(, contract("memory model", "Vulkan"))";
  const std::string coherent = " [sharing(\"device\")]";
  const std::string nonPrivate = " [sharing(\"nonprivate\")]";
  EXPECT_EQ(exchange(fence + kMeet, coherent), "none");
  EXPECT_EQ(exchange(fence + kMeet, ""), "and one access is not coherent");
  EXPECT_EQ(exchange(kMeet, coherent), "with no barrier that orders them");
  EXPECT_EQ(exchange(fence + kMeet, coherent, vulkan), "with no barrier that orders them");
  EXPECT_EQ(exchange(fence + kMeet + fence, coherent, vulkan), "none");
  EXPECT_EQ(exchange(fence + kMeet + fence, nonPrivate, vulkan),
            "and nothing makes the write available");
  EXPECT_EQ(exchange("barrier \"control 2 scope 2 semantics 0x6048\", 2\n", nonPrivate, vulkan),
            "none");
}

TEST(Workgroups, ALockOrdersWhatItGuards) {
  const auto locked = [](const std::string& acquire, const std::string& release) {
    return crowd(R"(%count: ptr<u32, storage> = address @sums, 1
  loop ^spin, merge ^held, continue ^again
^spin:
  %was: u32 = atomic "exchange scope 1 semantics )" +
                 acquire + R"(", %total, 1
  %isFree: bool = eq %was, 0
  if %isFree, ^held, ^again, merge ^never
^never:
  unreachable
^again:
  br ^spin
^held:
  %r: u32 = load %count [sharing("device")]
  %more: u32 = add %r, 1
  store %count, %more [sharing("device")]
  %gone: u32 = atomic "store scope 1 semantics )" +
                 release + R"(", %total, 0)");
  };
  EXPECT_EQ(show(dispatch(locked("0x42", "0x44"), 2), "0.2"), "0 16");
  EXPECT_EQ(raceIn(locked("0x42", "0x0")), "with no barrier that orders them");
}

TEST(Workgroups, AtomicsMeetOnlyWithinTheirScope) {
  const std::string narrow = crowd("%r: u32 = atomic \"add scope 2 semantics 0x0\", %total, %x");
  EXPECT_EQ(show(dispatch(narrow), "0.2"), "108 0");
  EXPECT_EQ(raceIn(narrow, 2), "outside each other's scope");
}

TEST(Workgroups, ABarrierMustBeReachedByAllAtOnce) {
  EXPECT_EQ(wordsOf(whenOdd(kMeet + "%v: u32 = add %x, 0", "0")),
            "ub: a barrier that only part of the workgroup reaches");
}

TEST(Subgroups, CombineTheInvocationsThatAreThere) {
  const auto of = [](const std::string& name, const std::string& operands) {
    return "%v: u32 = collective \"OpGroupNonUniform" + name + "\", 3, " + operands + "\n";
  };
  const std::string give = "%r: u32 = add %v, 0";
  EXPECT_EQ(wordsOf(of("IAdd 0", "%x") + give), "46 46 46 46 62 62 62 62");
  EXPECT_EQ(wordsOf(of("IAdd 0", "%x") + give, 32), "108 108 108 108 108 108 108 108");
  EXPECT_EQ(wordsOf(of("IAdd 2", "%x") + give), "0 10 21 33 0 14 29 45");
  EXPECT_EQ(wordsOf(of("UMax 3", "%x, 2") + give), "11 11 13 13 15 15 17 17");
  EXPECT_EQ(wordsOf(of("ShuffleXor", "%x, 1") + give), "11 10 13 12 15 14 17 16");
  EXPECT_EQ(wordsOf(of("RotateKHR", "%x, 1") + give), "11 12 13 10 15 16 17 14");
  EXPECT_EQ(wordsOf(of("RotateKHR", "%x, 3, 2") + give), "11 10 13 12 15 14 17 16");
  EXPECT_EQ(wordsOf(of("ShuffleUp", "%x, 1") + give), "undef 10 11 12 undef 14 15 16");
  EXPECT_EQ(wordsOf(whenOdd(of("IAdd 0", "%x"), "0")), "0 24 0 24 0 32 0 32");
  EXPECT_EQ(wordsOf(whenOdd(of("BroadcastFirst", "%x"), "0")), "0 11 0 11 0 15 0 15");
}

TEST(Subgroups, PartInALoopAndMeetAgainAfterIt) {
  EXPECT_EQ(wordsOf(R"(%lane: u32 = and %me, 3
  loop ^head(0, 0), merge ^done, continue ^again
^head(%i: u32, %sum: u32):
  %here: u32 = collective "OpGroupNonUniformIAdd 0", 3, 1
  %more: u32 = add %sum, %here
  %goesOn: bool = ult %i, %lane
  if %goesOn, ^again, ^done, merge ^never
^never:
  unreachable
^again:
  %j: u32 = add %i, 1
  br ^head(%j, %more)
^done:
  %all: u32 = collective "OpGroupNonUniformIAdd 0", 3, 100
  %r: u32 = add %more, %all)"),
            "404 407 409 410 404 407 409 410");
}

TEST(Races, AReadAheadIsHarmlessUnlessItsValueShows) {
  const std::string plain = kPutOwn + "%r: u32 = add %x, 1";
  const std::string ahead = kPutOwn + "%seen: u32 = load %next\n%never: bool = ugt %me, 8\n%one: "
                                      "u32 = select %never, %seen, 1\n%r: u32 = add %x, %one";
  EXPECT_LE(judge(plain, ahead).verdict, Verdict::Tested);
  const Judgement shown = judge(kPutOwn + kMeet + kTakeNext, kPutOwn + kTakeNext);
  EXPECT_EQ(shown.verdict, Verdict::NewUb);
  EXPECT_TRUE(shown.detail.starts_with("a data race on workgroup memory"));
}

TEST(Races, WritingBackWhatWasThereIsNoProof) {
  const std::string plain = "%r: u32 = add %x, 1";
  EXPECT_EQ(judge(plain, "%old: u32 = load %total\nstore %total, %old\n" + plain).verdict,
            Verdict::NewUb);
}

TEST(Races, InBeforeFreeTheRun) {
  const Judgement judgement =
      judge("store %total, %x\n%r: u32 = add %x, 1", "store %total, %x\n%r: u32 = add %x, 2");
  EXPECT_EQ(judgement.verdict, Verdict::Vacuous);
  EXPECT_NE(judgement.detail.find("a data race on word 0 of buffer 0.2"), std::string::npos);
}

TEST(Schedules, WhatDependsOnThemIsNotCompared) {
  const std::string ticket = "%t: u32 = atomic \"add scope 1 semantics 0x0\", %total, 1\n";
  const Judgement reversed = judge(ticket + "%r: u32 = add %t, 0", ticket + "%r: u32 = xor %t, 1");
  EXPECT_EQ(reversed.verdict, Verdict::Undecided);
  EXPECT_EQ(reversed.reason, Reason::NotShown);
  const std::string twice =
      "%u: u32 = atomic \"add scope 1 semantics 0x0\", %total, 2\n%r: u32 = add %x, 0";
  EXPECT_EQ(judge(ticket + "%r: u32 = add %x, 0", twice).verdict, Verdict::Mismatch);
}

} // namespace
} // namespace passproof::oracle::tests
