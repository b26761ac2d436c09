// Stage outputs, images, other invocations and shared memory. Each legal change has a wrong twin.

#include "support.h"

namespace passproof::oracle::testing {
namespace {

/// A fragment shader that has `%x`, `%y` and `%c`, and the outputs `@colour` and `%word`.
std::string fragment(const std::string& body, const std::string& definitions = "") {
  return definitions + R"(
global @first: ptr<u32, input> [location(0)]
global @second: ptr<u32, input> [location(1)]
global @colour: ptr<u32, output> [location(0)]
func @main() -> void [entry, contract("stage", "fragment")] {
  %x: u32 = load @first
  %y: u32 = load @second
  %c: bool = eq %y, 77
  %word: ptr<u32, storage> = address @out, 0
)" + body +
         "\nreturn\n}\n";
}

std::string onlyIf(const std::string& condition, const std::string& lines) {
  return "if " + condition + ", ^then, ^join, merge ^join\n^then:\n" + lines +
         "\nbr ^join\n^join:\n";
}

/// `%y` rounds of these lines, which have `%i`.
std::string repeated(const std::string& lines) {
  return R"(loop ^head(0), merge ^done, continue ^next
^head(%i: u32):
  %more: bool = ult %i, %y
  if %more, ^work, ^done, merge ^work
^work:
)" + lines +
         R"(
  br ^next
^next:
  %i1: u32 = add %i, 1
  br ^head(%i1)
^done:
)";
}

void expectOnlyFirstProved(const std::string& before, const std::string& legal,
                           std::initializer_list<std::string> wrongOnes) {
  EXPECT_EQ(outcome(before, legal), "proved") << legal;
  for (const std::string& wrong : wrongOnes) EXPECT_NE(outcome(before, wrong), "proved") << wrong;
}

TEST(Outside, AStageOutputStartsUndefinedAndGoesByItsLocation) {
  const std::string before = fragment(onlyIf("%c", "store @colour, %x"));
  const std::string always = fragment("store @colour, %x");
  expectOnlyFirstProved(before, always,
                        {fragment(""), fragment("store @colour, %y"),
                         edited(always, "output> [location(0)]", "output> [location(1)]")});
  EXPECT_EQ(outcome(always, before), kDiffers);
}

TEST(Outside, ADiscardFreesStageOutputsButNotBuffers) {
  const std::string discard = "if %c, ^gone, ^kept, merge ^kept\n^gone:\ndiscard\nreturn\n^kept:\n";
  expectOnlyFirstProved(
      fragment(discard + "store @colour, %x\nstore %word, %x"),
      fragment("store @colour, %x\n" + discard + "store %word, %x"),
      {fragment("store %word, %x\n" + discard + "store @colour, %x"),
       fragment("store @colour, %x\n%d: bool = not %c\n" + onlyIf("%d", "store %word, %x"))});
}

TEST(Outside, ADemotedRunDropsItsStoresAndEffects) {
  const std::string demote = onlyIf("%c", "demote");
  const std::string acts = "store %word, %x\neffect \"write\", %x\n";
  expectOnlyFirstProved(fragment(demote + acts), fragment(onlyIf("%c", "discard") + acts),
                        {fragment(acts + demote), fragment(acts)});
}

TEST(Outside, AnOpaqueValueDependsOnItsNameAndOperandsAlone) {
  const std::string sample = "%s: u32 = opaque \"sample\", %x, %y\n";
  const std::string hoisted = fragment(sample + onlyIf("%c", "store %word, %s"));
  expectOnlyFirstProved(
      fragment(onlyIf("%c", edited(sample, "%y", "77") + "store %word, %s")), hoisted,
      {edited(hoisted, "\"sample\"", "\"fetch\""), edited(hoisted, "%x, %y", "%y, %x"),
       edited(hoisted, "%x, %y", "%x, undef<u32>")});
}

