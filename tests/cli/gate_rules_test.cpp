// What a green gate promises, besides the absence of new faults.

#include <filesystem>

#include "gate.h"
#include "passproof/fuzz/findings/folder.h"
#include "passproof/fuzz/generator/byte_source.h"
#include "passproof/fuzz/generator/generate.h"
#include "passproof/ir/text.h"

namespace passproof::fuzz {
namespace {

std::string alwaysUndefinedProgram() {
  return programWith("  %r: u32 = udiv %x, 0");
}

std::string bitProgram(const char* operation) {
  return programWith("  %r: u32 = " + std::string(operation) + " %x");
}

TEST_F(GateTest, FailsOnAUsersFileThatCouldNotBeCheckedUnlessThatIsAllowedOrOld) {
  std::ignore = file("corpus/undefined.ir", alwaysUndefinedProgram());
  const Outcome outcome = gateWrong("commute,optimize", {"--junit", junit});
  EXPECT_EQ(outcome.code, 3) << outcome.out;
  EXPECT_PRED2(contains, outcome.err, "1 corpus case could not be checked");
  EXPECT_PRED2(contains, readFile(junit), "<failure message=\"vacuous: ");
  EXPECT_EQ(gateWrong("commute,optimize", {"--allow", "vacuous"}).code, 0);
  EXPECT_EQ(gateWrong("commute,optimize", {"--baseline-exe", wrong}).code, 0);
}

TEST_F(GateTest, ChecksAFileCalledAfterAndRefusesACorpusWithNoProgram) {
  std::filesystem::rename(sum, folder.file("corpus/after.ir"));
  EXPECT_EQ(gateWrong("add-to-sub").code, 1);
  writeFile(folder.file("corpus/before.ir"), bitProgram("not"));
  EXPECT_EQ(gateWrong("add-to-sub,commute", {"--allow", "unchanged"}).code, 0);
  makeFolder(folder.file("sources"));
  std::ignore = file("sources/blur.hlsl", "void main() {}\n");
  const Outcome outcome = execute(gate({"--corpus", folder.file("sources")}));
  EXPECT_EQ(outcome.code, 2);
  EXPECT_PRED2(contains, outcome.err, "has files, but no program that builtin takes");
}

TEST_F(GateTest, APassThatChangesNothingPassesOnlyIfAnotherBuildHasNoWorkEither) {
  EXPECT_EQ(gateWrong("unroll").code, 0);
  const Outcome idle = gateWrong("skip-bit-operations");
  EXPECT_EQ(idle.code, 3);
  EXPECT_PRED2(contains, idle.err, "the passes changed no program");
  EXPECT_EQ(gateWrong("skip-bit-operations", {"--allow", "unchanged"}).code, 0);
  EXPECT_EQ(execute(gate({"--compiler", "spirv-opt", "-p", "strip-reflect"})).code, 0);
  EXPECT_EQ(
      execute(gate({"--count", "2", "--compiler", "command", "--", "cp", "{in}", "{out}"})).code,
      3);
}

TEST_F(GateTest, AnUpdateStartsNoListAfterARunThatCheckedTooLittle) {
  std::ignore = file("corpus/undefined.ir", alwaysUndefinedProgram());
  EXPECT_EQ(gateWrong("add-to-sub", {"--known", list, "--update-known"}).code, 3);
  EXPECT_FALSE(isThere(list));
}

TEST_F(GateTest, TheKnownListDoesNotExcuseAFaultThatTheBaselineLacks) {
  ASSERT_EQ(gateWrong("add-to-sub", {"--known", list, "--update-known"}).code, 0);
  const Words both = {"--known", list, "--baseline-exe", requireCompanion("passproof-worker")};
  EXPECT_EQ(gateWrong("add-to-sub", both).code, 1);
  Words updating = both;
  updating.emplace_back("--update-known");
  EXPECT_EQ(gateWrong("add-to-sub", updating).code, 1);
}

TEST_F(GateTest, AKnownFaultHidesNoOtherOfItsPass) {
  writeFile(sum, bitProgram("popcount"));
  ASSERT_EQ(gateWrong("skip-bit-operations", {"--known", list, "--update-known"}).code, 0);
  for (const Words& more : {Words{"--known", list}, Words{"--known", list, "--no-reduce"}}) {
    writeFile(sum, programWith("  %n: u32 = xor %x, %y\n  %r: u32 = popcount %n"));
    EXPECT_EQ(gateWrong("skip-bit-operations", more).code, 0);
    writeFile(sum, bitProgram("bitreverse"));
    EXPECT_EQ(gateWrong("skip-bit-operations", more).code, 1);
    // Reducing keeps one of two mistakes, whichever that is.
    for (const char* body : {"  %n: u32 = popcount %x\n  %r: u32 = bitreverse %n",
                             "  %n: u32 = bitreverse %x\n  %r: u32 = popcount %n",
                             "  %n: u32 = popcount %x\n  %m: u32 = bitreverse %y\n"
                             "  %r: u32 = xor %n, %m",
                             "  %m: u32 = bitreverse %y\n  %n: u32 = popcount %x\n"
                             "  %r: u32 = xor %m, %n"}) {
      writeFile(sum, programWith(body));
      EXPECT_EQ(gateWrong("skip-bit-operations", more).code, 1) << body;
    }
  }
}

TEST_F(GateTest, AnOldFaultHidesNoLaterStep) {
  writeFile(sum, bitProgram("popcount"));
  ASSERT_EQ(gateWrong("skip-bit-operations", {"--known", list, "--update-known"}).code, 0);
  writeFile(sum, programWith("  %n: u32 = popcount %x\n  %r: u32 = add %n, %y"));
  const auto check = [&](const std::string& last) {
    return passproof(
        {"check", sum, "--exe", wrong, "--known", list, "-p", "skip-bit-operations," + last});
  };
  EXPECT_EQ(check("commute").code, 0);
  EXPECT_EQ(check("decline").code, 3);
  const Outcome outcome = check("add-to-sub");
  EXPECT_EQ(outcome.code, 1);
  EXPECT_PRED2(contains, outcome.out, "add-to-sub changed the result");
}

TEST_F(GateTest, AnUpdateListsTheFaultsBehindOthersSoThatTheNextRunPasses) {
  writeFile(sum, programWith(
                     "  %n: u32 = popcount %x\n  %m: u32 = bitreverse %y\n  %r: u32 = add %n, %m"));
  const std::string passes = "skip-bit-operations,add-to-sub";
  ASSERT_EQ(gateWrong(passes, {"--known", list, "--update-known"}).code, 0);
  EXPECT_EQ(findingsIn(folder.file("known-findings")).size(), 3U);
  EXPECT_EQ(gateWrong(passes, {"--known", list}).code, 0);
}

TEST_F(GateTest, AGeneratedProgramThatIsLeftToTheHostCountsAsChecked) {
  for (int seed = 0; seed < 1000; ++seed) {
    if (!contains(ir::print(generate(bytesFromSeed(seed), {})), "[com")) continue;
    const Outcome outcome =
        execute(gate({"--count", "1", "--seed", std::to_string(seed), "--no-prove"}));
    if (!contains(outcome.out, "com-interface")) continue;
    EXPECT_EQ(outcome.code, 0) << outcome.err;
    return;
  }
  FAIL() << "no program was left to the host";
}

TEST_F(GateTest, TheBaselinesFaultHidesNoOtherInTheSameProgram) {
  writeFile(sum, programWith("  %n: u32 = add %x, %y\n  %r: u32 = mul %n, %y"));
  const auto tool = [&](const char* name, const std::string& edits) {
    return writeScript(folder, name, "exec sed '" + edits + "' \"$1\"");
  };
  const std::string old = tool("old", "s/= add /= sub /");
  const auto check = [&](const std::string& exe) {
    return passproof(
               {"check", sum, "--compiler", "command", "--baseline-exe", old, "--", exe, "{in.ir}"})
        .code;
  };
  EXPECT_EQ(check(tool("renaming", "s/= add /= sub /;s/%n/%other/")), 0);
  EXPECT_EQ(check(tool("worse", "s/= add /= sub /;s/= mul/= xor/")), 1);
}

TEST_F(GateTest, ANewFaultOnAKnownFindingsProgramDoesNotTakeItsPlace) {
  const auto run = [&](const std::string& edit, Words more) {
    more.insert(more.end(), {"--count", "0", "--known", list, "--compiler", "command", "--", "sed",
                             edit, "{in.ir}"});
    return execute(gate(more)).code;
  };
  ASSERT_EQ(run("s/= add /= sub /", {"--update-known"}), 0);
  EXPECT_EQ(run("s/= add /= sub /", {}), 0);
  EXPECT_EQ(run("s/= add /= mul /", {}), 1);
}

TEST_F(GateTest, AKnownMistakeInAnOperationHidesNoOtherInTheSameOne) {
  writeFile(sum, programWith("  %r: u32 = sub %x, %y"));
  const auto run = [&](const std::string& operands, Words more) {
    more.insert(more.end(), {"--count", "0", "--known", list, "--compiler", "command", "--", "sed",
                             "-E", "s/= sub (.*), (.*)/= sub " + operands + "/", "{in.ir}"});
    return execute(gate(more)).code;
  };
  ASSERT_EQ(run("\\2, \\1", {"--update-known"}), 0);
  EXPECT_EQ(run("\\2, \\1", {}), 0);
  EXPECT_EQ(run("\\1, \\1", {}), 1);
}

TEST_F(GateTest, WarnsOfAPassThatOnlyTheBaselineHas) {
  const std::string lacking = writeScript(folder, "lacking", R"(
for word; do [ "$word" = --simplify-instructions ] && echo "Unknown flag '$word'" >&2 && exit 1; done
exec spirv-opt "$@")");
  const Outcome outcome =
      passproof({"gate", "--compiler", "spirv-opt", "--exe", lacking, "--baseline-exe", "spirv-opt",
                 "--no-corpus", "--no-prove", "--count", "12", "--out", folder.file("out")});
  EXPECT_PRED2(contains, outcome.err, "this build lacks simplify-instructions");
}

TEST_F(GateTest, AListMayStartWithAComment) {
  writeFile(list, "# Ours.\npassproof-known 1\n");
  EXPECT_EQ(execute(gate({"--known", list})).code, 0);
}

TEST_F(GateTest, AListOfAnyNameReadsBack) {
  for (const char* name : {"#1.txt", " spaced .txt", "back\\slash.txt", "two\nlines", "cr\rlf",
                           "\xff\xfe.txt", "\xef\xbb\xbfmark", "passproof-known 2.txt", ".known"}) {
    const std::string path = folder.file(name);
    ASSERT_EQ(gateWrong("add-to-sub", {"--known", path, "--update-known"}).code, 0) << name;
    const Outcome outcome = gateWrong("add-to-sub", {"--known", path});
    EXPECT_EQ(outcome.code, 0) << name << outcome.err;
  }
}

TEST_F(GateTest, JUnitReplacesOnlyItsOwnOutputAndNeverLeavesAnEarlierRunsStanding) {
  EXPECT_EQ(execute(gate({"--junit", sum})).code, 2);
  EXPECT_EQ(readFile(sum), sumProgram());
  ASSERT_EQ(execute(gate({"--junit", junit})).code, 0);
  EXPECT_EQ(execute(gate({"--junit", junit, "-p", "no-such-pass"})).code, 2);
  EXPECT_PRED2(contains, readFile(junit), "<error message=\"the gate did not finish\">");
}

TEST_F(GateTest, CheckWritesACaseForEachFile) {
  std::ignore = file("corpus/fine.ir", bitProgram("not"));
  std::ignore = file("corpus/broken.ir", "passproof-ir 1\nfunc");
  std::ignore =
      file("corpus/<undefined>.ir", programWith("  %n: u32 = udiv %x, 0\n  %r: u32 = add %n, %y"));
  Words command = {"check", folder.file("corpus"), "--exe",   wrong,
                   "-p",    "add-to-sub",          "--junit", junit};
  EXPECT_EQ(passproof(command).code, 1);
  EXPECT_PRED2(contains, readFile(junit),
               R"(name="passproof check" tests="4" failures="2" errors="1" skipped="0")");
  EXPECT_PRED2(contains, readFile(junit), "&lt;undefined>.ir");
  command.insert(command.end(), {"--allow", "vacuous"});
  EXPECT_EQ(passproof(command).code, 1);
  EXPECT_PRED2(contains, readFile(junit), R"(failures="1" errors="1" skipped="1")");
  EXPECT_EQ(passproof({"check", sum, sum, "--junit", junit}).code, 0);
  EXPECT_PRED2(contains, readFile(junit), R"(tests="1" failures="0" errors="0" skipped="0")");
}

} // namespace
} // namespace passproof::fuzz
