#include <string>

#include <gtest/gtest.h>

#include "passproof/ir/slang/print.h"
#include "passproof/ir/text.h"
#include "passproof/ir/verify.h"

namespace passproof::ir {
namespace {

/// On one line, whatever its layout. `%x` is the first input word, and `%to` the first output.
std::string slangOf(const std::string& definitions, const std::string& body = "return") {
  const Module module = parse(R"(passproof-ir 1
global @in: ptr<unsized<u32>, storage> [binding(0, 0), readonly]
global @out: ptr<unsized<u32>, storage> [binding(0, 1)]
)" + definitions + R"(
func @main() -> void [entry] {
  %from: ptr<u32, storage> = address @in, 0
  %to: ptr<u32, storage> = address @out, 0
  %x: u32 = load %from
)" + body + "\n}\n");
  verify(module);
  std::string flat;
  for (const char letter : slang::print(module)) {
    const bool isSpace = letter == ' ' || letter == '\n';
    if (!isSpace || !flat.ends_with(' ')) flat += isSpace ? ' ' : letter;
  }
  return flat;
}

void expectSlang(const std::string& source, const std::string& part) {
  EXPECT_NE(source.find(part), std::string::npos) << "no `" << part << "` in:\n" << source;
}

std::string slangRefusalOf(const std::string& definitions, const std::string& body = "return") {
  try {
    return "printed: " + slangOf(definitions, body);
  } catch (const Unsupported& error) {
    return error.what();
  }
}

const std::string kShapes = R"(
interface @IShape(%Self, %self) {
  .area: func(%Self) -> u32
}
struct @Square {
  .side: u32
}
func @squareArea(%s: @Square) -> u32 {
  %side: u32 = extract %s, .side
  return %side
}
table @SquareShape: table<@IShape, @Square> {
  .area = @squareArea
}
)";

const std::string kCounter = R"(
global @calls: ptr<u32, private> = 0
func @next() -> u32 {
  %old: u32 = load @calls
  %new: u32 = add %old, 1
  store @calls, %new
  return %new
}
)";

TEST(SlangPrint, AWholeProgram) {
  EXPECT_EQ(slangOf("", "%y: u32 = add %x, 1\n%z: u32 = mul %y, 3\nstore %to, %z\nreturn"),
            "[vk::binding(0)] StructuredBuffer<uint> input; "
            "[vk::binding(1)] RWStructuredBuffer<uint> output; "
            "[shader(\"compute\")] [numthreads(1, 1, 1)] void main() "
            "{ output[0] = (input[0] + 1u) * 3u; } ");
}

TEST(SlangPrint, TheOpcodeDecidesSignedness) {
  expectSlang(slangOf("", "%y: u32 = sdiv %x, 0xfffffffe\nstore %to, %y\nreturn"),
              "uint(int(input[0]) / -2)");
  expectSlang(slangOf("", "%y: u64 = sconvert %x\n%z: u64 = lshr %y, 40\n%w: u32 = uconvert %z\n"
                          "store %to, %w\nreturn"),
              "uint(uint64_t(int(input[0])) >> 40ull)");
  expectSlang(slangOf("", "%y: u32 = ashr 0x80000000, %x\nstore %to, %y\nreturn"),
              "int(0x80000000u) >> int(input[0])");
}

TEST(SlangPrint, EffectsKeepTheirOrder) {
  expectSlang(slangOf(kCounter,
                      "%a: u32 = call @next\n%b: u32 = call @next\n"
                      "%c: u32 = sub %b, %a\n%d: u32 = add %c, %x\nstore %to, %d\nreturn"),
              "uint a = next(); output[0] = next() - a + input[0];");
  expectSlang(slangOf(kCounter, "%a: u32 = load @calls\nstore @calls, %x\nstore %to, %a\nreturn"),
              "uint a = calls; calls = input[0]; output[0] = a;");
}

TEST(SlangPrint, AnEffectIsSkippedOnlyWhereTheModuleSkipsIt) {
  const std::string test = "%c: bool = ne %x, 0\n";
  expectSlang(slangOf(kCounter, test + "%a: u32 = call @next\n%y: u32 = select %c, %a, 3\n"
                                       "store %to, %y\nreturn"),
              "uint a = next(); output[0] = input[0] != 0u ? a : 3u;");
  expectSlang(slangOf(kCounter, test + R"(if %c, ^right, ^skip, merge ^join
^right:
  %a: u32 = call @next
  %big: bool = ugt %a, 1
  br ^join(%big)
^skip:
  br ^join(false)
^join(%both: bool):
  %y: u32 = select %both, 1, 0
  store %to, %y
  return)"),
              "output[0] = input[0] != 0u && next() > 1u ? 1u : 0u;");
}

TEST(SlangPrint, AVariableIsNeverTwoArguments) {
  const std::string callee = R"(
func @bump(%by: u32, %p: ptr<u32>) -> void {
  store %p, %by
  return
}
func @both(%p: ptr<u32>, %q: ptr<u32>) -> void {
  return
})";
  expectSlang(
      slangOf(callee, "%v: ptr<u32> = var %x\n%a: u32 = load %v\ncall @bump, %a, %v\nreturn"),
      "uint b = a; bump(b, a);");
  expectSlang(slangRefusalOf(callee, "%v: ptr<u32> = var %x\ncall @both, %v, %v\nreturn"),
              "a pointer argument that the callee can also reach another way");
}

TEST(SlangPrint, AVariableIsNeverReadBeforeItIsWritten) {
  expectSlang(slangOf("", "%v: ptr<u32> = var\n%a: u32 = load %v\nstore %to, %a\nreturn"),
              "uint b = 0; output[0] = b;");
}

