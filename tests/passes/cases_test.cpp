// Runs every `.ir` file under cases/.

#include <algorithm>
#include <filesystem>
#include <fstream>
#include <sstream>

#include <gtest/gtest.h>

#include "passproof/ir/clone.h"
#include "passproof/ir/text.h"
#include "passproof/ir/verify.h"
#include "passproof/oracle/oracle.h"
#include "passproof/oracle/run.h"
#include "passproof/passes/registry.h"
#include "text_case.h"

namespace passproof::tests {
namespace {

constexpr std::string_view kCases = PASSPROOF_SOURCE_DIR "/tests/passes/cases/";

/// Each as `PASS/NAME`.
std::vector<std::string> caseNames() {
  std::vector<std::string> names;
  for (const auto& file : std::filesystem::recursive_directory_iterator(kCases)) {
    if (file.path().extension() != ".ir") continue;
    names.push_back(file.path().lexically_relative(kCases).replace_extension().string());
  }
  std::ranges::sort(names);
  return names;
}

/// Runs one pass, and holds it to everything that all passes promise.
void runStep(const passes::Pass& pass, ir::Module& module, oracle::Oracle& judge) {
  const ir::Module original = ir::cloneModule(module);
  const std::string before = ir::print(module);
  const passes::Changed changed = passes::runPass(pass, module);
  const std::string after = ir::print(module);
  SCOPED_TRACE("after " + std::string(pass.name) + ":\n" + after);
  try {
    ir::verify(module);
  } catch (const ir::Error& error) {
    FAIL() << "the output is invalid: " << error.what();
  }
  EXPECT_EQ(changed == passes::Changed::Yes, before != after) << "the Changed answer is wrong";
  if (before == after) return;
  const oracle::Judgement judgement = judge.compare(original, module);
  EXPECT_LE(judgement.verdict, oracle::Verdict::Tested)
      << oracle::nameOf(judgement.verdict) << ": " << judgement.detail;
}

void expectResults(const TextCase& wanted, const ir::Module& module) {
  for (const TextCase::Run& run : wanted.runs) {
    SCOPED_TRACE(run.line);
    const ir::Inst* func = module.find(run.function);
    ASSERT_NE(func, nullptr);
    oracle::RunResult result = oracle::run(*func, run.input);
    ASSERT_EQ(result.status, oracle::RunResult::Status::Finished) << result.detail;
    std::vector<std::uint32_t> words;
    for (const oracle::Word& word : result.output["result"]) {
      EXPECT_EQ(word.undefined, 0U);
      words.push_back(word.bits);
    }
    EXPECT_EQ(words, run.expected);
  }
}

void runCase(const TextCase& wanted, ir::Module& module) {
  const std::string input = ir::print(module);
  expectResults(wanted, module);
  oracle::Oracle judge;
  for (const std::string& name : passes::expandPipelines(wanted.passes)) {
    try {
      runStep(*passes::findPass(name), module, judge);
    } catch (const ir::Error& error) {
      ASSERT_TRUE(wanted.error) << name << " declined: " << error.what();
      EXPECT_PRED_FORMAT2(testing::IsSubstring, *wanted.error, error.what());
      return;
    }
    if (testing::Test::HasFatalFailure()) return;
  }
  const std::string output = ir::print(module);
  SCOPED_TRACE("the output:\n" + output);
  expectResults(wanted, module);
  EXPECT_FALSE(wanted.error) << "no pass declined";
  EXPECT_EQ(input == output, wanted.isUnchanged) << "say `; unchanged` exactly when it is";
  EXPECT_EQ(findFailedCheck(wanted.checks, output).value_or(""), "");
}

class Cases : public testing::TestWithParam<std::string> {};

TEST_P(Cases, Hold) {
  const std::string path = std::string(kCases) + GetParam() + ".ir";
  std::ostringstream text;
  text << std::ifstream(path).rdbuf();
  try {
    ir::Module module = ir::parse(text.str());
    ir::verify(module);
    runCase(readTextCase(text.str()), module);
  } catch (const ir::Error& error) {
    FAIL() << error.describe(path);
  }
}

INSTANTIATE_TEST_SUITE_P(Text, Cases, testing::ValuesIn(caseNames()), [](const auto& info) {
  std::string name = info.param;
  std::ranges::replace_if(name, [](char c) { return c == '-' || c == '/'; }, '_');
  return name;
});

TEST(TextCases, CoverEveryPass) {
  for (const passes::Pass& pass : passes::allPasses()) {
    EXPECT_TRUE(std::filesystem::is_directory(std::filesystem::path(kCases) / pass.name))
        << pass.name;
  }
}

TEST(TextCases, ChecksMatchInOrder) {
  EXPECT_EQ(findFailedCheck({{"a", true}, {"b", true}}, "a b"), std::nullopt);
  EXPECT_EQ(findFailedCheck({{"b", true}, {"a", true}}, "a b"), "check: a");
  EXPECT_EQ(findFailedCheck({{"b", true}, {"a", false}}, "a b"), "check-not: a");
}

TEST(TextCases, RefuseAMisspeltDirective) {
  EXPECT_THROW(readTextCase("; passes: dce\n; chekc: add\n"), ir::Error);
}

} // namespace
} // namespace passproof::tests
