#include "support.h"

namespace passproof::oracle::tests {
namespace {

/// `%u` is undefined, and `%n` only in its low four bits.
std::string withUndefined(const std::string& body) {
  return "%var: ptr<u32> = var\n%u: u32 = load %var\n%n: u32 = and %u, 15\n" + body;
}

std::string runUndefined(const std::string& body) {
  return runShader(withUndefined(body));
}

/// `%r` is 1 or 2, by way of a branch on `%c`.
const std::string kBranchOnC = R"(
  if %c, ^then, ^else, merge ^join
^then:
  br ^join(1)
^else:
  br ^join(2)
^join(%r: u32):)";

TEST(UndefinedBits, AreTrackedThroughMasksShiftsCastsAndFields) {
  EXPECT_EQ(runUndefined("%r: u32 = and %u, 0"), "0");
  EXPECT_EQ(runUndefined("%r: u32 = or %n, 0x13"), "0x13?0xc");
  EXPECT_EQ(runUndefined("%r: u32 = xor %n, 0x11"), "0x10?0xf");
  EXPECT_EQ(runUndefined("%r: u32 = shl %n, 30"), "0x0?0xc0000000");
  EXPECT_EQ(runUndefined("%r: u32 = lshr %n, 4"), "0");
  EXPECT_EQ(runUndefined("%h: u32 = shl %n, 31\n%r: u32 = ashr %h, 3"), "0x0?0xf0000000");
  EXPECT_EQ(runUndefined("%b: u8 = uconvert %u\n%r: u32 = uconvert %b"), "0x0?0xff");
  EXPECT_EQ(runUndefined("%b: u8 = uconvert %u\n%r: u32 = sconvert %b"), "undef");
  EXPECT_EQ(runUndefined("%r: u32 = bit_insert %u, 5, 0, 28"), "0x5?0xf0000000");
  EXPECT_EQ(runUndefined("%r: u32 = bit_sextract %n, 2, 3"), "0x0?0x3");
  EXPECT_EQ(runUndefined("%r: u32 = select true, 3, %u"), "3");
  EXPECT_EQ(runShader("%v: vec<u16, 2> = construct undef<u16>, 1u16\n%r: u32 = bitcast %v"),
            "0x10000?0xffff");
}

TEST(UndefinedBits, SpreadToTheWholeScalarElsewhere) {
  EXPECT_EQ(runUndefined("%r: u32 = add %n, 0"), "undef");
  EXPECT_EQ(runUndefined("%r: u32 = shl 1, %n"), "undef");
  EXPECT_EQ(runUndefined("%c: bool = eq %n, 99\n%r: u32 = select %c, 0, 1"), "undef");
}

TEST(UndefinedBits, FillThePaddingOfAPayload) {
  const std::string padded = "struct @S {\n.a: u8\n.b: u16\n.c: u64\n}";
  const std::string body = R"(
  %p: payload<5> = pack const<@S>(1u8, 2u16, 0x400000003u64)
  %r: u32 = extract %p, %x)";
  const std::vector<std::string> words = {"0x20001?0xff00", "undef", "3", "4", "undef"};
  for (std::uint32_t index = 0; index < words.size(); ++index) {
    EXPECT_EQ(runShader(body, index, 0, padded), words[index]);
  }
}

TEST(UndefinedBits, AreUndefinedBehaviourWhereTheyCouldTrap) {
  EXPECT_EQ(runUndefined("%r: u32 = udiv 1, %n"),
            "ub: division with undefined bits that may make it trap");
  EXPECT_EQ(runUndefined("%d: u32 = or %n, 16\n%r: u32 = udiv 1, %d"), "undef");
  EXPECT_EQ(runUndefined("%r: u32 = add nsw %u, 1"),
            "ub: undefined bits that may overflow under a no-wrap flag");
  EXPECT_EQ(runUndefined("%r: u32 = add nsw %n, 1"), "undef");
  EXPECT_EQ(runUndefined("%r: u32 = extract zero<array<u32, 16>>, %n"), "undef");
  EXPECT_EQ(runUndefined("%r: u32 = extract zero<array<u32, 15>>, %n"),
            "ub: an access out of range");
  EXPECT_EQ(runUndefined("%c: bool = eq %u, 0" + kBranchOnC), "ub: a branch on an undefined value");
}

TEST(UndefinedBits, AVariableIsFreshEachTimeRound) {
  EXPECT_EQ(runShader(R"(
  loop ^head(true), merge ^done, continue ^next
^head(%first: bool):
  %var: ptr<u32> = var
  %r: u32 = load %var
  store %var, 1
  if %first, ^next, ^done, merge ^never
^never:
  unreachable
^next:
  br ^head(false)
^done:)"),
            "undef");
}

TEST(UndefinedBits, AnythingRefinesThem) {
  EXPECT_EQ(testShaders(withUndefined("%r: u32 = or %n, 32"), "%r: u32 = add 32, 7"), "tested");
  EXPECT_EQ(testShaders(withUndefined("%r: u32 = or %n, 32"), "%r: u32 = add 32, 16"), "mismatch");
}

TEST(UndefinedBits, InAfterNeedAChoiceThatReallyDiffers) {
  const std::string zero = "%r: u32 = and %x, 0";
  EXPECT_EQ(testShaders(zero, withUndefined("%r: u32 = and %u, 1")), "mismatch");
  EXPECT_EQ(testShaders(zero, withUndefined("%r: u32 = xor %u, %u")), "tested");
  EXPECT_EQ(testShaders(zero, withUndefined("%r: u32 = mul %u, 0")), "tested");
  EXPECT_EQ(testShaders(zero, withUndefined("%r: u32 = sub %u, undef<u32>")), "mismatch");
  EXPECT_EQ(testShaders(zero, withUndefined("%r: u32 = extract zero<array<u32, 16>>, %n")),
            "tested");
  EXPECT_EQ(testShaders(zero, withUndefined("%r: u32 = extract zero<array<u32, 15>>, %n")),
            "new-ub");
}

TEST(UndefinedBits, ABranchInAfterIsAFaultOnlyIfItCanGoBothWays) {
  const std::string one = "%r: u32 = or 0, 1";
  const std::string ignored =
      "\nif %c, ^then, ^join, merge ^join\n^then:\n%z: u32 = not %x\nbr ^join\n^join:\n" + one;
  EXPECT_EQ(testShaders(one, withUndefined("%c: bool = ult %n, 16" + kBranchOnC)), "tested");
  EXPECT_EQ(testShaders(one, withUndefined("%c: bool = ult %n, 8" + kBranchOnC)), "mismatch");
  EXPECT_EQ(testShaders(one, withUndefined("%c: bool = ult %n, 8" + ignored)), "new-ub");
}

} // namespace
} // namespace passproof::oracle::tests
