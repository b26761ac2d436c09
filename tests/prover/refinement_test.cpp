// What the prover must and must not prove, one rule at a time.

#include <unistd.h>

#include <filesystem>
#include <fstream>

#include <fmt/core.h>

#include "passproof/oracle/run.h"
#include "support.h"

namespace passproof::oracle::testing {
namespace {

/// `after` refines `before`, and not the other way round.
void expectStrictRefinement(const std::string& before, const std::string& after) {
  EXPECT_EQ(outcome(before, after), "proved") << before << after;
  EXPECT_EQ(outcome(after, before), kDiffers) << before << after;
}

/// The function whose result is the last `%r` of these lines.
std::string giving(const std::string& lines, const std::string& type = "u32") {
  return function(lines + "\nreturn %r", type);
}

std::string floatsGiving(const std::string& lines) {
  return giving("%a: f32 = bitcast %x\n%b: f32 = bitcast %y\n" + lines, "f32");
}

TEST(Refinement, UndefinedBehaviourMayOnlyGo) {
  const std::string plain = giving("%r: u32 = add %x, %y");
  expectStrictRefinement(giving("%r: u32 = add nsw %x, %y"), plain);
  expectStrictRefinement(giving("%q: u32 = sdiv %x, %n\n%r: u32 = add %x, %y"), plain);
  expectStrictRefinement(
      giving("%p: ptr<u32, storage> = address @in, 3\n%v: u32 = load %p\n%r: u32 = add %x, %y"),
      plain);
}

TEST(Refinement, AnAddressOutOfRangeCountsOnlyWithAnAccess) {
  const std::string local = "%v: ptr<array<u32, 2>> = var\n%p: ptr<u32> = address %v, %x\n";
  EXPECT_EQ(outcome(function("return %x"), function(local + "return %x")), "proved");
  EXPECT_EQ(outcome(function(local + "return %x"), giving("%r: u32 = and %x, 1")), kDiffers);
  EXPECT_EQ(outcome(function("return %x"), function(local + "store %p, 1\nreturn %x")), kDiffers);
}

TEST(Refinement, UndefinedBitsFreeOnlyThemselves) {
  const std::string low =
      giving("%u: u32 = and undef<u32>, 0xff\n%h: u32 = shl %x, 8\n%r: u32 = or %h, %u");
  expectStrictRefinement(low, edited(low, "undef<u32>", "0"));
  EXPECT_EQ(outcome(low, edited(edited(low, "undef<u32>", "%y"), "0xff", "0x1ff")), kDiffers);
  expectStrictRefinement(giving("%r: u32 = shl %x, %y"),
                         giving("%c: u32 = and %y, 31\n%r: u32 = shl %x, %c"));
}

TEST(Refinement, OperationsConstrainAnUndefinedValue) {
  const std::string least = giving("%r: u32 = umin undef<u32>, 3");
  EXPECT_EQ(outcome(least, least), "proved");
  EXPECT_EQ(outcome(least, function("return 0")), "proved");
  EXPECT_EQ(outcome(least, function("return undef<u32>")), kDiffers);
  EXPECT_EQ(outcome(least, edited(least, ", 3", ", 4")), kDiffers);
  const std::string choice = "%c: bool = eq %y, 0\n";
  EXPECT_EQ(outcome(giving(choice + "%s: u32 = select %c, %x, undef<u32>\n%r: u32 = umin %s, 3"),
                    giving(choice + "%m: u32 = umin %x, 3\n%r: u32 = select %c, %m, undef<u32>")),
            kDiffers);
  // Neither of these can trap, so they free nothing.
  const std::string divides =
      giving("%d: u32 = umax undef<u32>, 1\n%q: u32 = udiv %x, %d\n%r: u32 = add %y, 1");
  EXPECT_EQ(outcome(divides, edited(divides, "%y, 1", "%y, 2")), kDiffers);
  const std::string indexes = giving("%i: u32 = and undef<u32>, 1\n%e: u32 = extract "
                                     "zero<array<u32, 2>>, %i\n%r: u32 = add %y, 1");
  EXPECT_EQ(outcome(indexes, edited(indexes, "%y, 1", "%y, 2")), kDiffers);
}

TEST(Refinement, AfterMayNotBranchOnAnUndefinedValue) {
  expectStrictRefinement(function("%c: bool = ult %y, 9\n%u: bool = select %c, undef<bool>, true\n"
                                  "if %u, ^a, ^b, merge ^b\n^a:\nbr ^b\n^b:\nreturn %x"),
                         function("return %x"));
}

TEST(Refinement, NothingIsProvedOfAProgramThatIsNeverDefined) {
  const std::string never = giving(
      "%z: u32 = and %x, 1\n%a: u32 = udiv 1, %z\n%o: u32 = xor %z, 1\n%r: u32 = udiv 1, %o");
  EXPECT_EQ(outcome(never, function("return 1")), "vacuous");
}

TEST(Refinement, FindsAnInputForAProgramThatIsRarelyDefined) {
  const ir::Module module = moduleOf(giving("%m: u32 = mul %x, 77\n%c: bool = eq %m, 123456789\n"
                                            "%d: u32 = select %c, 1, 0\n%r: u32 = udiv 1, %d"));
  const std::vector<Input> inputs = Prover().findDefinedInputs(*module.roots()[0]);
  ASSERT_FALSE(inputs.empty());
  EXPECT_EQ(run(*module.roots()[0], inputs[0]).status, RunResult::Status::Finished);
}

TEST(Refinement, StoresAtSymbolicIndicesMayAlias) {
  const std::string places =
      "%p: ptr<u32, storage> = address @out, %x\n%q: ptr<u32, storage> = address @out, %y\n";
  const auto stores = [&](const std::string& lines) {
    return function(places + lines + "\nreturn 0");
  };
  EXPECT_EQ(outcome(stores("store %p, 1\nstore %q, 2"), stores("store %q, 2\nstore %p, 1")),
            kDiffers);
  EXPECT_EQ(outcome(stores("store %p, 1\nstore %q, 1"), stores("store %q, 1\nstore %p, 1")),
            "proved");
  EXPECT_EQ(
      outcome(stores("store %p, 3\nstore %q, 2\nstore %p, 1"), stores("store %q, 2\nstore %p, 1")),
      "proved");
}

TEST(Refinement, ViewsOfOneBindingAreTheSameBytes) {
  const std::string view = "global @bytes: ptr<unsized<u8>, storage> [binding(0, 0)]\n";
  const std::string byByte =
      view + giving("%i: u32 = and %x, 3\n%p: ptr<u8, storage> = address @bytes, %i\n"
                    "%b: u8 = load %p\n%r: u32 = uconvert %b");
  const std::string byWord =
      giving("%i: u32 = and %x, 3\n%p: ptr<u32, storage> = address @in, 0\n%w: u32 = load %p\n"
             "%o: u32 = mul %i, 8\n%r: u32 = bit_uextract %w, %o, 8");
  EXPECT_EQ(outcome(byByte, byWord), "proved");
  EXPECT_EQ(outcome(byByte, edited(byWord, "%o, 8", "%o, 7")), kDiffers);
}

TEST(Refinement, TheLastOfOverlappingElementsMayReachPastItsBuffer) {
  const std::string before =
      "global @pairs: ptr<unsized<vec<u32, 2>, 4>, storage> [binding(1, 0)]\n" +
      function("%p: ptr<vec<u32, 2>, storage> = address @pairs, %x\nreturn 0");
  EXPECT_EQ(outcome(before, edited(before, "return", "%v: vec<u32, 2> = load %p\nreturn")),
            "unsupported");
}

TEST(Refinement, ALengthIsAnInputAndCounterexamplesAreShort) {
  const std::string before = giving("%r: u32 = length @in");
  const std::string after =
      giving("%l: u32 = length @in\n%c: bool = eq %l, 37\n%r: u32 = select %c, 0, %l");
  const Proof proof = proofOf(before, after);
  ASSERT_FALSE(proof.suspects.empty());
  EXPECT_EQ(proof.suspects[0].at("0.0").size(), 37U);
  EXPECT_LE(proof.suspects[0].at("0.1").size(), 64U);
}

TEST(Refinement, VolatileAccessesKeepTheirNumberAndOrder) {
  const std::string place = "%p: ptr<u32, storage> = address @out, 0\n";
  const std::string twice =
      function(place + "store volatile %p, %x\nstore volatile %p, %y\nreturn 0");
  EXPECT_EQ(outcome(twice, twice), "proved");
  EXPECT_EQ(outcome(twice, edited(twice, "store volatile %p, %x", "")), kDiffers);
  const std::string unread = function(place + "%v: u32 = load volatile %p\nreturn 0");
  EXPECT_EQ(outcome(unread, edited(unread, "volatile", "")), kDiffers);
}

TEST(Refinement, ASpecialisationConstantIsAnInputWithADefault) {
  const std::string before = "spec @k: u32 = 4 [spec_id(0)]\n" + giving("%r: u32 = add @k, %x");
  EXPECT_EQ(outcome(before, edited(before, "@k, %x", "%x, @k")), "proved");
  EXPECT_EQ(outcome(before, edited(before, "@k, %x", "4, %x")), kDiffers);
  EXPECT_EQ(outcome(before, edited(before, "= 4", "= 5")), kDiffers);
  const std::string sized = edited(before, "%r: u32 =", "%v: ptr<array<u32, @k>> = var\n%r: u32 =");
  EXPECT_EQ(outcome(sized, sized), "proved");
  EXPECT_EQ(outcome(sized, edited(sized, "@k, %x", "4, %x")), "spec-constant-in-type");
}

TEST(Refinement, DispatchIsAChoiceBetweenTables) {
  const std::string dispatch = R"(
interface @I(%Self, %self) {
  .get: func(%Self) -> u32
}
func @word(%v: u32) -> u32 {
  return %v
}
func @half(%v: u16) -> u32 {
  %w: u32 = sconvert %v
  return %w
}
table @Word: table<@I, u32> {
  .get = @word
}
table @Half: table<@I, u16> {
  .get = @half
}
)" + giving(R"(%h: u16 = uconvert %y
  %a: any<@I> = make_any %x, @Word
  %b: any<@I> = make_any %h, @Half
  %c: bool = eq %n, 77777
  %e: any<@I> = select %c, %b, %a
  %v: type_of(%e) = value_of %e
  %r: u32 = call lookup(table_of(%e), .get), %v)");
  const std::string direct = giving(
      "%w: u32 = bit_sextract %y, 0, 16\n%c: bool = ne %n, 77777\n%r: u32 = select %c, %x, %w");
  EXPECT_EQ(outcome(dispatch, direct), "proved");
  EXPECT_EQ(verdict(dispatch, edited(direct, "bit_sextract", "bit_uextract")), "mismatch");
  expectStrictRefinement(edited(dispatch, "%c, %b, %a", "%c, zero<any<@I>>, %a"), direct);
}

TEST(Floats, AComputedNanHasAnyPayloadButIsStillANan) {
  expectStrictRefinement(floatsGiving("%r: f32 = fmul %a, 1.0"),
                         floatsGiving("%r: f32 = bitcast %a"));
  const std::string nan = floatsGiving("%r: f32 = fdiv 0.0, 0.0");
  expectStrictRefinement(nan, floatsGiving("%r: f32 = bitcast 0xff800001"));
  EXPECT_EQ(outcome(nan, floatsGiving("%r: f32 = bitcast 0x7f800000")), kDiffers);
  const std::string forged =
      "%u: u32 = and undef<u32>, 0x807fffff\n%v: u32 = xor %u, 0x7fffffff\n%r: f32 = bitcast %v";
  EXPECT_EQ(outcome(nan, floatsGiving(forged)), kDiffers);
}

TEST(Floats, StrictOnesHaveNoIdentitiesOfTheReals) {
  const std::string sum = floatsGiving("%r: f32 = fadd %a, %b");
  EXPECT_EQ(outcome(sum, edited(sum, "%a, %b", "%b, %a")), "proved");
  EXPECT_EQ(outcome(floatsGiving("%r: f32 = fadd %a, 0.0"), floatsGiving("%r: f32 = bitcast %a")),
            kDiffers);
  EXPECT_EQ(outcome(floatsGiving("%s: f32 = fadd %a, %b\n%r: f32 = fsub %s, %a"),
                    floatsGiving("%r: f32 = bitcast %b")),
            kDiffers);
}

TEST(Floats, ExactIdentitiesAreProvedAndTheirNearMissesAreNot) {
  struct Identity {
    const char* from;
    const char* to;
    const char* wrong;
  };
  const std::vector<Identity> identities = {
      {"fmul %a, 2.0", "fadd %a, %a", "fadd %a, %b"},
      {"fmul -1.0, %a", "fneg %a", "fsub 0.0, %a"},
      {"fsub -0.0, %a", "fneg %a", "fsub 0.0, %a"},
      {"fsub %a, 1.5", "fadd -1.5, %a", "fadd 1.5, %a"},
      {"fadd %b, %minus", "fsub %b, %a", "fsub %a, %b"},
      {"fsub %b, %minus", "fadd %a, %b", "fsub %b, %a"},
      {"fdiv %a, -4.0", "fmul %a, -0.25", "fmul %a, 0.25"},
      {"fdiv %a, 3.0", "fdiv %a, 3.0", "fmul %a, 0.33333334"},
      {"fma %a, %b, -0.0", "fmul %b, %a", "fma %a, %b, 0.0"},
      {"fma 1.0, %a, %b", "fadd %a, %b", "fmul %a, %b"},
      {"fabs %minus", "fabs %a", "fneg %a"},
      {"floor %whole", "ceil %a", "floor %a"},
      {"fmin %a, %a", "fmax %a, %a", "fmin %a, %b"},
  };
  const auto giving = [](const std::string& result) {
    return floatsGiving("%minus: f32 = fneg %a\n%whole: f32 = ceil %a\n%r: f32 = " + result);
  };
  for (const auto& [from, to, wrong] : identities) {
    EXPECT_EQ(verdict(giving(from), giving(to)), "proved") << from;
    EXPECT_NE(outcome(giving(from), giving(wrong)), "proved") << from;
  }
}

TEST(Floats, LooseOnesDo) {
  const std::string loose = " inexact flush reassoc finite ";
  const std::string spread = floatsGiving("%p: f32 = fmul" + loose + "%a, %b\n%q: f32 = fdiv" +
                                          loose + "%a, 4.0\n%r: f32 = fadd" + loose + "%p, %q");
  const std::string factored =
      floatsGiving("%s: f32 = fadd" + loose + "0.25, %b\n%r: f32 = fmul" + loose + "%s, %a");
  EXPECT_EQ(outcome(spread, factored), "proved");
  EXPECT_EQ(outcome(spread, edited(factored, "0.25", "0.5")), kDiffers);
}

TEST(Floats, FlagsMayTightenButNotLoosen) {
  for (const std::string flag : {"inexact", "flush", "reassoc", "finite", "relaxed"}) {
    for (const char* operands : {" %a, %b", " %a, 1.0", " 0.1, 0.3"}) {
      expectStrictRefinement(floatsGiving("%r: f32 = fmul " + flag + operands),
                             floatsGiving(std::string("%r: f32 = fmul") + operands));
    }
  }
  // A loose operation elsewhere does not let a denormal be flushed here.
  const std::string tiny =
      "%l: f32 = fadd flush %a, %b\n%m: u32 = and %n, 0xff\n%t: f32 = bitcast %m\n";
  EXPECT_EQ(outcome(floatsGiving(tiny + "%r: f32 = bitcast %t"),
                    floatsGiving(tiny + "%r: f32 = fmul flush %t, 1.0")),
            kDiffers);
}

TEST(Floats, RelaxedPrecisionWeakensIntegersToo) {
  const std::string exact = function(
      "%p: ptr<u32, storage> = address @out, 0\n%s: u32 = add %x, %y\nstore %p, %s\nreturn 0");
  for (const std::string word : {"= add ", "store "}) {
    const std::string relaxed = edited(exact, word, word + "relaxed ");
    EXPECT_EQ(outcome(relaxed, relaxed), "proved");
    EXPECT_EQ(outcome(exact, relaxed), kDiffers);
  }
}

TEST(Floats, ARelaxedCopyBetweenRelaxedOperationsMayGo) {
  const std::string direct =
      floatsGiving("%s: f32 = fadd relaxed %a, %b\n%r: f32 = fmul relaxed %s, %b");
  const std::string copied = edited(direct, "%r: f32 = fmul relaxed %s, %b",
                                    "%c: f32 = fconvert relaxed %s\n%d: f32 = fconvert relaxed "
                                    "%b\n%r: f32 = fmul relaxed %c, %d");
  EXPECT_EQ(outcome(copied, direct), "proved");
  EXPECT_EQ(outcome(edited(direct, "fmul relaxed", "fmul"), edited(copied, "fmul relaxed", "fmul")),
            kDiffers);
}

TEST(Floats, ARelaxedCopyOrSumMayBecomeExactButNotTheReverse) {
  expectStrictRefinement(floatsGiving("%c: f32 = fconvert relaxed %a\n%r: f32 = fadd %c, %b"),
                         floatsGiving("%r: f32 = fadd %a, %b"));
  expectStrictRefinement(giving("%r: u32 = add relaxed 32767, 1"), function("return 32768"));
  EXPECT_EQ(outcome(function("return 32767"), giving("%r: u32 = add relaxed 32766, 1")), "proved");
}

TEST(Floats, ARelaxedCopyMayGoFromOneUseButNotComeToAnother) {
  const std::string loose = " inexact flush reassoc finite ";
  const std::string before =
      floatsGiving("%s: f32 = fadd" + loose + "%a, %b\n%c: f32 = fconvert relaxed" + loose +
                   "%s\n%p: f32 = fmul" + loose + "%c, %a\n%q: f32 = fmul" + loose +
                   "%s, %b\n%m: f32 = fmax %p, %q\n%r: f32 = fdiv %m, %c");
  EXPECT_EQ(outcome(before, edited(before, "%c, %a", "%s, %a")), "proved");
  EXPECT_EQ(outcome(before, edited(before, "%s, %b", "%c, %b")), kDiffers);
}

TEST(Floats, ARelaxedOperationThatCancelsOutIsStillARelaxedCopy) {
  const std::string loose = " relaxed inexact flush reassoc finite ";
  const std::string product = "%c: f32 = fmul relaxed %a, 1.0";
  const std::string sum = "%d: f32 = fadd" + loose + "%a, %b\n%c: f32 = fsub" + loose + "%d, %b";
  for (const std::string& copy : {product, sum}) {
    const std::string before =
        floatsGiving(copy + "\n%s: f32 = fadd %a, 3.0\n%r: f32 = fmul %c, %s");
    EXPECT_EQ(outcome(before, edited(before, "fmul %c", "fmul %a")), "proved") << copy;
    EXPECT_EQ(outcome(before, edited(before, "%a, 3.0", "%c, 3.0")), kDiffers) << copy;
  }
}

TEST(Refinement, ABranchOnAnUndefinedValueMayBecomeASelect) {
  const std::string test = "%c: bool = ult %y, 9\n%u: bool = select %c, undef<bool>, true\n";
  const std::string branch = function(test + "if %u, ^a, ^b, merge ^b\n^a:\nbr ^b\n^b:\nreturn %x");
  const std::string select = giving(test + "%r: u32 = select %u, %x, %x");
  EXPECT_EQ(outcome(branch, select, {.solverBudget = 0}), "proved");
  EXPECT_EQ(outcome(branch, edited(select, "%y, 9", "%y, 10")), kDiffers);
}

TEST(Solver, FindsTheInputAtTheBoundaryOfALongHash) {
  std::string lines = "%v0: u32 = add %x, %y\n";
  for (int round = 0; round < 4; ++round) {
    lines += fmt::format("%m{0}: u32 = mul %v{0}, 0xed5ad4bb\n%s{0}: u32 = lshr %m{0}, 13\n"
                         "%v{1}: u32 = xor %m{0}, %s{0}\n",
                         round, round + 1);
  }
  const std::string before = giving(lines + "%r: bool = ult %v4, 1234567891", "bool");
  EXPECT_EQ(verdict(before, edited(before, "= ult", "= ule")), "mismatch");
}

/// Twenty multiplications, with a sum between each two that is spelt out or not.
std::string longHash(bool speltOut) {
  std::string lines = "%v0: u32 = add %x, 0\n";
  for (int round = 0; round < 20; ++round) {
    lines += speltOut ? fmt::format("%o{0}: u32 = or %v{0}, %y\n%a{0}: u32 = and %v{0}, %y\n"
                                    "%s{0}: u32 = add %o{0}, %a{0}\n",
                                    round)
                      : fmt::format("%s{0}: u32 = add %v{0}, %y\n", round);
    lines += fmt::format("%v{}: u32 = mul %s{}, %n\n", round + 1, round);
  }
  return function(lines + "return %v20");
}

TEST(Solver, SweepingProvesRewritesBeneathProductsWithOneLemma) {
  const auto folder =
      std::filesystem::path(::testing::TempDir()) / ("passproof-smt-" + std::to_string(getpid()));
  EXPECT_EQ(outcome(longHash(false), longHash(true), {.dumpSmt = folder}), "proved");
  unsigned files = 0;
  for (const auto& file : std::filesystem::directory_iterator(folder)) {
    const std::string text(std::istreambuf_iterator<char>(std::ifstream(file.path()).rdbuf()), {});
    EXPECT_TRUE(file.path().filename().string().starts_with("lemma-"));
    EXPECT_TRUE(text.ends_with("(check-sat)\n"));
    ++files;
  }
  EXPECT_GE(files, 1U);
  EXPECT_LE(files, 2U);
  std::filesystem::remove_all(folder);
}

TEST(Solver, ABudgetThatRunsOutIsSaid) {
  EXPECT_EQ(outcome(longHash(false), longHash(true), {.solverBudget = 0}), "solver-budget");
}

TEST(Solver, ACounterexampleDoesNotDependOnEarlierProofs) {
  const ir::Module before =
      moduleOf(giving("%m: u32 = mul %x, %y\n%r: bool = eq %m, 987654321", "bool"));
  const ir::Module after = moduleOf(function("return false", "bool"));
  Prover prover;
  const std::vector<Input> first = prover.prove(*before.roots()[0], *after.roots()[0]).suspects;
  prover.prove(*moduleOf(longHash(true)).roots()[0], *moduleOf(longHash(false)).roots()[0]);
  EXPECT_FALSE(first.empty());
  EXPECT_EQ(prover.prove(*before.roots()[0], *after.roots()[0]).suspects, first);
}

} // namespace
} // namespace passproof::oracle::testing
