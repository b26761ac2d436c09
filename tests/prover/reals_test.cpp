// The identities that Vulkan lets an optimiser use, each beside a change that is nearly one.

#include <array>
#include <sstream>
#include <vector>

#include "support.h"

namespace passproof::oracle::testing {
namespace {

/// A function of the floats `a`, `b` and `c`, from a formula in reverse Polish notation.
std::string formula(const std::string& postfix,
                    const std::string& flags = "inexact flush reassoc finite") {
  std::string lines = "%a: f32 = bitcast %x\n%b: f32 = bitcast %y\n%c: f32 = bitcast %n\n";
  std::vector<std::string> stack;
  const auto pop = [&] {
    std::string top = stack.back();
    stack.pop_back();
    return top;
  };
  std::istringstream words(postfix);
  for (std::string word; words >> word;) {
    if (!word.starts_with('f')) {
      stack.push_back(word.size() == 1 ? "%" + word : word);
      continue;
    }
    std::string operands = pop();
    for (int more = word == "fma" ? 2 : word == "fneg" ? 0 : 1; more > 0; --more) {
      operands.insert(0, pop() + ", ");
    }
    stack.push_back("%v" + std::to_string(lines.size()));
    lines.append(stack.back()).append(": f32 = ").append(word).append(" ").append(flags);
    lines.append(" ").append(operands).append("\n");
  }
  return function(lines + "return " + pop(), "f32");
}

struct Identity {
  const char* before;
  const char* legal;
  const char* wrong;
};

constexpr auto kIdentities = std::to_array<Identity>({
    {"a 3.0 fdiv", "a 0.33333334 fmul", "a 0.3333335 fmul"},
    {"a 4.0 fdiv", "a 0.25 fmul", "a 0.25000003 fmul"},
    {"a 0.1 fmul", "0.1 a fmul", "a 0.10000001 fmul"},
    {"a 0.1 fmul 0.7 fmul", "a 0.07 fmul", "a 0.07000002 fmul"},
    {"a b fmul 1.7 fmul 0.1 fmul 0.7 fmul", "a b fmul 1.7 fmul 0.07 fmul", "a b fmul 0.07 fmul"},
    {"a 0.1 fadd 0.7 fadd", "a 0.8 fadd", "a 0.8000002 fadd"},
    {"1.0 a 0.25 fsub fsub", "1.25 a fsub", "0.75 a fsub"},
    {"3.0 a 7.0 fmul fdiv", "0.42857143 a fdiv", "21.0 a fdiv"},
    {"3.0 a fdiv 0.1 fmul", "0.3 a fdiv", "a 0.3 fdiv"},
    {"1.0 a 0.005 fmul a 0.005 fmul fmul fdiv", "40000.0 a a fmul fdiv", "200.0 a a fmul fdiv"},
    {"a b c fadd fdiv fneg", "a fneg b c fadd fdiv", "a b c fsub fdiv fneg"},
    {"a b fmul b fdiv", "a", "b"},
    {"a b fdiv b fmul", "a", "b"},
    {"a b fadd a fsub", "b", "a"},
    {"a 1.5 fadd a fsub", "1.5", "0.0"},
    {"a b fmul a c fmul fadd", "a b c fadd fmul", "b a c fadd fmul"},
    {"a b fmul c fsub", "a b c fneg fma", "a b c fma"},
    {"c a b fmul fsub", "a fneg b c fma", "a b c fneg fma"},
    {"a b fadd a b fsub fmul", "a a fmul b b fmul fsub", "a a fmul b b fmul fadd"},
    {"a 1.0 0.0 fsub fmul b 0.0 fmul fadd", "a", "b"},
    {"a b fmul", "b a fmul", "a b fmul c fmul c fdiv"},
    {"a b fmul", "b a fmul", "a b fmul 1.0e30 fadd 1.0e30 fsub 1.0 fadd"},
});

TEST(Reals, EachIdentityIsProvedAndItsNearMissIsNot) {
  for (const auto& [before, legal, wrong] : kIdentities) {
    EXPECT_EQ(outcome(formula(before), formula(legal)), "proved") << before << " to " << legal;
    EXPECT_EQ(outcome(formula(before), formula(wrong)), kDiffers) << before << " to " << wrong;
  }
}

TEST(Reals, NoneHoldsUnderNoContractionOrWithSpecialValues) {
  for (const char* flags : {"inexact flush finite", "inexact flush reassoc"}) {
    EXPECT_EQ(outcome(formula("a 0.1 fmul 0.7 fmul", flags), formula("a 0.07 fmul", flags)),
              kDiffers);
    EXPECT_EQ(outcome(formula("a b fadd a fsub", flags), formula("b")), kDiffers);
    EXPECT_EQ(outcome(formula("a b c fadd fmul", flags), formula("a b fmul a c fmul fadd")),
              kDiffers);
  }
}

/// Writes `%first` and `%second`, which `lines` makes of the floats `%a`, `%b` and `%c`.
std::string twoOutputs(std::string lines) {
  for (std::size_t at = lines.find('$'); at != std::string::npos; at = lines.find('$')) {
    lines.replace(at, 1, "inexact flush reassoc finite");
  }
  return function("%a: f32 = bitcast %x\n%b: f32 = bitcast %y\n%c: f32 = bitcast %n\n" + lines +
                      "\n%both: vec<f32, 2> = construct %first, %second\nreturn %both",
                  "vec<f32, 2>");
}

TEST(Reals, WhatCancelsOutMayStandOnlyWhereItStood) {
  // Each makes `%first`, which is `%plain` as a real number.
  for (const std::string lines : {
           "%plain: f32 = fadd $ %a, %c\n%p: f32 = fmul $ %plain, %b\n%first: f32 = fdiv $ %p, %b",
           "%plain: f32 = fmul $ %a, %c\n%p: f32 = fadd $ %plain, %b\n%first: f32 = fsub $ %p, %b",
           "%plain: f32 = fmul $ %a, %c\n%p: f32 = fadd $ %plain, 1e9\n%first: f32 = fsub $ %p, "
           "1e9",
           "%plain: f32 = bitcast 0\n%first: f32 = fmul $ %b, 0.0",
           "%plain: f32 = bitcast %x\n%p: f32 = fmul $ %a, 3.0\n%first: f32 = fdiv $ %p, 3.0",
           "%plain: f32 = bitcast 0x3eaaaaab\n%first: f32 = fdiv $ 1.0, 3.0",
           "%plain: f32 = fmul %a, %c\n%first: f32 = fadd $ %plain, 0.0",
           // The worse one comes first, so that it has nothing to become.
           "%s: f32 = fadd $ %a, %b\n%p: f32 = fmul $ %s, %c\n%q: f32 = fmul $ %b, %c\n"
           "%first: f32 = fsub $ %p, %q\n%plain: f32 = fmul $ %a, %c",
       }) {
    const std::string before = twoOutputs(lines + "\n%second: f32 = floor $ %plain");
    EXPECT_EQ(outcome(before, before), "proved") << lines;
    EXPECT_EQ(outcome(before, twoOutputs(lines + "\n%second: f32 = floor $ %first")), kDiffers)
        << lines;
  }
}

TEST(Reals, OneOfTwoThatCancelMayGo) {
  const std::string first = "%first: f32 = fmul $ %a, 0.0\n";
  EXPECT_EQ(outcome(twoOutputs(first + "%second: f32 = fmul $ %b, 0.0"),
                    twoOutputs(first + "%second: f32 = bitcast 0")),
            "proved");
}

TEST(Reals, NoOutputGainsAnOperand) {
  for (const char* after :
       {"a b fmul c fadd c fsub", "a b fmul c 0.0 fmul fadd", "a c fadd b fmul c b fmul fsub",
        "a b fmul a fadd a fsub", "a b fmul 1.0e6 fadd 1.0e6 fsub"}) {
    EXPECT_EQ(outcome(formula("a b fmul"), formula(after)), kDiffers) << after;
    EXPECT_EQ(outcome(formula(after), formula("a b fmul")), "proved") << after;
  }
}

TEST(Reals, ARewriteDeepInALongFormulaIsProved) {
  std::string tail;
  for (int round = 0; round < 40; ++round) tail += " b fadd c fmul a fsub";
  EXPECT_EQ(outcome(formula("a" + tail + " 3.0 fdiv" + tail),
                    formula("a" + tail + " 0.33333334 fmul" + tail)),
            "proved");
}

TEST(Reals, ACountedLoopIsProvedWhereUnrollingWouldRoundDifferently) {
  const std::string before = function(R"(
  %a: f32 = bitcast %x
  loop ^head(0, %a), merge ^done, continue ^next
^head(%i: u32, %sum: f32):
  %more: bool = ult %i, 12
  if %more, ^work, ^done, merge ^work
^work:
  %count: f32 = utof inexact flush reassoc finite %i
  %step: f32 = fdiv inexact flush reassoc finite %count, 7.0
  %sum1: f32 = fmax inexact flush reassoc finite %sum, %step
  br ^next
^next:
  %i1: u32 = add %i, 1
  br ^head(%i1, %sum1)
^done:
  return %sum)",
                                      "f32");
  const std::string after = edited(edited(before, "fdiv", "fmul"), "7.0", "0.14285715");
  EXPECT_EQ(outcome(before, after), "proved");
  EXPECT_EQ(outcome(before, edited(after, "0.14285715", "0.142858")), kDiffers);
}

} // namespace
} // namespace passproof::oracle::testing
