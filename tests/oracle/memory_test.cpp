// Buffers, pointers, calls, and the limits of a run.

#include <numeric>

#include "support.h"

namespace passproof::oracle::tests {
namespace {

std::vector<std::uint32_t> countingWords(std::size_t length) {
  std::vector<std::uint32_t> words(length);
  std::iota(words.begin(), words.end(), 0);
  return words;
}

TEST(Memory, APointerCarriesItsMatrixLayoutIntoACall) {
  const ir::Module module = moduleOf(R"(
struct @Block {
  .rows: mat<vec<f32, 3>, 2> layout(16, 16, true)
  .columns: mat<vec<f32, 3>, 2> layout(64, 16, false)
}
global @block: ptr<@Block, storage> [binding(0, 0), readonly]
func @second(%m: ptr<mat<vec<f32, 3>, 2>, storage>) -> vec<f32, 3> {
  %p: ptr<vec<f32, 3>, storage> = address %m, 1
  %column: vec<f32, 3> = load %p
  return %column
}
func @f() -> array<vec<f32, 3>, 2> [export] {
  %rows: ptr<mat<vec<f32, 3>, 2>, storage> = address @block, .rows
  %columns: ptr<mat<vec<f32, 3>, 2>, storage> = address @block, .columns
  %a: vec<f32, 3> = call @second, %rows
  %b: vec<f32, 3> = call @second, %columns
  %both: array<vec<f32, 3>, 2> = construct %a, %b
  return %both
})");
  EXPECT_EQ(show(run(*module.find("f"), {{"0.0", countingWords(23)}}), "result"),
            "5 9 13 20 21 22");
  EXPECT_EQ(show(run(*module.find("f"), {{"0.0", countingWords(22)}}), "result"),
            "ub: an access out of range");
}

TEST(Memory, ViewsOfOneBindingShareBytes) {
  const ir::Module module = moduleOf(R"(
struct @Tail {
  .head: u32
  .rest: unsized<u16, 8> layout(4)
}
global @bytes: ptr<unsized<u8>, storage> [binding(1, 2)]
global @tail: ptr<@Tail, storage> [binding(1, 2)]
func @f() -> vec<u32, 2> [export] {
  %byte: ptr<u8, storage> = address @bytes, 13
  store %byte, 1u8
  %half: ptr<u16, storage> = address @tail, .rest, 1
  %value: u16 = load %half
  %wide: u32 = uconvert %value
  %rest: ptr<unsized<u16, 8>, storage> = address @tail, .rest
  %length: u32 = length %rest
  %both: vec<u32, 2> = construct %wide, %length
  return %both
})");
  const RunResult result = run(*module.find("f"), {{"1.2", countingWords(6)}});
  EXPECT_EQ(show(result, "result"), "259 2");
  EXPECT_EQ(show(result, "1.2"), "0 1 2 259 4 5");
}

TEST(Memory, AnIndexIsCheckedAgainstItsOwnArray) {
  const std::string body = R"(
  %grid: ptr<array<array<u32, 2>, 2>> = var zero<array<array<u32, 2>, 2>>
  %p: ptr<u32> = address %grid, 0, %x
  store %p, 5
  %r: u32 = load %p)";
  EXPECT_EQ(runShader(body, 1), "5");
  EXPECT_EQ(runShader(body, 2), "ub: an access out of range");
  EXPECT_EQ(runShader(body, UINT32_MAX), "ub: an access out of range");
  EXPECT_EQ(runShader("%i: u8 = uconvert %x\n%r: u32 = extract zero<array<u32, 200>>, %i", 128),
            "ub: an access out of range");
}

TEST(Memory, ALoadedValueDoesNotSeeLaterStores) {
  EXPECT_EQ(runShader(R"(
  %v: ptr<vec<u32, 2>> = var const<vec<u32, 2>>(1, 2)
  %old: vec<u32, 2> = load %v
  %new: vec<u32, 2> = insert %old, 7, %x
  store %v, %new
  %r: u32 = extract %old, 1)",
                      1),
            "2");
}

const std::string kRecursiveSum = R"(
func @sum(%n: u32, %total: ptr<u32>) -> void {
  %mine: ptr<u32> = var %n
  %more: bool = ne %n, 0
  if %more, ^down, ^up, merge ^up
^down:
  %less: u32 = sub %n, 1
  call @sum, %less, %mine
  br ^up
^up:
  %a: u32 = load %mine
  %b: u32 = load %total
  %c: u32 = add %a, %b
  store %total, %c
  return
})";

TEST(Memory, EachRecursiveCallHasItsOwnLocals) {
  const std::string body = "%t: ptr<u32> = var 0\ncall @sum, %x, %t\n%r: u32 = load %t";
  EXPECT_EQ(runShader(body, 100, 0, kRecursiveSum), "5050");
  EXPECT_EQ(runShader(body, 100000, 0, kRecursiveSum), "out of fuel");
}

TEST(Memory, AValueTooLargeToHoldIsUnsupported) {
  EXPECT_THROW(runShader("%v: ptr<array<u32, 0x40000000>> = var\n%r: u32 = add %x, %y"),
               ir::Unsupported);
}

TEST(Memory, ArgumentsMustFit) {
  const ir::Module module = moduleOf(R"(
func @f(%wide: u64, %xs: unsized<vec<u8, 2>>) -> u8 [export] {
  %last: u8 = extract %xs, %wide, 1
  return %last
})");
  const ir::Inst& func = *module.find("f");
  EXPECT_EQ(show(run(func, {{"arg.0", {1, 0}}, {"arg.1", {1, 2, 3, 4}}}), "result"), "4");
  EXPECT_THROW(run(func, {{"arg.0", {1}}, {"arg.1", {1, 2}}}), ir::Error);
  EXPECT_THROW(run(func, {{"arg.0", {1, 0}}, {"arg.1", {1, 2, 3}}}), ir::Error);
}

} // namespace
} // namespace passproof::oracle::tests
