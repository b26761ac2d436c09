#include <random>

#include "passproof/ir/scalar.h"
#include "passproof/oracle/interpreter/interval.h"
#include "passproof/oracle/tester/agreement.h"
#include "support.h"

namespace passproof::oracle::tests {
namespace {

const std::string kVulkan = "inexact flush reassoc finite";
const std::string kNoContraction = "inexact flush finite";

/// A body that takes the floats `%a` and `%b` and gives `%f`. Each `$` becomes `flags`.
std::string floatBody(std::string body, const std::string& flags) {
  for (std::size_t at = body.find('$'); at != std::string::npos; at = body.find('$')) {
    body.replace(at, 1, flags);
  }
  return "%a: f32 = bitcast %x\n%b: f32 = bitcast %y\n" + body + "\n%r: u32 = bitcast %f";
}

std::string testFloats(const std::string& before, const std::string& after,
                       const std::string& flags) {
  return testShaders(floatBody(before, flags), floatBody(after, flags));
}

const std::string kJustA = "%f: f32 = bitcast %x";

TEST(StrictFloats, AnArithmeticNanHasAnyPayloadButIsANan) {
  const std::string nan = "%f: f32 = fdiv 0.0, 0.0";
  EXPECT_EQ(testFloats(nan, "%f: f32 = bitcast 0xff800001", ""), "tested");
  EXPECT_EQ(testFloats(nan, "%f: f32 = bitcast 0x7f800000", ""), "mismatch");
  EXPECT_EQ(testFloats("%f: f32 = bitcast 0x7fc00000", nan, ""), "mismatch");
  EXPECT_EQ(testFloats("%f: f32 = fmul %a, 1.0", kJustA, ""), "tested");
  EXPECT_EQ(testFloats(kJustA, "%f: f32 = fmul %a, 1.0", ""), "mismatch");
  EXPECT_EQ(runShader(nan + R"(
  %g: f32 = fadd %f, 1.0
  %c: bool = is_nan %g
  %r: u32 = select %c, 1, 0)"),
            "1");
}

TEST(StrictFloats, KeepTheSignOfZero) {
  EXPECT_EQ(testFloats("%f: f32 = fadd %a, 0.0", kJustA, ""), "mismatch");
  EXPECT_EQ(testFloats("%f: f32 = fadd %a, -0.0", kJustA, ""), "tested");
}

TEST(VulkanFloats, IdentitiesOfRealArithmeticAreNoFault) {
  const std::vector<std::pair<std::string, std::string>> pairs = {
      {"%f: f32 = fdiv $ %a, 3.0", "%f: f32 = fmul $ %a, f32(0x3eaaaaab)"},
      {"%s: f32 = fadd $ %b, 7.0\n%f: f32 = fmul $ %a, %s",
       "%s: f32 = fmul $ %a, 7.0\n%f: f32 = fma $ %a, %b, %s"},
      {"%c: bool = feq $ %a, 0.0\n%f: f32 = select %c, 0.0, %a", kJustA},
      {"%f: f32 = fadd $ %a, 0.0", kJustA},
      {"%f: f32 = fmul $ %a, 1.0", kJustA},
      {"%c: bool = flt $ %a, %b\n%f: f32 = select %c, %a, %b", "%f: f32 = fmin $ %a, %b"},
  };
  for (const auto& [before, after] : pairs) {
    EXPECT_EQ(testFloats(before, after, kVulkan), "tested") << before;
    EXPECT_EQ(testFloats(after, before, kVulkan), "tested") << before;
  }
}

TEST(VulkanFloats, WhatCancelsMayGoButNotCome) {
  const std::vector<std::pair<std::string, std::string>> pairs = {
      {"%s: f32 = fadd $ %a, 16777216.0\n%f: f32 = fsub $ %s, 16777216.0", kJustA},
      {"%s: f32 = fadd $ %a, %b\n%f: f32 = fsub $ %s, %b", kJustA},
      {"%f: f32 = fmul $ %a, 0.0", "%f: f32 = bitcast 0"},
      {"%f: f32 = fdiv $ %a, %a", "%f: f32 = bitcast 1.0"},
      {"%s: f32 = fmul $ %a, 1e-25\n%f: f32 = fmul $ %s, 1e-25", "%f: f32 = fmul $ %a, 0.0"},
      {"%s: f32 = fadd $ %a, 1e30\n%c: bool = feq $ %s, 1e30\n%f: f32 = select %c, 1.0, 2.0",
       "%c: bool = feq $ %a, 0.0\n%f: f32 = select %c, 1.0, 2.0"},
  };
  for (const auto& [longer, shorter] : pairs) {
    EXPECT_NE(testFloats(longer, shorter, kVulkan), "mismatch") << longer;
    EXPECT_EQ(testFloats(shorter, longer, kVulkan), "mismatch") << longer;
  }
}

TEST(VulkanFloats, ALongSumMayBeAddedInAnyOrder) {
  // Added to 1 one at a time, each of these terms is lost; added last, 1 loses only one rounding.
  const auto sum = [](const std::string& first, const std::string& last) {
    std::string body = "%s0: f32 = fadd $ " + first + ", 5e-8\n";
    for (int index = 1; index <= 200; ++index) {
      body += fmt::format("%s{}: f32 = fadd $ %s{}, 5e-8\n", index, index - 1);
    }
    return body + "%f: f32 = fadd $ %s200, " + last;
  };
  EXPECT_EQ(testFloats(sum("0.0", "1.0"), sum("1.0", "0.0"), kVulkan), "tested");
  EXPECT_EQ(testFloats(sum("0.0", "1.0"), sum("1.001", "0.0"), kVulkan), "mismatch");
}

/// The end of the fault's detail, from the device that shows it; else the verdict.
std::string deviceThatShows(const std::string& body, const std::string& flags,
                            const std::string& looser) {
  const Judgement judgement =
      testModules(shader(floatBody(body, flags)), shader(floatBody(body, looser)));
  const std::size_t at = judgement.detail.find("device that ");
  return at != std::string::npos ? judgement.detail.substr(at + 12)
                                 : std::string(nameOf(judgement.verdict));
}

TEST(VulkanFloats, EachNewFreedomIsShownByADeviceThatTakesIt) {
  const std::string product = "%f: f32 = fmul $ %a, %b";
  EXPECT_EQ(deviceThatShows(product, kVulkan, kVulkan + " relaxed"),
            "gives relaxed values 16 bits");
  EXPECT_TRUE(deviceThatShows(product, "flush finite", kNoContraction).starts_with("rounds"));
  EXPECT_EQ(deviceThatShows(product, "inexact finite", kNoContraction), "flushes denormals");
  EXPECT_EQ(deviceThatShows(product, "inexact flush", kNoContraction),
            "assumes away NaN, infinity and -0");
  EXPECT_EQ(deviceThatShows("%p: f32 = fmul $ %a, 0.7\n%f: f32 = fsub $ %p, 0.7", kNoContraction,
                            kVulkan),
            "fuses products with sums");
}

TEST(VulkanFloats, NoDeviceTakesAProgramOutsideItself) {
  const std::string body = R"(
    %p: f32 = fmul $ %a, %b
    %s: f32 = fsub $ %p, %a
    %h: f16 = fconvert $ %s
    %w: f32 = fconvert $ %h
    %n: f32 = utof $ %y
    %t: f32 = fadd $ %w, %n
    %u: f32 = fsub $ %t, %n
    %f: f32 = fneg $ %u)";
  for (unsigned mask = 0; mask < 32; ++mask) {
    std::string flags;
    unsigned bit = 0;
    for (const char* flag : {"inexact ", "flush ", "reassoc ", "finite ", "relaxed "}) {
      if ((mask >> bit++ & 1U) != 0) flags += flag;
    }
    EXPECT_NE(testFloats(body, body, flags), "mismatch") << flags;
  }
}

TEST(VulkanFloats, WithoutContractionARoundingErrorIsNeverZero) {
  const std::string error =
      "%t: f32 = fadd $ %a, %b\n%d: f32 = fsub $ %t, %a\n%f: f32 = fsub $ %d, %b";
  EXPECT_EQ(testFloats(error, "%f: f32 = bitcast 0", kNoContraction), "mismatch");
  EXPECT_NE(testFloats(error, "%f: f32 = bitcast 0", kVulkan), "mismatch");
}

TEST(VulkanFloats, OnlyAFloatThatMayLoseItsSignDoes) {
  const std::string zero = "%z: f32 = fmul " + kVulkan + " 0.0, 2.0\n";
  EXPECT_EQ(testShaders(zero + "%r: u32 = and %x, 0x80000000", zero + "%r: u32 = and %x, 0"),
            "mismatch");
  EXPECT_EQ(testFloats("%f: f32 = fadd $ %a, 0.0", kJustA, "inexact flush reassoc"), "mismatch");
}

TEST(VulkanFloats, ArithmeticOnTheBitsOfAnIntervalKeepsOne) {
  const auto estimate = [](const std::string& magic) {
    return "%s: f32 = fmul $ %a, 0.3\n%i: u32 = bitcast %s\n%h: u32 = lshr %i, 1\n%d: u32 = sub " +
           magic + ", %h\n%f: f32 = bitcast %d";
  };
  EXPECT_EQ(testFloats(estimate("0x5f3759df"), estimate("0x5f3759e0"), kVulkan), "tested");
  EXPECT_EQ(testFloats(estimate("0x5f3759df"), estimate("0x5f375adf"), kVulkan), "mismatch");
}

TEST(VulkanFloats, AnIntervalThatAdmitsEverythingIsNoAgreement) {
  Observation run;
  run.intervals = {{0.999, 1.001}, {-8, 8}};
  const Cell one = {0x3F800000};
  EXPECT_EQ(agreementOf({Cell::within(one.bits, 0), run}, {one, run}), Agreement::Agrees);
  EXPECT_EQ(agreementOf({Cell::within(one.bits, 1), run}, {one, run}), Agreement::Unknown);
  EXPECT_EQ(agreementOf({one, run}, {Cell::within(one.bits, 1), run}), Agreement::Unknown);
}

TEST(VulkanFloats, OtherChangesAreFaults) {
  EXPECT_EQ(testFloats("%f: f32 = fsub $ %a, %b", "%f: f32 = fsub $ %b, %a", kVulkan), "mismatch");
  EXPECT_EQ(testFloats("%f: f32 = fmul $ %a, 3.0", "%f: f32 = fmul $ %a, 3.001", kVulkan),
            "mismatch");
  EXPECT_EQ(testFloats("%f: f32 = math $ \"sin\", %a", "%f: f32 = math $ \"cos\", %a", kVulkan),
            "mismatch");
}

TEST(VulkanFloats, HalvesAndDoublesAreComparedByTheirLeadingBits) {
  const auto verdictOf = [](const std::string& type, const std::string& after) {
    const auto module = [&](const std::string& operation) {
      return fmt::format("func @f(%a: {0}) -> {0} [export] {{\n%r: {0} = {1}\nreturn %r\n}}", type,
                         operation);
    };
    return testModules(module("fadd " + kVulkan + " %a, %a"),
                       module("fmul " + kVulkan + " %a, " + after + type))
        .verdict;
  };
  for (const std::string type : {"f16", "f64"}) {
    EXPECT_EQ(verdictOf(type, "2.0"), Verdict::Tested);
    EXPECT_EQ(verdictOf(type, "2.5"), Verdict::Mismatch);
  }
  EXPECT_EQ(verdictOf("f16", "2.002"), Verdict::Tested);
  EXPECT_EQ(verdictOf("f64", "2.002"), Verdict::Mismatch);
}

TEST(VulkanFloats, WithoutContractionOnlyRoundingIsFree) {
  const std::string third = "%f: f32 = fadd $ 1.0, 1e-10";
  EXPECT_EQ(testFloats(third, "%f: f32 = bitcast 0x3f800000", kNoContraction), "tested");
  EXPECT_EQ(testFloats(third, "%f: f32 = bitcast 0x3f800001", kNoContraction), "tested");
  EXPECT_EQ(testFloats(third, "%f: f32 = bitcast 0x3f800002", kNoContraction), "mismatch");
  EXPECT_EQ(testFloats("%f: f32 = fadd $ 1.0, 2.0", "%f: f32 = bitcast 0x40400001", kNoContraction),
            "mismatch");
  EXPECT_EQ(testFloats("%f: f32 = fmul $ f32(5), 1.0", "%f: f32 = bitcast 0", kNoContraction),
            "tested");
}

TEST(VulkanFloats, ABranchInsideAnIntervalDecidesNothing) {
  const Judgement judgement = testModules(shader(R"(
  %sum: f32 = fadd inexact 1.0, 1e-10
  %c: bool = feq %sum, 1.0
  if %c, ^then, ^join, merge ^join
^then:
  return
^join:
  %r: u32 = add 1, 1)"),
                                          shader("%r: u32 = add 1, 1"));
  EXPECT_EQ(judgement.verdict, Verdict::Undecided);
  EXPECT_EQ(judgement.reason, Reason::Undecided);
  EXPECT_EQ(judgement.inputsTried, 0U);
  EXPECT_NE(judgement.detail.find("float precision"), std::string::npos);
}

TEST(VulkanFloats, RelaxedPrecisionWeakensFloatsAndIntegers) {
  EXPECT_EQ(testFloats("%f: f32 = fmul $ %a, 3.0", "%f: f32 = fmul $ %a, 3.001", "relaxed"),
            "tested");
  EXPECT_EQ(testFloats("%f: f32 = fmul $ %a, 3.0", "%f: f32 = fmul $ %a, 3.1", "relaxed"),
            "mismatch");
  const std::string product = "%r: u32 = mul relaxed %x, %y";
  EXPECT_EQ(testShaders(product, "%p: u32 = mul %x, %y\n%r: u32 = and %p, 0xffff"), "tested");
  EXPECT_EQ(testShaders(product, "%p: u32 = mul %x, %y\n%r: u32 = and %p, 0xf"), "mismatch");
}

TEST(VulkanFloats, EachFunctionsIntervalHoldsItsValueAndIsOfUse) {
  std::mt19937 random(1);
  for (unsigned index = 0; index < ir::kMathNames.size(); ++index) {
    const auto function = static_cast<ir::MathFunction>(index);
    unsigned narrow = 0;
    for (unsigned round = 0; round < 300; ++round) {
      const double x = (static_cast<int>(random() % 4096) - 2048) / 512.0;
      const double y = (static_cast<int>(random() % 4096) - 2048) / 512.0;
      if (isOutsideDomain(function, x, y)) continue;
      const Interval bounds =
          Precision(32, ir::kVulkanFloat).math(function, Interval::point(x), Interval::point(y));
      if (!bounds.isBounded()) continue;
      EXPECT_TRUE(bounds.contains(mathValue(function, x, y))) << nameOf(function) << " " << x;
      if (bounds.high - bounds.low < 0.01) ++narrow;
    }
    EXPECT_GT(narrow, 40U) << nameOf(function);
  }
}

} // namespace
} // namespace passproof::oracle::tests
