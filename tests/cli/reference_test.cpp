// Help, completion and the man page.

#include <fmt/core.h>
#include <gtest/gtest.h>

#include "cli.h"

namespace passproof::fuzz {
namespace {

class Reference : public Cli {
protected:
  std::string completed(const std::string& words) {
    const std::string script = file("completion", passproof({"completion", "bash"}).out);
    return execute({"/bin/bash", "-c",
                    fmt::format(
                        "source \"$0\"; COMP_WORDS=({}); COMP_CWORD=$((${{#COMP_WORDS[@]}} - 1)); "
                        "_passproof; echo \"${{COMPREPLY[*]}}\"",
                        words),
                    script})
        .out;
  }
};

TEST_F(Reference, BashCompletesCommandsFlagsAndChoices) {
  EXPECT_EQ(completed("passproof ga"), "gate\n");
  EXPECT_EQ(completed("passproof check a.spv --sa"), "--sarif\n");
  EXPECT_EQ(completed("passproof fuzz --engine l"), "libfuzzer\n");
  EXPECT_EQ(completed("passproof check sha"), "\n");
}

TEST_F(Reference, EachCommandHasAnExampleAndASection) {
  const std::string page = passproof({"man"}).out;
  for (const std::string& command : split(trim(completed("passproof ''")), ' ')) {
    if (command.starts_with('-')) continue;
    EXPECT_PRED2(contains, passproof({command, "--help"}).out, "\n  passproof " + command + " ");
    EXPECT_PRED2(contains, page, ".SS " + command + "\n");
  }
  EXPECT_PRED2(contains, page, R"(\-\-baseline\-exe PATH)");
}

TEST_F(Reference, OtherShellsGetTheSameFlags) {
  EXPECT_PRED2(contains, passproof({"completion", "zsh"}).out, ":value:(random libfuzzer afl)");
  EXPECT_PRED2(contains, passproof({"completion", "fish"}).out,
               "-l engine -x -a 'random libfuzzer afl'");
  EXPECT_EQ(passproof({"completion", "csh"}).code, 2);
}

} // namespace
} // namespace passproof::fuzz