TEST(Outside, AReadMayNotPassAWrite) {
  const std::string read = "%s: u32 = observe \"read\", %x\nstore @colour, %s\n";
  const std::string write = "effect \"write\", %y, 1\n";
  expectOnlyFirstProved(fragment("%unused: u32 = observe \"read\", %x\n" + write + read),
                        fragment(write + read),
                        {fragment(read + write), fragment(read), fragment(write + write + read)});
}

TEST(Outside, AnEffectMayFillInUndefinedOperands) {
  const std::string open = fragment("effect \"write\", %x, undef<u32>");
  const std::string filled = edited(open, "undef<u32>", "%y");
  expectOnlyFirstProved(open, filled, {edited(filled, "%x, %y", "%y, %y")});
  EXPECT_EQ(outcome(filled, open), kDiffers);
}

TEST(Outside, ACollectiveNeedsEqualOperandsOnAllInputsAndTheSameCondition) {
  const std::string slope = "%s: u32 = collective \"dx\", %v\n";
  const std::string sum = "%v: u32 = add %x, %y\n";
  const std::string use = "store @colour, %s";
  const std::string speltOut = "%o: u32 = or %x, %y\n%a: u32 = and %x, %y\n%v: u32 = add %o, %a\n";
  expectOnlyFirstProved(fragment(sum + slope + onlyIf("%c", use)),
                        fragment(speltOut + slope + onlyIf("%c", use)),
                        {fragment(sum + onlyIf("%c", slope + use)),
                         fragment("%v: u32 = add %x, 77\n" + slope + onlyIf("%c", use)),
                         fragment("%w: u32 = add %x, %y\n%v: u32 = select %c, %w, undef<u32>\n" +
                                  slope + onlyIf("%c", use))});
}

TEST(Outside, AShuffleMayBeUndefinedSoNoNewBranchMayTestIt) {
  const auto testing = [](const std::string& name) {
    return "%s: u32 = collective \"OpGroupNonUniform" + name +
           "\", 3, %x, 1\n%odd: bool = eq %s, 1\n";
  };
  const std::string branch = onlyIf("%odd", "") + "store @colour, 1";
  expectOnlyFirstProved(fragment(testing("ShuffleXor") + branch), fragment("store @colour, 1"),
                        {fragment(testing("ShuffleUp") + branch)});
}

TEST(Outside, ACollectiveMayNotLeaveItsLoop) {
  const std::string vote = "%s: u32 = collective \"ballot\", %x\nstore @colour, %s\n";
  const std::string loop =
      edited(repeated("if true, ^on, ^on0, merge ^on\n^on0:\nunreachable\n^on:"),
             "if %more, ^work, ^done, merge ^work",
             "if %more, ^work, ^leave, merge ^work\n^leave:\nVOTE\nbr ^done");
  const std::string inside = fragment(edited(loop, "VOTE", vote));
  expectOnlyFirstProved(inside, edited(inside, "add %i, 1", "add 1, %i"),
                        {fragment(edited(loop, "VOTE", "") + vote)});
}

TEST(Outside, EffectsAndDiscardsInLoopsAreProvedByInduction) {
  const std::string before = fragment(
      repeated("%s: u32 = collective \"dx\", %i\n%t: u32 = mul %s, 2\neffect \"write\", %i, %t\n"
               "%late: bool = eq %i, %x\n" +
               onlyIf("%late", "demote")));
  expectOnlyFirstProved(before, edited(before, "mul %s, 2", "add %s, %s"),
                        {edited(before, "%t: u32 = mul %s, 2",
                                "%far: bool = eq %i, 5000\n%k: u32 = select %far, 3, 2\n"
                                "%t: u32 = mul %s, %k"),
                         edited(before, "demote", ""), edited(before, "%i, %t", "%t, %i")});
}

