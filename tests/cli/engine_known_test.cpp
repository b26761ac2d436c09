// An engine target on its own, with a file of known faults beside it.

#include <filesystem>

#include "cli.h"
#include "passproof/fuzz/campaign/driver/input.h"
#include "passproof/fuzz/compilers/builtin/builtin.h"
#include "passproof/fuzz/findings/cause_line.h"
#include "passproof/fuzz/findings/folder.h"

namespace passproof::fuzz {
namespace {

class TargetAlone : public Cli {
protected:
  void SetUp() override {
    const std::optional<std::string> built = findBeside("/proc/self/exe", "wrong-libfuzzer");
    if (!built) GTEST_SKIP() << "no libFuzzer in this build";
    std::filesystem::copy_file(*built, folder.file("target"));
  }

  [[nodiscard]] Captured runOn(const std::string& passes, const std::string& input) const {
    return capture({"/usr/bin/env", "PASSPROOF_PASSES=" + passes, folder.file("target"), input}, {},
                   {.cpuSeconds = 300});
  }

  /// The first input whose program has `wanted` and lacks `unwanted`, and on which the target
  /// stops.
  std::string failingInput(const std::string& passes, const std::string& wanted,
                           const std::string& unwanted) {
    Builtin compiler;
    for (std::uint64_t seed = 0; seed < 5000; ++seed) {
      EngineInput drawn = inputOfSeed(seed);
      const std::string input = spellInput(drawn);
      const std::string text = sampleOf(drawn, compiler, {passes}, {}).written().bytes;
      if (!contains(text, "= " + wanted) || contains(text, "= " + unwanted)) continue;
      const std::string path = file(wanted, input);
      last = runOn(passes, path);
      if (!last.ending.succeeded()) return path;
    }
    throw std::runtime_error("no input shows the fault");
  }

  Captured last;
};

TEST_F(TargetAlone, SkipsTheCauseThatItPrintedAndNoOtherOfThatPass) {
  const std::string pass = "skip-bit-operations";
  const std::string counting = failingInput(pass, "popcount", "bitreverse");
  const std::string line(lineFrom(last.log, "ASSERTION FAILED: ").substr(18));
  EXPECT_PRED2(contains, line, " in skip-bit-operations (popcount");
  std::ignore = file("target.known", "# Mended next week.\r\n" + line + "\r\n");
  const Captured again = runOn(pass, counting);
  EXPECT_TRUE(again.ending.succeeded()) << again.log;
  failingInput(pass, "bitreverse", "popcount");
  EXPECT_PRED2(contains, last.log, " in skip-bit-operations (bitreverse");
}

TEST_F(TargetAlone, SkipsAKnownCrashWithoutLeavingItsPassOut) {
  const std::string pass = "crash-or-subtract";
  const std::string crashing = failingInput(pass, "popcount", "none");
  ASSERT_EQ(passproof({"reduce", file("a.ir", programWith("  %r: u32 = popcount %x")), "-p", pass,
                       "--exe", requireCompanion("wrong-worker"), "-o", folder.file("crash")})
                .code,
            0);
  std::ignore = file("target.known", "crash\n");
  const Captured again = runOn(pass, crashing);
  EXPECT_TRUE(again.ending.succeeded()) << again.log;
  failingInput(pass, "add", "popcount");
  EXPECT_PRED2(contains, last.log, " in crash-or-subtract (add -> sub");
}

TEST_F(Cli, TheServicesKnownFileHasTheCauseOfEachStoredWrongResultOfOAndOs) {
  const std::string lines = readFile(PASSPROOF_SOURCE_DIR "/corpus/engine/known-faults");
  for (const std::string& line : split(lines, '\n'))
    EXPECT_FALSE(namesVerdictAndPass(line)) << line;
  for (const char* name : {"min-max-follow-type", "ssa-rewrite-lost-store", "private-made-local"}) {
    const StoredFinding finding =
        loadFinding(PASSPROOF_SOURCE_DIR "/corpus/spirv-opt-faults/" + std::string(name));
    EXPECT_PRED2(contains, lines, "\n" + causeLineOf(finding.fault) + "\n");
  }
}

} // namespace
} // namespace passproof::fuzz
