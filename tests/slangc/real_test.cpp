#include <algorithm>
#include <filesystem>

#include <fmt/core.h>
#include <gtest/gtest.h>

#include "support.h"

namespace passproof::fuzz {
namespace {

std::string listed(const Json& words) {
  Words shown;
  for (const Json& word : words) shown.push_back(word.dump());
  return join(shown, ",");
}

Words slangCaseNames() {
  Words names;
  for (const std::filesystem::path file : filesUnder(PASSPROOF_SOURCE_DIR "/corpus/slang")) {
    if (file.filename() == "case.json") names.push_back(file.parent_path().filename());
  }
  return names;
}

class SlangCase : public RealSlangc, public testing::WithParamInterface<std::string> {};

TEST_P(SlangCase, GetsItsVerdict) {
  const Json known = Json::parse(readFile(slangCase(GetParam(), "case.json")));
  Words command = {"check", slangCase(GetParam()), "--timeout", "1"};
  if (!known.contains("verdicts")) {
    command.insert(command.end(),
                   {"--input", listed(known["input"]), "--expect", listed(known["right"])});
  }
  const Json result = withSlangc(command).json();
  if (result.value("reason", "") == "validator-too-old") GTEST_SKIP() << "no current spirv-val";
  const Json verdicts = known.value("verdicts", Json::array({"mismatch"}));
  EXPECT_EQ(std::count(verdicts.begin(), verdicts.end(), result["verdict"]), 1) << result;
  if (known.contains("pass")) {
    EXPECT_EQ(result["pass"], known["pass"]);
  }
  if (!known.contains("verdicts")) {
    EXPECT_EQ(result["pass"], "front-end");
    EXPECT_EQ(result["counterexample"]["after"]["0.1"], known["wrong"]);
  }
}

INSTANTIATE_TEST_SUITE_P(Corpus, SlangCase, testing::ValuesIn(slangCaseNames()),
                         [](const auto& one) {
                           std::string name = one.param;
                           std::ranges::replace(name, '-', '_');
                           return name;
                         });

TEST_F(RealSlangc, ReducesAPaddedFileToAFindingThatStandsAlone) {
  std::string source = "#include \"buffers.h\"\nimport helper;\n";
  std::string calls;
  for (int index = 0; index < 58; ++index) {
    source += fmt::format(
        "uint pad{0}(uint x) {{\n  if (x > {0}) x ^= twice(x);\n  return x + {0};\n}}\n", index);
    calls += fmt::format("  output[2] += pad{}(input[0]);\n", index);
  }
  std::string rest = readFile(slangCase("u64-compare-signed"));
  const std::size_t buffers = rest.find("\n\n");
  writeFile(folder.file("buffers.h"), rest.substr(0, buffers));
  writeFile(folder.file("helper.slang"), "uint twice(uint x) { return 2 * x; }\n");
  source += rest.insert(rest.rfind('}'), calls).substr(buffers);
  ASSERT_GE(std::ranges::count(source, '\n'), 300);

  const std::string finding = folder.file("out/finding");
  const Outcome reduced = withSlangc({"reduce", file("padded.slang", source), "-o", finding});
  ASSERT_EQ(reduced.code, 0) << reduced.err;
  EXPECT_EQ(reduced.json()["pass"], "specializeModule");
  const std::string small = readFile(finding + "/case.slang");
  EXPECT_LE(std::ranges::count(small, '\n'), 20) << small;
  EXPECT_PRED2(contains, small, "out,name=output");
  EXPECT_PRED2(contains, readFile(finding + "/report.md"), small);
  std::filesystem::remove(folder.file("buffers.h"));
  std::filesystem::remove(folder.file("helper.slang"));
  EXPECT_EQ(withSlangc({"repro", finding}).code, 1);

  // Making the shift one less stands for a slangc that gives the right words.
  const std::string mended = writeScript(
      folder, "mended",
      fmt::format("[ \"$1\" = -v ] || sed -i s/63/62/ \"$1\"\nexec {} \"$@\"", kSlangc));
  EXPECT_EQ(passproof({"repro", finding, "--exe", mended}).code, 0);
}

TEST_F(RealSlangc, AMistypedSnapshotIsNoFaultIfItsCodeIsFoldedAway) {
  const std::string source = file("dead.slang", R"(RWStructuredBuffer<uint> words;
interface IInner { uint get(); }
struct Inner : IInner { uint get() { return 1; } }
interface IOuter { uint run(); }
struct Plain : IOuter { uint run() { return 2; } }
struct Holder : IOuter {
  Optional<IInner> held;
  uint run() { return held.hasValue ? IInner(Inner()).get() : 3; }
}
IOuter make(uint which) { if (which != 0) return Holder(none); return Plain(); }
[shader("compute")] [numthreads(1, 1, 1)] void main() { words[0] = make(words[0]).run(); }
)");
  const Json result = withSlangc({"check", source}).json();
  EXPECT_EQ(result["verdict"], "proved") << result;
  const auto isBridged = [](const Json& step) {
    return step["pass"] == "specializeModule" && step.value("bridged", false);
  };
  EXPECT_TRUE(std::ranges::any_of(result["steps"], isBridged)) << result;
}

TEST_F(RealSlangc, AFaultThatNoSnapshotShowsNamesTheStepsInDoubt) {
  const std::string program = file("enums.ir", R"(passproof-ir 1
global @out: ptr<unsized<u32>, storage> [binding(0, 1)]
struct @One [written("enum")] { .a: u32 }
struct @Two [written("enum")] { .b: u32 }
generic @isTwo(%T: type) {
  func %test() -> u32 {
    %same: bool = same_type %T, @Two
    %word: u32 = select %same, 1, 0
    return %word
  }
  yield %test
}
func @main() -> void [entry] {
  %word: u32 = call specialize(@isTwo, @One)
  %place: ptr<u32, storage> = address @out, 0
  store %place, %word
  return
}
)");
  const std::string finding = folder.file("finding");
  const Json result = withSlangc({"reduce", program, "--compiler", "slangc", "-o", finding}).json();
  EXPECT_EQ(result["verdict"], "mismatch") << result;
  EXPECT_EQ(result["pass"], "front-end,lowerEnumType");
  EXPECT_PRED2(contains, readFile(finding + "/case.slang"), "out,name=output");
}

TEST_F(RealSlangc, RunsEveryInvocationOfATest) {
  const std::string test = file("test.slang", R"(//TEST(compute):COMPARE_COMPUTE:-vk
//TEST_INPUT:ubuffer(data=[1 2 3], stride=4):out,name=words
RWStructuredBuffer<uint> words;
[numthreads(3, 1, 1)]
void computeMain(uint3 id : SV_DispatchThreadID) { words[id.x] *= FACTOR; }
)");
  EXPECT_EQ(passproof({"run", test, "--exe", kSlangc, "--", "-DFACTOR=5"}).out, "5 10 15\n");
}

TEST_F(RealSlangc, ASavedDumpNeedsNoSlangc) {
  const std::string dump = folder.file("dump.txt");
  const std::string save =
      fmt::format("{} {} -target spirv -O0 -dump-ir -o {} 2>{}", kSlangc,
                  slangCase("unused-generic-arg-merged"), folder.file("a.spv"), dump);
  ASSERT_EQ(execute({"/bin/sh", "-c", save}).code, 0);
  EXPECT_EQ(passproof({"check", dump, "--json"}).json()["pass"], "simplifyIR");
  EXPECT_EQ(passproof({"run", dump, "--input", "5", "--output-words", "2"}).out, "0 1\n");
}

TEST_F(RealSlangc, GeneratedProgramsHaveTheirFrontEndChecked) {
  const Json summary =
      withSlangc({"fuzz", "--compiler", "slangc", "--seed", "1", "--count", "4", "--derivatives",
                  "0", "--no-reduce", "--out", folder.file("out")})
          .lines()
          .back();
  EXPECT_GE(summary["passes"]["front-end"].value("proved", 0), 2) << summary;
}

} // namespace
} // namespace passproof::fuzz
