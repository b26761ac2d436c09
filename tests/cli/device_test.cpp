#include "cli.h"

namespace passproof::fuzz {
namespace {

TEST_F(Cli, ADriverThatCrashesExitsOrHangsIsAnError) {
  ASSERT_EQ(symlink(PASSPROOF_BROKEN_VULKAN, folder.file("libvulkan.so.1").c_str()), 0);
  const std::vector<Words> ways = {{"crash", "crashed: its process died of signal 6", "60"},
                                   {"exit", "crashed: its process exited with status 0", "60"},
                                   {"hang", "did not finish in 0.2 s", "0.2"}};
  for (const Words& way : ways) {
    const Outcome outcome =
        execute({"/usr/bin/env", "LD_LIBRARY_PATH=" + folder.path(), "BROKEN_VULKAN=" + way[0],
                 program(), "run", caseFile("smin-on-uint"), "--input", "1,2", "--output-words",
                 "1", "--device", "vulkan", "--timeout", way[2]});
    EXPECT_EQ(outcome.code, 2) << way[0];
    EXPECT_EQ(outcome.out, "");
    EXPECT_PRED2(contains, outcome.err, "the Vulkan driver " + way[1]);
  }
}

TEST_F(Cli, ADevicesWordsComeBackFromItsProcess) {
  Words command = {
      "run",      file("sum.ir", sumProgram()), "--input", "4294967290,3", "--output-words", "2",
      "--device", "vulkan:no such device"};
  EXPECT_EQ(passproof(command).code, 3);
  command.back() = "vulkan";
  const Outcome outcome = passproof(command);
  if (outcome.code == 3) GTEST_SKIP() << outcome.err;
  EXPECT_EQ(outcome.out, "4294967293 0\n");
}

} // namespace
} // namespace passproof::fuzz
