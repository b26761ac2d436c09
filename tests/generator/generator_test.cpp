#include <algorithm>
#include <cstdlib>
#include <functional>
#include <iostream>
#include <set>

#include <gtest/gtest.h>

#include "dispatch.h"
#include "passproof/fuzz/generator/byte_source.h"
#include "passproof/fuzz/generator/generate.h"
#include "passproof/ir/clone.h"
#include "passproof/ir/constants.h"
#include "passproof/ir/slang/print.h"
#include "passproof/ir/spirv/emit.h"
#include "passproof/ir/spirv/import.h"
#include "passproof/ir/text.h"
#include "passproof/ir/types.h"
#include "passproof/ir/verify.h"
#include "passproof/ir/walk.h"
#include "passproof/oracle/run.h"
#include "passproof/oracle/validate.h"
#include "passproof/passes/registry.h"
#include "programs.h"

namespace passproof::fuzz {
namespace {

using ir::Inst;
using ir::Op;

ir::Module programOf(std::uint64_t seed, const GeneratorSettings& settings = {}) {
  return generate(bytesFromSeed(seed), settings);
}

oracle::RunResult runOn(const ir::Module& module, std::uint64_t inputSeed) {
  return oracle::run(*module.find("main"), generatedInput(module, inputSeed));
}

bool isDefined(const oracle::RunResult& result) {
  if (result.status != oracle::RunResult::Status::Finished) return false;
  const std::vector<oracle::Word>& words = result.output.at("0.1");
  return std::all_of(words.begin(), words.end(), [](auto word) { return word.undefined == 0; });
}

/// Whether the values that `chosen` picks are on the way to an output: with them undefined, a run
/// that was defined no longer is.
bool reachesAnOutput(const ir::Module& original, const std::function<bool(const Inst&)>& chosen) {
  ir::Module module = ir::cloneModule(original);
  for (Inst* inst : ir::snapshot(ir::descendants(*module.root()))) {
    if (chosen(*inst)) module.replaceUses(inst, ir::undefConst(inst->type()));
  }
  return isDefined(runOn(original, 1)) && !isDefined(runOn(module, 1));
}

bool isCallThrough(const Inst& inst, Op callee) {
  return inst.is(Op::Call) && inst.operand(0)->is(callee) && ir::isIntLike(inst.type());
}

bool isArrayParameter(const Inst& inst) {
  return inst.is(Op::Param) && inst.parent()->is(Op::Block) &&
         inst.parent()->previous() == nullptr && inst.type()->is(Op::ArrayType);
}

TEST(Generator, ProgramsVerifyAndRoundTrip) {
  for (std::uint64_t seed = 0; seed < seedCount(); ++seed) {
    SCOPED_TRACE(seed);
    const ir::Module module = programOf(seed);
    ASSERT_NO_THROW(ir::verify(module));
    const std::string text = ir::print(module);
    const ir::Module parsed = ir::parse(text);
    ASSERT_NO_THROW(ir::verify(parsed));
    ASSERT_EQ(ir::print(parsed), text);
  }
}

TEST(Generator, LoweredProgramsAreValidSpirvAndRunTheSameAfterImport) {
  for (std::uint64_t seed = 0; seed < seedCount(); ++seed) {
    SCOPED_TRACE(seed);
    const ir::Module original = programOf(seed, {.forVulkan = seed % 2 == 0});
    if (ir::print(original).find("[com]") != std::string::npos) continue;
    ir::Module lowered = ir::cloneModule(original);
    for (const std::string& name : passes::expandPipelines({"lower"})) {
      passes::runPass(*passes::findPass(name), lowered);
    }
    const std::vector<std::uint32_t> words = ir::spirv::emit(lowered);
    const oracle::Validation validation = oracle::validate(words);
    ASSERT_TRUE(validation.valid()) << validation.message;

    const ir::Module imported = ir::spirv::import(words, {.strictFloats = true});
    for (std::uint64_t input = 0; input < 2; ++input) {
      const oracle::RunResult before = runOn(original, input);
      ASSERT_TRUE(isDefined(before)) << before.detail;
      const oracle::RunResult after = runOn(imported, input);
      ASSERT_TRUE(isDefined(after)) << after.detail;
      ASSERT_EQ(after.output.at("0.1"), before.output.at("0.1"));
    }
  }
}

TEST(Generator, MostProgramsHaveAGenericALookupAndAnArrayParameterOnTheWayToAnOutput) {
  std::uint64_t withAll = 0;
  for (std::uint64_t seed = 0; seed < seedCount(); ++seed) {
    const ir::Module module = programOf(seed);
    const bool hasAll =
        reachesAnOutput(module, [](auto& inst) { return isCallThrough(inst, Op::Specialize); }) &&
        reachesAnOutput(module, [](auto& inst) { return isCallThrough(inst, Op::Lookup); }) &&
        reachesAnOutput(module, isArrayParameter);
    withAll += hasAll ? 1 : 0;
  }
  std::cout << withAll << " of " << seedCount() << " programs have all three\n";
  EXPECT_GE(2 * withAll, seedCount());
}

TEST(Generator, WorkgroupsHaveNoRaceAndOneResultInSubgroupsOfAnySize) {
  for (std::uint64_t seed = 0; seed < seedCount(); ++seed) {
    SCOPED_TRACE(seed);
    const ir::Module module = programOf(seed, {.size = 250, .workgroupPercent = 100});
    ASSERT_NO_THROW(ir::verify(module));
    for (std::uint32_t size = 4, input = 0; size <= 64; size *= 2, ++input) {
      const oracle::RunResult result =
          oracle::run(*module.find("main"), generatedInput(module, seed + input, size));
      ASSERT_TRUE(isDefined(result)) << "subgroups of " << size << ": " << result.detail;
    }
  }
}

TEST(Generator, MostBarriersKeepARaceAway) {
  unsigned barriers = 0;
  unsigned needed = 0;
  for (std::uint64_t seed = 0; seed < seedCount() / 2; ++seed) {
    const ir::Module original = programOf(seed, {.size = 150, .workgroupPercent = 100});
    const std::vector<Inst*> insts = ir::descendants(*original.root());
    for (std::size_t index = 0; index < insts.size(); ++index) {
      if (!insts[index]->is(Op::Barrier) ||
          !insts[index]->operand(0)->name().starts_with("control"))
        continue;
      ir::Module module = ir::cloneModule(original);
      module.erase(ir::descendants(*module.root())[index]);
      ++barriers;
      const auto races = [&](std::uint64_t input) {
        return runOn(module, input).detail.find("race") != std::string::npos;
      };
      needed += races(0) || races(1) || races(2) ? 1 : 0;
    }
  }
  std::cout << needed << " of " << barriers << " barriers are needed\n";
  EXPECT_GT(2 * needed, barriers);
}

TEST(Generator, ProgramsForSlangAreDefinedAndPrintWithEveryConstruct) {
  std::string all;
  for (std::uint64_t seed = 0; seed < 2 * seedCount(); ++seed) {
    SCOPED_TRACE(seed);
    const ir::Module module = programOf(seed, {.size = 200, .forSlang = true});
    ASSERT_NO_THROW(ir::verify(module));
    ASSERT_TRUE(isDefined(runOn(module, seed)));
    // A finding keeps the module as text, and must give the same source from that.
    const std::string source = ir::slang::print(module);
    ASSERT_EQ(ir::slang::print(ir::parse(ir::print(module))), source);
    all += source;
  }
  for (const char* construct : {"associatedtype ",
                                "static const ",
                                "static uint count",
                                "let N : uint64_t",
                                "enum E",
                                "extension E",
                                "<E",
                                "extension<T : ",
                                "Optional<I",
                                "{ I",
                                " is ",
                                " as ",
                                "[mutating]",
                                "property ",
                                "inout ",
                                "[N] ",
                                "&& make",
                                "|| make",
                                "? make",
                                "for (uint i",
                                "} while (i",
                                "switch (",
                                "break exit",
                                "[ForceInline]"}) {
    EXPECT_NE(all.find(construct), std::string::npos) << construct;
  }
}

TEST(Generator, AnyBytesGiveAValidProgram) {
  for (std::uint64_t round = 0; round < 2 * seedCount(); ++round) {
    ByteSource source({}, round);
    // Runs of one byte are what an engine tries first, and what drives choices to their extremes.
    std::vector<std::uint8_t> bytes(source.pick({0U, 1U, 40U, 700U, 5000U}), source.byte());
    for (std::uint8_t& byte : bytes)
      byte = round % 2 == 0 && source.percent(10) ? source.byte() : byte;
    SCOPED_TRACE(round);
    const ir::Module module = generate(bytes, {.size = source.pick({1U, 30U, 300U})});
    ASSERT_NO_THROW(ir::verify(module));
    ASSERT_LT(codeSize(module), 5000U);
    ASSERT_TRUE(isDefined(runOn(module, round)));

    const ir::Module forSlang = generate(bytes, {.size = 200, .forSlang = true});
    ASSERT_NO_THROW(ir::verify(forSlang));
    ASSERT_NO_THROW(ir::slang::print(forSlang));
  }
}

TEST(Generator, SizeIsRoughlyTheNumberOfInstructions) {
  for (const std::uint32_t size : {100U, 300U, 3000U}) {
    std::size_t total = 0;
    // Small programs vary more, so it takes more of them to know their mean.
    const std::uint32_t count = 30'000 / size;
    for (std::uint64_t seed = 0; seed < count; ++seed)
      total += codeSize(programOf(seed, {.size = size}));
    EXPECT_NEAR(static_cast<double>(total) / count, size, size * 0.35);
  }
}

TEST(Generator, ChangingALateByteLeavesTheEarlierDefinitionsAlone) {
  constexpr std::size_t kInThirdDefinition = 1150;
  unsigned changed = 0;
  for (std::uint64_t seed = 0; seed < 30; ++seed) {
    std::vector<std::uint8_t> bytes = bytesFromSeed(seed);
    const std::string before = ir::print(generate(bytes));
    bytes[kInThirdDefinition] ^= 0x55U;
    const std::string after = ir::print(generate(bytes));
    changed += after != before ? 1 : 0;
    const std::size_t firstEnd = before.find("\n}\n", before.find("func @"));
    EXPECT_EQ(after.substr(0, firstEnd), before.substr(0, firstEnd)) << seed;
  }
  EXPECT_GT(changed, 0U);
}

TEST(ByteSource, FollowsItsBytesAndThenSplitMix64) {
  const std::vector<std::uint8_t> bytes{7, 0x34, 0x12};
  ByteSource source(bytes);
  EXPECT_EQ(source.below(5), 2U);
  EXPECT_EQ(source.bits(16), 0x1234U);
  // The low bytes of 0xe220a8397b1dcdaf and 0x6e789e6aa1b965f4.
  EXPECT_EQ(source.bits(16), 0xf4afU);
}

} // namespace
} // namespace passproof::fuzz