TEST(SlangPrint, LoopsAndTheirExits) {
  expectSlang(
      slangOf("", R"(loop ^outer(0), merge ^done, continue ^next
^outer(%i: u32):
  %more: bool = ult %i, %x
  if %more, ^work, ^done, merge ^work
^work:
  switch %i, merge ^rest, default ^rest, 1 ^one, 2 ^next, 3 ^done
^one:
  store %to, %i
  br ^rest
^rest:
  store %to, 7
  br ^next
^next:
  %i1: u32 = add %i, 1
  br ^outer(%i1)
^done:
  return)"),
      "exit1: for (uint i = 0; i < a; i++) { switch (i) { case 1: { output[0] = i; break; } "
      "case 2: { continue; } case 3: { break exit1; } } output[0] = 7; }");
}

TEST(SlangPrint, BlockArgumentsAreAssignedAllAtOnce) {
  expectSlang(slangOf("", R"(loop ^head(1, 2), merge ^done, continue ^next
^head(%p: u32, %q: u32):
  %more: bool = ult %p, %x
  if %more, ^next, ^done, merge ^never
^never:
  unreachable
^next:
  br ^head(%q, %p)
^done:
  store %to, %q
  return)"),
              "uint c = i; i = b; b = c;");
}

TEST(SlangPrint, TablesAreMembersAndGenericsFindThem) {
  const std::string source = slangOf(kShapes + R"(
generic @total(%T: type, %w: table<@IShape, %T>, %N: u32) {
  func %body(%all: array<%T, %N>) -> u32 {
    %first: %T = extract %all, 0
    %area: u32 = call lookup(%w, .area), %first
    return %area
  }
  yield %body
})",
                                     R"(%s: @Square = construct %x
  %all: array<@Square, 2> = construct %s, zero<@Square>
  %y: u32 = call specialize(@total, @Square, @SquareShape, 2), %all
  store %to, %y
  return)");
  expectSlang(source, "struct Square : IShape { uint side; uint area() { return side; } }");
  expectSlang(source, "uint total<T : IShape, let N : uint>(T[N] a) { return a[0].area(); }");
  expectSlang(source, "total<Square, 2>({ Square(input[0]), Square(0) })");
}

TEST(SlangPrint, ExistentialsAreOpenedAndTestedInPlace) {
  const std::string source = slangOf(kShapes + R"(
func @ask(%e: any<@IShape>) -> u32 {
  %inner: type_of(%e) = value_of %e
  %isSquare: bool = same_type type_of(%e), @Square
  if %isSquare, ^square, ^other, merge ^other
^square:
  %s: @Square = assume_type %inner
  %side: u32 = extract %s, .side
  return %side
^other:
  %area: u32 = call lookup(table_of(%e), .area), %inner
  return %area
})");
  expectSlang(source, "if (a is Square) return (a as Square).value.side; return a.area();");
}

TEST(SlangPrint, NoListOpensAnExistential) {
  expectSlang(slangOf(kShapes + R"(
func @pair(%e: any<@IShape>) -> array<u32, 2> {
  %inner: type_of(%e) = value_of %e
  %area: u32 = call lookup(table_of(%e), .area), %inner
  %more: u32 = add %area, 1
  %both: array<u32, 2> = construct %more, 2
  return %both
})"),
              "uint b = a.area() + 1u; return { b, 2 };");
}

TEST(SlangPrint, HintsGiveEnumsOptionalsAndStaticMembers) {
  const std::string source = slangOf(
      R"(
struct @Colour [written("enum")] {
  .number: u32
}
generic @Optional(%T: type) {
  interface %I(%Self, %self) [written("optional")] {
  }
  yield %I
}
generic @Some(%T: type) {
  table %t: table<specialize(@Optional, %T), %T> {
  }
  yield %t
}
generic @Cell(%T: type) {
  struct %S {
  }
  yield %S
}
global @count: ptr<u32, private> = 5 [written("static", specialize(@Cell, @Colour), .seen)]
)",
      R"(%o: any<specialize(@Optional, @Colour)> = make_any const<@Colour>(7), specialize(@Some, @Colour)
  %inner: type_of(%o) = value_of %o
  %c: @Colour = assume_type %inner
  %n: u32 = extract %c, .number
  store @count, %n
  return)");
  expectSlang(source, "enum Colour : uint { A = 7 }");
  expectSlang(source, "struct Cell<T> { static uint seen = 5; }");
  expectSlang(source, "Cell<Colour>.seen = uint(Optional<Colour>(Colour.A).value);");
}

TEST(SlangPrint, NamesAvoidKeywordsAndEachOther) {
  expectSlang(slangOf("struct @\"in out\" {\n.min: u32\n.a: u32\n}\n"
                      "func @a(%p: u32) -> u32 {\nreturn %p\n}"),
              "struct in_out { uint my_min; uint");
}

TEST(SlangPrint, RefusesByNameWhatSlangLacks) {
  expectSlang(slangRefusalOf("", "%y: u32 = umulhi %x, %x\nreturn"), "cannot say `umulhi`");
  expectSlang(
      slangRefusalOf(kShapes + "table @Again: table<@IShape, @Square> {\n.area = @squareArea\n}"),
      "two tables for one type and interface");
  expectSlang(slangRefusalOf("func @apply(%f: func() -> void) -> void {\ncall %f\nreturn\n}"),
              "a function as a value");
  expectSlang(slangRefusalOf("global @p: ptr<u32, push>"), "memory from outside");
  expectSlang(slangRefusalOf("func @f() -> void {\n discard\n return\n}"), "`discard`");
}

} // namespace
} // namespace passproof::ir
