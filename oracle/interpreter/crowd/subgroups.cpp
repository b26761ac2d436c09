// Votes, ballots, shuffles and reductions.

#include <algorithm>
#include <bit>
#include <bitset>
#include <limits>

#include <spirv/unified1/spirv.hpp11>

#include "passproof/ir/scalar.h"
#include "passproof/oracle/interpreter/arithmetic.h"
#include "passproof/oracle/interpreter/crowd/tangle.h"
#include "passproof/oracle/statics/integers.h"

namespace passproof::oracle {
namespace {

using ir::Op;
using Ballot = std::bitset<kLargestSubgroup>;

/// The opcode that a reduction repeats.
std::optional<Op> combinerOf(spv::Op opcode) {
  using enum spv::Op;
  switch (opcode) {
  case OpGroupNonUniformIAdd: return Op::Add;
  case OpGroupNonUniformFAdd: return Op::FAdd;
  case OpGroupNonUniformIMul: return Op::Mul;
  case OpGroupNonUniformFMul: return Op::FMul;
  case OpGroupNonUniformSMin: return Op::SMin;
  case OpGroupNonUniformUMin: return Op::UMin;
  case OpGroupNonUniformFMin: return Op::FMin;
  case OpGroupNonUniformSMax: return Op::SMax;
  case OpGroupNonUniformUMax: return Op::UMax;
  case OpGroupNonUniformFMax: return Op::FMax;
  case OpGroupNonUniformAll:
  case OpSubgroupAllKHR:
  case OpGroupNonUniformBitwiseAnd:
  case OpGroupNonUniformLogicalAnd: return Op::And;
  case OpGroupNonUniformAny:
  case OpSubgroupAnyKHR:
  case OpGroupNonUniformBitwiseOr:
  case OpGroupNonUniformLogicalOr: return Op::Or;
  case OpGroupNonUniformBitwiseXor:
  case OpGroupNonUniformLogicalXor: return Op::Xor;
  default: return std::nullopt;
  }
}

std::uint64_t identityOf(Op op, unsigned width) {
  constexpr double kEndless = std::numeric_limits<double>::infinity();
  switch (op) {
  case Op::Mul: return 1;
  case Op::FMul: return ir::floatToBits(1, width);
  case Op::FMin: return ir::floatToBits(kEndless, width);
  case Op::FMax: return ir::floatToBits(-kEndless, width);
  case Op::SMin: return ir::signBit(width) - 1;
  case Op::SMax: return ir::signBit(width);
  case Op::UMin:
  case Op::And: return ir::lowMask(width);
  default: return 0;
  }
}

/// `bits`, with whatever doubt `source` casts on what is made from it.
Cell tainted(Cell result, Cell source) {
  if (source.doubt == 0 || result.isLoose()) return result;
  return source.isLoose() ? Cell::unknown(result.bits) : Cell::undefined(result.bits);
}

class SubgroupStep {
public:
  SubgroupStep(Tangle tangle, const NamedStep& named)
      : tangle_(tangle), named_(named),
        operation_(std::get<ir::outside::Subgroup>(named.operation)),
        launch_(tangle.front()->shared.launch),
        // Those of the first extension have no scope.
        first_(operation_.opcode >= spv::Op::OpSubgroupBallotKHR &&
                       operation_.opcode != spv::Op::OpGroupNonUniformRotateKHR
                   ? 0
                   : 1) {}

  void perform();

private:
  [[nodiscard]] std::uint32_t laneOf(const InvocationState& state) const {
    return launch_.laneOf(state.number);
  }
  [[nodiscard]] const TypedCells& argument(std::size_t index, std::uint32_t leaves = 1) const {
    if (first_ + index >= named_.operands.size() ||
        named_.operands[first_ + index].type->leafCount < leaves) {
      throw ir::Unsupported("a subgroup operation with the wrong operands",
                            tangle_.front()->place()->position());
    }
    return named_.operands[first_ + index];
  }
  [[nodiscard]] std::span<Cell> resultOf(InvocationState& state) const {
    return std::span(state.cells).subspan(named_.result.at, named_.result.type->leafCount);
  }
  [[nodiscard]] unsigned width() const { return named_.result.type->lane().width; }
  [[nodiscard]] bool isUniform(std::size_t index) const;

