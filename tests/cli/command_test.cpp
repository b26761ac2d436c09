#include <algorithm>

#include "cli.h"

namespace passproof::fuzz {
namespace {

class CommandTest : public Cli {
protected:
  static Outcome with(Words arguments, const Words& command) {
    arguments.insert(arguments.end(), {"--compiler", "command", "--json", "--"});
    arguments.insert(arguments.end(), command.begin(), command.end());
    return passproof(arguments);
  }

  [[nodiscard]] Words script(const std::string& body) const {
    return {writeScript(folder, "my tool", body), "{in}", "{out}"};
  }

  /// Without its input in SPIR-V, it fails as any spirv-opt does.
  [[nodiscard]] Words wrapper(const std::string& pass) const {
    return script(shellWord(optimizer) + " --" + pass + R"( "$1" -o "$2"; exit $?)");
  }

  std::string optimizer =
      findProgram("spirv-opt").value_or(requireCompanion("passproof-spirv-opt"));
  std::string sum = file("sum.ir", sumProgram());
  std::string spirv = caseFile("smin-on-uint");
  Words addToSub = {"sed", "s/= add /= sub /", "{in}"};
};

TEST_F(CommandTest, AScriptAroundSpirvOptGivesTheVerdictsOfTheBuiltInRoute) {
  Words seen;
  for (const std::string& path : filesUnder(PASSPROOF_SOURCE_DIR "/corpus/spirv")) {
    if (!path.ends_with("/case.json")) continue;
    const Json passes = Json::parse(readFile(path)).value("passes", Json::array());
    const std::string before = path.substr(0, path.rfind('/')) + "/before.spvasm";
    if (passes.size() != 1 || contains(path, "hang")) continue;
    const Outcome direct =
        passproof({"check", before, "--exe", optimizer, "-p", passes[0], "--json"});
    if (direct.code == 2) continue; // This release lacks the pass.
    const Outcome wrapped = with({"check", before}, wrapper(passes[0]));
    EXPECT_EQ(wrapped.json()["verdict"], direct.json()["verdict"]) << before;
    EXPECT_EQ(wrapped.code, direct.code) << before;
    seen.push_back(wrapped.json()["verdict"]);
  }
  for (const char* verdict : {"proved", "mismatch", "invalid", "crash"}) {
    EXPECT_NE(std::ranges::count(seen, verdict), 0) << verdict;
  }
}

TEST_F(CommandTest, TellsACrashFromARefusalFromNoOutput) {
  const std::vector<Words> cases = {{R"(cp "$1" "$2")", "unchanged", ""},
                                    {"kill -SEGV $$", "crash", ""},
                                    {"sh -c 'kill -ABRT $$'; exit $?", "crash", ""},
                                    {"echo 'a.cpp:1: Assertion x failed' >&2; exit 1", "crash", ""},
                                    {"echo 'error: not today' >&2; exit 1", "rejected", "declined"},
                                    {R"(cp "$1" "$2"; exit 255)", "rejected", "declined"},
                                    {"echo chatter", "rejected", "no-output"},
                                    {R"(mkfifo "$2")", "rejected", "no-output"},
                                    {R"(echo nonsense > "$2")", "invalid", ""},
                                    {R"(head -c 100 "$1" > "$2")", "invalid", ""},
                                    {"while :; do :; done", "hang", ""},
                                    {"sleep 100", "hang", ""}};
  for (const Words& one : cases) {
    const Json result =
        with({"check", spirv, "--timeout", one[1] == "hang" ? "0.05" : "10"}, script(one[0]))
            .json();
    EXPECT_EQ(result["verdict"], one[1]) << one[0];
    EXPECT_EQ(result.value("reason", ""), one[2]) << one[0];
  }
}

TEST_F(CommandTest, MemoryAndOutputAreLimitedInItsChildrenToo) {
  const auto detail = [&](const Words& command) {
    return with({"check", spirv, "--memory", "30"}, command).json().value("detail", "");
  };
  EXPECT_EQ(detail(script("timeout 100 tail /dev/zero")), "it used more than 30 MB of memory");
  EXPECT_EQ(detail({"cat", "/dev/zero"}), "it wrote more than 128 MB of output");
}

TEST_F(CommandTest, ItsChildrenEndWithItEvenIfTheyLeaveItsGroup) {
  const std::string id = folder.file("id");
  const Outcome outcome =
      with({"check", spirv},
           script("setsid sh -c 'echo $$ > " + id + "; exec sleep 100' &\nuntil [ -s " + id +
                  R"( ]; do sleep 0.01; done; cp "$1" "$2")"));
  EXPECT_EQ(outcome.code, 0);
  const std::string name = "/proc/" + std::string(trim(readFile(id))) + "/exe";
  // A signal takes effect when its process next runs.
  for (int waits = 0; waits < 1000 && access(name.c_str(), F_OK) == 0; ++waits) usleep(10'000);
  EXPECT_NE(access(name.c_str(), F_OK), 0);
}

TEST_F(CommandTest, NoShellSeesItsArguments) {
  const std::string word = "$(touch " + folder.file("touched") + "); * 'x' {other}";
  const Words command = {
      writeScript(folder, "tool", R"(printf %s "$1" > "$2"; cp "${3#--in=}" "$4")"), word,
      folder.file("seen"), "--in={in}", "{out}"};
  EXPECT_EQ(with({"check", spirv}, command).json()["verdict"], "unchanged");
  EXPECT_EQ(readFile(folder.file("seen")), word);
  EXPECT_NE(access(folder.file("touched").c_str(), F_OK), 0);
}

TEST_F(CommandTest, APlaceholdersExtensionChoosesTheForm) {
  EXPECT_EQ(with({"check", sum}, {"sed", "s/OpIAdd/OpISub/", "{in.spvasm}"}).code, 1);
  EXPECT_EQ(with({"check", spirv}, {"sed", "s/= add /= sub /", "{in.ir}"}).code, 1);
  EXPECT_EQ(with({"check", sum}, {"sed", "s/add %x, %y/add %y, %x/"}).json()["verdict"], "proved");
}

TEST_F(CommandTest, FuzzAndGateFindOutThatItTakesSpirv) {
  for (Words command : {Words{"fuzz"}, Words{"gate", "--no-corpus"}}) {
    command.insert(command.end(),
                   {"--count", "2", "--seed", "1", "--no-prove", "--out", folder.file("out")});
    const Outcome outcome = with(command, wrapper("merge-blocks"));
    EXPECT_EQ(outcome.code, 0) << outcome.out << outcome.err;
    EXPECT_GT(outcome.lines().back()["passes"]["command"]["tested"], 0);
  }
}

TEST_F(CommandTest, AFindingsCommandRunsOnlyWhenTheUserNamesIt) {
  const std::string finding = folder.file("finding");
  const Words wrong =
      script("touch " + folder.file("ran") + R"(; sed 's/= add /= sub /' "$1" > "$2")");
  ASSERT_EQ(with({"reduce", sum, "-o", finding}, wrong).code, 0);
  ASSERT_EQ(unlink(folder.file("ran").c_str()), 0);
  for (const Words& command : {Words{"repro", finding}, Words{"reduce", finding},
                               Words{"repro", finding, "--compiler", "command", "--exe", "sh"}}) {
    const Outcome refused = passproof(command);
    EXPECT_EQ(refused.code, 2);
    EXPECT_PRED2(contains, refused.err, "-- " + shellLine(wrong));
  }
  EXPECT_EQ(passproof({"check", sum, "-p", "dce", "--known", finding}).code, 0);
  EXPECT_EQ(passproof({"gate", "--corpus", finding, "--count=0", "--out", folder.path()}).code, 0);
  EXPECT_EQ(with({"repro", finding}, addToSub).code, 1);
  EXPECT_EQ(with({"repro", finding}, {"cat"}).code, 0);
  EXPECT_EQ(with({"check", sum, "--known", finding}, addToSub).code, 0);
  EXPECT_NE(access(folder.file("ran").c_str(), F_OK), 0);
  EXPECT_EQ(with({"check", sum, "--baseline-exe", "sed"}, addToSub).code, 0);
  EXPECT_EQ(with({"check", sum, "--baseline-exe", "true"}, addToSub).code, 1);
}

TEST_F(CommandTest, BadUsageSaysWhatToDo) {
  EXPECT_PRED2(contains, with({"check", sum}, {}).err, "-- mytool {in} -o {out}");
  EXPECT_PRED2(contains, with({"check", sum}, {"./absent"}).err, "cannot run ./absent");
  EXPECT_PRED2(contains, with({"check", sum, "-p", "dce"}, {"cat"}).err, "takes no -p");
  EXPECT_PRED2(contains, passproof({"check", spirv, "--", "cp", "{in}", "{out}"}).err,
               "--compiler command");
}

TEST_F(CommandTest, AssemblyIsTextEvenWhereTheLinkedToolsCannotDisassemble) {
  const std::string shader = file("new.spv", withUnknownLanguage(readFile(spirv)));
  makeFolder(folder.file("tools"));
  const Words command = {
      "/usr/bin/env",
      "PATH=/nowhere",
      "VULKAN_SDK=/nowhere",
      program(),
      "check",
      shader,
      "--compiler",
      "command",
      "--json",
      "--",
      writeScript(folder, "tools/copy", R"(/bin/cp "$1" "$2"; /bin/cp "$1" "$0.seen")"),
      "{in.spvasm}",
      "{out}"};
  EXPECT_EQ(execute(command).json()["reason"], "not-disassembled");
  writeScript(folder, "tools/spirv-dis", "echo OpCapability Shader");
  EXPECT_EQ(execute(command).json()["verdict"], "unchanged");
  EXPECT_EQ(readFile(folder.file("tools/copy.seen")), "OpCapability Shader\n");
}

TEST_F(CommandTest, ACrashShowsEvenIfPassproofInheritsAnIgnoredSigchld) {
  const Outcome outcome =
      execute({"/usr/bin/env", "--ignore-signal=CHLD", program(), "check", spirv, "--json",
               "--compiler", "command", "--", "sh", "-c", "kill -SEGV $$"});
  EXPECT_EQ(outcome.json()["verdict"], "crash");
}

} // namespace
} // namespace passproof::fuzz
