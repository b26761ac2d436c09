#include "support.h"

namespace passproof::oracle::testing {
namespace {

/// `%n` rounds of a hash, with block parameters.
std::string hashLoop() {
  return function(R"(
  loop ^head(0, %x), merge ^done, continue ^next
^head(%i: u32, %sum: u32):
  %more: bool = ult %i, %n
  if %more, ^work, ^done, merge ^work
^work:
  %scaled: u32 = mul %sum, 33
  %sum1: u32 = xor %scaled, %i
  br ^next
^next:
  %i1: u32 = add %i, 1
  br ^head(%i1, %sum1)
^done:
  return %sum)");
}

/// The same through variables, made in the other order.
std::string hashLoopInMemory() {
  return function(R"(
  %s: ptr<u32> = var %x
  %c: ptr<u32> = var 0
  loop ^head, merge ^done, continue ^next
^head:
  %i: u32 = load %c
  %stop: bool = uge %i, %n
  if %stop, ^done, ^work, merge ^work
^work:
  %sum: u32 = load %s
  %shifted: u32 = shl %sum, 5
  %scaled: u32 = add %shifted, %sum
  %sum1: u32 = xor %i, %scaled
  store %s, %sum1
  br ^next
^next:
  %i1: u32 = add %i, 1
  store %c, %i1
  br ^head
^done:
  %result: u32 = load %s
  return %result)");
}

/// `hashLoop`, with these lines in place of the one that gives `%sum1`.
std::string hashLoopWith(const std::string& lines) {
  return edited(hashLoop(), "%sum1: u32 = xor %scaled, %i", lines);
}

std::string nestedLoops() {
  return function(R"(
  loop ^rows(0), merge ^done, continue ^nextRow
^rows(%i: u32):
  %moreRows: bool = ult %i, %n
  if %moreRows, ^row, ^done, merge ^row
^row:
  loop ^columns(0), merge ^nextRow0, continue ^nextColumn
^columns(%j: u32):
  %moreColumns: bool = ult %j, %y
  if %moreColumns, ^work, ^nextRow0, merge ^work
^work:
  %p: ptr<u32, storage> = address @out, %j
  %old: u32 = load %p
  %new: u32 = add %old, %i
  store %p, %new
  br ^nextColumn
^nextColumn:
  %j1: u32 = add %j, 1
  br ^columns(%j1)
^nextRow0:
  br ^nextRow
^nextRow:
  %i1: u32 = add %i, 1
  br ^rows(%i1)
^done:
  return %i)");
}

TEST(Loops, MatchingOnesAreProvedWhateverTheirTripCount) {
  EXPECT_EQ(outcome(hashLoop(), hashLoopInMemory()), "proved");
  EXPECT_EQ(outcome(hashLoopInMemory(), hashLoop()), "proved");
  EXPECT_EQ(outcome(nestedLoops(), edited(nestedLoops(), "add %old, %i", "add %i, %old")),
            "proved");
}

TEST(Loops, AConstantTripCountIsUnrolled) {
  const std::string twice = function("%a: u32 = mul %x, 1089\n%b: u32 = xor %a, 1\nreturn %b");
  EXPECT_EQ(outcome(edited(hashLoop(), "ult %i, %n", "ult %i, 2"), twice), "proved");
  const std::string many = edited(hashLoop(), "ult %i, %n", "ult %i, 3000");
  EXPECT_EQ(outcome(many, edited(many, "ult %i, 3000", "ne %i, 3000")), "proved");
  EXPECT_EQ(outcome(many, edited(many, "3000", "2999")), kDiffers);
}

TEST(Loops, AFaultPastTheBoundIsNeverProved) {
  const std::string late = "%late: bool = eq %i, 100000\n%mixed: u32 = xor %scaled, %i\n";
  for (const char* fault :
       {"%sum1: u32 = select %late, 0, %mixed",
        "%d: u32 = select %late, 0, 1\n%q: u32 = udiv 1, %d\n%sum1: u32 = add %mixed, 0",
        "%sum1: u32 = select %late, undef<u32>, %mixed"}) {
    const Proof proof = proofOf(hashLoop(), hashLoopWith(late + fault), {.loopBound = 5});
    EXPECT_EQ(proof.status, Proof::Status::Bounded) << fault;
    EXPECT_EQ(proof.bound, 5U);
  }
  const std::string lost = "%late: bool = eq %j, 5000\n%more: u32 = add %old, %i\n"
                           "%new: u32 = select %late, %old, %more";
  EXPECT_EQ(outcome(nestedLoops(), edited(nestedLoops(), "%new: u32 = add %old, %i", lost),
                    {.loopBound = 2}),
            "bounded");
}

TEST(Loops, ABoundThatHasFallenNeedsARunWithinIt) {
  const ProverOptions tooFar{.loopBound = 1'000'000};
  const std::string after =
      hashLoopWith("%late: bool = eq %i, 2000000\n%k: u32 = select %late, 0, %i\n"
                   "%sum1: u32 = xor %scaled, %k");
  const Proof proof = proofOf(hashLoop(), after, tooFar);
  EXPECT_EQ(proof.status, Proof::Status::Bounded);
  EXPECT_EQ(proof.bound, 2U);
  const auto longer = [](const std::string& text) {
    return edited(text, "%more: bool = ult %i, %n",
                  "%end: u32 = or %n, 4\n%more: bool = ult %i, %end");
  };
  EXPECT_EQ(outcome(longer(hashLoop()), longer(after), tooFar), "no-run-within-bound");
}

TEST(Loops, AFaultWithinTheBoundIsFound) {
  const std::string fault = "%late: bool = eq %i, 7\n%mixed: u32 = xor %scaled, %i\n"
                            "%sum1: u32 = select %late, 0, %mixed";
  EXPECT_EQ(outcome(hashLoop(), hashLoopWith(fault)), kDiffers);
  EXPECT_EQ(outcome(hashLoop(), edited(hashLoop(), "^head(0, %x)", "^head(0, %y)")), kDiffers);
}

TEST(Loops, OneMayGoButNotComeOrFailToEnd) {
  const std::string dead = edited(hashLoop(), "return %sum", "return %y");
  EXPECT_EQ(outcome(dead, function("return %y")), "proved");
  EXPECT_EQ(outcome(function("return %y"), dead), "loop-bound");
  // It misses the limit, and goes on for ever, only when that is all ones.
  const std::string endless = edited(
      dead, "%more: bool = ult %i, %n",
      "%below: bool = ult %i, %n\n%top: bool = eq %n, 0xffffffff\n%more: bool = or %below, %top");
  EXPECT_EQ(outcome(dead, endless), "bounded");
}

TEST(Loops, TheBoundLimitsBeforeAlone) {
  const std::string count = edited(hashLoop(), "return %sum", "return %i");
  std::string slower = edited(count, "%more: bool = ult %i, %n",
                              "%half: u32 = lshr %i, 1\n%more: bool = ult %half, %n");
  EXPECT_EQ(outcome(count, edited(slower, "return %i", "return %half")), "bounded");
}

TEST(Loops, ADivisionMayNotLeaveOneThatNeverRuns) {
  const std::string inside = hashLoopWith("%q: u32 = udiv 100, %n\n%sum1: u32 = xor %scaled, %q");
  std::string hoisted = edited(inside, "%q: u32 = udiv 100, %n", "");
  hoisted = edited(hoisted, "loop ^head", "%q: u32 = udiv 100, %n\nloop ^head");
  EXPECT_EQ(outcome(inside, hoisted), kDiffers);
  EXPECT_EQ(outcome(hoisted, inside), "proved");
}

TEST(Loops, ValuesThatDifferOnlyOnRareInputsAreToldApart) {
  std::string before = hashLoopWith("%sum1: u32 = xor %scaled, %i\n%rare: bool = eq %y, 123456789\n"
                                    "%twin1: u32 = select %rare, 0, %sum1");
  before = edited(edited(before, "(0, %x)", "(0, %x, %x)"), "%sum: u32)", "%sum: u32, %twin: u32)");
  before = edited(edited(before, "%sum1)", "%sum1, %twin1)"), "return %sum", "return %twin");
  EXPECT_EQ(outcome(before, edited(before, "mul %sum, 33", "mul 33, %sum")), "proved");
  EXPECT_NE(outcome(before, edited(before, "return %twin", "return %sum")), "proved");
}

TEST(Loops, ALargeLocalArrayIsCarriedWhole) {
  std::string before = edited(nestedLoops(), "%p: ptr<u32, storage> = address @out, %j",
                              "%p: ptr<u32> = address %cells, %j");
  before = edited(before, "loop ^rows", "%cells: ptr<array<u32, 5000>> = var\nloop ^rows");
  before = edited(before, "%new: u32 = add %old, %i", "%new: u32 = add %j, %i");
  before = edited(before, "return %i",
                  "%q: ptr<u32> = address %cells, %x\n%r: u32 = load %q\nreturn %r");
  EXPECT_EQ(outcome(before, edited(before, "add %j, %i", "add %i, %j")), "proved");
  const std::string late = "%late: bool = eq %j, 4000\n%sum: u32 = add %j, %i\n"
                           "%new: u32 = select %late, 0, %sum";
  EXPECT_NE(outcome(before, edited(before, "%new: u32 = add %j, %i", late), {.loopBound = 1}),
            "proved");
}

TEST(Loops, LooseFloatsMayBeCarriedInAnyOrder) {
  const std::string before = function(R"(
  loop ^head(0, 1.0, 2.0), merge ^done, continue ^next
^head(%i: u32, %a: f32, %b: f32):
  %more: bool = ult %i, %n
  if %more, ^next, ^done, merge ^next0
^next0:
  unreachable
^next:
  %p: f32 = fmul inexact flush reassoc finite %a, %b
  %s: f32 = fadd inexact flush reassoc finite %p, %b
  %t: f32 = fadd inexact flush reassoc finite %s, %a
  %i1: u32 = add %i, 1
  br ^head(%i1, %t, %p)
^done:
  return %a)",
                                      "f32");
  std::string after = edited(before, "1.0, 2.0", "2.0, 1.0");
  after = edited(edited(after, "%a: f32, %b: f32", "%b: f32, %a: f32"), "%t, %p)", "%p, %t)");
  EXPECT_EQ(outcome(before, after), "proved");
}

} // namespace
} // namespace passproof::oracle::testing