/// `%mine` and `%other` point into workgroup memory.
std::string sharing(const std::string& body) {
  return fragment("%mine: ptr<u32, workgroup> = address @tile, %x\n%other: ptr<u32, workgroup> = "
                  "address @tile, "
                  "%y\n" +
                      body,
                  "global @tile: ptr<array<u32, 1024>, workgroup>\n");
}

TEST(Outside, ABarrierShowsMemoryAndThenForgetsIt) {
  const std::string barrier = "barrier \"all\", 1\n";
  const std::string read = "%v: u32 = load %mine\nstore @colour, %v\n";
  const std::string write = "store %mine, %y\n";
  expectOnlyFirstProved(sharing("store %mine, 5\n" + write + barrier + read + "store %other, 1"),
                        sharing(write + barrier + read),
                        {sharing(write + read + barrier), sharing(barrier + write + read),
                         sharing(write + read), sharing("store %mine, 5\n" + barrier + read),
                         sharing(write + barrier + "store @colour, %y")});
  expectOnlyFirstProved(fragment("store %word, 1\n" + barrier + "store %word, 2"),
                        fragment("store %word, %x\nstore %word, 1\n" + barrier + "store %word, 2"),
                        {fragment(barrier + "store %word, 2")});
}

TEST(Outside, WorkgroupMemoryThatNothingReadsMayGo) {
  EXPECT_EQ(outcome(sharing("store %mine, %y\nbarrier \"all\", 1"), fragment("barrier \"all\", 1")),
            "proved");
}

TEST(Outside, BarriersInLoopsAreProvedByInduction) {
  const std::string before =
      sharing(repeated("store %mine, %i\nbarrier \"all\", 1\n%v: u32 = load %other\n"
                       "%w: u32 = mul %v, 2\nstore %word, %w\nbarrier \"all\", 1"));
  expectOnlyFirstProved(before, edited(before, "mul %v, 2", "shl %v, 1"),
                        {edited(before, "store %mine, %i",
                                "%far: bool = eq %i, 500\n%k: u32 = select %far, 0, %i\n"
                                "store %mine, %k")});
}

TEST(Outside, AnAtomicIsNeitherMergedNorForwardedTo) {
  const std::string add = "%a: u32 = atomic \"add\", %word, %x\n";
  const std::string before =
      fragment("store %word, 1\n" + add + "%v: u32 = load %word\nstore @colour, %v");
  expectOnlyFirstProved(before, edited(before, "store %word, 1", "store %word, 9\nstore %word, 1"),
                        {edited(before, "store %word, 1", ""), edited(before, add, ""),
                         edited(before, "@colour, %v", "@colour, %a"),
                         edited(before, "@colour, %v", "@colour, 1")});
}

TEST(Outside, AliasedBuffersKeepTheOrderOfTheirAccesses) {
  const std::string buffers = "global @a: ptr<u32, storage> [binding(1, 0), aliased]\n"
                              "global @b: ptr<u32, storage> [binding(1, 1), aliased]\n";
  const std::string read = "%v: u32 = load @a\nstore @colour, %v\n";
  const std::string before = fragment("store @a, 1\nstore @b, %x\n" + read, buffers);
  expectOnlyFirstProved(before, edited(before, "store @b", "%unused: u32 = load @b\nstore @b"),
                        {fragment("store @a, 1\n" + read + "store @b, %x", buffers),
                         fragment("store @b, %x\nstore @a, 1\n" + read, buffers),
                         edited(before, "(1, 1), aliased", "(1, 1)")});
}

TEST(Outside, AStoreToAReadonlyBufferIsUndefinedBehaviour) {
  const std::string buffer = "global @a: ptr<u32, storage> [binding(1, 0), readonly]\n";
  EXPECT_EQ(outcome(fragment("", buffer), fragment("%v: u32 = load @a\nstore @a, %v", buffer)),
            kDiffers);
}

