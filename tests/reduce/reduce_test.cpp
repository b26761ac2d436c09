#include "../generator/dispatch.h"
#include "passproof/fuzz/campaign/campaign.h"
#include "passproof/fuzz/check/symptom.h"
#include "passproof/fuzz/generator/byte_source.h"
#include "passproof/fuzz/generator/generate.h"
#include "passproof/fuzz/languages/form.h"
#include "passproof/fuzz/reduce/probe.h"
#include "passproof/fuzz/reduce/reduce.h"
#include "passproof/fuzz/support/text.h"
#include "passproof/ir/text.h"
#include "passproof/oracle/run.h"
#include "support.h"

namespace passproof::fuzz {
namespace {

using oracle::Verdict;

TEST(Reduce, ShrinksTheProgramThePassesAndTheInput) {
  Checker checker(wrongWorker());
  const Result fault =
      faultOf(checker, clutteredProgram(), {"commute", "dce", "add-to-sub", "ssa"});
  const Reduction reduction = reduce(checker, fault);
  const Result& small = reduction.fault;
  EXPECT_TRUE(reduction.finished);
  EXPECT_EQ(small.passes, PassList{"add-to-sub"});
  EXPECT_LE(lengthOf(*small.original), 6U) << small.original->bytes;
  EXPECT_EQ(small.judgement.counterexample->input.at("0.1"), std::vector<std::uint32_t>{0});
  EXPECT_EQ(checker.check("", *small.original, small.passes).verdict(), Verdict::Mismatch);
}

TEST(Reduce, KeepsEachKindOfFault) {
  Checker checker(wrongWorker());
  for (const auto& [pass, verdict] :
       {std::pair{"assume-no-wrap", Verdict::NewUb}, std::pair{"add-bool", Verdict::Invalid},
        std::pair{"fail-assertion", Verdict::Crash}}) {
    const Result fault = faultOf(checker, clutteredProgram(), {pass});
    const Result small = reduce(checker, fault).fault;
    EXPECT_EQ(small.verdict(), verdict);
    EXPECT_EQ(symptomOf(small), symptomOf(fault));
    EXPECT_LE(lengthOf(*small.original), 8U) << small.original->bytes;
    EXPECT_EQ(checker.check("", *small.original, {pass}).verdict(), verdict);
  }
}

/// With its exit test the body cannot stand alone, and without it the loop never ends.
TEST(Reduce, TakesAFaultOutOfALoopWithAnExitTest) {
  Checker checker(wrongWorker());
  const std::string program = R"(passproof-ir 1
func @main() -> void [entry] {
  loop ^header, merge ^done, continue ^next
^header:
  if false, ^body, ^done, merge ^body
^body:
  br ^next
^next:
  %sum: u32 = add 0, 0
  br ^header
^done:
  return
})";
  const Result small = reduce(checker, faultOf(checker, program, {"add-bool"})).fault;
  EXPECT_EQ(lengthOf(*small.original), 3U) << small.original->bytes;
}

TEST(Reduce, ShrinksAHang) {
  CheckSettings settings = wrongWorker();
  settings.cpuSeconds = 0.05;
  Checker checker(settings);
  const Reduction reduction = reduce(checker, faultOf(checker, sumProgram(), {"spin"}));
  EXPECT_TRUE(reduction.finished);
  EXPECT_EQ(reduction.fault.verdict(), Verdict::Hang);
  EXPECT_EQ(lengthOf(*reduction.fault.original), 2U);
}

TEST(Reduce, RefusesACandidateThatLosesAGuard) {
  Checker checker(wrongWorker());
  const auto dividingBy = [](const std::string& divisor) {
    return Program{Format::Ir,
                   programWith("  %odd: u32 = or %y, 1\n  %r: u32 = udiv %x, " + divisor)};
  };
  const Program start = dividingBy("%odd");
  Probe probe(checker, faultOf(checker, start.bytes, {"fail-assertion"}), start);
  const auto accepts = [&](const Program& program) {
    return probe.run(program, {"fail-assertion"}, Probe::Care::Quick).has_value();
  };
  EXPECT_TRUE(accepts(dividingBy("1")));
  EXPECT_FALSE(accepts(dividingBy("%y")));
  EXPECT_FALSE(accepts(dividingBy("true")));
  EXPECT_FALSE(accepts({Format::Ir, programWith("  %r: u32 = shl %x, %y")}));
}

TEST(Reduce, RefusesACandidateThatRaces) {
  Checker checker(wrongWorker());
  const auto exchange = [](const std::string& barrier, const std::string& slot) {
    return Program{Format::Ir, R"(passproof-ir 1
      global @out: ptr<unsized<u32>, storage> [binding(0, 1)]
      global @self: ptr<u32, input> [builtin("LocalInvocationIndex")]
      global @slots: ptr<array<u32, 4>, workgroup>
      func @main() -> void [entry(4, 1, 1)] {
        %me: u32 = load @self
        %mine: ptr<u32, workgroup> = address @slots, %me
        store %mine, 5
        )" + barrier + R"(
        %first: ptr<u32, workgroup> = address @slots, 0
        %value: u32 = load %first
        %sum: u32 = add %value, %me
        %to: ptr<u32, storage> = address @out, )" +
                                   slot + R"(
        store %to, %sum
        return
      })"};
  };
  const std::string barrier = R"(barrier "control 2 scope 2 semantics 0x108", 1)";
  const Program start = exchange(barrier, "%me");
  Probe probe(checker, faultOf(checker, start.bytes, {"fail-assertion"}), start);
  const auto accepts = [&](const Program& program) {
    return probe.run(program, {"fail-assertion"}, Probe::Care::Quick).has_value();
  };
  EXPECT_TRUE(accepts(start));
  EXPECT_FALSE(accepts(exchange("", "%me")));
  EXPECT_FALSE(accepts(exchange(barrier, "0")));
}

