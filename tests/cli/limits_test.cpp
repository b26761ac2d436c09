#include <filesystem>

#include <fmt/core.h>

#include "cli.h"
#include "passproof/ir/spirv/assembly.h"

namespace passproof::fuzz {
namespace {

constexpr int kAbsurdDepth = 100'000;

/// `pattern` once for each level; `{0}` is its number, and `{1}` the next.
std::string levels(int count, const std::string& pattern) {
  std::string text;
  for (int level = 0; level < count; ++level) {
    text += fmt::format(fmt::runtime(pattern), level, level + 1);
  }
  return text;
}

std::string assemblyWith(const std::string& definitions, const std::string& body = "OpReturn\n") {
  return "OpCapability Shader\nOpMemoryModel Logical GLSL450\nOpEntryPoint GLCompute %main "
         "\"main\"\nOpExecutionMode %main LocalSize 1 1 1\n%void = OpTypeVoid\n%fn = "
         "OpTypeFunction %void\n%bool = OpTypeBool\n%yes = OpConstantTrue %bool\n%t0 = OpTypeInt "
         "32 0\n%c0 = OpConstant %t0 1\n" +
         definitions + "%main = OpFunction %void None %fn\n%h0 = OpLabel\n" + body +
         "OpFunctionEnd\n";
}

/// Each merge block comes right after its header, which hides the depth from a mere count.
std::string nestedSelections(int depth) {
  return assemblyWith(
      "", levels(depth, "OpSelectionMerge %m{1} None\nOpBranchConditional %yes "
                        "%h{1} %m{1}\n%m{1} = OpLabel\nOpBranch %m{0}\n%h{1} = OpLabel\n") +
              "OpReturn\n%m0 = OpLabel\nOpReturn\n");
}

class LimitsTest : public Cli {
protected:
  /// Under a cap of 1 GB, but with AddressSanitizer, which needs terabytes of address space.
  static void expectRefused(const std::string& arguments, std::string_view cause,
                            const std::string& feeder = "") {
    const std::string cap = &__asan_init != nullptr ? "" : "ulimit -v 1048576; ";
    const Outcome outcome =
        execute({"/bin/sh", "-c", cap + feeder + shellWord(program()) + " " + arguments});
    EXPECT_EQ(outcome.code, 2) << cause;
    EXPECT_PRED2(contains, outcome.err, cause);
  }

  void expectRefusedInBothForms(const std::string& assembly, std::string_view cause) const {
    expectRefused("check " + file("deep.spvasm", assembly), cause);
    const std::string binary = ir::spirv::bytesFromWords(ir::spirv::assemble(assembly));
    expectRefused("check " + file("deep.spv", binary), cause);
  }

