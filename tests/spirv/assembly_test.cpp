#include "support.h"

namespace passproof::test {
namespace {

using ir::spirv::assemble;
using ir::spirv::Version;

constexpr const char* kTiny =
    "OpCapability Shader\nOpMemoryModel Logical GLSL450\n%7 = OpTypeVoid\n";

TEST(Assembly, TakesTheVersionLineOrElseVulkan11) {
  const std::string tiny = kTiny;
  EXPECT_EQ(ir::spirv::versionOf(assemble(tiny)), (Version{1, 3}));
  EXPECT_EQ(ir::spirv::versionOf(assemble(tiny, {1, 0})), (Version{1, 0}));
  EXPECT_EQ(ir::spirv::versionOf(assemble("; SPIR-V\n; Version: 1.5\n" + tiny)), (Version{1, 5}));
  EXPECT_EQ(ir::spirv::versionOf(assemble(tiny + "; Version: 1.5\n")), (Version{1, 3}));
}

TEST(Assembly, KeepsNumericIdsAndRoundTrips) {
  const Words words = assemble(kTiny);
  EXPECT_EQ(words.back(), 7U);
  const std::string text = ir::spirv::disassemble(words);
  EXPECT_EQ(assemble(text).size(), words.size());
  EXPECT_EQ(ir::spirv::declaredVersion(text), (Version{1, 3}));
}

TEST(Assembly, ErrorsHaveALineAndColumn) {
  try {
    assemble("OpCapability Shader\n  OpCapability Nonsense\n");
    FAIL();
  } catch (const ir::Error& error) {
    EXPECT_TRUE(holds(error.describe("a.spvasm"), "a.spvasm:2:16: Invalid capability 'Nonsense'"));
  }
  EXPECT_TRUE(holds(failureOf<ir::Error>([] { assemble("; only a comment"); }), "no instruction"));
}

TEST(Assembly, TellsFormatsByContent) {
  EXPECT_TRUE(ir::spirv::looksLikeAssembly("; note\n\n  OpCapability Shader"));
  EXPECT_TRUE(ir::spirv::looksLikeAssembly("%1 = OpTypeVoid"));
  for (const char* other : {"", "; note", "passproof-ir 1", "Open the door", "%1\n= 2"}) {
    EXPECT_FALSE(ir::spirv::looksLikeAssembly(other)) << other;
    EXPECT_FALSE(ir::spirv::looksLikeBinary(other)) << other;
  }
}

TEST(Assembly, ReadsBothByteOrders) {
  const Words words = assemble(kTiny);
  std::string bytes = ir::spirv::bytesFromWords(words);
  EXPECT_EQ(ir::spirv::wordsFromBytes(bytes), words);
  for (auto word = bytes.begin(); word != bytes.end(); word += 4) std::reverse(word, word + 4);
  EXPECT_EQ(ir::spirv::wordsFromBytes(bytes), words);
}

TEST(Assembly, SaysWhereABinaryIsCut) {
  const std::string bytes = ir::spirv::bytesFromWords(assemble(kTiny));
  const auto cutAt = [&](std::size_t size) {
    return failureOf<ir::Error>([&] { ir::spirv::wordsFromBytes(bytes.substr(0, size)); });
  };
  EXPECT_TRUE(holds(cutAt(0), "empty"));
  EXPECT_TRUE(holds(cutAt(12), "inside the SPIR-V header"));
  EXPECT_TRUE(holds(cutAt(22), "truncated at byte 22"));
  EXPECT_TRUE(holds(cutAt(32), "OpMemoryModel at word 7 needs 3 words"));
}

} // namespace
} // namespace passproof::test
