#include <gtest/gtest.h>

#include "passproof/fuzz/compilers/slangc/slangc.h"
#include "passproof/fuzz/languages/form.h"
#include "passproof/fuzz/languages/slang/edits/form.h"
#include "passproof/fuzz/languages/slang/outline.h"
#include "passproof/fuzz/languages/slang/setup.h"
#include "passproof/fuzz/languages/slang/test_input.h"
#include "passproof/fuzz/support/text.h"
#include "support.h"

namespace passproof::fuzz {
namespace {

std::string flagsFor(const std::string& source, const Words& given = {}) {
  return join(slangcFlagsFor(source, given), " ").substr(std::string("-target spirv -O0").size());
}

/// Every program that one edit makes of a source.
Words candidatesFrom(const std::string& source, bool keepsMeaning = false) {
  const std::unique_ptr<Form> form = makeSlangForm({Format::Slang, source}, keepsMeaning);
  Words candidates;
  for (std::size_t kind = 0; kind < form->transformationCount(); ++kind) {
    for (std::size_t edit = 0; edit < form->editCount(kind); ++edit) {
      candidates.push_back(form->edited({.transformation = kind, .first = edit}).program.bytes);
    }
  }
  return candidates;
}

bool offers(const std::string& source, const std::string& part) {
  return std::ranges::any_of(candidatesFrom(source),
                             [&](const std::string& text) { return contains(text, part); });
}

TEST(SlangSource, LayoutDropsCommentsAndKeepsStringsAndDirectives) {
  EXPECT_EQ(
      slang::layOut(slang::tokenize("#define A \\\n 1\nvoid f ( ) { // }\n g(\"}//\"); /* ; */ }")),
      "#define A \\\n 1\nvoid f() { g(\"}//\"); }\n");
}

TEST(SlangSource, ReducingLeavesNoResultToTheOrderOfEvaluation) {
  const auto inMain = [](const std::string& body) {
    return "static uint n; uint f() { return ++n; } void g(inout uint x, uint y) { x += y; }\n"
           "[shader(\"compute\")] void main() { " +
           body + " }";
  };
  EXPECT_TRUE(offers(inMain("uint a = f(); n = a + 2;"), "f() + 2"));
  EXPECT_FALSE(offers(inMain("uint a = f(); n = a + n;"), "f() + n"));
  EXPECT_FALSE(offers(inMain("uint a = n; n = a + f();"), "n + f()"));
  EXPECT_TRUE(offers(inMain("uint b = 1; uint a = n; g(b, a);"), "g(b, n)"));
  EXPECT_FALSE(offers(inMain("uint a = n; g(n, a);"), "g(n, n)"));
}

TEST(SlangSource, OutlineNamesWhatIsDeclared) {
  const slang::Outline source("struct S<let N : int> : I { uint x[2]; }\n"
                              "[a(1)] Optional<S<1>> make<T : I>(T t) { x[0] = 1; uint y = 2; }\n"
                              "extension S<1> : J {} static const uint k[2] = {1, 2};");
  Words names;
  for (const slang::Item& item : source.items()) names.emplace_back(source.nameOf(item));
  EXPECT_EQ(join(names, ","), "S,make,,k,x,,y");
}

TEST(SlangSource, TheEntryPointIsNamedOnlyWhereSlangcWouldNotFindIt) {
  const std::string lone = "[numthreads(1,1,1)] void go() {}\n";
  const std::string two = lone + "[numthreads(1,1,1)] void computeMain() {}\n";
  EXPECT_EQ(flagsFor("[shader(\"compute\")] " + lone), "");
  EXPECT_EQ(flagsFor(lone), " -entry go -stage compute");
  EXPECT_EQ(flagsFor(two, {"-entry", "go"}), " -entry go");
  EXPECT_EQ(flagsFor("//TEST(compute):COMPARE_COMPUTE:-vk\n" + two),
            " -entry computeMain -stage compute");
  EXPECT_EQ(flagsFor("//TEST:COMPARE_COMPUTE:-entry go -xslang -fp-mode -xslang precise\n" + two),
            " -entry go -stage compute -fp-mode precise");
}

TEST(SlangSource, TestInputsGoToTheirBindings) {
  const slang::TestInput input =
      slang::testInputOf("//TEST_INPUT: set b = out ubuffer(data=[1 -2 0x10 1.0], stride=4);\n"
                         "//TEST_INPUT:ubuffer(data=[1 2 3], stride=2):name=a\n"
                         "//TEST_INPUT:ubuffer(data=[7], count=3, stride=4):\n"
                         "//TEST_INPUT: Sampler:name=s\n",
                         {{"a", 0, 0}, {"b", 0, 1}, {"c", 1, 0}});
  EXPECT_EQ(input.buffers, (oracle::Input{{"0.0", {0x20001, 3}},
                                          {"0.1", {1, 0xfffffffe, 16, 0x3f800000}},
                                          {"1.0", {7, 0, 0}}}));
  EXPECT_EQ(input.outputs, Words{"0.1"});
  EXPECT_EQ(input.unread.size(), 1);
}

TEST(SlangSource, EditsReachStatementsExpressionsAndParameters) {
  const std::string source = "uint f(uint a, uint b) { if (a < 2) { return a + 3 * g<1, 2>(a); } "
                             "else { o[0] = 1; } return 4; }\n"
                             "[numthreads(1,1,1)] void main() { uint t = f(5, 6); o[1] = t; }\n";
  for (const char* part : {"{ o[0] = 1; return 4; }", "return 3 * g<1, 2>(a);", "return a + 3;",
                           "f(5)", "o[1] = f(5, 6);", "if (0)"}) {
    EXPECT_PRED2(offers, source, part);
  }
}

TEST(SlangSource, NoEditMovesABindingOrLosesTheEntryPoint) {
  const std::string source =
      "//TEST:COMPARE_COMPUTE:-entry go\n"
      "StructuredBuffer<uint> i; RWStructuredBuffer<uint> o; uint unused();\n"
      "[numthreads(1,1,1)] void go() { o[0] = 1; }\n";
  for (const std::string& text : candidatesFrom(source)) {
    EXPECT_TRUE(contains(text, " i;") || !contains(text, " o;")) << text;
    EXPECT_EQ(flagsFor(text), " -entry go -stage compute") << text;
  }
  for (const std::string& text : candidatesFrom(source, true)) {
    EXPECT_PRED2(contains, text, "o[0] = 1;");
  }
}

TEST(SlangSource, EditsSurviveSourceThatIsCutAnywhere) {
  const std::string source = readFile(slangCase("constant-switch-break"));
  for (std::size_t length = 0; length < source.size(); length += 3) {
    EXPECT_FALSE(candidatesFrom(source.substr(0, length)).empty());
    EXPECT_FALSE(candidatesFrom(source.substr(length)).empty());
  }
}

} // namespace
} // namespace passproof::fuzz
