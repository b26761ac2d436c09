// The interpreter, the simulator and Z3 agree on each lanewise opcode. To Z3, float operations
// are uninterpreted.

#include <limits>
#include <map>
#include <random>

#include "passproof/ir/math.h"
#include "passproof/oracle/interpreter/lanes.h"
#include "passproof/oracle/prover/solver/simulation.h"
#include "passproof/oracle/prover/solver/solver.h"
#include "passproof/oracle/prover/symbolic/floats.h"
#include "passproof/oracle/statics/integers.h"
#include "support.h"

namespace passproof::oracle::prover {
namespace {

using ir::Op;
using Sample = std::array<Cell, 4>;

struct Spelling {
  Op op;
  ir::Flags flags;
  unsigned width;
  unsigned resultWidth;
  std::uint8_t function = 0;

  [[nodiscard]] unsigned arity() const {
    return op == Op::Math ? ir::arityOf(static_cast<ir::MathFunction>(function))
                          : ir::info(op).minOperands;
  }
  [[nodiscard]] std::string describe(const Sample& sample) const {
    std::ostringstream text;
    text << ir::info(op).text << " flags " << unsigned{flags} << ", " << width << " to "
         << resultWidth << " bits:" << std::hex;
    for (const Cell& cell : std::span(sample).first(arity()))
      text << ' ' << cell.bits << '/' << cell.doubt;
    return text.str();
  }
};

/// The trap, the undefined bits, and the other bits.
using Result = std::array<std::uint64_t, 3>;

Result canonical(bool traps, std::uint64_t undefined, std::uint64_t bits) {
  return traps ? Result{1, 0, 0} : Result{0, undefined, bits & ~undefined};
}

Result interpret(const Spelling& spelling, const Sample& sample) {
  const Step step{.action = actionOf(spelling.op),
                  .width = static_cast<std::uint8_t>(spelling.width),
                  .resultWidth = static_cast<std::uint8_t>(spelling.resultWidth),
                  .flags = spelling.flags,
                  .a = 0,
                  .b = 1,
                  .c = 2,
                  .d = spelling.op == Op::Math ? spelling.function : 3U};
  const RunSettings settings{.nearestFloats = true};
  Observation observation;
  Lane lane(step, sample.data(), 0, settings, observation);
  const Cell cell = lane.evaluate();
  return canonical(lane.trap() != nullptr, cell.undefinedBits(spelling.resultWidth), cell.bits);
}

/// One operation on up to `kLaneCount` samples, as terms.
class Batch {
public:
  /// An operand in `fixed` is the first sample's in all, and is a constant that the graph may fold.
  Batch(const Spelling& spelling, std::vector<Sample> samples, unsigned fixed)
      : spelling_(spelling), samples_(std::move(samples)), simulation_(graph_) {
    Operation operation{spelling.op, spelling.flags, spelling.resultWidth, {}, spelling.function};
    for (unsigned index = 0; index < spelling.arity(); ++index) {
      for (Sample& sample : samples_) {
        if ((fixed >> index & 1U) != 0) sample.at(index) = samples_[0].at(index);
      }
      operation.operands.at(index) = {termFor(index, &Cell::bits), termFor(index, &Cell::doubt)};
    }
    const Outcome outcome = isIntegerOp(spelling.op)
                                ? integerOperation(graph_, Side::Before, operation)
                                : Floats(graph_, {}).operation(Side::Before, operation);
    roots_ = {outcome.trap, exposed(graph_, outcome.value).undefined, outcome.value.bits};
  }

  void expectSimulatorToAgree() {
    for (unsigned lane = 0; lane < samples_.size(); ++lane) {
      const auto [traps, undefined, bits] = valuesIn(lane);
      ASSERT_EQ(canonical(traps != 0, undefined, bits), interpret(spelling_, samples_[lane]))
          << spelling_.describe(samples_[lane]);
    }
  }