TEST(Outside, AnAtomicMayLoadFromAReadonlyBufferButNotChangeIt) {
  const std::string before =
      fragment(onlyIf("%c", "%v: u32 = atomic \"load scope 1\", @a\nstore %word, %v"),
               "global @a: ptr<u32, storage> [binding(1, 0), readonly]\n");
  const std::string wrong = edited(before, "%word, %v", "%word, 5");
  expectOnlyFirstProved(before, before, {wrong});
  EXPECT_EQ(outcome(edited(before, "load scope 1\", @a", "add\", @a, 1"), wrong), "proved");
}

TEST(Outside, ABarrierMayChangeAReadonlyBufferThatIsAliased) {
  const std::string buffers = "global @a: ptr<u32, storage> [binding(1, 0), readonly, aliased]\n"
                              "global @b: ptr<u32, storage> [binding(1, 1), aliased]\n";
  const std::string barrier = "barrier \"all\", 2\n";
  const std::string read = "%v: u32 = load @a\nstore @colour, %v\n";
  expectOnlyFirstProved(fragment("store @b, 1\n" + barrier + read, buffers),
                        fragment("store @b, 1\n%early: u32 = load @a\n" + barrier + read, buffers),
                        {fragment("store @b, 1\n" + read + barrier, buffers)});
}

TEST(Outside, ADemotedRunStillWritesALargeLocalArray) {
  const std::string before = fragment(
      repeated("") + "%cells: ptr<array<u32, 64>> = var\n%p: ptr<u32> = address %cells, %x\n" +
      onlyIf("%c", "store %word, 1\ndemote") +
      "store %p, 1\n%v: u32 = load %p\n%q: u32 = udiv 1, %v");
  expectOnlyFirstProved(before, before, {edited(before, "%word, 1", "%word, 2")});
}

TEST(Outside, ASpecialisedLengthIsTheRangeOfItsIndices) {
  const std::string sized = "spec @k: u32 = 4 [spec_id(0)]\n"
                            "global @table: ptr<array<u32, @k, 4>, uniform> [binding(1, 0)]\n";
  const std::string before = fragment(
      "%p: ptr<u32, uniform> = address @table, %x\n%v: u32 = load %p\nstore @colour, %v", sized);
  const std::string masked =
      edited(before, "%p: ptr<u32, uniform> = address @table, %x",
             "%m: u32 = and %x, 3\n%p: ptr<u32, uniform> = address @table, %m");
  expectOnlyFirstProved(
      before,
      edited(masked, "%m: u32 = and %x, 3", "%in: bool = ult %x, @k\n%m: u32 = select %in, %x, 0"),
      {masked, edited(before, "u32, @k, 4", "u32, 4, 4")});
}

TEST(Outside, TheBuiltInIdsAreRelatedThroughTheWorkgroupSize) {
  const std::string before = R"(
spec @k: u32 = 8 [spec_id(0)]
global @whole: ptr<vec<u32, 3>, input> [builtin("GlobalInvocationId")]
global @group: ptr<vec<u32, 3>, input> [builtin("WorkgroupId")]
global @local: ptr<vec<u32, 3>, input> [builtin("LocalInvocationId")]
func @main() -> void [entry(8, 1, 1)] {
  %w: vec<u32, 3> = load @whole
  %g: vec<u32, 3> = load @group
  %l: vec<u32, 3> = load @local
  %start: vec<u32, 3> = mul %g, const<vec<u32, 3>>(8, 1, 1)
  %sum: vec<u32, 3> = add %start, %l
  %x: u32 = extract %w, 0
  %word: ptr<u32, storage> = address @out, 0
  store %word, %x
  return
})";
  const std::string summed = edited(before, "extract %w", "extract %sum");
  expectOnlyFirstProved(before, summed, {edited(summed, ">>(8,", ">>(4,")});
  const std::string open = edited(before, "entry(8", "entry(@k");
  expectOnlyFirstProved(open, open, {edited(summed, "entry(8", "entry(@k"), before});
}

} // namespace
} // namespace passproof::oracle::testing
