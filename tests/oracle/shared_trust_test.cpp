// Checks the prover against runs of whole dispatches, on generated SPIR-V with one mistake of the
// kind that GPU optimisers make. PASSPROOF_TRUST_PAIRS and PASSPROOF_TRUST_SEED give the number of
// pairs and the first seed, and PASSPROOF_TRUST_BUDGET the work that Z3 may do for each.

#include <iostream>
#include <map>

#include <fmt/format.h>
#include <gtest/gtest.h>

#include "../generator/dispatch.h"
#include "passproof/fuzz/languages/spirv/mutate/mutate.h"
#include "passproof/ir/spirv/assembly.h"
#include "passproof/ir/spirv/import.h"
#include "passproof/oracle/tester/tester.h"
#include "passproof/oracle/validate.h"

#include "passproof/oracle/prove.h"
#include "spirv_mutator.h"
#include "trust.h"

namespace passproof::oracle::tests::shared {
namespace {

using Words = ir::spirv::Words;

/// At the usual budget, three quarters of the time go to queries that Z3 never settles.
constexpr std::uint64_t kQuickBudget = 50'000;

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

/// Of one workgroup and of two, whatever inputs the tester makes.
std::vector<Input> dispatchesOf(const ir::Module& module) {
  std::vector<Input> inputs;
  inputs.reserve(4);
  for (std::uint32_t seed = 0; seed < 4; ++seed)
    inputs.push_back(fuzz::generatedInput(module, seed, seed < 2 ? 4 : 8));
  return inputs;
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
  tester.replay(dispatchesOf(before));
  tester.test(isProved ? 32 : 1);
  if (isProved) tester.testVaried(16);
  if (tester.hasFault()) {
    EXPECT_FALSE(isProved) << tester.fault(false).detail;
  }
  ++(tester.hasFault() ? outcomes.faults : isProved ? outcomes.proved : outcomes.open);
}

TEST(Trust, NoMutantThatRacesOrRunsDifferentlyInADispatchIsProved) {
  const auto& kinds = SpirvMutator::kinds();
  const std::uint64_t pairs = trustPairs(8 * kinds.size());
  Prover prover({.solverBudget = numberFromEnvironment("PASSPROOF_TRUST_BUDGET", kQuickBudget)});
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
