// The SPIR-V pairs with known verdicts. Those where a pass crashes or writes an invalid module
// never reach the oracle.

#include <filesystem>
#include <fstream>
#include <set>
#include <sstream>

#include <nlohmann/json.hpp>

#include "passproof/ir/spirv/assembly.h"
#include "passproof/ir/spirv/import.h"
#include "replay.h"

namespace passproof::oracle::tests {
namespace {

std::string contentsOf(const std::filesystem::path& path) {
  std::ostringstream text;
  text << std::ifstream(path).rdbuf();
  return text.str();
}

ir::Module importFile(const std::filesystem::path& path) {
  return ir::spirv::import(ir::spirv::assemble(contentsOf(path)));
}

void expectWords(const ir::Module& module, const nlohmann::json& facts, const char* key) {
  if (!facts.contains(key)) return;
  const std::vector<std::uint32_t> expected = facts[key];
  const Input input = {{"0.0", facts["input"]},
                       {"0.1", std::vector<std::uint32_t>(expected.size())}};
  const RunResult result = run(*module.roots().at(0), input);
  ASSERT_EQ(result.status, RunResult::Status::Finished) << result.detail;
  for (std::size_t index = 0; index < expected.size(); ++index) {
    EXPECT_EQ(result.output.at("0.1").at(index), Word{expected[index]}) << key;
  }
}

TEST(Corpus, EachPairGetsAnAcceptedVerdict) {
  const std::filesystem::directory_iterator listing(PASSPROOF_SOURCE_DIR "/corpus/spirv");
  Oracle oracle;
  unsigned judged = 0;
  for (const auto& folder : std::set<std::filesystem::path>(begin(listing), end(listing))) {
    if (!exists(folder / "case.json")) continue;
    SCOPED_TRACE(folder.filename().string());
    const auto facts = nlohmann::json::parse(contentsOf(folder / "case.json"));
    const std::set<std::string> accepted = facts["verdicts"];
    const ir::Module before = importFile(folder / "before.spvasm");
    expectWords(before, facts, "right");
    if (accepted.contains("crash") || accepted.contains("invalid")) continue;

    const ir::Module after = importFile(folder / "after.spvasm");
    expectWords(after, facts, "wrong");
    const Judgement judgement = oracle.compare(before, after);
    const std::string verdict(nameOf(judgement.verdict));
    EXPECT_TRUE(accepted.contains(verdict)) << verdict << ": " << judgement.detail;
    if (isFault(judgement.verdict)) EXPECT_TRUE(replays(before, after, judgement));
    ++judged;
  }
  EXPECT_GE(judged, 18U);
}

/// A case is marked `undecided` where that will do.
TEST(Corpus, WrongChangesToShadersAreFaultsAndLegalOnesPass) {
  const std::filesystem::directory_iterator listing(PASSPROOF_SOURCE_DIR "/tests/oracle/pairs");
  Oracle oracle;
  unsigned judged = 0;
  for (const auto& folder : std::set<std::filesystem::path>(begin(listing), end(listing))) {
    const auto facts = nlohmann::json::parse(contentsOf(folder / "case.json"));
    const Judgement judgement =
        oracle.compare(importFile(folder / "before.spvasm"), importFile(folder / "after.spvasm"));
    const bool isSettled = facts["change"] == "wrong" ? isFault(judgement.verdict)
                                                      : judgement.verdict <= Verdict::Tested;
    EXPECT_TRUE(isSettled ||
                (judgement.verdict == Verdict::Undecided && facts.contains("undecided")))
        << folder.filename() << " is " << nameOf(judgement.verdict) << ": " << judgement.detail;
    ++judged;
  }
  EXPECT_GE(judged, 60U);
}

} // namespace
} // namespace passproof::oracle::tests
