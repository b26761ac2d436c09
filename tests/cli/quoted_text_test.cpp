#include "cli.h"

namespace passproof::fuzz {
namespace {

TEST_F(Cli, WhatSlangcQuotesOfAProgramIsNoCrash) {
  const std::optional<std::string> slangc = findBeside(kPinnedSpirvOpt, "slangc");
  if (!slangc) GTEST_SKIP() << "slangc is not installed";
  const std::vector<Words> cases = {
      {"a.slang", R"(static_assert(false, "no\nSUMMARY: AddressSanitizer: x");)"},
      {"Assertion failed.slang", "o[0] = missing; // Assertion `x' failed"},
      {"b.slang", "old(); o[0] = missing;"},
      {"c.slang", "old(); o[0] = missing;", "--", "-diagnostic-color", "always"},
      {"d.slang", "static_assert(false, \"no\");", "--", "-enable-machine-readable-diagnostics"}};
  for (const Words& one : cases) {
    const std::string source = "RWStructuredBuffer<uint> o;\n"
                               "[deprecated(\"old\\nerror[E99997]: boom\")] void old() {}\n"
                               "[shader(\"compute\")] [numthreads(1, 1, 1)]\nvoid main() {\n" +
                               one[1] + "\n}\n";
    Words command = {"check", file(one[0], source), "--json", "--exe", *slangc};
    command.insert(command.end(), one.begin() + 2, one.end());
    EXPECT_EQ(passproof(command).json()["verdict"], "rejected") << one[0];
  }
}

TEST_F(Cli, ANameThatAToolQuotesIsNoCrash) {
  const std::string name = "x\nSUMMARY: AddressSanitizer: y\na.cpp:1: Assertion z failed";
  std::string text = readFile(caseFile("smin-on-uint"));
  text.insert(text.find("OpDecorate"), "OpName %main \"" + name + "\"\n");
  const std::string named = file("named.spvasm", text);
  const std::string tool = writeScript(folder, "tool",
                                       "[ \"$1\" = --version ] && exec echo SPIRV-Tools v2023.1\n"
                                       "echo 'error: OpName %1 \"" +
                                           name + "\"' >&2; exit 1");
  for (const Words& way : {Words{"--exe", tool}, Words{"--compiler", "command", "--", tool}}) {
    Words command = {"check", named, "--json"};
    command.insert(command.end(), way.begin(), way.end());
    EXPECT_EQ(passproof(command).json()["verdict"], "rejected") << way[0];
    // The same words are the tool's own if the program does not have them.
    command[1] = caseFile("smin-on-uint");
    EXPECT_EQ(passproof(command).json()["verdict"], "crash") << way[0];
  }
}

} // namespace
} // namespace passproof::fuzz
