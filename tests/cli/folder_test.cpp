#include <filesystem>

#include "cli.h"

namespace passproof::fuzz {
namespace {

class FolderTest : public Cli {
protected:
  void put(const std::string& name, std::string_view bytes) const {
    makeFolder(std::filesystem::path(folder.file(name)).parent_path());
    writeFile(folder.file(name), bytes);
  }

  /// As in `a/b.ir proved`, in the order of the report.
  [[nodiscard]] Words verdictsIn(const Outcome& outcome) const {
    Words verdicts;
    for (const Json& line : outcome.lines()) {
      if (line["type"] != "result") continue;
      verdicts.push_back(line["file"].get<std::string>().substr(folder.path().size() + 1) + " " +
                         line["verdict"].get<std::string>());
    }
    return verdicts;
  }
};

TEST_F(FolderTest, ChecksModulesByContentAndCountsAllElse) {
  put("in/z with spaces", sumProgram());
  put("in/deep/er/shader.bin", passproof({"opt", "-", "--format", "spirv"}, sumProgram()).out);
  put("in/a.vert", "// Licence\n#version 450\nvoid main() {}\n");
  put("in/a.slang", "[shader(\"compute\")] void main() {}\n");
  put("in/a.png", "\x89PNG\r\n");
  put("in/._a.spv", "resource fork");
  put("in/.git/copy.ir", sumProgram());
  std::filesystem::create_directory_symlink("..", folder.file("in/deep/up"));
  std::filesystem::create_symlink("self", folder.file("in/self"));
  ASSERT_EQ(mkfifo(folder.file("in/pipe.spv").c_str(), 0600), 0);

  const Words command = {"check", folder.file("in"), "--compiler", "command"};
  const auto check = [&](Words more) {
    more.insert(more.begin(), command.begin(), command.end());
    more.insert(more.end(), {"--", "cat"});
    return passproof(more);
  };
  const Outcome outcome = check({"--json"});
  EXPECT_EQ(outcome.code, 0) << outcome.err;
  EXPECT_EQ(verdictsIn(outcome),
            (Words{"in/deep/er/shader.bin unchanged", "in/z with spaces unchanged"}));
  EXPECT_EQ(outcome.lines().back()["files"], Json({{"unchanged", 2}}));
  EXPECT_EQ(outcome.lines().back()["passed_over"], Json::parse(R"json({
      "GLSL source": 1, "Slang source (--compiler slangc takes it)": 1, "an image": 1,
      "another kind of file": 1, "a hidden folder": 1, "a second link to a folder": 1,
      "a link that leads nowhere": 1, "a pipe, socket or device": 1})json"));
  const Outcome text = check({});
  EXPECT_PRED2(contains, text.out, "\nunchanged         2  100.0%");
  EXPECT_PRED2(contains, text.out, "1 GLSL source\n");
  EXPECT_PRED2(contains, text.out, "\ncompiler: command cat (");
  EXPECT_PRED2(contains, text.err, "1 of 2 files");
  EXPECT_PRED2(contains, text.err, "warning: passed over 2 source files");
  EXPECT_PRED2(contains, check({"--summary", "-"}).out, "**Warning:** passed over 2 source files");
}

TEST_F(FolderTest, ABrokenModuleIsAnErrorAndTheRestGoOn) {
  put("a.spv", "version https://git-lfs.github.com/spec/v1\n");
  put("b.data", "\x03\x02\x23\x07 cut");
  put("c.ir", sumProgram());
  std::filesystem::create_symlink("nowhere", folder.file("d.spv"));
  const Outcome outcome = passproof({"check", folder.path(), "-p", "dce", "--json"});
  EXPECT_EQ(outcome.code, 2);
  EXPECT_EQ(verdictsIn(outcome),
            (Words{"a.spv error", "b.data error", "c.ir unchanged", "d.spv error"}));
  EXPECT_PRED2(contains, outcome.err, "git lfs pull");
}

TEST_F(FolderTest, NothingToCheckIsAnErrorAndAMisspeltPassIsSaidOnce) {
  const Outcome empty = passproof({"check", folder.path()});
  EXPECT_EQ(empty.code, 2);
  EXPECT_PRED2(contains, empty.err, "there is no module in this folder");
  put("a.ir", sumProgram());
  put("b.ir", sumProgram());
  const Outcome misspelt = passproof({"check", folder.path(), "-p", "dcee"});
  EXPECT_EQ(misspelt.code, 2);
  EXPECT_EQ(misspelt.out, "");
  EXPECT_PRED2(contains, misspelt.err, "did you mean `dce`");
}

TEST_F(FolderTest, AFileThatBringsDownItsCheckerCostsOnlyItsOwnVerdict) {
  put("in/a.ir", sumProgram());
  put("in/b.ir", programWith("%r: u32 = mul %x, %y"));
  put("in/c.ir", sumProgram());
  // Its parent is the process that checks the file.
  const std::string script =
      writeScript(folder, "tool", R"(if grep -q mul "$1"; then kill -USR1 $PPID; fi; cat "$1")");
  const Outcome outcome = passproof(
      {"check", folder.file("in"), "--json", "--compiler", "command", "--", script, "{in}"});
  EXPECT_EQ(outcome.code, 2);
  EXPECT_EQ(verdictsIn(outcome),
            (Words{"in/a.ir unchanged", "in/b.ir error", "in/c.ir unchanged"}));
  EXPECT_EQ(outcome.lines()[1]["reason"], "internal");
}

TEST_F(FolderTest, AFaultInAFolderIsReportedAndSavedAsItIsAlone) {
  put("a.ir", sumProgram());
  Words command = {"check", folder.file("a.ir"),  "--exe", requireCompanion("wrong-worker"),
                   "-p",    "commute,add-to-sub", "--json"};
  const Json alone = passproof(command).json();
  command[1] = folder.path();
  command.insert(command.end(), {"--out", folder.file("out")});
  for (int run = 0; run < 2; ++run) {
    const Outcome outcome = passproof(command);
    EXPECT_EQ(outcome.code, 1);
    ASSERT_EQ(outcome.lines().size(), 2U) << "the first run's findings are not checked";
    EXPECT_EQ(outcome.json(), alone);
    EXPECT_EQ(
        access((outcome.lines()[1]["findings"].at(0)["path"].get<std::string>() + "/reduced.ir")
                   .c_str(),
               R_OK),
        0);
  }
}

TEST_F(FolderTest, ReasonsForNoProofAreCountedByConstruct) {
  const auto shader = [](const std::string& start, const std::string& body, const char* name) {
    return "OpCapability Shader\n" + start +
           "OpMemoryModel Logical GLSL450\nOpEntryPoint GLCompute %m \"" + name +
           "\"\nOpExecutionMode %m LocalSize 1 1 1\n%v = OpTypeVoid\n%f = OpTypeFunction %v\n"
           "%u = OpTypeInt 32 0\n%three = OpConstant %u 3\n"
           "%m = OpFunction %v None %f\n%l = OpLabel\n" +
           body + "\nOpReturn\nOpFunctionEnd\n";
  };
  const std::string counts =
      "OpCapability IntegerFunctions2INTEL\nOpExtension \"SPV_INTEL_shader_integer_functions2\"\n";
  const std::string lanes =
      "OpCapability SubgroupShuffleINTEL\nOpExtension \"SPV_INTEL_subgroups\"\n";
  const std::string count = "%t = OpUCountLeadingZerosINTEL %u %three";
  for (const std::string side : {"old", "new"}) {
    put(side + "/a", shader(lanes, "%s = OpSubgroupShuffleINTEL %u %three %three", side.c_str()));
    put(side + "/b", shader(counts, count, side.c_str()));
    put(side + "/c", shader(counts, "%c = OpCopyObject %u %three\n" + count, side.c_str()));
  }
  const std::string out = passproof({"check", folder.file("old"), folder.file("new")}).out;
  const std::size_t commonest = out.find("2 unsupported (import): OpUCountLeadingZerosINTEL");
  const std::size_t next = out.find("1 unsupported (import): OpSubgroupShuffleINTEL");
  EXPECT_TRUE(commonest < next && next != std::string::npos) << out;
}

TEST_F(FolderTest, TwoFoldersArePairedByRelativePath) {
  put("old/gone.ir", sumProgram());
  put("new/added.ir", sumProgram());
  put("old/sub/same.ir", sumProgram());
  put("new/sub/same.ir", programWith("%r: u32 = add %y, %x"));
  Words command = {"check", folder.file("old"), folder.file("new/"), "--json"};
  const Outcome outcome = passproof(command);
  EXPECT_EQ(outcome.code, 3);
  EXPECT_EQ(verdictsIn(outcome), (Words{"new/added.ir unsupported", "old/gone.ir unsupported",
                                        "old/sub/same.ir proved"}));
  EXPECT_EQ(outcome.lines()[0]["reason"], "only-in-after");
  EXPECT_EQ(outcome.lines()[1]["reason"], "only-in-before");
  command.emplace_back("--allow=unsupported");
  EXPECT_EQ(passproof(command).code, 0);
  put("new/gone.ir", "");
  EXPECT_EQ(passproof(command).code, 2);
  put("new/gone.ir", programWith("%r: u32 = sub %x, %y"));
  EXPECT_EQ(passproof(command).code, 1);
  EXPECT_PRED2(contains, passproof({"check", folder.file("old"), folder.file("new/gone.ir")}).err,
               "old is a folder and");
}

} // namespace
} // namespace passproof::fuzz
