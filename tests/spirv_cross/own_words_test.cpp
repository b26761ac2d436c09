// Counterexamples, inputs and specialisation constants in a shader's own words.

#include "support.h"

namespace passproof::fuzz {
namespace {

class OwnWords : public WithGlslang {
protected:
  [[nodiscard]] std::string edited(const std::string& old, const std::string& fresh) const {
    std::string source = readFile(cull);
    return file("edited.comp", source.replace(source.find(old), old.size(), fresh));
  }

  const std::string cull = PASSPROOF_SOURCE_DIR "/corpus/edits/cull.comp";
  const std::string wrong = PASSPROOF_SOURCE_DIR "/corpus/edits/cull-edited.comp";
};

TEST_F(OwnWords, ACounterexampleHasNamesAndTypes) {
  const Json named = run({"check", cull, wrong, "--json"}).json()["counterexample"]["named"];
  const auto valueOf = [&](const std::string& name) {
    const auto found =
        std::ranges::find_if(named["input"], [&](const Json& one) { return one["name"] == name; });
    return found == named["input"].end()
               ? "none"
               : (*found)["type"].get<std::string>() + " " + (*found)["value"].get<std::string>();
  };
  EXPECT_EQ(valueOf("p.useLod"), "u32 1");
  EXPECT_EQ(valueOf("o[0].levels"), "u32 2");
  EXPECT_EQ(valueOf("o[0].centre.x"), "none");
  EXPECT_EQ(named["before"][0]["name"], "lod[0]");
  EXPECT_NE(named["before"][0]["value"], named["after"][0]["value"]);
}

TEST_F(OwnWords, WhereIsTheEditedLine) {
  const std::vector<std::array<std::string, 3>> edits = {
      {"err[k] < t", "err[k] > t", "edited.comp:16  if (b.err[k] > t) pick = k;"},
      {"centre.z", "centre.y", "edited.comp:14  float t = p.bias * b.centre.y;"},
      {"pick = 0", "pick = 1", "edited.comp:11  uint pick = 1;"},
      {"lod[i]", "lod[i + 1]", "edited.comp:18  lod[i + 1] = pick;"},
      {"pick = k;", ";", "cull.comp:16  if (b.err[k] < t) pick = k;  (only in `before`)"},
  };
  for (const auto& [old, fresh, where] : edits) {
    const std::string out = run({"check", cull, edited(old, fresh)}).out;
    EXPECT_PRED2(contains, out, "  where    " + where + "\n");
  }
}

TEST_F(OwnWords, StageVariablesHaveTheirNames) {
  const auto shader = [&](const std::string& name, const std::string& lane) {
    return file(name, "#version 450\nlayout(location = 2) in vec3 normal;\nlayout(location = 0) "
                      "out vec4 colour;\n"
                      "void main() { colour = vec4(0, normal." +
                          lane + ", 0, 1); }\n");
  };
  const std::string out = run({"check", shader("a.frag", "z"), shader("b.frag", "y")}).out;
  EXPECT_PRED2(contains, out, "  input    normal.");
  EXPECT_PRED2(contains, out, "  before   colour.y = ");
}

TEST_F(OwnWords, SpecFixesAConstantForTheProofAndTheRuns) {
  for (const char* one : {"LIMIT=1", "3=0x1"})
    EXPECT_EQ(run({"check", cull, wrong, "--spec", one, "--json"}).json()["verdict"], "proved");
  const Outcome fault = run({"check", cull, wrong, "--spec", "LIMIT=3", "--json"});
  EXPECT_EQ(fault.json()["counterexample"]["input"]["spec.3"], Json({3}));

  const std::string input = file("fault.json", fault.out);
  EXPECT_NE(run({"run", cull, "--input-json", input}).out,
            run({"run", wrong, "--input-json", input}).out);
  EXPECT_EQ(run({"run", cull, "--input-json", input, "--spec", "LIMIT=1"}).out,
            run({"run", wrong, "--input-json", input, "--spec", "LIMIT=1"}).out);

  for (const auto& [bad, message] : {std::pair("LIM=1", "3 (LIMIT)"),
                                     {"3=-1", "no value of the type u32"},
                                     {"3", "is not ID=VALUE"}}) {
    const Outcome outcome = run({"check", cull, "--spec", bad});
    EXPECT_EQ(outcome.code, 2);
    EXPECT_PRED2(contains, outcome.err, message);
  }
}

TEST_F(OwnWords, AGivenInputIsFilledInAndTriedFirst) {
  const auto hashed = [&](const std::string& name, const std::string& result) {
    return file(name, computing("b[0] = p.key * p.key * p.key == 0x7c61b409u ? " + result + " : 0;",
                                "layout(push_constant) uniform P { uint key; } p;\n"));
  };
  Words command = {"check", hashed("a.comp", "a[0] + 1"), hashed("b.comp", "a[0]"), "--no-prove"};
  EXPECT_NE(run(command).code, 1);
  command.insert(command.end(), {"--input-json", file("frame.json", R"({"push": [123456793]})")});
  EXPECT_EQ(run(command).code, 1);

  command.back() = file("typo.json", R"({"psh": [1]})");
  const Outcome typo = run(command);
  EXPECT_EQ(typo.code, 2);
  EXPECT_PRED2(contains, typo.err, "did you mean `push`?");
}

TEST_F(OwnWords, APairIsReducedAndStillPartsAtTheSameLine) {
  const std::string out = folder.file("finding");
  const Outcome reduced = run({"reduce", cull, wrong, "-o", out, "--time", "2"});
  ASSERT_EQ(reduced.code, 0) << reduced.err;
  const Outcome again = run({"check", out + "/before.spv", out + "/after.spv"});
  EXPECT_EQ(again.code, 1);
  EXPECT_PRED2(contains, again.out, "cull-edited.comp:16");
  const std::string whole = folder.file("whole");
  ASSERT_EQ(run({"reduce", cull, wrong, "-o", whole, "--time", "0"}).code, 0);
  EXPECT_LT(readFile(out + "/before.spv").size(), readFile(whole + "/before.spv").size());
  EXPECT_EQ(run({"reduce", cull, cull}).code, 3);
  // A finding is reduced further in its own folder.
  const std::size_t size = readFile(whole + "/before.spv").size();
  ASSERT_EQ(run({"reduce", whole, "--time", "2"}).code, 0);
  EXPECT_LT(readFile(whole + "/before.spv").size(), size);
}

} // namespace
} // namespace passproof::fuzz
