// Checks the prover against runs of whole dispatches, on generated SPIR-V with one mistake of the
// kind that GPU optimisers make. PASSPROOF_TRUST_PAIRS and PASSPROOF_TRUST_SEED give the number of
// pairs and the first seed.

#include <iostream>
#include <map>

#include <fmt/format.h>

#include "../generator/dispatch.h"
#include "passproof/fuzz/languages/spirv/mutate/mutate.h"
#include "passproof/ir/spirv/assembly.h"
#include "passproof/ir/spirv/import.h"
#include "passproof/oracle/tester/tester.h"
#include "passproof/oracle/validate.h"
#include "replay.h"
#include "spirv_mutator.h"
#include "trust.h"

namespace passproof::oracle::tests::shared {
namespace {

using Words = ir::spirv::Words;

struct Pair {
  Words program;
  Words mutant;
};

/// Both are valid. Most programs lack what some kinds of mistake need, so it may take several.
Pair pairFor(const SpirvMutator::Kind& kind, fuzz::ByteSource& source) {
  constexpr int kTriesForEachProgram = 4;
  while (true) {
    const fuzz::Program program =
        fuzz::generateSpirv(fuzz::bytesFromSeed(source.bits(64)), {.workgroupPercent = 80});
    if (program.format != fuzz::Format::Spirv) continue;
    const Words words = ir::spirv::wordsFromBytes(program.bytes);
    for (int tries = 0; tries < kTriesForEachProgram; ++tries) {
      const Words mutant = SpirvMutator::mutated(words, kind, source);
      if (mutant != words && validate(mutant).valid()) return {words, mutant};
    }
  }
}

/// What plain runs of one and two workgroups show to be wrong, whatever inputs the tester makes.
std::string faultInDispatches(const ir::Module& before, const ir::Module& after) {
  for (std::uint32_t seed = 0; seed < 4; ++seed) {
    const Input input = fuzz::generatedInput(before, seed, seed < 2 ? 4 : 8);
    RunResult first = run(*before.find("main"), input);
    if (first.status != RunResult::Status::Finished) continue;
    RunResult second = run(*after.find("main"), input);
    if (second.status != RunResult::Status::Finished) return second.detail;
    // A buffer that only one of them may write is an output only of that one.
    for (const auto& [key, words] : input) {
      if (first.output.contains(key) == second.output.contains(key)) continue;
      std::vector<Word>& untouched = (first.output.contains(key) ? second : first).output[key];
      for (const std::uint32_t bits : words) untouched.push_back({bits});
    }
    if (!refines(first.output, second.output)) return "other words in a dispatch";
  }
  return "";
}

struct Outcomes {
  unsigned proved = 0;
  unsigned faults = 0;
  unsigned open = 0;
};

void checkShared(Prover& prover, const ir::Module& before, const ir::Module& after,
                 Outcomes& outcomes) {
  const ir::Inst& first = *before.find("main");
  const ir::Inst& second = *after.find("main");
  const Proof proof = prover.prove(first, second);
  Tester tester(first, second);
  // The oracle asks for no proof of a pair whose contracts differ.
  const bool isProved = proof.status == Proof::Status::Proved &&
                        !changedContract(tester.trial().before().interfaceFor({}),
                                         tester.trial().after().interfaceFor({}));
  tester.replay(proof.suspects);
  tester.test(isProved ? 32 : 8);
  if (isProved) tester.testVaried(16);
  const std::string fault =
      tester.hasFault() ? tester.fault(false).detail : faultInDispatches(before, after);
  EXPECT_TRUE(!isProved || fault.empty()) << fault;
  ++(!fault.empty() ? outcomes.faults : isProved ? outcomes.proved : outcomes.open);
}

TEST(Trust, NoMutantThatRacesOrRunsDifferentlyInADispatchIsProved) {
  const auto& kinds = SpirvMutator::kinds();
  const std::uint64_t pairs = trustPairs(8 * kinds.size());
  Prover prover;
  std::map<std::string, Outcomes> byKind;
  for (std::uint64_t seed = trustSeed(); seed < trustSeed() + pairs; ++seed) {
    const SpirvMutator::Kind& kind = kinds.at(seed % kinds.size());
    SCOPED_TRACE(fmt::format("seed {}: {}", seed, kind.name));
    fuzz::ByteSource source({}, seed);
    Pair pair = pairFor(kind, source);
    // Undoing a mistake is legal, but one that was harmless may be a mistake this way round.
    if (source.percent(15)) std::swap(pair.program, pair.mutant);
    try {
      checkShared(prover, ir::spirv::import(pair.program), ir::spirv::import(pair.mutant),
                  byKind[kind.name]);
    } catch (const ir::Unsupported&) {
      ++byKind[kind.name].open;
    }
    if (HasFailure())
      FAIL() << ir::spirv::disassemble(pair.program) << "\nbecame\n"
             << ir::spirv::disassemble(pair.mutant);
  }

  Outcomes all;
  for (const auto& [name, outcomes] : byKind) {
    std::cout << fmt::format("{:>26}: {} proved, {} faults, {} open\n", name, outcomes.proved,
                             outcomes.faults, outcomes.open);
    all = {all.proved + outcomes.proved, all.faults + outcomes.faults, all.open + outcomes.open};
  }
  std::cout << fmt::format("{} pairs: {} proved, {} faults, {} open\n", pairs, all.proved,
                           all.faults, all.open);
  if (pairs < 100) return;
  EXPECT_GT(all.proved, pairs / 20);
  EXPECT_GT(all.faults, pairs / 5);
}

} // namespace
} // namespace passproof::oracle::tests::shared
