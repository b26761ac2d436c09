#include <gtest/gtest.h>

#include "passproof/ir/builder.h"
#include "passproof/ir/constants.h"
#include "passproof/ir/scalar.h"
#include "passproof/ir/types.h"
#include "support.h"

namespace passproof::ir {
namespace {

TEST(Text, TheManualsExampleIsValidAndPrintsAsWritten) {
  std::string text = manualExample();
  const Module module = parse(text);
  verify(module);
  const std::size_t comment = text.find("; A comment");
  text.erase(comment, text.find('\n', comment) + 1 - comment);
  EXPECT_EQ(print(module), text);
}

TEST(Text, LiteralsKeepTheirBits) {
  for (const std::string literal :
       {"0", "99999", "0xffffffff", "255u8", "-128i8", "127i8", "-9223372036854775808i64",
        "0xffffffffffffffffu64", "true", "1.5", "-0.0", "1e-45", "3.4028235e+38", "0.1f64",
        "65504.0f16", "5.9604645e-08f16", "f32(0x7fc00001)", "f16(0xfc00)",
        "f64(0x7ff0000000000001)"}) {
    const Module module = parse("passproof-ir 1\nspec @s: u32 = " + literal);
    EXPECT_EQ(printOperand(*module.find("s")->operand(0)), literal);
  }
}

TEST(Text, EveryHalfFloatConvertsBothWays) {
  for (std::uint64_t bits = 0; bits <= 0xffff; ++bits) {
    if ((bits & 0x7fff) > 0x7c00) continue;
    ASSERT_EQ(floatToBits(floatFromBits(bits, 16), 16), bits);
  }
  EXPECT_EQ(floatFromBits(0x3e00, 16), 1.5);
  EXPECT_EQ(floatToBits(2049, 16), 0x6800U); // Ties go to even.
  EXPECT_EQ(floatToBits(2051, 16), 0x6802U);
  EXPECT_EQ(floatToBits(65520, 16), 0x7c00U);
}

TEST(Text, AnyNameHintSurvives) {
  Module module;
  for (const char* name : {"a b\"\\\n\xff", "twin", "twin", "twin.1", "", "1"}) {
    makeGlobal(module, name, ptrType(u32Type(module), Space::Private));
  }
  const std::string text = print(module);
  const Module again = parse(text);
  EXPECT_EQ(print(again), text);
  EXPECT_NE(again.find("a b\"\\\n\xff"), nullptr);
}

TEST(Text, AnExportedFunctionKeepsItsNameAgainstACopy) {
  Module module = parseVerified("func @copy() -> void {\nreturn\n}\n"
                                "func @f() -> void [export] {\nreturn\n}");
  module.find("copy")->setName("f");
  EXPECT_EQ(parse(print(module)).roots().at(0)->name(), "f");
}

TEST(Text, PrintsAnyInstruction) {
  const Module module = parse(manualExample());
  EXPECT_EQ(print(*named(module, "i1")), "%i1: u32 = add nuw %i, 1");
  EXPECT_EQ(print(*named(module, "xs")->type()), "array<u32, %N>");
  EXPECT_EQ(print(*named(module, "done")), "^done:\n  return %sum");
  EXPECT_EQ(print(*module.find("Scale")), "struct @Scale {\n  .factor: u32\n}");
  EXPECT_EQ(describe(*named(module, "product")), "`%product: u32 = mul %x, %factor` in @scale");
  for (const Inst* inst : descendants(*module.root())) EXPECT_NE(print(*inst), "");
}

TEST(Text, ErrorsNameThePlaceAndTheCause) {
  const std::vector<std::pair<const char*, const char*>> cases = {
      {"func @f() -> u32 {\n  return %x\n}", "3:10: `%x` is not defined here"},
      {"func @f() -> void {\n  return", "3:9: expected `}` to close the `{` of line 2, found the "
                                        "end of the file"},
      {"func @f() -> void {\n  %x: u32 = plus 1, 2", "3:13: expected an opcode, found `plus`"},
      {"func @f() -> void {\n  %x: u32 = add 1", "3:3: `add` takes 2 operands, not 1"},
      {"spec @s: u8 = 256u8", "2:15: `256u8` is no number that fits u8"},
      {"struct @S {}\nstruct @S {}", "3:8: `@S` is already defined on line 2"},
      {"struct @S {} #", "2:14: unexpected character \"#\""},
      {"struct @\"S {}", "2:9: this string does not end"},
      {"generic @g() {\n}", "2:1: this generic does not end with `yield`"}};
  for (const auto& [text, error] : cases) EXPECT_EQ(errorOf(text), error);
}

TEST(Text, RefusesAnotherVersionAndDeepNesting) {
  EXPECT_THROW(parse("passproof-ir 2\n"), Error);
  EXPECT_THROW(parse(""), Error);
  std::string type;
  for (int level = 0; level < 100'000; ++level) type += "ptr<";
  EXPECT_EQ(errorOf("global @g: " + type),
            "2:1039: it has more than 256 levels of nested brackets, which is passproof's limit");
}

TEST(Text, ReadsWindowsLineEndsAndAByteOrderMark) {
  std::string text = "\xef\xbb\xbf";
  for (const char c : manualExample()) text += c == '\n' ? std::string("\r\n") : std::string(1, c);
  EXPECT_TRUE(looksLikeIr(text));
  EXPECT_FALSE(looksLikeIr("OpCapability Shader"));
  EXPECT_EQ(print(parse(text)), print(parse(manualExample())));
}

} // namespace
} // namespace passproof::ir
