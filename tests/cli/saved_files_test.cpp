#include <algorithm>
#include <utility>

#include "cli.h"

namespace passproof::fuzz {
namespace {

using namespace std::string_literals;

std::string replacing(std::string_view text, char from, std::string_view to) {
  return join(split(text, from), to);
}

/// For ASCII.
std::string widened(std::string_view text, const std::string& mark, bool bigEndian) {
  std::string wide = mark;
  for (const char character : text) {
    std::string unit(mark.size(), '\0');
    (bigEndian ? unit.back() : unit.front()) = character;
    wide += unit;
  }
  return wide;
}

std::vector<std::pair<std::string, std::string>> waysToSave(const std::string& text) {
  const std::string windows = replacing(text, '\n', "\r\n");
  return {{"CRLF", windows},
          {"CR", replacing(text, '\n', "\r")},
          {"a byte-order mark", "\xef\xbb\xbf" + text},
          {"PowerShell", widened(windows, "\xff\xfe", false)},
          {"UTF-16BE", widened(text, "\xfe\xff", true)},
          {"UTF-32", widened(text, "\xff\xfe\0\0"s, false)},
          {"tabs", replacing(text, ' ', "\t")},
          {"no final newline", std::string(trim(text))}};
}

class SavedFiles : public Cli {
protected:
  /// `command` has `-` for the file. Each form of it is given under an odd name, and piped.
  void expectSame(const Words& command, const std::string& clean,
                  const std::vector<std::pair<std::string, std::string>>& forms) const {
    const Outcome expected = passproof(command, clean);
    ASSERT_LE(expected.code, 1) << expected.err;
    ASSERT_NE(expected.out, "");
    for (const auto& [way, bytes] : forms) {
      const Outcome piped = passproof(command, bytes);
      EXPECT_EQ(piped.code, expected.code) << way << piped.err;
      EXPECT_EQ(piped.out, expected.out) << way;
    }
    Words named = command;
    std::ranges::replace(named, "-"s, file("my shader (1) é.txt", forms.front().second));
    EXPECT_EQ(passproof(named).code, expected.code);
  }

