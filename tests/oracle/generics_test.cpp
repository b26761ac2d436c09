#include "support.h"

namespace passproof::oracle::tests {
namespace {

const std::string kShapes = R"(
interface @IShape(%Self, %self) {
  .sides: u32
  .Part: type
  .area: func(%Self) -> u32
  .part: func(%Self) -> lookup(%self, .Part)
  .weigh: func(lookup(%self, .Part)) -> u32
  .twice: func(u32) -> u32
}
struct @Square {
  .side: u32
}
struct @Oblong {
  .tag: u8
  .size: vec<u32, 2>
}
func @squareArea(%s: @Square) -> u32 {
  %side: u32 = extract %s, .side
  %area: u32 = mul %side, %side
  return %area
}
func @squarePart(%s: @Square) -> u32 {
  %side: u32 = extract %s, .side
  return %side
}
func @same(%n: u32) -> u32 {
  return %n
}
func @double(%n: u32) -> u32 {
  %twice: u32 = add %n, %n
  return %twice
}
func @oblongArea(%o: @Oblong) -> u32 {
  %w: u32 = extract %o, .size, 0
  %h: u32 = extract %o, .size, 1
  %area: u32 = mul %w, %h
  return %area
}
func @oblongPart(%o: @Oblong) -> vec<u32, 2> {
  %size: vec<u32, 2> = extract %o, .size
  return %size
}
func @second(%v: vec<u32, 2>) -> u32 {
  %h: u32 = extract %v, 1
  return %h
}
table @SquareShape: table<@IShape, @Square> [seq_id(1)] {
  .sides = 4
  .Part = u32
  .area = @squareArea
  .part = @squarePart
  .weigh = @same
  .twice = @same
}
table @OblongShape: table<@IShape, @Oblong> [seq_id(2)] {
  .sides = 40
  .Part = vec<u32, 2>
  .area = @oblongArea
  .part = @oblongPart
  .weigh = @second
  .twice = @double
}
func @shape(%kind: u32, %n: u32) -> any<@IShape> {
  switch %kind, merge ^none, default ^none, 1 ^square, 2 ^oblong
^square:
  %s: @Square = construct %n
  %a: any<@IShape> = make_any %s, @SquareShape
  return %a
^oblong:
  %size: vec<u32, 2> = construct %n, 10
  %o: @Oblong = construct 1u8, %size
  %b: any<@IShape> = make_any %o, @OblongShape
  return %b
^none:
  return zero<any<@IShape>>
}
generic @areaOf(%T: type, %w: table<@IShape, %T>) {
  func %body(%t: %T) -> u32 {
    %area: u32 = call lookup(%w, .area), %t
    return %area
  }
  yield %body
}
)";

std::string runOpened(const std::string& body, std::uint32_t kind, std::uint32_t size) {
  return runShader("%e: any<@IShape> = call @shape, %x, %y\n%v: type_of(%e) = value_of %e\n" + body,
                   kind, size, kShapes);
}

TEST(Generics, NestedGenericsTakeValuesAndWorkOutLengths) {
  const std::string definitions = R"(
generic @outer(%N: u32) {
  %M: u32 = add %N, 2
  generic %inner(%T: type) {
    func %body(%t: %T, %i: u32) -> u32 {
      %all: array<%T, %M> = splat %t
      %one: %T = extract %all, %i
      %length: u32 = length %all
      %r: u32 = mul %length, %M
      return %r
    }
    yield %body
  }
  yield %inner
})";
  const std::string body = "%r: u32 = call specialize(specialize(@outer, 3), u8), 1u8, %x";
  EXPECT_EQ(runShader(body, 4, 0, definitions), "25");
  EXPECT_EQ(runShader(body, 5, 0, definitions), "ub: an access out of range");
}

TEST(Generics, InstancesAreOneTypeExactlyWhenTheirArgumentsAre) {
  const std::string definitions = R"(
generic @Box(%T: type, %N: u32) {
  struct %S {
    .item: %T
  }
  yield %S
}
@four: u32 = add 2, 2
)";
  const auto same = [&](const std::string& other) {
    return runShader("%s: bool = same_type specialize(@Box, u32, 4), " + other +
                         "\n%r: u32 = select %s, 1, 0",
                     0, 0, definitions);
  };
  EXPECT_EQ(same("specialize(@Box, u32, @four)"), "1");
  EXPECT_EQ(same("specialize(@Box, u32, 5)"), "0");
  EXPECT_EQ(same("specialize(@Box, i32, 4)"), "0");
}

TEST(Generics, ExistentialsDispatchOnTheirTable) {
  const std::string call = "%r: u32 = call lookup(table_of(%e), .area), %v";
  EXPECT_EQ(runOpened(call, 1, 7), "49");
  EXPECT_EQ(runOpened(call, 2, 7), "70");
  EXPECT_EQ(runOpened(call, 0, 7), "ub: use of an empty existential");
  EXPECT_EQ(runOpened("%r: u32 = add lookup(table_of(%e), .sides), 1", 2, 7), "41");
  EXPECT_EQ(runOpened("%r: u32 = call specialize(@areaOf, type_of(%e), table_of(%e)), %v", 2, 3),
            "30");
}