  /// Z3 gets the terms with each lane's operands put in, and nothing folded.
  void expectZ3ToAgree(Solver& solver) {
    Graph copy;
    Term agrees = kTrue;
    for (unsigned lane = 0; lane < samples_.size(); ++lane) {
      std::map<Term, Term> copies = {{kNoTerm, kNoTerm}};
      for (const Term term : graph_.cone(roots_)) {
        Node node = graph_[term];
        for (Term& operand : node.operands) operand = copies.at(operand);
        const Term value = copy.constant(node.width, simulation_.valuesOf(term).at(lane));
        copies[term] = node.kind <= Kind::Apply ? value : copy.verbatim(node);
        if (std::ranges::count(roots_, term) == 0) continue;
        const Term equal = copy.verbatim({Kind::Eq, 1, {copies[term], value}});
        agrees = copy.verbatim({Kind::Select, 1, {equal, agrees, kFalse}});
      }
    }
    const Term differs = copy.verbatim({Kind::Xor, 1, {agrees, kTrue}});
    ASSERT_EQ(solver.decide(copy, {"opcode", {differs}, 100'000'000}), Answer::Status::No)
        << spelling_.describe(samples_[0]);
  }

private:
  Term termFor(unsigned index, std::uint64_t Cell::* part) {
    Lanes lanes{};
    for (unsigned lane = 0; lane < kLaneCount; ++lane) {
      lanes.at(lane) = samples_[lane % samples_.size()].at(index).*part;
    }
    if (std::ranges::count(lanes, lanes[0]) == kLaneCount)
      return graph_.constant(spelling_.width, lanes[0]);
    const Term variable = graph_.variable(spelling_.width, graph_.size());
    simulation_.set(variable, lanes);
    return variable;
  }

  Result valuesIn(unsigned lane) {
    Result values{};
    for (unsigned root = 0; root < 3; ++root)
      values.at(root) = simulation_.valuesOf(roots_.at(root)).at(lane);
    return values;
  }

