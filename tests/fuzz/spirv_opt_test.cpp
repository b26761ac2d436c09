#include <gtest/gtest.h>

#include "passproof/fuzz/check/checker.h"
#include "passproof/fuzz/compilers/spirv_opt/print_all.h"
#include "passproof/fuzz/compilers/spirv_opt/spirv_opt.h"
#include "passproof/fuzz/support/text.h"
#include "support.h"

namespace passproof::fuzz {
namespace {

using oracle::Verdict;

/// Feeds it a byte at a time, since a pipe may break the text anywhere.
PrintAllReader readPrinted(std::string_view text) {
  PrintAllReader reader("; header\n");
  std::string unread;
  for (const char letter : text) reader.take(unread += letter);
  return reader;
}

TEST(PrintAll, EachSnapshotIsTheWorkOfThePassBefore) {
  PrintAllReader reader =
      readPrinted("; IR before pass a\nOpX\n\n; IR before pass b\nOpX\nOpNop\n\n"
                  "warning: hello\n; IR after last pass\nOpY\n\n");
  const std::vector<Snapshot>& snapshots = reader.snapshots();
  ASSERT_EQ(snapshots.size(), 2U);
  EXPECT_EQ(snapshots[0].pass, "a");
  EXPECT_EQ(snapshots[0].state, Snapshot::State::Unchanged);
  EXPECT_EQ(snapshots[1].pass, "b");
  EXPECT_EQ(snapshots[1].program.bytes, "; header\nOpY\n");
  EXPECT_EQ(reader.running(), "");
  EXPECT_EQ(reader.log(), "warning: hello\n");
}

TEST(PrintAll, TheLinkedOptimiserSendsWordsAndANewBoundIsNoChange) {
  const std::string start = "\n; Words: 072302030001000000000000";
  PrintAllReader reader =
      readPrinted("; IR before pass a" + start + "0000000100000000000100fd\n\n" +
                  "; IR before pass b" + start + "0000000200000000000100fd\n\n" +
                  "; IR after last pass" + start + "0000000200000000000100ff\n\n");
  ASSERT_EQ(reader.snapshots().size(), 2U);
  EXPECT_EQ(reader.snapshots()[0].state, Snapshot::State::Unchanged);
  EXPECT_EQ(reader.snapshots()[1].program.format, Format::Spirv);
  EXPECT_EQ(reader.snapshots()[1].program.bytes.substr(20), std::string("\xff\0\x01\0", 4));
}

TEST(PrintAll, MarkersInsideStringsAreText) {
  const std::string source = "OpSource \"say \\\"\n\n; IR before pass fake\nOpNop\n\\\\\"\n";
  PrintAllReader reader =
      readPrinted("; IR before pass a\nOpX\n\n; IR before pass b\n" + source + "\n");
  ASSERT_EQ(reader.snapshots().size(), 1U);
  EXPECT_EQ(reader.snapshots()[0].program.bytes, "; header\n" + source);
  EXPECT_EQ(reader.running(), "b");
}

TEST(PrintAll, AMissingSnapshotStillNamesItsPasses) {
  PrintAllReader reader =
      readPrinted("; IR before pass a\nOpX\n\nwarning: line 0: Disassembly failed before pass b\n\n"
                  "; IR after last pass\nOpX\n\n");
  ASSERT_EQ(reader.snapshots().size(), 2U);
  EXPECT_EQ(reader.snapshots()[0].state, Snapshot::State::Missing);
  EXPECT_EQ(reader.snapshots()[1].pass, "b");
  EXPECT_EQ(reader.snapshots()[1].state, Snapshot::State::Changed);
}

/// Checks a case with a script in the place of spirv-opt.
Result checkWithScript(const std::string& body, const std::string& release = "2099.1") {
  const ScratchFolder folder;
  const std::string script =
      writeScript(folder, "spirv-opt",
                  "[ \"$1\" = --version ] && { echo 'SPIRV-Tools " + release +
                      "'; exit; }\n"
                      "for out; do :; done\nprintf '; IR before pass first\\nOpX\\n\\n' >&2\n" +
                      body);
  return Checker({.compiler = {.exe = script}, .cpuSeconds = 0.05})
      .checkFile(caseFile("smin-on-uint"));
}

TEST(SpirvOpt, HowItEndsGivesTheVerdictOfTheLastMarker) {
  const std::vector<std::pair<std::string, Verdict>> endings = {
      {"kill -SEGV $$", Verdict::Crash},
      {"exit 139", Verdict::Crash},
      {"echo 'SUMMARY: AddressSanitizer: heap-buffer-overflow' >&2; exit 1", Verdict::Crash},
      {"echo 'error: line 0: ID overflow' >&2; exit 1", Verdict::Rejected},
      {"while :; do :; done", Verdict::Hang}};
  for (const auto& [ending, verdict] : endings) {
    const Result result = checkWithScript(ending);
    EXPECT_EQ(result.verdict(), verdict) << ending;
    EXPECT_EQ(result.pass, "first") << ending;
  }
}

TEST(SpirvOpt, AnOlderValidatorCanStillRejectAWrongPhi) {
  const std::string body =
      "printf '; IR after last pass\\nOpY\\n\\n' >&2\nspirv-as --target-env vulkan1.1 " +
      shellWord(caseFile("invalid-unroll-body-phi", "after.spvasm")) + " -o \"$out\"";
  EXPECT_EQ(checkWithScript(body, "2020.1").verdict(), Verdict::Invalid);
  EXPECT_EQ(checkWithScript(body, "2099.1").verdict(), Verdict::Invalid);
}

TEST(SpirvOpt, StepsGoByTheirFlagsAndMayBeMeantToChangeMeaning) {
  Checker checker({.compiler = {.exe = "linked", .passes = {"upgrade-memory-model"}}});
  const Result result = checker.checkFile(caseFile("float-reassociate"));
  EXPECT_EQ(result.steps.at(0).pass, "upgrade-memory-model");
  EXPECT_EQ(result.judgement.reason, oracle::Reason::ChangesMeaning);
}

TEST(SpirvOpt, TheLinkedOneTakesArgumentsOptionsAndConfigurations) {
  const ScratchFolder folder;
  writeFile(folder.file("flags"), "# --no-such-pass\n--merge-blocks --loop-fission\n4\n");
  const auto stepsOf = [](const PassList& passes, const std::vector<std::string>& flags) {
    Checker checker({.compiler = {.exe = "linked", .passes = passes, .flags = flags}});
    PassList names;
    for (const Step& step : checker.checkFile(caseFile("dead-div-by-zero")).steps) {
      names.push_back(step.pass);
    }
    return names;
  };
  EXPECT_EQ(stepsOf({}, {"--loop-unroll-partial", "2", "--scalar-block-layout", "--ccp"}),
            (PassList{"loop-unroll-partial=2", "ccp"}));
  EXPECT_EQ(stepsOf({"Oconfig=" + folder.file("flags")}, {}),
            (PassList{"merge-blocks", "loop-fission=4"}));
  EXPECT_GT(stepsOf({"legalize-hlsl"}, {}).size(), 20U);
  EXPECT_THROW(stepsOf({"loop-fission"}, {}), UsageError);
  EXPECT_THROW(stepsOf({"no-such-pass"}, {}), UsageError);
  EXPECT_THROW(stepsOf({"Oconfig=" + folder.file("absent")}, {}), UsageError);
}

TEST(SpirvOpt, ACampaignRunsOnlyPassesThatTheReleaseHas) {
  const ScratchFolder folder;
  SpirvOpt optimizer(
      writeScript(folder, "spirv-opt",
                  "for flag; do case $flag in --ccp | --loop-fusion=*) "
                  "echo \"error: Unknown flag '${flag%=*}'\" >&2; exit 1 ;; esac; done"));
  std::string chosen;
  for (std::uint64_t seed = 0; seed < 200; ++seed) {
    chosen += join(optimizer.choose({}, {.seed = seed}), " ") + " ";
  }
  EXPECT_PRED2(contains, chosen, "loop-fission=");
  EXPECT_FALSE(contains(chosen, "ccp") || contains(chosen, "loop-fusion"));
}

TEST(SpirvOpt, IrIsLoweredFirst) {
  Checker checker({.compiler = {.name = "spirv-opt", .exe = "linked"}});
  const Program program{Format::Ir, programWith("%z: u32 = add %x, 0\n%r: u32 = add %z, %y")};
  const Result result = checker.check("sum.ir", program, {"O"});
  EXPECT_EQ(result.verdict(), Verdict::Proved) << result.judgement.detail;
  EXPECT_GT(result.steps.size(), 40U);
}

TEST(SpirvOpt, AnOutputThatIsCutShortOrIsNoSpirvIsInvalid) {
  for (const char* writer : {"head -c 30 \"${out%/*}/in.spv\"", "echo nonsense", ":"}) {
    const Result result = checkWithScript(
        std::string("printf '; IR after last pass\\nOpY\\n\\n' >&2; ") + writer + " > \"$out\"");
    EXPECT_EQ(result.verdict(), Verdict::Invalid) << writer;
    EXPECT_EQ(result.pass, "first");
  }
}

TEST(SpirvOpt, RefusesAnOutputFileAmongItsFlags) {
  EXPECT_THROW(SpirvOpt("linked", {"-O", "-o", "mine.spv"}), UsageError);
}

} // namespace
} // namespace passproof::fuzz
