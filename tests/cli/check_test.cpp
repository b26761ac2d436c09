#include "cli.h"

namespace passproof::fuzz {
namespace {

/// The words that `run` prints for a list in JSON.
std::string asPrinted(const Json& words) {
  Words shown;
  for (const Json& word : words) shown.push_back(word.is_null() ? "undef" : word.dump());
  return join(shown, " ") + "\n";
}

TEST_F(Cli, WrongPairsAreMismatchesThatReplay) {
  for (const std::string name : {"bitcast-i16-vector", "insert-chain-overwritten", "negate-udiv",
                                 "private-to-local-noinline", "smin-on-uint",
                                 "ssa-rewrite-lost-store", "unroll-header-value"}) {
    SCOPED_TRACE(name);
    const Outcome check =
        passproof({"check", caseFile(name), caseFile(name, "after.spvasm"), "--json"});
    ASSERT_EQ(check.code, 1) << check.out << check.err;
    const Json example = check.json()["counterexample"];
    ASSERT_EQ(check.json()["verdict"], "mismatch");
    EXPECT_NE(example["before"], example["after"]);
    for (const std::string side : {"before", "after"}) {
      const Outcome run =
          passproof({"run", caseFile(name, side + ".spvasm"), "--input-json", "-"}, check.out);
      EXPECT_EQ(run.out, asPrinted(example[side]["0.1"])) << run.err;
    }
  }
}

TEST_F(Cli, LegalPairsAreNoFault) {
  for (const std::string name :
       {"dead-div-by-zero", "float-reassociate", "fmul-zero", "overwide-shift-folded",
        "undef-becomes-uninit", "undef-store-removed"}) {
    const Outcome check =
        passproof({"check", caseFile(name), caseFile(name, "after.spvasm"), "--allow", "vacuous"});
    EXPECT_EQ(check.code, 0) << name << check.out << check.err;
  }
}

TEST_F(Cli, AMalformedAfterIsInvalidButAMalformedBeforeIsAnError) {
  const std::string good = caseFile("invalid-unroll-body-phi");
  const std::string bad = caseFile("invalid-unroll-body-phi", "after.spvasm");
  const Outcome invalid = passproof({"check", good, bad, "--json"});
  EXPECT_EQ(invalid.code, 1);
  EXPECT_EQ(invalid.json()["verdict"], "invalid");
  EXPECT_EQ(invalid.json()["validator"]["target_env"], "vulkan1.1");
  EXPECT_EQ(passproof({"check", bad, good}).code, 2);
  EXPECT_EQ(passproof({"check", good, good, "--json"}).json()["verdict"], "unchanged");
}

TEST_F(Cli, NewUndefinedBehaviourReplaysAsExitOne) {
  const std::string before = file("before", sumProgram());
  const std::string after = file("after", programWith("%r: u32 = add nuw %x, %y"));
  const Json result = passproof({"check", before, after, "--json"}).json();
  EXPECT_EQ(result["verdict"], "new-ub");
  EXPECT_TRUE(result["counterexample"]["after"]["ub"].is_string());
  for (const Json& form : {result, result["counterexample"], result["counterexample"]["input"]}) {
    const std::string input = file("input.json", form.dump(2));
    EXPECT_EQ(passproof({"run", before, "--input-json", input}).code, 0);
    EXPECT_EQ(passproof({"run", after, "--input-json", input}).code, 1);
  }
}

TEST_F(Cli, RequireAndAllowSetTheExitCode) {
  const std::string before = file("before", sumProgram());
  const std::string after = file("after", programWith("%r: u32 = add %y, %x"));
  EXPECT_EQ(passproof({"check", before, after, "--require", "proved"}).code, 0);
  const Outcome tested = passproof({"check", before, after, "--no-prove", "--json"});
  EXPECT_EQ(tested.code, 0);
  EXPECT_EQ(tested.json()["verdict"], "tested");
  EXPECT_GT(tested.json()["inputs_tried"], 0);
  EXPECT_TRUE(tested.json()["reason"].is_string());
  EXPECT_EQ(passproof({"check", before, after, "--no-prove", "--require", "proved"}).code, 3);

  const std::string doomed = file("doomed", programWith("%r: u32 = udiv %x, 0"));
  EXPECT_EQ(passproof({"check", doomed, after}).code, 3);
  EXPECT_EQ(passproof({"check", doomed, after, "--allow", "unsupported,vacuous"}).code, 0);
}

TEST_F(Cli, SeveralFilesGoOnAfterAnErrorAndEndWithASummary) {
  const std::string sum = file("sum.ir", sumProgram());
  const Outcome errors = passproof({"check", folder.file("absent"), sum, "--each", "--json"});
  EXPECT_EQ(errors.code, 2);
  ASSERT_EQ(errors.lines().size(), 3U);
  EXPECT_EQ(errors.lines()[0]["verdict"], "error");
  EXPECT_EQ(errors.lines()[1]["compiler"]["name"], "builtin");
  EXPECT_EQ(errors.lines()[2]["type"], "summary");
  EXPECT_EQ(errors.lines()[2]["programs"], 2);
  EXPECT_EQ(passproof({"check", folder.file("absent"), sum, caseFile("smin-on-uint")}).code, 1);
}

TEST_F(Cli, BadFilesExitTwoNamingTheFileThePlaceAndTheCause) {
  const std::string good = file("good.ir", sumProgram());
  const std::string binary = passproof({"opt", good, "--format", "spirv"}).out;
  const std::vector<std::pair<std::string, std::string>> files = {
      {folder.file("missing.ir"), ": cannot open it: No such file"},
      {file("empty.spv", ""), ":1:1: the file is empty"},
      {file("shader.comp", "#version 450\nvoid main() { no; }\n"), ":2: 'no' : undeclared"},
      {file("notes", "hello\n"), ":1:1: expected SPIR-V"},
      {file("cut.ir", sumProgram().substr(0, 150)), ":4:"},
      {file("cut.spv", binary.substr(0, 34)), ": "},
      {file("cut.spvasm", "OpCapability Shader\nOpMemoryModel Logical"), ":2:"},
      {file("typed.ir", programWith("  %r: u32 = add %x, true")), ":9:"}};
  for (const auto& [path, rest] : files) {
    for (const Words& command :
         {Words{"check", path}, Words{"check", path, good}, Words{"opt", path},
          Words{"run", path, "--input", "1", "--output-words", "1"}}) {
      const Outcome outcome = passproof(command);
      EXPECT_EQ(outcome.code, 2) << join(command, " ");
      EXPECT_PRED2(contains, outcome.err, path + rest);
      EXPECT_EQ(outcome.out, "");
    }
  }
}

/// Each release of spirv-opt that is at hand.
class EachSpirvOpt : public Cli, public testing::WithParamInterface<const char*> {
protected:
  void SetUp() override {
    if (GetParam() != std::string_view("linked") && access(GetParam(), X_OK) != 0) {
      GTEST_SKIP() << GetParam() << " is not installed";
    }
  }