  std::string sum = file("sum.ir", sumProgram());
};

TEST_F(LimitsTest, AGigabyteIsRefusedAsAFileAndThroughAPipe) {
  std::filesystem::create_directory(folder.file("alone"));
  const std::string huge = file("alone/huge", "\x03\x02\x23\x07");
  std::filesystem::resize_file(huge, std::uintmax_t{1} << 30U);
  for (const std::string& arguments :
       {"check " + huge, "repro " + huge, "check " + folder.file("alone"),
        "check " + sum + " --known " + huge, "run " + sum + " --input-json " + huge}) {
    expectRefused(arguments, "huge: it has more than 128 MB");
  }
  expectRefused("check -", "more than 128 MB", "cat " + huge + " | ");
}

TEST_F(LimitsTest, DeepIrText) {
  const auto expect = [&](const std::string& text, std::string_view cause) {
    expectRefused("check " + file("deep.ir", "passproof-ir 1\n" + text), cause);
  };
  expect("global @g: " + levels(kAbsurdDepth, "array<"), "256 levels of nested brackets");
  expect("generic @g() {\n" + levels(kAbsurdDepth, "generic %g() {{\n"), "256 levels");
  expect(levels(2000, "struct @s{0} {{ .a: @s{1} }}\n") + "struct @s2000 { .a: u32 }",
         "nests too deeply");
  expect(levels(kAbsurdDepth, "struct @s{0} {{ .a: @s{1} }}\n"), "20000 definitions");
  const auto branches = [](int depth) {
    return "func @main() -> void [entry] {\n^m0:\n" +
           levels(depth, "if true, ^h{1}, ^m{1}, merge ^m{1}\n^m{1}:\nreturn\n^h{1}:\n") +
           "return\n}";
  };
  expect(branches(2000), "1023 levels of nested control flow");
  expect(branches(kAbsurdDepth), "20000 blocks in one function");
}

TEST_F(LimitsTest, DeepSpirv) {
  expectRefused("check " + file("deep", nestedSelections(kAbsurdDepth)),
                "deep:5128:1: it has more than 1023");
  expectRefusedInBothForms(nestedSelections(1024), "1023 levels of nested control flow");
  expectRefusedInBothForms(assemblyWith(levels(300, "%t{1} = OpTypeArray %t{0} %c0\n")),
                           "256 levels of nested types");
  expectRefusedInBothForms(assemblyWith(levels(60, "%t{1} = OpTypeStruct %t{0} %t{0}\n")),
                           "parts in one type");
  expectRefusedInBothForms(
      assemblyWith(levels(300, "%c{1} = OpSpecConstantOp %t0 IAdd %c{0} %c0\n")),
      "256 levels of nested constants");
  expectRefusedInBothForms(
      assemblyWith(levels(300, "%f{0} = OpFunction %void None %fn\n%l{0} = OpLabel\n%r{0} = "
                               "OpFunctionCall %void %f{1}\nOpReturn\nOpFunctionEnd\n")),
      "256 levels of nested calls");
  expectRefusedInBothForms(assemblyWith("%4000000000 = OpTypeFloat 32\n"), "4194303 ids");
}

TEST_F(LimitsTest, WhatIsWithinThemIsRead) {
  for (const std::string& assembly :
       {nestedSelections(100), assemblyWith(levels(200, "%t{1} = OpTypeArray %t{0} %c0\n"))}) {
    const std::string path = file("deep", assembly);
    EXPECT_EQ(passproof({"check", path, path}).code, 0);
  }
}

TEST_F(LimitsTest, AHugeArrayIsUnsupportedAndTakesNoMemory) {
  const auto with = [](const std::string& value) {
    return programWith("%a: ptr<array<u32, 4000000000>> = var\n%p: ptr<u32> = address %a, %x\n"
                       "store %p, " +
                       value + "\n%r: u32 = load %p");
  };
  const Outcome outcome = passproof({"check", file("a", with("%x")), file("b", with("%y"))});
  EXPECT_EQ(outcome.code, 3);
  EXPECT_PRED2(contains, outcome.out, "over 4 million scalars");
}

TEST_F(LimitsTest, DeepSlang) {
  const std::string opening(kAbsurdDepth, '(');
  const std::string harmless =
      "// " + opening + "\n/* " + opening + "\n*/ \"\\\"" + opening + "\"\n";
  expectRefused("check " + file("deep.slang", harmless + "int x = " + opening),
                "deep.slang:4: it has more than 256 levels");
  expectRefused("check " + file("dump", "### AFTER a:\nlet  %1\t: " + levels(kAbsurdDepth, "Ptr(")),
                "dump:2: it has more than 256 levels");
}

TEST_F(LimitsTest, DeepJson) {
  const std::string deep = std::string(kAbsurdDepth, '[') + std::string(kAbsurdDepth, ']');
  const std::string record = file("finding.json", "{\"input\": " + deep + "}");
  expectRefused("run " + sum + " --input-json " + record, "256 levels of nested JSON");
  expectRefused("repro " + record, "256 levels of nested JSON");
  expectRefused("run " + sum + " --input-json " + file("wide", "{" + levels(5000, "\"{}\": [],")),
                "keys in one JSON object");
}

} // namespace
} // namespace passproof::fuzz
