// What `tested` and `bounded` need when there is no proof.

#include "support.h"

namespace passproof::oracle::tests {
namespace {

Judgement withoutProof(const std::string& before, const std::string& after) {
  return Oracle({.prove = false, .isThorough = true})
      .compare(moduleOf(shader(before)), moduleOf(shader(after)));
}

/// Runs `body`, which gives `%v`, only if a hash of the input is `wanted`.
std::string behindHash(const std::string& test, const std::string& body) {
  return "%h: u32 = mul %x, 0x9e3779b1\n%c: bool = " + test +
         ", 0x12345678\nif %c, ^then, ^else, merge ^join\n^then:\n" + body +
         "\nbr ^join(%v)\n^else:\nbr ^join(%y)\n^join(%r: u32):";
}

std::string summing(const std::string& limit) {
  return limit + R"(
  loop ^head(0, 0), merge ^done, continue ^next
^head(%i: u32, %r: u32):
  %more: bool = ult %i, %n
  if %more, ^next, ^done, merge ^never
^never:
  unreachable
^next:
  %j: u32 = add %i, 1
  %sum: u32 = add %r, %i
  br ^head(%j, %sum)
^done:)";
}

TEST(Evidence, AChangeThatRanAndWouldHaveShownIsTested) {
  EXPECT_EQ(withoutProof(behindHash("ne %h", "%v: u32 = add %y, %y"),
                         behindHash("ne %h", "%v: u32 = shl %y, 1"))
                .verdict,
            Verdict::Tested);
}

TEST(Evidence, AMemberThatNothingTakesNeedOnlyRun) {
  const auto with = [](const std::string& value, int lane) {
    return "%d: u32 = " + value + "\n%p: vec<u32, 2> = construct %x, %d\n%e: u32 = extract %p, " +
           std::to_string(lane) + "\n%r: u32 = and %e, 0";
  };
  EXPECT_EQ(withoutProof(with("add %y, 1", 0), with("mul %y, 3", 0)).verdict, Verdict::Tested);
  EXPECT_EQ(withoutProof(with("add %y, 1", 1), with("mul %y, 3", 1)).verdict, Verdict::Undecided);
}

TEST(Evidence, AChangeThatNoRunReachesIsUndecided) {
  const Judgement judgement = withoutProof(behindHash("eq %h", "%v: u32 = add %y, %y"),
                                           behindHash("eq %h", "%v: u32 = shl %y, 2"));
  EXPECT_EQ(judgement.verdict, Verdict::Undecided);
  EXPECT_EQ(judgement.reason, Reason::NotReached);
  EXPECT_NE(judgement.detail.find("shl %y, 2"), std::string::npos);
}

TEST(Evidence, SoIsOneOfAnOperandAlone) {
  EXPECT_EQ(withoutProof(behindHash("eq %h", "%v: u32 = sub %x, %y"),
                         behindHash("eq %h", "%v: u32 = sub %y, %x"))
                .reason,
            Reason::NotReached);
}

TEST(Evidence, AnUnknownValueIsNoAgreement) {
  const std::string unknown = "%u: u32 = opaque \"InterpolateAtCentroid in.0 word 0\"\n";
  EXPECT_EQ(withoutProof(unknown + "%r: u32 = add %u, %x", unknown + "%r: u32 = sub %u, %x").reason,
            Reason::NotShown);
}

TEST(Evidence, ATestThatIsGoneMustHaveGivenBothAnswers) {
  const std::string tests =
      "%h: u32 = mul %x, 0x9e3779b1\n%c: bool = eq %h, 0x12345678\n%r: u32 = select %c, 0, %y";
  EXPECT_EQ(withoutProof(tests, "%r: u32 = add %y, 0").reason, Reason::NotReached);
}

TEST(Evidence, ALooserFlagIsNeverTested) {
  const std::string small = "%s: u32 = and %x, 255\n";
  EXPECT_EQ(withoutProof(small + "%r: u32 = add %s, 1", small + "%r: u32 = add nuw %s, 1").reason,
            Reason::Loosened);
}

TEST(Evidence, LoopsAreTestedPastSixteenBits) {
  const Judgement judgement =
      withoutProof(summing("%n: u32 = add %x, 0"),
                   summing("%short: u16 = uconvert %x\n%n: u32 = uconvert %short"));
  EXPECT_EQ(judgement.verdict, Verdict::Mismatch);
}

} // namespace
} // namespace passproof::oracle::tests