TEST(Reduce, ShrinksAProgramForWorkgroupsWithoutAddingARace) {
  Checker checker(wrongWorker());
  const ir::Module original = generate(bytesFromSeed(2), {.size = 100, .workgroupPercent = 100});
  const Result small = reduce(checker, faultOf(checker, ir::print(original), {"add-to-sub"})).fault;
  EXPECT_LE(lengthOf(*small.original), 15U) << small.original->bytes;

  const ir::Module reduced = ir::parse(small.original->bytes);
  const oracle::RunResult result = oracle::run(*reduced.find("main"), generatedInput(original, 1));
  EXPECT_EQ(result.status, oracle::RunResult::Status::Finished) << result.detail;
}

TEST(Reduce, ShrinksAGeneratedProgram) {
  Checker checker(wrongWorker({"add-to-sub"}));
  // A small program may have no `add` that matters.
  Result fault;
  for (std::uint64_t seed = 1; seed < 20 && !oracle::isFault(fault.verdict()); ++seed)
    fault = checkGenerated(checker, seed);
  ASSERT_EQ(fault.verdict(), oracle::Verdict::Mismatch);
  ASSERT_EQ(fault.pass, "add-to-sub");
  EXPECT_LE(lengthOf(*reduce(checker, fault).fault.original), 30U);
}

/// The edits run in passproof's own process, so one that trips an assertion would end a campaign.
TEST(Reduce, AnyEditGivesACandidateOrAnError) {
  Checker checker({});
  std::size_t smaller = 0;
  for (std::uint64_t seed = 0; seed < 4; ++seed) {
    Program program{
        Format::Ir,
        ir::print(generate(
            bytesFromSeed(seed),
            {.size = 100, .forVulkan = true, .workgroupPercent = seed % 2 == 0 ? 100U : 0U}))};
    if (seed == 0) {
      program = Program(lowerToSpirv(checker.toolchainFor(Format::Ir), program).output(program));
    }
    const std::unique_ptr<Form> form = languageOf(program.format).edits(program, false);
    for (std::size_t index = 0; index < form->transformationCount(); ++index) {
      const std::size_t edits = form->editCount(index);
      for (std::size_t first = 0; first < edits; first += 1 + (edits / 6)) {
        try {
          const std::size_t count = form->worksInBulk(index) ? edits / 2 : 1;
          smaller += form->edited({index, first, count}).size < form->size() ? 1 : 0;
        } catch (const ir::Error&) {
          continue;
        }
      }
    }
  }
  EXPECT_GT(smaller, 100U);
}

TEST(Reduce, KeepsTheSpellingThatASpirvFaultNeeds) {
  for (const auto& [name, pass, spelling] :
       {std::tuple{"crash-insert-null-array", "simplify-instructions", "OpConstantNull"},
        std::tuple{"invalid-unroll-body-phi", "loop-unroll", "OpPhi"},
        std::tuple{"smin-on-uint", "simplify-instructions", "SMin"}}) {
    Checker checker({.compiler = {.name = "spirv-opt", .exe = "linked", .passes = {pass}}});
    const Result fault = checker.checkFile(caseFile(name));
    // A newer linked library may have mended it.
    if (!oracle::isFault(fault.verdict())) continue;
    const Result small = reduce(checker, fault).fault;
    EXPECT_LT(lengthOf(*small.original), lengthOf(*fault.original)) << name;
    EXPECT_PRED2(contains, asText(*small.original).bytes, spelling);
    EXPECT_EQ(checker.check("", *small.original, {pass}).verdict(), fault.verdict()) << name;
  }
}

TEST(Symptom, AStackIsItsFirstFramesOutsideTheLibraries) {
  const std::string log = R"(==7==ERROR: AddressSanitizer: heap-use-after-free on address 0x50
    #0 0x55 in __asan_memcpy (/bin/worker+0x1f)
    #1 0x56 in std::vector<int>::size() const /usr/include/c++/12/bits/stl_vector.h:988:40
    #2 0x57 in bool pass::(anonymous namespace)::fold<int>(int) /src/fold.cpp:3:1
    #3 0x58 in pass::run(ir::Module&) /src/run.cpp:9:2

freed by thread T0 here:
    #0 0x59 in ir::erase() /src/module.cpp:1:1
)";
  EXPECT_EQ(stackIn(log), (std::vector<std::string>{"pass::fold", "pass::run"}));
  EXPECT_EQ(stackIn("#0 0x7f  (/lib/libc.so.6+0x8a)\n #1 0x55  (/bin/worker+0x1f) (BuildId: 3)"),
            std::vector<std::string>{"+0x1f"});
}

} // namespace
} // namespace passproof::fuzz
