#include <random>

#include "passproof/ir/scalar.h"
#include "passproof/oracle/interpreter/interval.h"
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
      {"%s: f32 = fadd $ %a, 16777216.0\n%f: f32 = fsub $ %s, 16777216.0", kJustA},
      {"%s: f32 = fadd $ %a, %b\n%f: f32 = fsub $ %s, %b", kJustA},
      {"%f: f32 = fmul $ %a, 0.0", "%f: f32 = bitcast 0"},
      {"%f: f32 = fdiv $ %a, %a", "%f: f32 = bitcast 1.0"},
      {"%f: f32 = fdiv $ %a, 3.0", "%f: f32 = fmul $ %a, f32(0x3eaaaaab)"},
      {"%s: f32 = fmul $ %a, 1e-25\n%f: f32 = fmul $ %s, 1e-25", "%f: f32 = fmul $ %a, 0.0"},
      {"%s: f32 = fadd $ %b, 7.0\n%f: f32 = fmul $ %a, %s",
       "%s: f32 = fmul $ %a, 7.0\n%f: f32 = fma $ %a, %b, %s"},
      {"%c: bool = feq $ %a, 0.0\n%f: f32 = select %c, 0.0, %a", kJustA},
      {"%s: f32 = fadd $ %a, 1e30\n%c: bool = feq $ %s, 1e30\n%f: f32 = select %c, 1.0, 2.0",
       "%c: bool = feq $ %a, 0.0\n%f: f32 = select %c, 1.0, 2.0"},
  };
  for (const auto& [before, after] : pairs) {
    EXPECT_EQ(testFloats(before, after, kVulkan), "tested") << before;
    EXPECT_EQ(testFloats(after, before, kVulkan), "tested") << before;
  }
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
  EXPECT_EQ(judgement.verdict, Verdict::Vacuous);
  EXPECT_EQ(judgement.reason, Reason::Undecided);
  EXPECT_EQ(judgement.inputsTried, 0U);
  EXPECT_NE(judgement.detail.find("left open by float precision"), std::string::npos);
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
