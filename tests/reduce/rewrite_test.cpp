#include "passproof/fuzz/findings/cause_line.h"
#include "passproof/fuzz/findings/folder.h"
#include "passproof/fuzz/languages/shape/rewrite.h"
#include "passproof/fuzz/support/text.h"
#include "support.h"

namespace passproof::fuzz {
namespace {

Rewrite rewriteOfBodies(const std::string& before, const std::string& after) {
  return rewriteOf({Format::Ir, programWith(before)}, Program{Format::Ir, programWith(after)});
}

Rewrite confusing(const std::string& from, const std::string& to) {
  return rewriteOfBodies("%r: u32 = " + from + " %x, %y", "%r: u32 = " + to + " %x, %y");
}

TEST(Rewrites, NameTheOperationThatChangedAndNotThoseAroundIt) {
  EXPECT_EQ(describe(confusing("add", "sub")), "add -> sub");
  EXPECT_EQ(describe(rewriteOfBodies("%n: u32 = sub %x, %y\n%r: u32 = udiv %n, 3",
                                     "%n: u32 = sub %y, %x\n%r: u32 = udiv %n, 3")),
            "sub with operands-swapped");
  EXPECT_EQ(describe(rewriteOfBodies("%n: u16 = udiv 9u16, 2u16\n%r: u32 = uconvert %n",
                                     "%r: u32 = uconvert 5u16")),
            "udiv with constants on narrow");
}

TEST(Rewrites, LeaveOutArithmeticThatOnlyLostItsUser) {
  const std::string start =
      "%i: u32 = umin %x, 1\n%a: array<u32, 2> = insert zero<array<u32, 2>>, 7, %i\n";
  EXPECT_EQ(describe(rewriteOfBodies(start + "%r: u32 = extract %a, 0",
                                     start + "%r: u32 = extract zero<array<u32, 2>>, 0")),
            "insert load");
}

TEST(Rewrites, BlameThePhiWhicheverOperationWasFoldedForIt) {
  const std::string start = R"(%c: bool = eq %x, 0
if %c, ^then, ^else, merge ^joined
^then:
br ^joined(1)
^else:
br ^joined(2)
^joined(%p: u32):
)";
  for (const char* use : {"%r: u32 = add %p, 3", "%r: u32 = udiv %p, 3"}) {
    EXPECT_EQ(describe(rewriteOfBodies(start + use, start + "%r: u32 = bitcast 4")), "phi");
  }
}

TEST(Rewrites, AKnownOneExplainsOnlyTheSameOperations) {
  EXPECT_TRUE(explains(confusing("umin", "umax"), confusing("umin", "umax")));
  EXPECT_FALSE(explains(confusing("umin", "umax"), confusing("smin", "smax")));
  EXPECT_FALSE(explains(parseRewrite("SMin with against-type constants"),
                        parseRewrite("UMin with constants")));
  EXPECT_FALSE(explains(confusing("add", "sub"), confusing("add", "mul")));
  EXPECT_FALSE(explains(parseRewrite("umin with constants"), confusing("umin", "umax")));
  EXPECT_TRUE(
      explains(parseRewrite("sdiv with constants"), parseRewrite("sdiv with constants on wide")));
  EXPECT_FALSE(
      explains(parseRewrite("sdiv with constants on wide"), parseRewrite("sdiv with constants")));
}

TEST(Rewrites, OfKindredOperationsMakeOneFinding) {
  EXPECT_TRUE(areAkin(confusing("umin", "umax"), confusing("smax", "smin")));
  EXPECT_FALSE(areAkin(confusing("add", "sub"), confusing("sub", "add")));
  EXPECT_TRUE(
      areAkin(parseRewrite("load with loop"), parseRewrite("load store with loop on local")));
  EXPECT_FALSE(
      areAkin(parseRewrite("store with private"), parseRewrite("store with loop on local")));
}

TEST(Rewrites, OfAnUnreadableOutputAreOfTheInput) {
  const Program before{Format::Ir, programWith("%r: u32 = popcount %x")};
  EXPECT_EQ(describe(rewriteOf(before, Program{Format::Ir, "passproof-ir 1\nfunc"})), "popcount");
  const Program shader = loadProgram(caseFile("smin-on-uint"));
  EXPECT_EQ(describe(rewriteOf(shader, Program{Format::Spirv, "junk"})),
            describe(rewriteOf(shader, {})));
}

TEST(Rewrites, CanBeTakenOutOfAProgram) {
  const Program both{Format::Ir, programWith("%n: u32 = popcount %x\n%r: u32 = bitreverse %n")};
  const std::string rest = withoutTrigger(both, parseRewrite("popcount")).value().bytes;
  EXPECT_PRED2(contains, rest, "bitreverse %x");
  EXPECT_FALSE(withoutTrigger(both, parseRewrite("udiv")));
  EXPECT_FALSE(withoutTrigger(both, parseRewrite("load with loop")));
  const Program shader = loadProgram(caseFile("smin-on-uint"));
  ASSERT_PRED2(contains, shader.bytes, " SMin ");
  EXPECT_FALSE(
      contains(asText(withoutTrigger(shader, parseRewrite("SMin")).value()).bytes, " SMin "));
}

TEST(CauseLines, OfEveryStoredFindingReadBack) {
  for (const std::string& path : findingsIn(PASSPROOF_SOURCE_DIR "/corpus/spirv-opt-faults")) {
    const StoredFinding finding = loadFinding(path);
    const Signature read = parseCauseLine(causeLineOf(finding.fault), "spirv-opt").value();
    EXPECT_EQ(bucketOf(read), bucketOf(finding.signature)) << path;
    EXPECT_TRUE(explains(read, finding.signature) && explains(finding.signature, read)) << path;
  }
  EXPECT_FALSE(parseCauseLine("findings/one (copy)", "builtin"));
}

} // namespace
} // namespace passproof::fuzz
