// What a replay does with a name that it has no model of, or does not understand.

#include "support.h"

namespace passproof::oracle::tests {
namespace {

/// Why the tester cannot judge a shader with this line.
std::string refusalOf(const std::string& line) {
  const std::string text =
      shader("%word: ptr<u32, storage> = address @out, 0\n" + line + "\n%r: u32 = add %x, %y");
  const Judgement judgement = testModules(text, text);
  if (judgement.verdict != Verdict::Unsupported) return "none";
  return judgement.detail.substr(0, judgement.detail.find(" at `"));
}

TEST(Names, AnUnknownOperationIsUnsupportedByName) {
  EXPECT_EQ(refusalOf(R"(%v: u32 = opaque "blur", %x)"), R"(an unknown operation in "blur")");
  EXPECT_EQ(refusalOf(R"(barrier "all", 1)"), R"(an unknown operation in "all")");
  EXPECT_EQ(refusalOf(R"(%v: u32 = atomic "nand", %word, %x)"),
            R"(an unknown operation in "nand")");
  EXPECT_EQ(refusalOf(R"(effect "update nand 1d: image at value", 0, %x, %y)"),
            R"(an unknown operation in "update nand 1d: image at value")");
}

TEST(Names, AnUnknownDetailOrRoleIsUnsupportedByName) {
  EXPECT_EQ(refusalOf(R"(%v: u32 = opaque "fetch 1d tiled: image at", 0, %x)"),
            R"(the word `tiled` in "fetch 1d tiled: image at")");
  EXPECT_EQ(refusalOf(R"(%v: u32 = opaque "fetch 1d: image near", 0, %x)"),
            R"(the word `near` in "fetch 1d: image near")");
  EXPECT_EQ(refusalOf(R"(%v: u32 = opaque "fetch 1d: image at lod", 0, %x)"),
            R"(roles that do not match the operands in "fetch 1d: image at lod")");
}

TEST(Names, AnOperationOfAnotherOpcodeIsUnsupported) {
  EXPECT_EQ(refusalOf(R"(barrier "add", 1)"), R"(an operation of another opcode in "add")");
  EXPECT_EQ(refusalOf(R"(effect "control", %x)"), R"(an operation of another opcode in "control")");
}

TEST(Names, AKnownOperationNeedsNoModel) {
  EXPECT_EQ(refusalOf(R"(%v: u32 = opaque "fetch rect: image at", 0, %x)"), "none");
  EXPECT_EQ(refusalOf(R"(%v: u32 = collective "OpGroupNonUniformShuffle", 3, %x, %y)"), "none");
  EXPECT_EQ(refusalOf(R"(effect "quiet any note at all", %x)"), "none");
}

} // namespace
} // namespace passproof::oracle::tests
