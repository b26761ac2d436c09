// Checks the prover against the interpreter, on generated programs with one instruction changed.
// PASSPROOF_TRUST_PAIRS and PASSPROOF_TRUST_SEED give the number of pairs and the first seed.

#include <iostream>
#include <random>

#include "passproof/fuzz/generator/byte_source.h"
#include "passproof/fuzz/generator/generate.h"
#include "passproof/ir/clone.h"
#include "passproof/ir/constants.h"
#include "passproof/ir/types.h"
#include "passproof/ir/walk.h"
#include "passproof/oracle/tester/tester.h"
#include "replay.h"
#include "trust.h"

namespace passproof::oracle::tests {
namespace {

using ir::Inst;
using ir::Op;

constexpr std::uint32_t kLongTestInputs = 1024;

/// Changes one instruction. The result may be malformed, or no different.
class Mutator {
public:
  Mutator(ir::Module& module, std::mt19937_64& random) : module_(module), random_(random) {}

  void mutate() {
    std::vector<Inst*> insts = ir::descendants(*module_.root());
    std::erase_if(insts, [](const Inst* inst) {
      return inst->operandCount() == 0 || !(inst->parent()->is(Op::Block) || inst->is(Op::Entry));
    });
    Inst* inst = insts[below(insts.size())];
    const std::size_t index = below(inst->operandCount());
    switch (below(10)) {
    case 0:
    case 1: changeOpcode(inst); break;
    case 2: swapOperands(inst, index, below(inst->operandCount())); break;
    case 3:
    case 4: changeConstant(inst, index); break;
    case 5: useNeighbour(inst, index); break;
    case 6: makeUndefined(inst, index); break;
    case 7: inst->setFlags(inst->flags() ^ 1U << below(8)); break;
    case 8: remove(inst, index); break;
    default: moveUp(inst);
    }
  }

private:
  std::size_t below(std::size_t bound) { return random_() % bound; }

  void changeOpcode(Inst* inst) {
    if (!ir::isLanewise(inst->op())) return;
    std::vector<Op> others;
    for (const ir::OpInfo& row : ir::allOps()) {
      if (row.typing == ir::info(inst->op()).typing && row.minOperands == inst->operandCount()) {
        others.push_back(row.op);
      }
    }
    if (others.empty()) return;
    Inst* changed = module_.create(ir::before(inst), others[below(others.size())], inst->type(),
                                   inst->operands());
    changed->setFlags(inst->flags());
    module_.replace(inst, changed);
  }

  static void swapOperands(Inst* inst, std::size_t left, std::size_t right) {
    std::vector<Inst*> operands = inst->operands();
    std::swap(operands[left], operands[right]);
    inst->setOperands(operands);
  }

  void changeConstant(Inst* inst, std::size_t index) {
    const Inst* old = inst->operand(index);
    if (!old->is(Op::Const)) return;
    const std::array<std::uint64_t, 4> values = {old->bits() + 1, old->bits() - 1, 0,
                                                 old->bits() ^ std::uint64_t{1} << below(32)};
    inst->setOperand(index, ir::literal(old->type(), values[below(values.size())]));
  }

  void useNeighbour(Inst* inst, std::size_t index) {
    const Inst* old = inst->operand(index);
    for (Inst* other = inst->previous(); other != nullptr; other = other->previous()) {
      if (other != old && other->type() != nullptr && other->type() == old->type()) {
        inst->setOperand(index, other);
        return;
      }
    }
  }

  static void makeUndefined(Inst* inst, std::size_t index) {
    Inst* type = inst->operand(index)->storedType();
    if (type != nullptr) inst->setOperand(index, ir::undefConst(type));
  }

  void remove(Inst* inst, std::size_t index) {
    if (inst->uses().empty()) {
      module_.erase(inst);
    } else if (inst->operand(index)->type() == inst->type() &&
               !inst->operand(index)->has(ir::Hoistable)) {
      module_.replace(inst, inst->operand(index));
    }
  }

  void moveUp(Inst* inst) {
    Inst* other = inst;
    for (std::size_t count = 1 + below(6); count != 0 && other->previous() != nullptr; --count) {
      other = other->previous();
    }
    if (other != inst && !other->is(Op::Param)) inst->moveTo(ir::before(other));
  }

  ir::Module& module_;
  std::mt19937_64& random_;
};

ir::Module mutantOf(const ir::Module& original, std::mt19937_64& random) {
  const std::string text = ir::print(original);
  while (true) {
    ir::Module mutant = ir::cloneModule(original);
    Mutator(mutant, random).mutate();
    try {
      ir::verify(mutant);
    } catch (const ir::Error&) {
      continue;
    }
    if (ir::print(mutant) != text) return mutant;
  }
}

struct TrustCounts {
  unsigned proved = 0;
  unsigned bounded = 0;
  unsigned faults = 0;
  unsigned open = 0;
};

void checkPair(Prover& prover, const ir::Module& before, const ir::Module& after,
               TrustCounts& counts) {
  const Inst& first = *before.find("main");
  const Inst& second = *after.find("main");
  // The prover goes first here; in the oracle, a test would hide most of its mistakes.
  const Proof proof = prover.prove(first, second);
  Tester tester(first, second);
  tester.replay(proof.suspects);
  tester.test(proof.status == Proof::Status::Unknown ? 64 : kLongTestInputs);
  if (!tester.hasFault()) {
    ++(proof.status == Proof::Status::Proved    ? counts.proved
       : proof.status == Proof::Status::Bounded ? counts.bounded
                                                : counts.open);
    return;
  }
  ++counts.faults;
  Judgement fault = tester.fault();
  fault.entry = "main";
  EXPECT_NE(proof.status, Proof::Status::Proved) << fault.detail;
  if (proof.status == Proof::Status::Bounded) {
    EXPECT_GT(tester.trial().seenBefore().longestLoop, proof.bound) << fault.detail;
  }
  EXPECT_TRUE(replays(before, after, fault));
}

TEST(Trust, NoMutantThatRunsDifferentlyIsProved) {
  const std::uint64_t pairs = trustPairs(150);
  const std::uint64_t firstSeed = trustSeed();
  Prover prover;
  TrustCounts counts;
  for (std::uint64_t seed = firstSeed; seed < firstSeed + pairs; ++seed) {
    SCOPED_TRACE("seed " + std::to_string(seed));
    std::mt19937_64 random(seed);
    const std::vector<std::uint8_t> bytes = fuzz::bytesFromSeed(seed);
    // Small programs let more of their instructions reach an output.
    const std::uint32_t size = std::array{25U, 50U, 100U, 300U}[seed / 2 % 4];
    const ir::Module program = fuzz::generate(bytes, {.size = size, .forVulkan = seed % 2 == 0});
    const ir::Module mutant = mutantOf(program, random);
    // A mutant as `before` brings undefined bits and behaviour to that side too.
    const bool isReversed = random() % 3 == 0;
    try {
      checkPair(prover, isReversed ? mutant : program, isReversed ? program : mutant, counts);
    } catch (const ir::Unsupported&) {
      ++counts.open;
    }
    if (HasFailure()) FAIL() << ir::print(program) << "\nbecame\n" << ir::print(mutant);
  }
  std::cout << pairs << " pairs: " << counts.proved << " proved, " << counts.bounded << " bounded, "
            << counts.faults << " faults replayed, " << counts.open << " open\n";
  if (pairs < 100) return;
  EXPECT_GT(counts.proved, pairs / 10);
  EXPECT_GT(counts.faults, pairs / 10);
}

} // namespace
} // namespace passproof::oracle::tests
