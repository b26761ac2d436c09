#include <random>

#include <gtest/gtest.h>

#include "support.h"

namespace passproof::ir {
namespace {

void expectRefused(const std::string& text, const std::string& cause) {
  const std::string error = errorOf(text);
  EXPECT_NE(error.find(cause), std::string::npos) << "got: " << error << "\nfor:\n" << text;
}

void expectBodyRefused(const std::string& body, const std::string& cause) {
  expectRefused("func @f(%x: u32, %c: bool, %p: ptr<u32>) -> void {\n" + body + "\nreturn\n}",
                cause);
}

TEST(Verify, AnErrorHasThePlaceTheCauseAndTheInstruction) {
  EXPECT_EQ(errorOf("func @f(%x: f32) -> u32 {\n  %y: u32 = add %x, 1\n  return %y\n}"),
            "3:3: `%x` has type `f32`, not `u32`, at `%y: u32 = add %x, 1` in @f");
}

TEST(Verify, Types) {
  expectBodyRefused("%y: u64 = add %x, %x", "`%x` has type `u32`, not `u64`");
  expectBodyRefused("%y: u32 = ult %x, %x", "the result has type `u32`, not `bool`");
  expectBodyRefused("%y: u32 = fadd %x, %x", "not a float");
  expectBodyRefused("%y: u64 = bitcast %x", "numbers of one size");
  expectBodyRefused("%y: u32 = extract %x, 0", "`u32` has no member `0`");
  expectBodyRefused("%y: vec<u32, 2> = construct %x", "does not have 1 members");
  expectBodyRefused("%y: ptr<u32> = select %c, %p, %p", "not a type of data");
  expectBodyRefused("%y: u32 = udiv nsw %x, %x", "flags");
  expectBodyRefused("%y: ptr<array<u32, %x>> = var", "known outside the function");
  expectBodyRefused("%y: ptr<vec<u32, 5>> = var", "from 2 to 4");
  expectBodyRefused("%y: payload<1> = pack 1u64", "takes 8 bytes");
  expectBodyRefused("%y: f32 = math \"cot\", 1.0", "names no math function");
  expectBodyRefused("store %p, 1i32", "`1i32` has type `i32`, not `u32`");
  expectBodyRefused("call @f, %x", "takes 3 arguments, not 1");
  expectBodyRefused("return %x\n^b:", "what is returned has type `u32`, not `void`");
  expectRefused("struct @S { .again: array<@S, 2> }", "contains itself");
  expectRefused("@a: u32 = add @a, 1", "depends on itself");
  expectRefused("global @g: ptr<u32, storage>", "`binding`");
  expectRefused("func @f(%x: u32) -> void [entry] {\nreturn\n}", "the entry point has type");
}

TEST(Verify, DominanceAndBlockArguments) {
  expectBodyRefused("%a: u32 = add %b, 1\n%b: u32 = add 1, 1", "`%b` does not dominate");
  expectBodyRefused("if %c, ^a, ^m, merge ^m\n^a:\n%y: u32 = not %x\nbr ^m\n^m:\nstore %p, %y",
                    "`%y` does not dominate");
  expectBodyRefused("br ^b(1, 2)\n^b(%y: u32):", "takes 1 argument, not 2");
  expectBodyRefused("if %c, ^b, ^b, merge ^b\n^b(%y: u32):", "only `br` can lead to it");
  expectBodyRefused("%y: u32 = not %x\n^b:", "no terminator");
  expectBodyRefused("switch %x, merge ^m, default ^m, 1 ^m, 1 ^m\n^m:", "appears twice");
}

TEST(Verify, StructuredControlFlow) {
  expectBodyRefused("br ^a\n^a:\nbr ^a\n^b:", "starts a cycle");
  expectBodyRefused("if %c, ^a, ^m, merge ^m\n^a:\nif %c, ^m, ^m, merge ^m\n^m:",
                    "already part of another");
  expectBodyRefused("if %c, ^a, ^m, merge ^m\n^a:\nbr ^b\n^m:\nbr ^b\n^b:", "another construct");
  expectBodyRefused("loop ^h, merge ^m, continue ^n\n^h:\nbr ^h\n^n:\nbr ^m\n^m:",
                    "skips `continue`");
  expectBodyRefused("loop ^h, merge ^m, continue ^n\n^h:\nbr ^n\n^n:\nreturn\n^m:", "returns from");
  expectBodyRefused("loop ^h, merge ^m, continue ^n\n^h:\nbr ^m\n^n:\nbr ^h\n^m:\nbr ^n\n^z:",
                    "from outside");
}

TEST(Verify, TablesAndGenerics) {
  const std::string interface = "interface @I(%Self, %self) { .k: %Self }\n";
  const std::string table = "table @t: table<@I, u32> ";
  expectRefused(interface + table + "{}", "no entry for `.k`");
  expectRefused(interface + table + "{ .k = 1, .k = 1 }", "appears twice");
  expectRefused(interface + table + "{ .k = 1, .other = 1 }", "no such requirement");
  expectRefused(interface + table + "{ .k = true }", "the entry `.k` has type `bool`, not `u32`");
  expectRefused(interface + table + "[seq_id(1)] { .k = 1 }\n" +
                    "table @u: table<@I, bool> [seq_id(1)] { .k = true }",
                "the same id");

  const std::string generic = "generic @g(%T: type) {\nstruct %S {}\nyield %S\n}\n";
  expectRefused(generic + "global @v: ptr<specialize(@g), private>", "takes 1 arguments, not 0");
  expectRefused(generic + "global @v: ptr<specialize(@g, 1), private>",
                "has type `u32`, not `type`");
  expectRefused("generic @g(%T: type) {\nstruct %S {}\nyield array<%S, 2>\n}", "shows its member");
  expectRefused("interface @I(%Self, %self) { .A: type }\n"
                "table @t: table<@I, u32> { .A = array<lookup(@t, .A), 2> }",
                "in terms of itself");
}

TEST(Verify, NoOperandComesFromAnotherFunctionOrGeneric) {
  for (const char* foreign : {"factor", "N"}) {
    const Module module = parse(manualExample());
    named(module, "to")->setOperand(1, named(module, foreign));
    EXPECT_THROW(verify(module), Error);
  }
}

TEST(Verify, DamagedTextIsRefusedOrRoundTrips) {
  const std::string original = manualExample();
  std::vector<std::pair<std::size_t, std::size_t>> words;
  for (std::size_t at = 0; (at = original.find_first_not_of(" \n,():<>", at)) < original.size();) {
    words.emplace_back(at, original.find_first_of(" \n,():<>", at) - at);
    at += words.back().second;
  }
  std::mt19937 random(1);
  unsigned refused = 0;
  for (int round = 0; round < 3000; ++round) {
    const auto [at, length] = words[random() % words.size()];
    const auto [from, count] = words[random() % words.size()];
    std::string text = original;
    text.replace(at, length, original, from, count);
    try {
      const Module module = parse(text);
      verify(module);
      ASSERT_EQ(print(parse(print(module))), print(module)) << text;
    } catch (const Error& error) {
      ASSERT_NE(error.position().line, 0U) << error.what();
      ++refused;
    }
  }
  EXPECT_GT(refused, 2000U);
}

} // namespace
} // namespace passproof::ir