  Spelling spelling_;
  std::vector<Sample> samples_;
  Graph graph_;
  Simulation simulation_;
  std::array<Term, 3> roots_{};
};

std::vector<Spelling> spellingsAt(unsigned width) {
  std::vector<Spelling> spellings;
  for (const ir::OpInfo& row : ir::allOps()) {
    const ir::Typing typing = row.typing;
    const bool takesBools = typing == ir::Typing::Logic || typing == ir::Typing::Equality;
    const bool takesFloats = !isIntegerOp(row.op) && typing != ir::Typing::IntToFloat;
    if (!ir::isLanewise(row.op) || (width == 1 && !takesBools) || (width == 8 && takesFloats))
      continue;
    if (typing == ir::Typing::Math) {
      for (unsigned function = 0; function < ir::kMathNames.size(); ++function) {
        spellings.push_back({row.op, 0, width, width, static_cast<std::uint8_t>(function)});
      }
    } else if (typing >= ir::Typing::IntToInt) {
      const bool givesInteger = typing == ir::Typing::IntToInt || typing == ir::Typing::FloatToInt;
      for (unsigned to = givesInteger ? 8 : 16; to <= 64; to *= 2)
        spellings.push_back({row.op, 0, width, to});
    } else {
      const bool compares = typing == ir::Typing::Equality || typing == ir::Typing::IntCompare ||
                            typing == ir::Typing::FloatCompare;
      spellings.push_back({row.op, 0, width, compares ? 1 : width});
      if (!ir::has(row.op, ir::MayWrap)) continue;
      spellings.push_back({row.op, ir::NoSignedWrap, width, width});
      spellings.push_back({row.op, ir::NoUnsignedWrap, width, width});
    }
  }
  return spellings;
}

std::vector<std::uint64_t> boundariesOf(const Spelling& spelling) {
  const unsigned width = spelling.width;
  const std::uint64_t sign = ir::signBit(width);
  std::vector<std::uint64_t> values = {0,
                                       1,
                                       2,
                                       3,
                                       7,
                                       8,
                                       width / 2,
                                       width - 1,
                                       width,
                                       width + 1U,
                                       sign - 1,
                                       sign,
                                       sign + 1,
                                       ~0ULL,
                                       ~1ULL,
                                       0x5a5a5a5aa5a5c3c3,
                                       ir::lowMask(width / 2),
                                       ir::lowMask(width / 2) + 1};
  if (!isIntegerOp(spelling.op) && width >= 16) {
    for (const double value : {1.0, -1.0, 0.5, 2.5, -128.5, 256.0, 0x1p31, 0x1p63,
                               std::numeric_limits<double>::infinity()}) {
      values.push_back(ir::floatToBits(value, width));
    }
  }
  for (std::uint64_t& value : values) value &= ir::lowMask(width);
  return values;
}

std::vector<Sample> boundarySamples(const Spelling& spelling, std::mt19937& random) {
  const std::vector<std::uint64_t> values = boundariesOf(spelling);
  std::vector<Sample> samples(kLaneCount);
  for (Sample& sample : samples) {
    for (Cell& cell : sample) cell.bits = values[random() % values.size()];
  }
  return samples;
}

TEST(Opcodes, AllAgreeOnBoundaryValues) {
  Solver solver;
  std::mt19937 random(1);
  for (const unsigned width : {1U, 8U, 16U, 32U, 64U}) {
    for (const Spelling& spelling : spellingsAt(width)) {
      for (unsigned round = 0; round < (testing::wantsFullTrust() ? 1024U : 16U); ++round) {
        Batch batch(spelling, boundarySamples(spelling, random), round % 16);
        ASSERT_NO_FATAL_FAILURE(batch.expectSimulatorToAgree());
        if (round % 16 == 0 && isIntegerOp(spelling.op)) {
          ASSERT_NO_FATAL_FAILURE(batch.expectZ3ToAgree(solver));
        }
      }
    }
  }
}

/// Every pair of first operands. The full run has every triple too, and gives Z3 every pair.
TEST(Opcodes, AllAgreeOnEveryByte) {
  Solver solver;
  std::mt19937 random(2);
  const bool full = testing::wantsFullTrust();
  for (const Spelling& spelling : spellingsAt(8)) {
    const unsigned arity = spelling.arity();
    const std::uint32_t count = 1U << (8 * std::min(arity, full ? 3U : 2U));
    for (std::uint32_t first = 0; first < count; first += kLaneCount) {
      if (!full && arity > 1 && random() % 4 != 0) continue;
      std::vector<Sample> samples;
      for (std::uint32_t at = first; at < first + kLaneCount; ++at) {
        const std::uint64_t third = count >> 16U > 1 ? at >> 16U : random() % 10;
        samples.push_back(
            {Cell{at & 0xffU}, Cell{at >> 8U & 0xffU}, Cell{third}, Cell{random() % 10}});
      }
      Batch batch(spelling, std::move(samples), 0);
      ASSERT_NO_FATAL_FAILURE(batch.expectSimulatorToAgree());
      if (full ? arity < 3 || random() % 256 == 0 : random() % 128 == 0) {
        ASSERT_NO_FATAL_FAILURE(batch.expectZ3ToAgree(solver));
      }
    }
  }
}

TEST(Opcodes, UndefinedBitsSpreadAsInTheInterpreter) {
  std::mt19937 random(3);
  for (const unsigned width : {1U, 8U, 32U}) {
    for (const Spelling& spelling : spellingsAt(width)) {
      // The prover knows less of when these overflow, and more of where reversed bits go.
      if (spelling.flags != 0 || spelling.op == Op::BitReverse) continue;
      std::vector<Sample> samples = boundarySamples(spelling, random);
      for (Sample& sample : samples) {
        Cell& cell = sample.at(random() % spelling.arity());
        cell.doubt = (random() % 2 == 0 ? random() : 1U << random() % width) & ir::lowMask(width);
        std::fill(sample.begin() + spelling.arity(), sample.end(), Cell());
      }
      ASSERT_NO_FATAL_FAILURE(Batch(spelling, samples, 0).expectSimulatorToAgree());
    }
  }
}

TEST(Opcodes, BothSetsOfInstructionsGiveTheSameLanes) {
  std::mt19937_64 random(4);
  for (auto kind = static_cast<unsigned>(Kind::Add); kind < kKindCount; ++kind) {
    for (const unsigned width : {8U, 32U, 64U}) {
      const bool widens =
          kind >= static_cast<unsigned>(Kind::ZExt) && kind <= static_cast<unsigned>(Kind::Concat);
      const Shape shape{width, widens ? width / 2 : width, 3};
      std::array<Lanes, 5> lanes{};
      for (Lanes& operand : lanes) {
        for (auto& value : operand) {
          value = random() & ir::lowMask(shape.operandWidth);
          value >>= random() % width;
        }
      }
      auto& [a, b, c, best, portable] = lanes;
      computeLanes(static_cast<Kind>(kind), shape, a, b, c, best, Instructions::Best);
      computeLanes(static_cast<Kind>(kind), shape, a, b, c, portable, Instructions::Portable);
      EXPECT_EQ(best, portable) << kind;
    }
  }
}

} // namespace
} // namespace passproof::oracle::prover