  std::string sum = file("sum.ir", sumProgram());
  std::string after = caseFile("smin-on-uint", "after.spvasm");
};

TEST_F(SavedFiles, IrText) {
  const std::string other = file("sub.ir", programWith("%r: u32 = sub %x, %y"));
  expectSame({"check", "-", other, "--json"}, sumProgram(), waysToSave(sumProgram()));
  expectSame({"opt", "-"}, sumProgram(), waysToSave(sumProgram()));
}

TEST_F(SavedFiles, AssemblyAndItsVersion) {
  const std::string text =
      "; Version: 1.0\nOpCapability Shader\nOpMemoryModel Logical GLSL450\n"
      "OpEntryPoint GLCompute %m \"main\"\nOpExecutionMode %m LocalSize 1 1 1\n"
      "%v = OpTypeVoid\n%f = OpTypeFunction %v\n%m = OpFunction %v None %f\n"
      "%l = OpLabel\nOpReturn\nOpFunctionEnd\n";
  // It copies only a module of version 1.0.
  const std::string tool =
      writeScript(folder, "tool", R"(od -An -tx1 -j5 -N1 "$1" | grep -q 00 && cat "$1")");
  expectSame({"check", "-", "--compiler", "command", "--", tool, "{in}"}, text, waysToSave(text));
  const std::string before = readFile(caseFile("smin-on-uint"));
  expectSame({"check", "-", after, "--json"}, before, waysToSave(before));
}

TEST_F(SavedFiles, BigEndianSpirv) {
  const std::string little = passproof({"opt", sum, "--format", "spirv"}).out;
  std::string big = little;
  for (auto word = big.begin(); word != big.end(); word += 4) std::reverse(word, word + 4);
  for (const Words& command : {Words{"check", "-", "--json"}, Words{"check", "-", after, "--json"},
                               Words{"run", "-", "--input", "1,2", "--output-words", "1"}}) {
    expectSame(command, little, {{"big-endian", big}});
  }
}

TEST_F(SavedFiles, SlangSourceAndItsDump) {
  const std::optional<std::string> slangc = findBeside(kPinnedSpirvOpt, "slangc");
  if (!slangc) GTEST_SKIP() << "slangc is not installed";
  const std::string source =
      "StructuredBuffer<uint> input;\nRWStructuredBuffer<uint> output;\n[shader(\"compute\")] "
      "[numthreads(1, 1, 1)]\nvoid main() { output[0] = input[0] + 1; }\n";
  // Each compile is slow, so this one has every change at once.
  const std::string saved =
      widened(trim(replacing(replacing(source, ' ', "\t"), '\n', "\r\n")), "\xff\xfe", false);
  expectSame({"check", "-", "--exe", *slangc, "--no-prove"}, source, {{"all at once", saved}});

  const std::string dump = file("dump", "");
  execute({"/bin/sh", "-c", R"("$0" "$1" -target spirv -O0 -dump-ir -o "$1.spv" 2> "$2")", *slangc,
           file("a.slang", source), dump});
  auto forms = waysToSave(readFile(dump));
  std::erase_if(forms, [](const auto& form) { return form.first == "tabs"; });
  expectSame({"check", "-", "--no-prove"}, readFile(dump), forms);
  EXPECT_PRED2(contains, passproof({"check", "-"}, replacing(readFile(dump), '\t', "  ")).err,
               "tabs have been turned into spaces");
}

TEST_F(SavedFiles, InputJson) {
  const std::string input = "{\"0.0\": [1, 2],\n \"0.1\": [0]}\n";
  expectSame({"run", sum, "--input-json", "-"}, input, waysToSave(input));
}

TEST_F(SavedFiles, FindingsAndKnownLists) {
  const Words wrong = {"--exe", requireCompanion("wrong-worker"), "-p", "add-to-sub"};
  const auto with = [&](Words words) {
    words.insert(words.end(), wrong.begin(), wrong.end());
    return words;
  };
  const std::string finding = folder.file("old faults/one");
  ASSERT_EQ(passproof(with({"reduce", sum, "-o", finding})).code, 0);
  for (const char* name : {"/finding.json", "/reduced.ir"}) {
    writeFile(finding + name, widened(readFile(finding + name), "\xff\xfe", false));
  }
  EXPECT_EQ(passproof(with({"repro", finding})).code, 1);
  ASSERT_EQ(rename(folder.file("old faults").c_str(), folder.file("old").c_str()), 0);
  for (const auto& [way, bytes] : waysToSave("passproof-known 1\n# A comment\nold\\one\n")) {
    EXPECT_EQ(passproof(with({"check", sum, "--known", file("known.txt", bytes)})).code, 0) << way;
  }
}

TEST_F(SavedFiles, AWrongKindOfFileGetsAdvice) {
  const std::vector<Words> files = {
      {"a", "layout(location = 0) in vec4 colour;\n", "glslangValidator -V"},
      {"a.hlsl", "float4 main() : SV_Target { return 0; }\n", "dxc -spirv"},
      {"b.spv", "DXBC\x01\x02\0\0"s, "DXIL or DXBC"},
      {"c", "; ModuleID = 'a.c'\ndefine i32 @f() {\n", "LLVM IR"},
      {"d", "BC\xc0\xde\0"s, "LLVM IR"},
      {"e.slang", "version https://git-lfs.github.com/spec/v1\noid sha256:0\n", "git lfs pull"},
      {"f.h", "const uint32_t code[] = {\n\t0x07230203,0x00010000,\n};\n", "C array"},
      {"g", "unsigned char a_spv[] = {\n  0x03, 0x02, 0x23, 0x07, 0x00\n};\n", "C array"},
      {"h", "00000000: 0302 2307 0000 0100  ..#.....\n", "xxd -r"},
      {"i", "PK\x03\x04\0"s, "unpack it"},
      {"j.spv", widened("\x03\x02#\x07", "\xff\xfe", false), "PowerShell"},
      {"k", widened(sumProgram(), "\xff\xfe", false).substr(2), "no byte-order mark"},
      {"l", "\xff\xfe;\0\0\xd8"s, "expected SPIR-V"}};
  for (const Words& one : files) {
    const Outcome outcome = passproof({"check", file(one[0], one[1])});
    EXPECT_EQ(outcome.code, 2) << one[0];
    EXPECT_PRED2(contains, outcome.err, one[2]);
  }
  EXPECT_PRED2(contains, passproof({"repro", file("m.ir", "\xef\xbb\xbf" + sumProgram())}).err,
               "is a program");
}

TEST_F(SavedFiles, AMisspeltWordGetsTheRightOne) {
  const std::vector<std::pair<Words, std::string>> slips = {
      {{"chek", sum}, "`check`"},
      {{"check", sum, "--compiler", "spirvopt"}, "`spirv-opt`"},
      {{"check", sum, "--no-proof"}, "`--no-prove`"},
      {{"check", sum, "-p", "peepole"}, "`peephole`"}};
  for (const auto& [command, word] : slips) {
    const Outcome outcome = passproof(command);
    EXPECT_EQ(outcome.code, 2);
    EXPECT_PRED2(contains, outcome.err, "did you mean " + word);
  }
  EXPECT_PRED2(contains, passproof({"check", "-", "-"}).err, "only once");
}

TEST_F(SavedFiles, IllTypedAssemblyIsBlamedOnItsOwnLine) {
  std::string text = readFile(caseFile("smin-on-uint"));
  text.replace(text.find("OpIAdd"), 6, "OpFAdd");
  text.insert(text.find("OpDecorate"), "OpName %main \"two\nOpLines ; \\\" %x = \"\n\n; OpNop\n");
  const std::size_t line = split(text.substr(0, text.find("OpFAdd")), '\n').size();
  const std::string path = file("typed.spvasm", text);
  // With the linked validator, and with any newer one.
  for (const std::string& tools : {"/nowhere"s, PASSPROOF_SOURCE_DIR "/.compilers/bin"s}) {
    const Outcome outcome = execute({"/usr/bin/env", "PATH=" + tools, program(), "check", path});
    EXPECT_PRED2(contains, outcome.err, path + ":" + std::to_string(line) + ":1: spirv-val");
    EXPECT_FALSE(contains(outcome.err, "error: line")) << outcome.err;
  }
}

} // namespace
} // namespace passproof::fuzz
