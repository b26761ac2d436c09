#include "passproof/fuzz/languages/glsl/glslang.h"
#include "passproof/fuzz/languages/glsl/hidden_constants.h"
#include "support.h"

namespace passproof::fuzz {
namespace {

using Glsl = WithGlslang;

TEST_F(Glsl, IsCheckedComparedAndRunAsItsSpirvIs) {
  const std::string twice = file("twice.comp", computing("uint x = a[0]; b[0] = x + x;"));
  const Json result = run({"check", twice, "--json"}).json();
  EXPECT_EQ(result["verdict"], "proved");
  EXPECT_EQ(result["compiler"]["name"], "spirv-opt");
  EXPECT_EQ(run({"check", twice, "--compiler", "builtin"}).code, 0);
  EXPECT_EQ(run({"check", twice, file("shift.comp", computing("b[0] = a[0] << 1;"))}).code, 0);
  EXPECT_EQ(run({"check", twice, file("wrong.comp", computing("b[0] = a[0] << 2;"))}).code, 1);
  EXPECT_EQ(run({"run", twice, "--input", "21", "--output-words", "1"}).out, "42\n");
}

TEST_F(Glsl, IsToldByItsContentHoweverItWasSaved) {
  std::string saved = "\xef\xbb\xbf/* A\ncomment */ // and another\n" + computing("b[0] = 7;");
  for (std::size_t at = 0; (at = saved.find('\n', at)) != std::string::npos; at += 2)
    saved.insert(at, "\r");
  EXPECT_EQ(run({"run", file("shader.txt", saved), "--output-words", "1"}).out, "7\n");
}

TEST_F(Glsl, IncludesWhatIsBesideIt) {
  writeFile(folder.file("seven.h"), "uint seven() { return 7; }\n");
  const std::string source =
      computing("b[0] = seven();",
                "#extension GL_GOOGLE_include_directive : require\n#include \"seven.h\"\n");
  EXPECT_EQ(run({"run", file("a.comp", source), "--output-words", "1"}).out, "7\n");
}

TEST_F(Glsl, AnErrorNamesTheUsersFileAndLine) {
  const std::string path = file("broken.comp", computing("b[0] = missing;"));
  const Outcome outcome = run({"check", path});
  EXPECT_EQ(outcome.code, 2);
  EXPECT_PRED2(contains, outcome.err, path + ":5: 'missing' : undeclared identifier");
}

TEST_F(Glsl, InAFolderItCountsOnlyIfThereIsNoModule) {
  writeFile(folder.file("a.comp"), computing("b[0] = a[0] + 0;"));
  EXPECT_EQ(run({"check", folder.path(), "--json"}).json()["file"], folder.file("a.comp"));
  writeFile(folder.file("a.ir"), sumProgram());
  const std::vector<Json> lines = run({"check", folder.path(), "--json"}).lines();
  EXPECT_EQ(lines.at(0)["file"], folder.file("a.ir"));
  EXPECT_EQ(lines.at(1)["passed_over"], (Json{{"GLSL source", 1}}));
  const Outcome gate =
      run({"gate", "--corpus", folder.path(), "--count", "0", "--out", folder.file(".out")});
  EXPECT_PRED2(contains, gate.err, "warning: 1 source file in ");
}

TEST(GlslStage, ComesFromTheNameThenAPragmaThenTheContent) {
  EXPECT_EQ(glsl::stageOf("gl_Position", "a.frag").name, "frag");
  EXPECT_EQ(glsl::stageOf("gl_Position", "a.geom.glsl").name, "geom");
  EXPECT_EQ(glsl::stageOf("#pragma shader_stage(tesseval)\ngl_Position", "a.glsl").name, "tese");
  EXPECT_EQ(glsl::stageOf("layout(location = 0) in vec4 p; gl_Position", "").name, "vert");
  EXPECT_EQ(glsl::stageOf("layout(location = 0) out vec4 colour;", "").name, "frag");
  EXPECT_EQ(glsl::stageOf("layout(local_size_x = 8) in;", "").name, "comp");
}

TEST(HiddenConstants, OnlyThoseThatNeedNotBeConstantAreHidden) {
  const std::string source = "const uint _7[2] = uint[](1u, 2u);\n"
                             "void main()\n{\n"
                             "    int16_t _12[3][4];\n"
                             "    case 5:\n"
                             "    return _7[1] + i16vec2(-3s).x * 1.5e-07;\n"
                             "}\n";
  EXPECT_EQ(
      glsl::withConstantsHidden(source),
      "const uint _7[2] = uint[](1u, 2u);\n"
      "int16_t hidden_int16_t(int16_t x) { return x; }\n"
      "int hidden_int(int x) { return x; }\n"
      "float hidden_float(float x) { return x; }\n"
      "void main()\n{\n"
      "    int16_t _12[3][4];\n"
      "    case 5:\n"
      "    return _7[hidden_int(1)] + i16vec2(-hidden_int16_t(3s)).x * hidden_float(1.5e-07);\n"
      "}\n");
}

} // namespace
} // namespace passproof::fuzz
