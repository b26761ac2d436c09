#include <filesystem>

#include "support.h"

namespace passproof::fuzz {
namespace {

std::string crossCase(const std::string& name) {
  return std::string(kCrossCases) + "/" + name + "/before.spvasm";
}

std::string replacedIn(std::string text, const std::string& from, const std::string& to) {
  return text.replace(text.find(from), from.size(), to);
}

Words crossCaseNames() {
  Words names;
  for (const auto& entry : std::filesystem::directory_iterator(kCrossCases))
    names.push_back(entry.path().filename());
  std::ranges::sort(names);
  return names;
}

class CrossCase : public WithGlslang, public testing::WithParamInterface<std::string> {};

INSTANTIATE_TEST_SUITE_P(Real, CrossCase, testing::ValuesIn(crossCaseNames()));

TEST_P(CrossCase, IsAFaultOfTheRightTool) {
  const Json known =
      Json::parse(readFile(std::string(kCrossCases) + "/" + GetParam() + "/case.json"));
  const Json result = roundTrip({"check", crossCase(GetParam()), "--no-prove"}).json();
  const std::string version = result["compiler"]["version"];
  if (version != "(Debian package) with glslang 16.6.0")
    GTEST_SKIP() << "these faults are not known of " << version;
  EXPECT_EQ(result["verdict"], known["verdicts"][0]) << result;
  EXPECT_EQ(result["pass"], known["tool"]) << result;
}

using RoundTrip = WithGlslang;

TEST_F(RoundTrip, ARightOneIsProvedWhateverTheEntryPointIsCalled) {
  const std::string shader =
      replacedIn(readFile(caseFile("smin-on-uint")), "\"main\"", "\"other\"");
  const Json result = roundTrip({"check", file("a.spvasm", shader)}).json();
  EXPECT_EQ(result["verdict"], "proved") << result;
  EXPECT_EQ(result["entry"], "other");
  EXPECT_EQ(roundTrip({"check", file("a.ir", sumProgram())}).code, 0);
}

TEST_F(RoundTrip, WhatGlslSpellsOtherwiseIsNoFault) {
  const std::string barriers =
      computing("s = a[0]; memoryBarrierShared(); barrier(); b[0] = s;", "shared uint s;\n");
  const std::string aliases = replacedIn(readFile(crossCase("aliased-parameters-copied")),
                                         "OpDecorate %a Aliased\nOpDecorate %b Aliased\n", "");
  const std::string selection = replacedIn(
      replacedIn(aliases, "%c0 = ", "%bool = OpTypeBool\n%any = OpUndef %uint\n%c0 = "),
      "%r = OpFunctionCall %uint %both %v %v",
      "%odd = OpULessThan %bool %any %x\n%one = OpIAdd %uint %x %c1\n%two = OpIAdd %uint %c1 %x\n"
      "%r = OpSelect %uint %odd %one %two\n%px = OpAccessChain %pu %out %c0 %c1\nOpStore %px %x");
  EXPECT_EQ(roundTrip({"check", file("shader", barriers)}).json()["verdict"], "tested");
  for (const std::string& shader : {aliases, selection}) {
    const Json result = roundTrip({"check", file("shader", shader)}).json();
    EXPECT_EQ(result.value("reason", ""), "may-be-legal") << result;
    EXPECT_EQ(result["verdict"], "unsupported");
  }
}

TEST_F(RoundTrip, ARespeltBarrierOrAtomicHidesNoWrongResult) {
  const std::string faulty =
      writeScript(folder, "cross", "spirv-cross \"$@\" | sed 's/ \\* 3u/ * 5u/'");
  for (const char* start : {"s = a[0]; memoryBarrierShared(); barrier();",
                            "atomicStore(s, a[0], gl_ScopeWorkgroup, 0, 0); barrier();"}) {
    const std::string shader =
        file("a.comp",
             computing(std::string(start) + "b[0] = a[1] * 3; b[1] = s;",
                       "#extension GL_KHR_memory_scope_semantics : require\nshared uint s;\n"));
    EXPECT_NE(roundTrip({"check", shader}).code, 1) << start;
    const Json result = roundTrip({"check", shader, "--exe", faulty}).json();
    EXPECT_EQ(result["verdict"], "mismatch") << result;
    EXPECT_EQ(result["pass"], "spirv-cross");
  }
}

TEST_F(RoundTrip, GlslangIsNotBlamedForFoldingWrongGlslRightly) {
  const std::string faulty =
      writeScript(folder, "cross", "spirv-cross \"$@\" | sed 's/sqrt([^)]*)/sin(4.0)/'");
  const std::string shader =
      file("a.comp", computing("float x = 4; b[0] = floatBitsToUint(sqrt(x));"));
  const Json result = roundTrip({"check", shader, "--exe", faulty}).json();
  EXPECT_EQ(result["verdict"], "mismatch");
  EXPECT_EQ(result["pass"], "spirv-cross");
}

TEST_F(RoundTrip, SeveralEntryPointsAreUnsupported) {
  const std::string shader = replacedIn(readFile(caseFile("smin-on-uint")), "OpExecutionMode",
                                        "OpEntryPoint GLCompute %main \"again\"\nOpExecutionMode");
  const Json result = roundTrip({"check", file("a.spvasm", shader)}).json();
  EXPECT_EQ(result["verdict"], "unsupported");
  EXPECT_EQ(result["detail"], "it has 2 entry points, and a GLSL shader has one");
}

TEST_F(RoundTrip, ARefusalIsNoFaultButACrashIs) {
  const auto outcomeOf = [&](const std::string& script) {
    const Json result = roundTrip({"check", caseFile("smin-on-uint"), "--exe",
                                   writeScript(folder, "cross", script)})
                            .json();
    return result.value("verdict", "") + " in " + result.value("pass", "");
  };
  EXPECT_EQ(outcomeOf("echo 'SPIRV-Cross threw an exception: no' >&2; exit 1"),
            "rejected in spirv-cross");
  EXPECT_EQ(outcomeOf("echo 'There was a compiler error: no' >&2; kill -ABRT $$"),
            "rejected in spirv-cross");
  EXPECT_EQ(outcomeOf("printf '#version 460\\nvoid main() { no; }\\n'"), "rejected in glslang");
  EXPECT_EQ(outcomeOf("true"), "rejected in spirv-cross");
  EXPECT_EQ(outcomeOf("kill -SEGV $$"), "crash in spirv-cross");
  EXPECT_EQ(outcomeOf("spirv-cross \"$@\" | sed 's/ + / - /'"), "mismatch in spirv-cross");
}

TEST_F(RoundTrip, TakesNoPassesAndOnlyFlagsThatKeepTheMeaning) {
  const std::string shader = caseFile("smin-on-uint");
  EXPECT_EQ(roundTrip({"check", shader, "--", "--force-temporary"}).code, 0);
  for (const Words& more : {Words{"-p", "O"}, {"--", "--flip-vert-y"}, {"--exe", "linked"}}) {
    Words command = {"check", shader};
    command.insert(command.end(), more.begin(), more.end());
    EXPECT_EQ(roundTrip(command).code, 2) << more[1];
  }
}

TEST_F(RoundTrip, AFindingShowsTheGlslAndIsGoneWithAMendedBuild) {
  const std::string faulty = writeScript(folder, "cross", "spirv-cross \"$@\" | sed 's/ + / - /'");
  const std::string finding = folder.file("finding");
  ASSERT_EQ(roundTrip({"reduce", caseFile("smin-on-uint"), "--exe", faulty, "-o", finding}).code,
            0);
  const std::string source = readFile(finding + "/intermediate.glsl");
  EXPECT_PRED2(contains, source, " - ");
  const std::string report = readFile(finding + "/report.md");
  EXPECT_PRED2(contains, report, "```glsl\n" + std::string(trim(source)));
  EXPECT_PRED2(contains, report,
               "\nglslang -V --target-env vulkan1.1 -S comp out.glsl -o out.spv\n");
  EXPECT_EQ(run({"repro", finding, "--exe", faulty}).code, 1);
  EXPECT_EQ(run({"repro", finding}).code, 0);
}

TEST_F(RoundTrip, AKnownFaultOfLoopsHidesNoOther) {
  const std::string known = folder.file("known");
  if (roundTrip({"reduce", crossCase("loop-exit-phi-lost"), "-o", known}).code != 0)
    GTEST_SKIP() << "this SPIRV-Cross lacks the fault";
  EXPECT_EQ(roundTrip({"check", crossCase("loop-exit-phi-lost"), "--known", known}).code, 0);
  for (const char* other : {"loop-step-lost", "load-moved-into-loop"}) {
    EXPECT_EQ(roundTrip({"check", crossCase(other), "--known", known}).code, 1) << other;
  }
}

TEST_F(RoundTrip, FewGeneratedProgramsAreRefused) {
  const Json summary = roundTrip({"fuzz", "--seed", "1", "--count", "60", "--no-prove",
                                  "--no-reduce", "--out", folder.file("out")})
                           .lines()
                           .back();
  EXPECT_LE(summary["verdicts"].value("rejected", 0), 3) << summary;
  EXPECT_GE(summary["verdicts"].value("tested", 0), 45) << summary;
}

} // namespace
} // namespace passproof::fuzz
