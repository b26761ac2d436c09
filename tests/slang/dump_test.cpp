#include "snapshots.h"

namespace passproof::ir::slang {
namespace {

TEST(SlangDump, IsToldByALineThatOpensASnapshot) {
  EXPECT_TRUE(isDump("warning: x\n### LOWER-TO-IR:\n"));
  EXPECT_TRUE(isDump("### AFTER simplifyIR:\r\n"));
  EXPECT_FALSE(isDump("// ### AFTER simplifyIR:\n"));
  EXPECT_FALSE(isDump("### A heading:\n###\n"));
}

TEST(SlangDump, KeepsDiagnosticsApartFromSnapshots) {
  const Dump dump =
      splitDump("early\n### LOWER-TO-IR:\none\n###\nbetween\n### AFTER pass:\ntwo\n###\nlate");
  ASSERT_EQ(dump.snapshots.size(), 2U);
  EXPECT_FALSE(dump.snapshots[0].isLinked());
  EXPECT_TRUE(dump.snapshots[1].isLinked());
  EXPECT_EQ(dump.snapshots[1].pass, "pass");
  EXPECT_EQ(dump.snapshots[1].text, "two\n");
  EXPECT_EQ(dump.diagnostics, "early\nbetween\nlate");
  EXPECT_EQ(dump.unfinishedPass, "");
}

TEST(SlangDump, NamesASnapshotThatWasCutOff) {
  const Dump dump = splitDump("### AFTER first:\n###\n### AFTER second:\nfunc %ma");
  EXPECT_EQ(dump.snapshots.size(), 1U);
  EXPECT_EQ(dump.unfinishedPass, "second");
  EXPECT_EQ(dump.diagnostics, "");
}

} // namespace
} // namespace passproof::ir::slang