TEST(Generics, AssociatedTypesHaveTheirSizeAtRunTime) {
  const std::string body = R"(
  %part: lookup(table_of(%e), .Part) = call lookup(table_of(%e), .part), %v
  %p: ptr<lookup(table_of(%e), .Part)> = var %part
  %again: lookup(table_of(%e), .Part) = load %p
  %r: u32 = call lookup(table_of(%e), .weigh), %again)";
  EXPECT_EQ(runOpened(body, 1, 7), "7");
  EXPECT_EQ(runOpened(body, 2, 7), "10");
}

TEST(Generics, BlockParametersOfARunTimeTypeSwapAtOnce) {
  const std::string body = R"(
  loop ^head(0, %v, zero<type_of(%e)>), merge ^done, continue ^next
^head(%i: u32, %a: type_of(%e), %b: type_of(%e)):
  %more: bool = ult %i, %y
  if %more, ^next, ^done, merge ^never
^never:
  unreachable
^next:
  %i1: u32 = add %i, 1
  br ^head(%i1, %b, %a)
^done:
  %r: u32 = call lookup(table_of(%e), .area), %a)";
  EXPECT_EQ(runOpened(body, 2, 3), "0");
  EXPECT_EQ(runOpened(body, 2, 4), "40");
  EXPECT_EQ(runOpened(body, 1, 6), "36");
}

TEST(Generics, AssumingTheWrongTypeIsUndefined) {
  const std::string body = "%s: @Square = assume_type %v\n%r: u32 = extract %s, .side";
  EXPECT_EQ(runOpened(body, 1, 9), "9");
  EXPECT_EQ(runOpened(body, 2, 9), "ub: a value without the type that is assumed of it");
}

TEST(Generics, AnIdStandsForItsTable) {
  const std::string body =
      "%id: id<@IShape> = construct %x, 0\n%r: u32 = call lookup(%id, .twice), %y";
  EXPECT_EQ(runShader(body, 1, 5, kShapes), "5");
  EXPECT_EQ(runShader(body, 2, 5, kShapes), "10");
  EXPECT_EQ(runShader(body, 3, 5, kShapes),
            "ub: use of a table, type or function that does not exist");
  EXPECT_EQ(runShader("%r: u32 = add lookup(const<id<@IShape>>(2, 0), .sides), 0", 0, 0, kShapes),
            "40");
}

TEST(Generics, APackedTableIsItsId) {
  const std::string body = R"(
  %words: payload<2> = pack @OblongShape
  %id: u32 = extract %words, 0
  %table: table<@IShape, @Oblong> = unpack %words
  %r: u32 = add %id, lookup(%table, .sides))";
  EXPECT_EQ(runShader(body, 0, 0, kShapes), "42");
}

TEST(Generics, FunctionsAndUnsizedArraysArePassed) {
  const std::string definitions = kShapes + R"(
func @apply(%f: func(u32) -> u32, %xs: unsized<u32>, %i: u32) -> u32 {
  %item: u32 = extract %xs, %i
  %mapped: u32 = call %f, %item
  %n: u32 = length %xs
  %r: u32 = add %mapped, %n
  return %r
})";
  const std::string body = R"(
  %xs: unsized<u32> = unsize const<array<u32, 3>>(10, 20, 30)
  %a: u32 = call @apply, @double, %xs, %x
  %b: u32 = call @apply, @same, %xs, %y
  %r: u32 = add %a, %b)";
  EXPECT_EQ(runShader(body, 2, 0, definitions), "76");
  EXPECT_EQ(runShader(body, 3, 0, definitions), "ub: an access out of range");
}

TEST(Generics, SpecConstantsSizeTypes) {
  const ir::Module module = moduleOf(R"(
spec @n: u32 = 4 [spec_id(7)]
func @f() -> u32 [export] {
  %xs: array<u32, @n> = splat @n
  %length: u32 = length %xs
  %last: u32 = sub %length, 1
  %item: u32 = extract %xs, %last
  %r: u32 = mul %item, %length
  return %r
})");
  EXPECT_EQ(show(run(*module.find("f"), {}), "result"), "16");
  EXPECT_EQ(show(run(*module.find("f"), {{"spec.7", {9}}}), "result"), "81");
  EXPECT_THROW(run(*module.find("f"), {{"spec.7", {0}}}), ir::Unsupported);
  EXPECT_THROW(run(*module.find("f"), {{"spec.7", {1U << 30U}}}), ir::Unsupported);
}

} // namespace
} // namespace passproof::oracle::tests
