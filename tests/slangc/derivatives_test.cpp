// fwd_diff and bwd_diff, with the pinned slangc.

#include <fmt/core.h>
#include <gtest/gtest.h>

#include "support.h"

namespace passproof::fuzz {
namespace {

class Derivative : public RealSlangc {
protected:
  /// `f` takes a float and an integer.
  std::string shader(const std::string& functions,
                     const std::string& call = "bwd_diff(f)(d, n, 1.0)") {
    return file("case.slang", fmt::format(R"(StructuredBuffer<uint> input;
RWStructuredBuffer<uint> output;
{}
[shader("compute")] [numthreads(1, 1, 1)] void main() {{
  var d = diffPair(float(input[0]), 1.0);
  int n = int(input[1]);
  {};
  output[0] = uint(round(d.d));
}})",
                                          functions, call));
  }

  static Outcome run(const std::string& path, const std::string& input) {
    return passproof({"run", path, "--exe", kSlangc, "--input", input, "--output-words", "2"});
  }
};

constexpr const char* kPower = R"([Differentiable] float f(float x, int n) {
  float s = x;
  [MaxIters(3)] for (int i = 0; i < n; i++) s = s * x + 1;
  return s;
})";

TEST_F(Derivative, BothModesGiveTheTrueOne) {
  // x^3 + x + 1
  EXPECT_EQ(run(shader(kPower), "2,2").out, "13 0\n");
  EXPECT_EQ(run(shader(kPower, "d = fwd_diff(f)(d, n)"), "2,2").out, "13 0\n");
}

TEST_F(Derivative, ARightOneIsAccepted) {
  const Outcome outcome = withSlangc({"check", shader(kPower)});
  EXPECT_EQ(outcome.code, 0) << outcome.out;
}

TEST_F(Derivative, AnInputPastMaxItersOrAtAKinkIsLeftOut) {
  EXPECT_PRED2(contains, run(shader(kPower), "2,4").err, "MaxIters");
  const std::string kink =
      shader("[Differentiable] float f(float x, int n) { return abs(x - 2); }");
  EXPECT_PRED2(contains, run(kink, "2,0").err, "differentiable");
}

TEST_F(Derivative, HigherOrdersNest) {
  const std::string path = shader(R"([Differentiable] float g(float x) { return x * x * x; }
[Differentiable] float f(float x, int n) { return fwd_diff(g)(diffPair(x, 1.0)).d; })");
  EXPECT_EQ(run(path, "5,0").out, "30 0\n");
}

TEST_F(Derivative, DetachAndNoDiffAreBelieved) {
  const std::string path = shader(R"(struct S : IDifferentiable { float a; no_diff float b; }
[Differentiable] void g(inout S s, no_diff float y) { s.a = s.a * s.b + y; }
[Differentiable] float f(float x, int n) { S s = { x, x }; g(s, x); return s.a + detach(x) * x; })");
  EXPECT_EQ(run(path, "3,0").out, "6 0\n");
}

TEST_F(Derivative, ACustomBackwardOneIsCalledOnceWithItsAdjoint) {
  const std::string path = shader(R"(void pull(inout DifferentialPair<float> x, float d) {
  output[1] = output[1] * 100 + uint(d);
  x = diffPair(x.p, d * d);
}
[Differentiable] [BackwardDerivative(pull)] float g(float x) { return x; }
[Differentiable] float f(float x, int n) { return g(g(x) * 2) * 3; })");
  // The outer call gets 3 and gives 9. The inner one gets 18.
  EXPECT_EQ(run(path, "1,0").out, "324 318\n");
}

TEST_F(Derivative, ACustomForwardOneDoesNotReplaceAnAutomaticBackwardOne) {
  const std::string functions = R"(DifferentialPair<float> push(DifferentialPair<float> x) {
  return diffPair(x.p * x.p, x.d * 7);
}
[Differentiable] [ForwardDerivative(push)] float g(float x) { return x * x; }
[Differentiable] float f(float x, int n) { return g(x); })";
  EXPECT_EQ(run(shader(functions, "d = fwd_diff(f)(d, n)"), "2,0").out, "7 0\n");
  EXPECT_EQ(run(shader(functions), "2,0").out, "4 0\n");
  EXPECT_NE(withSlangc({"check", shader(functions)}).code, 1);
}

TEST_F(Derivative, AWrongOneOfTheCoreLibraryIsAMismatch) {
  const Json result =
      withSlangc(
          {"check", shader("[Differentiable] float f(float x, int n) { return -fmod(13.0, x); }")})
          .json();
  EXPECT_EQ(result["verdict"], "mismatch") << result;
  EXPECT_EQ(result["pass"], "specializeModule");
}

TEST_F(Derivative, GeneratedOnesCompile) {
  const Outcome outcome =
      withSlangc({"fuzz", "--compiler", "slangc", "--derivatives", "100", "--seed", "1", "--count",
                  "6", "--no-prove", "--no-reduce", "--out", folder.file("findings")});
  const Json summary = outcome.lines().back();
  EXPECT_FALSE(summary["verdicts"].contains("rejected")) << summary;
  EXPECT_GE(summary["changed"]["finalizeAutoDiffPass"]["changed"], 3) << summary;
}

} // namespace
} // namespace passproof::fuzz
