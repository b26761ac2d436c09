#include "passproof/fuzz/campaign/gate/corpus.h"
#include "passproof/fuzz/campaign/gate/triage.h"
#include "passproof/fuzz/findings/signature.h"
#include "passproof/fuzz/support/text.h"
#include "support.h"

namespace passproof::fuzz {
namespace {

constexpr const char* kSpirvOptFaults = PASSPROOF_SOURCE_DIR "/corpus/spirv-opt-faults";

class StoredSpirvOptFaults : public testing::TestWithParam<const char*> {};

INSTANTIATE_TEST_SUITE_P(Releases, StoredSpirvOptFaults, testing::Values("linked", kPinnedSpirvOpt),
                         [](const auto& test) { return test.index == 0 ? "linked" : "pinned"; });

TEST_P(StoredSpirvOptFaults, ThoseOnTheListOfAReleaseShowInIt) {
  if (GetParam() != std::string_view("linked") && access(GetParam(), X_OK) != 0) {
    GTEST_SKIP() << "scripts/fetch-compilers installs it";
  }
  Checker checker({.compiler = {.name = "spirv-opt", .exe = GetParam()}});
  const std::string release = checker.compilerFor(Format::Spirv).info().version;
  const std::string list = std::string(kSpirvOptFaults) + "/known-" + release + ".txt";
  if (access(list.c_str(), R_OK) != 0) GTEST_SKIP() << "there is no list for " << release;
  const std::vector<KnownFault> known = replayKnown(checker, list);
  EXPECT_GE(known.size(), 10U);
  for (const KnownFault& fault : known) {
    EXPECT_EQ(fault.presence, Presence::Present) << fault.finding.id;
  }
}

TEST_P(StoredSpirvOptFaults, TheListOfAReleaseCoversTheFaultsOfTheCorpus) {
  if (GetParam() != std::string_view("linked") && access(GetParam(), X_OK) != 0) {
    GTEST_SKIP() << "scripts/fetch-compilers installs it";
  }
  Checker checker(
      {.compiler = {.name = "spirv-opt", .exe = GetParam()}, .oracle = {.prove = false}});
  const std::string release = checker.compilerFor(Format::Spirv).info().version;
  const std::string list = std::string(kSpirvOptFaults) + "/known-" + release + ".txt";
  if (access(list.c_str(), R_OK) != 0) GTEST_SKIP() << "there is no list for " << release;
  Triage triage(checker, {}, replayKnown(checker, list), "");
  for (const std::string& path : corpusAt(PASSPROOF_SOURCE_DIR "/corpus", "spirv-opt").cases) {
    const Result result = checkCorpusCase(checker, path);
    EXPECT_TRUE(!oracle::isFault(result.verdict()) || triage.add(result).recorded.finding.known)
        << path;
  }
}

TEST(SpirvOptFaults, EachHasASignatureOfItsOwnAndARowInTheManual) {
  const std::string manual = readFile(PASSPROOF_SOURCE_DIR "/docs/real-faults.md");
  std::vector<StoredFinding> earlier;
  for (const std::string& folder : findingsIn(kSpirvOptFaults)) {
    const StoredFinding finding = loadFinding(folder);
    EXPECT_TRUE(contains(manual, "`" + finding.id + "`")) << finding.id;
    for (const StoredFinding& other : earlier) {
      EXPECT_FALSE(bucketOf(finding.signature) == bucketOf(other.signature) &&
                   areAkin(finding.signature, other.signature))
          << finding.id << " and " << other.id;
    }
    earlier.push_back(finding);
  }
}

TEST(SpirvOptFaults, APassIsTheSameWhateverItsArgumentOrOldName) {
  const auto same = [](const char* one, const char* other) {
    return bucketOf({.compiler = "spirv-opt", .pass = one}) ==
           bucketOf({.compiler = "spirv-opt", .pass = other});
  };
  EXPECT_TRUE(same("loop-unroll-partial=2", "loop-unroll-partial=3"));
  EXPECT_TRUE(same("ssa-rewrite", "eliminate-local-multi-store"));
  EXPECT_FALSE(same("loop-unroll-partial=2", "loop-unroll"));
}

} // namespace
} // namespace passproof::fuzz
