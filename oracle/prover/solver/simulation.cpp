#include "passproof/oracle/prover/solver/simulation.h"

#include <utility>

#include "passproof/ir/watch.h"
#include "passproof/oracle/prover/terms/functions.h"

namespace passproof::oracle::prover {
namespace {

using Kernel = void (*)(Shape, const std::uint64_t*, const std::uint64_t*, const std::uint64_t*,
                        std::uint64_t*);

// The same loop twice, for the compiler to vectorise with each set of instructions.
template <Kind kind>
void portableKernel(Shape shape, const std::uint64_t* a, const std::uint64_t* b,
                    const std::uint64_t* c, std::uint64_t* __restrict result) {
  for (unsigned lane = 0; lane < kLaneCount; ++lane) {
    result[lane] = compute(kind, shape, a[lane], b[lane], c[lane]);
  }
}

#if defined(__x86_64__)
template <Kind kind>
[[gnu::target("avx2")]] void wideKernel(Shape shape, const std::uint64_t* a, const std::uint64_t* b,
                                        const std::uint64_t* c, std::uint64_t* __restrict result) {
  for (unsigned lane = 0; lane < kLaneCount; ++lane) {
    result[lane] = compute(kind, shape, a[lane], b[lane], c[lane]);
  }
}
#endif

template <unsigned... kinds>
Kernel kernelFor(Kind kind, [[maybe_unused]] Instructions instructions,
                 std::integer_sequence<unsigned, kinds...> /*all*/) {
#if defined(__x86_64__)
  static constexpr std::array kWide = {wideKernel<static_cast<Kind>(kinds)>...};
  if (instructions == Instructions::Best && __builtin_cpu_supports("avx2")) {
    return kWide.at(static_cast<unsigned>(kind));
  }
#endif
  static constexpr std::array kPortable = {portableKernel<static_cast<Kind>(kinds)>...};
  return kPortable.at(static_cast<unsigned>(kind));
}

/// A float of modest size, so that arithmetic on it neither overflows nor is lost in rounding.
std::uint64_t modestFloat(std::uint64_t random, unsigned width) {
  const auto eighths = static_cast<double>(static_cast<int>(random % 512) - 256);
  return width >= 16 && width % 16 == 0 && width != 48 ? ir::floatToBits(eighths / 8, width)
                                                       : random;
}

} // namespace

void computeLanes(Kind kind, Shape shape, const Lanes& a, const Lanes& b, const Lanes& c,
                  Lanes& result, Instructions instructions) {
  kernelFor(kind, instructions, std::make_integer_sequence<unsigned, kKindCount>())(
      shape, a.data(), b.data(), c.data(), result.data());
}

Simulation::Simulation(const Graph& graph, std::uint64_t seed, std::vector<std::uint64_t> hints)
    : graph_(graph), seed_(seed), hints_(std::move(hints)), rows_(1) {}

/// A lane keeps to one style or mixes them all, as equal or small operands are what find faults.
std::uint64_t Simulation::pick(std::uint64_t source, unsigned lane, unsigned width) const {
  const std::uint64_t choice = mix(mix(mix(seed_, lane), source), 0);
  const std::uint64_t random = mix(choice, 1);
  const std::uint64_t nudge = random % 3 - 1;
  if (lane < 2) return 0 - std::uint64_t{lane};
  switch (lane < 32 ? lane % 8 : choice % 8) {
  case 0: return random % 4;
  case 1: return random % 40;
  case 2: return (random >> 32U) % 2 * ir::signBit(width) + nudge;
  case 3:
    return hints_.empty() ? random >> (choice >> 58U)
                          : hints_[(random >> 32U) % hints_.size()] + nudge;
  case 4: return modestFloat(random, width);
  default: return random;
  }
}

Simulation::Row& Simulation::addRow(Term term) {
  if (term >= places_.size()) places_.resize(graph_.size());
  places_[term] = static_cast<std::uint32_t>(rows_.size());
  return rows_.emplace_back();
}

void Simulation::set(Term variable, const Lanes& values) {
  addRow(variable).values = values;
}

void Simulation::evaluate(Term term) {
  ir::Watch::count();
  const Node& node = graph_[term];
  Lanes& result = addRow(term).values;
  const auto operand = [&](unsigned index) -> const Lanes& {
    return rows_[places_[node.operands.at(index)]].values;
  };
  const Lanes& a = operand(0);
  const Lanes& b = operand(1);
  const Lanes& c = operand(2);
  const Shape shape{node.width, graph_.width(node.operands[0]),
                    static_cast<unsigned>(node.payload)};
  if (node.kind > Kind::Apply) {
    computeLanes(node.kind, shape, a, b, c, result);
  } else if (node.kind == Kind::Const) {
    result.fill(node.payload);
  } else if (node.kind == Kind::Apply) {
    const Function function = Function::fromPayload(node.payload);
    for (unsigned lane = 0; lane < kLaneCount; ++lane) {
      result[lane] = function.evaluate(shape, a[lane], b[lane], c[lane]);
    }
  } else {
    const std::uint64_t source = mix(static_cast<unsigned>(node.kind) << 16U, node.payload);
    for (unsigned lane = 0; lane < kLaneCount; ++lane) {
      result[lane] = pick(mix(source, a[lane]), lane, node.width) & ir::lowMask(node.width);
    }
  }
}

Simulation::Row& Simulation::rowOf(Term term) {
  if (term >= places_.size()) places_.resize(graph_.size());
  if (places_[term] != 0) return rows_[places_[term]];
  // Terms can be far deeper than the stack.
  std::vector<Term> pending = {term};
  while (!pending.empty()) {
    const Term top = pending.back();
    for (const Term operand : graph_[top].operands) {
      if (operand != kNoTerm && places_[operand] == 0) pending.push_back(operand);
    }
    if (pending.back() != top) continue;
    if (places_[top] == 0) evaluate(top);
    pending.pop_back();
  }
  return rows_[places_[term]];
}

const Lanes& Simulation::valuesOf(Term term) {
  return rowOf(term).values;
}

std::uint64_t Simulation::signatureOf(Term term) {
  Row& row = rowOf(term);
  if (row.signature != 0) return row.signature;
  // Four chains, which the processor can run side by side.
  std::array<std::uint64_t, 4> hashes{};
  for (unsigned lane = 0; lane < kLaneCount; ++lane) {
    hashes[lane % 4] = mix(hashes[lane % 4], row.values[lane]);
  }
  row.signature = graph_.width(term);
  for (const std::uint64_t hash : hashes) row.signature = mix(row.signature, hash);
  return row.signature;
}

std::uint64_t Simulation::lanesWhere(Term condition) {
  const Lanes& values = valuesOf(condition);
  std::uint64_t lanes = 0;
  for (unsigned lane = 0; lane < kLaneCount; ++lane) lanes |= values[lane] << lane;
  return lanes;
}

Model Simulation::modelOf(unsigned lane, std::span<const Term> roots) {
  Model model;
  for (const Term term : graph_.cone(roots)) {
    const Node& node = graph_[term];
    if (node.kind == Kind::Variable) model.variables[node.payload] = valuesOf(term).at(lane);
    if (node.kind == Kind::Read) {
      const auto index = static_cast<std::uint32_t>(valuesOf(node.operands[0]).at(lane));
      model.words[{node.payload, index}] = static_cast<std::uint32_t>(valuesOf(term).at(lane));
    }
  }
  return model;
}

} // namespace passproof::oracle::prover
