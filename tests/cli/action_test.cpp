// The GitHub Action's script, and the reports that it hands to the runner.

#include <filesystem>

#include <fmt/core.h>
#include <gtest/gtest.h>

#include "cli.h"

namespace passproof::fuzz {
namespace {

class Action : public Cli {
protected:
  Outcome act(const Words& inputs) {
    Words command = {"/usr/bin/env",
                     "RUNNER_TEMP=" + folder.path(),
                     "GITHUB_OUTPUT=" + file("outputs", ""),
                     "GITHUB_STEP_SUMMARY=" + file("summary", ""),
                     "GITHUB_ACTIONS=true",
                     "INPUT_PASSPROOF=" + program()};
    command.insert(command.end(), inputs.begin(), inputs.end());
    command.emplace_back(PASSPROOF_SOURCE_DIR "/scripts/action");
    return execute(command);
  }

  /// It gives the assembly to `sed`, with this script.
  std::string compiler(const std::string& name, const std::string& script) {
    std::string path = file(name, fmt::format("#!/bin/sh\nexec sed -E '{}' \"$1\"\n", script));
    std::filesystem::permissions(path, std::filesystem::perms::owner_all);
    return path;
  }

  Outcome gate(const std::string& exe, const std::string& baseline) {
    return act({"INPUT_COMPILER=command", "INPUT_EXE=" + exe, "INPUT_BASELINE_EXE=" + baseline,
                "INPUT_ARGUMENTS=--count\n6\n--no-corpus\n--no-reduce\n--allow\nunchanged\n",
                "INPUT_COMPILER_FLAGS=tool\n{in.spvasm}"});
  }

  std::string output(const std::string& name) {
    return std::string(
        lineFrom(readFile(folder.file("outputs")), name + "=").substr(name.size() + 1));
  }

  Json sarifResults() { return Json::parse(readFile(output("sarif")))["runs"][0]["results"]; }
};

constexpr const char* kSwapsSums = R"(s/OpIAdd (%\w+) (%\w+) (%\w+)/OpIAdd \1 \3 \2/)";

TEST_F(Action, PassesARightCompiler) {
  const std::string right = compiler("right", kSwapsSums);
  const Outcome outcome = gate(right, right);
  EXPECT_EQ(outcome.code, 0) << outcome.out;
  EXPECT_EQ(output("status"), "0");
  EXPECT_EQ(sarifResults(), Json::array());
  EXPECT_FALSE(contains(outcome.out, "::error"));
}

TEST_F(Action, FailsABrokenCompilerAndKeepsTheFinding) {
  const Outcome outcome =
      gate(compiler("broken", "s/OpIAdd/OpISub/"), compiler("right", kSwapsSums));
  EXPECT_EQ(outcome.code, 1) << outcome.out;
  EXPECT_PRED2(contains, outcome.out, "\n::error title=");
  EXPECT_PRED2(contains, readFile(folder.file("summary")), "<pre>");
  EXPECT_EQ(sarifResults().at(0)["level"], "error");
  EXPECT_FALSE(filesUnder(output("results") + "/findings").empty());
}

TEST_F(Action, KeepsAFileNameAsText) {
  std::filesystem::create_directory(folder.file("shaders"));
  const std::string name = "shaders/$(exit 7) <b>[a](b){0}\n::warning::x,.spvasm";
  writeFile(folder.file(name), readFile(PASSPROOF_SOURCE_DIR "/corpus/shaders/loops.spvasm"));
  const Outcome outcome = act({"INPUT_PATHS=" + folder.file("shaders") + "\r\n",
                               "INPUT_COMPILER=command", "INPUT_ARGUMENTS=--no-reduce",
                               "INPUT_COMPILER_FLAGS=sed\ns/OpIAdd/OpISub/\n{in.spvasm}"});
  EXPECT_EQ(outcome.code, 1) << outcome.out;
  const std::string pause(lineFrom(outcome.out, "::stop-commands::").substr(17));
  const std::string heeded = outcome.out.substr(outcome.out.find("\n::" + pause + "::\n"));
  EXPECT_PRED2(contains, heeded, "\n::error file=");
  EXPECT_FALSE(contains(heeded, "\n::warning"));
  EXPECT_FALSE(contains(readFile(folder.file("summary")), "<b>"));
  const Json result = sarifResults().at(0);
  EXPECT_EQ(result["ruleId"], "mismatch");
  EXPECT_PRED2(contains, result["message"]["text"].get<std::string>(), R"(\[a\](b){{0}})");
  EXPECT_PRED2(
      contains,
      result["locations"][0]["physicalLocation"]["artifactLocation"]["uri"].get<std::string>(),
      "%24%28exit%207%29");
}

TEST_F(Action, SarifDoesNotReplaceAFileOfTheUsers) {
  const std::string notes = file("notes.txt", "mine");
  EXPECT_EQ(
      passproof({"check", PASSPROOF_SOURCE_DIR "/corpus/shaders/loops.spvasm", "--sarif", notes})
          .code,
      2);
  EXPECT_EQ(readFile(notes), "mine");
}

} // namespace
} // namespace passproof::fuzz