  static Outcome check(const std::string& path, Words more) {
    more.insert(more.begin(), {"check", path, "--compiler", "spirv-opt", "--exe", GetParam()});
    return passproof(more);
  }
};

INSTANTIATE_TEST_SUITE_P(Cli, EachSpirvOpt,
                         testing::Values("linked", "/usr/bin/spirv-opt", kPinnedSpirvOpt));

TEST_P(EachSpirvOpt, NamesThePassOfARealFault) {
  const std::vector<std::array<std::string, 3>> faults = {
      {"smin-on-uint", "simplify-instructions", "mismatch"},
      {"crash-insert-null-array", "simplify-instructions", "crash"},
      {"invalid-unroll-body-phi", "loop-unroll", "invalid"}};
  for (const auto& [name, pass, verdict] : faults) {
    const Outcome outcome = check(caseFile(name), {"-p", "wrap-opkill," + pass + ",ccp", "--json"});
    EXPECT_EQ(outcome.code, 1) << outcome.err;
    const Json result = outcome.json();
    EXPECT_EQ(result["verdict"], verdict);
    EXPECT_EQ(result["pass"], pass);
    EXPECT_EQ(result["step"], 1);
    EXPECT_EQ(result["steps"][1]["verdict"], verdict);
    EXPECT_EQ(result["compiler"]["path"], GetParam());
    EXPECT_TRUE(result["compiler"]["version"].get<std::string>().starts_with("20"));
  }
}

TEST_P(EachSpirvOpt, ChecksAGlslangShaderThroughEveryPassOfO) {
  const std::optional<std::string> glslang = findProgram("glslangValidator");
  if (!glslang) GTEST_SKIP() << "glslang is not installed";
  const std::string source = file("sum.comp", R"(#version 450
layout(binding = 0) buffer In { uint words[]; } source;
layout(binding = 1) buffer Out { uint words[]; } target;
uint mix2(uint a, uint b) { return a * 31u + (b ^ (a >> 3)); }
void main() {
  uint sum = 0u;
  for (uint i = 0u; i < (source.words[0] & 3u); ++i) sum = mix2(sum, source.words[i + 1u]);
  target.words[0] = sum;
}
/*

; IR before pass fake
*/
)");
  const std::string binary = folder.file("sum.spv");
  ASSERT_EQ(execute({*glslang, "-V", "-g", source, "-o", binary}).code, 0);
  const Outcome outcome = check(binary, {"--json"});
  EXPECT_EQ(outcome.code, 0) << outcome.out << outcome.err;
  EXPECT_NE(outcome.json()["verdict"], "unchanged");
  EXPECT_EQ(outcome.json()["steps"].size(), 44U);
}

TEST_P(EachSpirvOpt, HoldsEveryStepToTheGivenRules) {
  const Outcome outcome =
      check(caseFile("dead-div-by-zero"),
            {"--json", "--target-env", "vulkan1.2", "--val-flag", "--relax-struct-store"});
  ASSERT_EQ(outcome.code, 0) << outcome.err;
  EXPECT_EQ(outcome.json()["validator"]["target_env"], "vulkan1.2");
  EXPECT_EQ(outcome.json()["validator"]["flags"], Json::array({"--relax-struct-store"}));
  EXPECT_EQ(outcome.json()["validator"]["version"], outcome.json()["compiler"]["version"]);
  EXPECT_EQ(check(caseFile("dead-div-by-zero"), {"--target-env", "vulkan1.0"}).code, 2);
}

TEST_P(EachSpirvOpt, TakesItsOwnFlagsAndSaysWhatToDoAboutAMisspeltPass) {
  const Json own =
      check(caseFile("smin-on-uint"), {"--json", "--", "--simplify-instructions"}).json();
  EXPECT_EQ(own["compiler"]["flags"], Json::array({"--simplify-instructions"}));
  EXPECT_EQ(own["step"], 0);

  const Outcome misspelt = check(caseFile("smin-on-uint"), {"-p", "loop-unrol"});
  EXPECT_EQ(misspelt.code, 2);
  EXPECT_PRED2(contains, misspelt.err, "did you mean `loop-unroll`?");
}

TEST_F(Cli, SpirvIsAsStrictAsTheIrThatItIsComparedWith) {
  const std::string source = file(
      "a.ir", programWith("%f: f32 = bitcast %x\n%g: f32 = fmul %f, 0.3\n%r: u32 = bitcast %g"));
  const std::string emitted = file("a.spv", "");
  ASSERT_EQ(passproof({"opt", source, "-p", "lower", "-o", emitted}).code, 0);
  EXPECT_EQ(passproof({"check", source, emitted}).code, 0);
}

} // namespace
} // namespace passproof::fuzz