  void reduce(Op op);
  void reducePartitions(ir::Op op);
  void reduceCluster(Tangle cluster, Op op, std::uint32_t leaf);
  void allEqual();
  void ballot();
  void readBallot(InvocationState& state);
  [[nodiscard]] std::optional<std::uint64_t> sourceLane(const InvocationState& state) const;
  void shuffle(InvocationState& state);
  void blurIfHelped();

  Tangle tangle_;
  const NamedStep& named_;
  ir::outside::Subgroup operation_;
  const Launch& launch_;
  std::size_t first_;
};

bool SubgroupStep::isUniform(std::size_t index) const {
  const std::uint32_t at = argument(index).at;
  return std::ranges::all_of(tangle_, [&](const InvocationState* state) {
    return state->cells[at].bits == tangle_.front()->cells[at].bits;
  });
}

void SubgroupStep::reduceCluster(Tangle cluster, Op op, std::uint32_t leaf) {
  using enum spv::GroupOperation;
  const auto kind = static_cast<spv::GroupOperation>(operation_.group.value_or(0));
  const std::uint32_t at = argument(0, leaf + 1).at + leaf;
  Cell total = {identityOf(op, width())};
  for (InvocationState* state : cluster) {
    const Cell earlier = total;
    total = state == cluster.front()
                ? state->cells[at]
                : computeScalar(*state, op, named_.result.type->lane(), total, state->cells[at]);
    resultOf(*state)[leaf] =
        kind == ExclusiveScan || kind == PartitionedExclusiveScanNV ? earlier : total;
  }
  if (kind != Reduce && kind != ClusteredReduce && kind != PartitionedReduceNV) return;
  for (InvocationState* state : cluster) resultOf(*state)[leaf] = total;
}

/// Each invocation names its own part by a ballot. The result is undefined unless the parts agree.
void SubgroupStep::reducePartitions(Op op) {
  const std::uint32_t at = argument(1, 4).at;
  const auto partOf = [&](const InvocationState& state) {
    std::vector<InvocationState*> part;
    for (InvocationState* other : tangle_) {
      const Cell word = state.cells[at + laneOf(*other) / 32];
      if (word.doubt != 0) return std::vector<InvocationState*>();
      if ((word.bits >> laneOf(*other) % 32 & 1U) != 0) part.push_back(other);
    }
    return part;
  };
  for (InvocationState* state : tangle_) {
    std::vector<InvocationState*> part = partOf(*state);
    const auto agrees = [&](const InvocationState* other) { return partOf(*other) == part; };
    if (std::ranges::count(part, state) == 0 || !std::ranges::all_of(part, agrees)) {
      for (InvocationState* any : tangle_)
        std::ranges::fill(resultOf(*any), arbitraryScalar(*any, width()));
      return;
    }
    for (std::uint32_t leaf = 0; state == part.front() && leaf < named_.result.type->leafCount;
         ++leaf)
      reduceCluster(part, op, leaf);
  }
}

void SubgroupStep::reduce(Op op) {
  const auto kind = static_cast<spv::GroupOperation>(operation_.group.value_or(0));
  const bool isPartitioned = kind >= spv::GroupOperation::PartitionedReduceNV &&
                             kind <= spv::GroupOperation::PartitionedExclusiveScanNV;
  if ((kind > spv::GroupOperation::ClusteredReduce && !isPartitioned) ||
      isIntegerOp(op) == named_.result.type->lane().is(Op::FloatType)) {
    throw ir::Unsupported("this kind of subgroup reduction", tangle_.front()->place()->position());
  }
  if (isPartitioned) return reducePartitions(op);
  const std::uint64_t size = kind == spv::GroupOperation::ClusteredReduce
                                 ? tangle_.front()->cells[argument(1).at].bits
                                 : launch_.subgroupSize();
  if (!std::has_single_bit(size) || size > launch_.subgroupSize()) {
    for (InvocationState* state : tangle_)
      std::ranges::fill(resultOf(*state), arbitraryScalar(*state, width()));
    return;
  }
  for (auto first = tangle_.begin(); first != tangle_.end();) {
    const auto end = std::find_if(first, tangle_.end(), [&](const InvocationState* other) {
      return laneOf(*other) / size != laneOf(**first) / size;
    });
    for (std::uint32_t leaf = 0; leaf < named_.result.type->leafCount; ++leaf)
      reduceCluster({first, end}, op, leaf);
    first = end;
  }
}

void SubgroupStep::allEqual() {
  const TypedCells value = argument(0);
  const Type& type = value.type->lane();
  Cell all = {1};
  for (InvocationState* state : tangle_) {
    for (std::uint32_t at = value.at; at < value.at + value.type->leafCount; ++at) {
      const Cell same = computeScalar(*state, type.is(Op::FloatType) ? Op::FEq : Op::Eq, type,
                                      tangle_.front()->cells[at], state->cells[at]);
      all = computeScalar(*state, Op::And, named_.result.type->lane(), all, same);
    }
  }
  for (InvocationState* state : tangle_) std::ranges::fill(resultOf(*state), all);
}

void SubgroupStep::ballot() {
  std::array<Cell, 4> words{};
  for (const InvocationState* state : tangle_) {
    const Cell vote = state->cells[argument(0).at];
    Cell& word = words.at(laneOf(*state) / 32);
    word.bits |= vote.bits << laneOf(*state) % 32;
    word = tainted(word, vote);
  }
  for (InvocationState* state : tangle_)
    std::copy_n(words.begin(), std::min(words.size(), resultOf(*state).size()),
                resultOf(*state).begin());
}

void SubgroupStep::readBallot(InvocationState& state) {
  using enum spv::Op;
  const std::uint32_t size = launch_.subgroupSize();
  const std::uint32_t at = argument(0, 4).at;
  Ballot bits;
  Cell doubt;
  for (std::uint32_t lane = 0; lane < size; ++lane) {
    const Cell word = state.cells[at + lane / 32];
    bits[lane] = (word.bits >> lane % 32 & 1U) != 0;
    doubt = tainted(doubt, word);
  }
  std::optional<std::uint64_t> answer;
  if (operation_.opcode == OpGroupNonUniformInverseBallot) {
    if (isUniform(0)) answer = bits[laneOf(state)] ? 1 : 0;
  } else if (operation_.opcode == OpGroupNonUniformBallotBitExtract) {
    const Cell index = state.cells[argument(1).at];
    doubt = tainted(doubt, index);
    if (index.bits < size) answer = bits[index.bits] ? 1 : 0;
  } else if (operation_.opcode == OpGroupNonUniformBallotBitCount) {
    const auto kind = static_cast<spv::GroupOperation>(operation_.group.value_or(0));
    const std::uint32_t end =
        kind == spv::GroupOperation::Reduce
            ? size
            : laneOf(state) + (kind == spv::GroupOperation::InclusiveScan ? 1 : 0);
    answer = (bits << (kLargestSubgroup - end)).count();
  } else {
    for (std::uint32_t lane = 0; lane < size; ++lane) {
      if (bits[lane] && (!answer || operation_.opcode == OpGroupNonUniformBallotFindMSB))
        answer = lane;
    }
  }
  std::ranges::fill(resultOf(state), answer ? tainted({*answer & ir::lowMask(width())}, doubt)
                                            : arbitraryScalar(state, width()));
}

/// Nothing if the operands leave it undefined.
std::optional<std::uint64_t> SubgroupStep::sourceLane(const InvocationState& state) const {
  using enum spv::Op;
  if (operation_.opcode == OpGroupNonUniformBroadcastFirst ||
      operation_.opcode == OpSubgroupFirstInvocationKHR)
    return laneOf(*tangle_.front());
  const std::uint64_t own = laneOf(state);
  const std::uint64_t given = state.cells[argument(1).at].bits;
  switch (operation_.opcode) {
  case OpGroupNonUniformShuffle: return given;
  case OpGroupNonUniformShuffleXor: return own ^ given;
  case OpGroupNonUniformShuffleUp: return own - given;
  case OpGroupNonUniformShuffleDown: return own + given;
  case OpGroupNonUniformRotateKHR: {
    const bool hasClusters = first_ + 2 < named_.operands.size();
    const std::uint64_t size =
        hasClusters ? state.cells[argument(2).at].bits : launch_.subgroupSize();
    if (!isUniform(1) || !std::has_single_bit(size) || size > launch_.subgroupSize())
      return std::nullopt;
    return own - own % size + (own + given) % size;
  }
  case OpGroupNonUniformQuadSwap:
    return given < 3 ? std::optional(own ^ (given + 1)) : std::nullopt;
  case OpGroupNonUniformQuadBroadcast:
    return given < kQuadSize && isUniform(1) ? std::optional(own - own % kQuadSize + given)
                                             : std::nullopt;
  default: return isUniform(1) ? std::optional(given) : std::nullopt;
  }
}

void SubgroupStep::shuffle(InvocationState& state) {
  const std::optional<std::uint64_t> lane = sourceLane(state);
  const auto source = std::ranges::find_if(
      tangle_, [&](const InvocationState* other) { return laneOf(*other) == lane; });
  const std::span<Cell> result = resultOf(state);
  const Cell index = first_ + 1 < named_.operands.size() ? state.cells[argument(1).at] : Cell{};
  const std::uint32_t at = argument(0, named_.result.type->leafCount).at;
  for (std::uint32_t leaf = 0; leaf < result.size(); ++leaf) {
    const Cell value =
        source != tangle_.end() ? (*source)->cells[at + leaf] : arbitraryScalar(state, width());
    result[leaf] = index.doubt != 0 ? tainted({value.bits}, index) : value;
  }
}

/// Outside quads, a device may or may not let helper invocations take part.
void SubgroupStep::blurIfHelped() {
  const bool isInQuad = operation_.opcode == spv::Op::OpGroupNonUniformQuadSwap ||
                        operation_.opcode == spv::Op::OpGroupNonUniformQuadBroadcast;
  const RunSettings& settings = tangle_.front()->settings();
  if (isInQuad || !settings.isCompared || settings.role == Role::After ||
      std::ranges::none_of(tangle_, &InvocationState::isDiscarded))
    return;
  for (InvocationState* state : tangle_) {
    for (Cell& cell : resultOf(*state)) cell = Cell::unknown(cell.bits);
  }
}

void SubgroupStep::perform() {
  using enum spv::Op;
  const spv::Op opcode = operation_.opcode;
  if (const std::optional<Op> op = combinerOf(opcode)) {
    reduce(*op);
  } else if (opcode == OpGroupNonUniformAllEqual || opcode == OpSubgroupAllEqualKHR) {
    allEqual();
  } else if (opcode == OpGroupNonUniformBallot || opcode == OpSubgroupBallotKHR) {
    ballot();
  } else {
    for (InvocationState* state : tangle_) {
      if (opcode == OpGroupNonUniformElect) {
        std::ranges::fill(resultOf(*state), Cell{state == tangle_.front() ? 1U : 0U});
      } else if (opcode >= OpGroupNonUniformInverseBallot &&
                 opcode <= OpGroupNonUniformBallotFindMSB) {
        readBallot(*state);
      } else {
        shuffle(*state);
      }
    }
  }
  blurIfHelped();
}

} // namespace

void performSubgroupOperation(Tangle tangle, const NamedStep& named) {
  SubgroupStep(tangle, named).perform();
}

} // namespace passproof::oracle
