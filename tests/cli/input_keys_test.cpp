#include "cli.h"

namespace passproof::fuzz {
namespace {

TEST_F(Cli, AnUnknownInputKeyIsNamedWithThoseThatThereAre) {
  const std::string sum = file("sum.ir", sumProgram());
  for (const std::string key : {"0,0", "00.0", "0.0 ", "", "0.7", "push", "spec.1", "builtin.X"}) {
    const std::string input = R"({")" + key + R"(": [1, 2], "0.1": [0]})";
    for (const std::string& text : {input, R"({"input": )" + input + "}",
                                    R"({"counterexample": {"input": )" + input + "}}"}) {
      const Outcome outcome = passproof({"run", sum, "--input-json", "-"}, text);
      EXPECT_EQ(outcome.code, 2) << text;
      EXPECT_PRED2(contains, outcome.err, "`" + key + "`");
      EXPECT_PRED2(contains, outcome.err, "are 0.0, 0.1");
    }
  }
  const std::string spare = R"({"0.0": [1, 2], "0.1": [0], "0.7": [0]})";
  EXPECT_EQ(passproof({"run", sum, "--input-json", "-"}, spare).code, 2);
}

TEST_F(Cli, ABufferThatIsDeclaredButNotUsedHasItsKey) {
  std::string text = readFile(caseFile("smin-on-uint"));
  text.insert(text.find("OpDecorate"),
              "OpDecorate %spare DescriptorSet 2\nOpDecorate %spare Binding 3\n"
              "OpDecorate %Spare Block\nOpMemberDecorate %Spare 0 Offset 0\n");
  text.insert(text.find("%main = OpFunction"),
              "%spareFloat = OpTypeFloat 32\n%Spare = OpTypeStruct %spareFloat\n"
              "%toSpare = OpTypePointer Uniform %Spare\n%spare = OpVariable %toSpare Uniform\n");
  const Outcome outcome = passproof({"run", file("a.spvasm", text), "--input-json", "-"},
                                    R"({"0.0": [1, 2], "0.1": [0], "2.3": [5]})");
  EXPECT_EQ(outcome.code, 0) << outcome.err;
}

TEST_F(Cli, ACounterexampleReplaysOnTheSideThatLacksOneOfItsKeys) {
  std::string text = programWith("  %z: u32 = load @extra\n  %r: u32 = add %x, %z");
  text.insert(text.find("func"), "global @extra: ptr<u32, storage> [binding(1, 0)]\n");
  const std::string before = file("before.ir", text);
  const std::string after = file("after.ir", sumProgram());
  const Outcome checked = passproof({"check", before, after, "--json"});
  const Json example = checked.json()["counterexample"];
  ASSERT_TRUE(example["input"].contains("1.0")) << checked.out;
  for (const std::string& json : {checked.out, example.dump()}) {
    for (const auto& [side, path] : {std::pair("before", before), std::pair("after", after)}) {
      const Outcome run = passproof({"run", path, "--json", "--input-json", "-"}, json);
      ASSERT_EQ(run.code, 0) << run.err;
      EXPECT_EQ(run.json()["output"]["0.1"], example[side]["0.1"]);
    }
  }
}

} // namespace
} // namespace passproof::fuzz
