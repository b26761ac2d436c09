// Rewrites that a pattern cannot spell. Most undo packing: a field that is shifted and masked into
// a word, and later out of it, becomes the term that it was.

#include <array>
#include <bit>
#include <utility>

#include "passproof/oracle/prover/terms/rules.h"

namespace passproof::oracle::prover {
namespace {

unsigned lowBitOf(const Node& extract) {
  return static_cast<unsigned>(extract.payload);
}

/// The exponent, if this is a constant power of two.
std::optional<unsigned> exponentOf(const Graph& graph, Term term) {
  const std::uint64_t value = graph.valueOf(term).value_or(0);
  if (!std::has_single_bit(value)) return std::nullopt;
  return static_cast<unsigned>(std::countr_zero(value));
}

/// Moves an operation beneath the newest test of its operands' diagrams.
Term pushIntoBranches(Graph& graph, const Node& node) {
  Term atom = kNoTerm;
  for (const Term operand : node.operands) {
    if (graph.is(operand, Kind::Branch)) atom = std::max(atom, graph[operand].operands[0]);
  }
  if (atom == kNoTerm) return kNoTerm;
  const auto side = [&](unsigned index) {
    Node part = node;
    for (Term& operand : part.operands) {
      if (graph.is(operand, Kind::Branch) && graph[operand].operands[0] == atom) {
        operand = graph[operand].operands.at(index);
      }
    }
    return graph.make(part);
  };
  const Term ifTrue = side(1);
  return graph.choose(atom, ifTrue, side(2));
}

bool hasOnlyLeaves(const Graph& graph, Term term, std::uint32_t kinds) {
  return (graph.facts(term).leafKinds & ~kinds) == 0;
}

Term foldConstantChoice(Graph& graph, const Node& node) {
  const auto [left, right, unused] = node.operands;
  const auto isFixed = [&](Term term) { return term == kNoTerm || graph.is(term, Kind::Const); };
  const bool folds = (isFixed(right) && hasOnlyLeaves(graph, left, bitOf(Kind::Const))) ||
                     (isFixed(left) && hasOnlyLeaves(graph, right, bitOf(Kind::Const)));
  return folds ? pushIntoBranches(graph, node) : kNoTerm;
}

Term extendCondition(Graph& graph, const Node& node) {
  if (graph.width(node.operands[0]) != 1) return kNoTerm;
  const Term set = node.kind == Kind::ZExt ? graph.constant(node.width, 1) : graph.ones(node.width);
  return graph.choose(node.operands[0], set, graph.zero(node.width));
}

Term shiftRightByConstant(Graph& graph, const Node& node) {
  const std::uint64_t count = graph.valueOf(node.operands[1]).value_or(node.width);
  if (count >= node.width) return kNoTerm;
  const auto low = static_cast<unsigned>(count);
  return graph.resize(graph.extract(node.operands[0], low, node.width - low), node.width,
                      node.kind == Kind::AShr ? Kind::SExt : Kind::ZExt);
}

Term divideByPowerOfTwo(Graph& graph, const Node& node) {
  const auto exponent = exponentOf(graph, node.operands[1]);
  return exponent ? graph.binaryWith(Kind::LShr, node.operands[0], *exponent) : kNoTerm;
}

/// Adds `divisor - 1` to a negative value, so that the shift rounds toward zero.
Term divideSignedByPowerOfTwo(Graph& graph, const Node& node) {
  const auto [value, divisor, unused] = node.operands;
  const unsigned exponent = exponentOf(graph, divisor).value_or(0);
  if (exponent == 0 || exponent + 1 == node.width) return kNoTerm;
  const Term signs = graph.binaryWith(Kind::AShr, value, node.width - 1U);
  const Term bias = graph.binaryWith(Kind::LShr, signs, node.width - exponent);
  const Term quotient =
      graph.binaryWith(Kind::AShr, graph.binary(Kind::Add, value, bias), exponent);
  if (node.kind == Kind::SDiv) return quotient;
  return graph.subtract(value, graph.binary(Kind::Mul, quotient, divisor));
}

Term remainderOfSmallValue(Graph& graph, const Node& node) {
  const auto [value, divisor, unused] = node.operands;
  return graph.facts(value).upper < graph.valueOf(divisor).value_or(0) ? value : kNoTerm;
}

Term maskByConstant(Graph& graph, const Node& node) {
  const Term value = node.operands[0];
  const auto mask = graph.valueOf(node.operands[1]);
  if (!mask || *mask == 0) return kNoTerm;
  if ((graph.facts(value).ones & ~*mask) == 0) return value;
  if (!std::has_single_bit(*mask + 1)) return kNoTerm;
  const auto width = static_cast<unsigned>(std::countr_one(*mask));
  return graph.resize(graph.extract(value, 0, width), node.width);
}

/// `zext(low) | zext(high) << width(low)`.
Term joinHalves(Graph& graph, const Node& node) {
  for (const auto& [first, second] : {std::pair(0U, 1U), std::pair(1U, 0U)}) {
    const Node low = graph[node.operands.at(first)];
    const Node shift = graph[node.operands.at(second)];
    if (low.kind != Kind::ZExt || shift.kind != Kind::Mul) continue;
    const unsigned lowWidth = graph.width(low.operands[0]);
    if (exponentOf(graph, shift.operands[1]) != lowWidth) continue;
    const Node high = graph[shift.operands[0]];
    if (high.kind != Kind::ZExt || lowWidth + graph.width(high.operands[0]) > node.width) continue;
    return graph.resize(graph.concat(low.operands[0], high.operands[0]), node.width);
  }
  return kNoTerm;
}

Term extendTwice(Graph& graph, const Node& node) {
  const Node inner = graph[node.operands[0]];
  if (inner.kind != node.kind && inner.kind != Kind::ZExt) return kNoTerm;
  return graph.resize(inner.operands[0], node.width, inner.kind);
}

/// Cutting off zeros and putting them back.
Term extendTruncated(Graph& graph, const Node& node) {
  const Node inner = graph[node.operands[0]];
  if (inner.kind != Kind::Extract || inner.payload != 0) return kNoTerm;
  const Term whole = inner.operands[0];
  const bool same = graph.width(whole) == node.width && graph.facts(whole).ones >> inner.width == 0;
  return same ? whole : kNoTerm;
}

Term extractZeros(Graph& graph, const Node& node) {
  const std::uint64_t ones = graph.facts(node.operands[0]).ones >> node.payload;
  return (ones & ir::lowMask(node.width)) == 0 ? graph.zero(node.width) : kNoTerm;
}

Term extractFromExtract(Graph& graph, const Node& node) {
  const Node inner = graph[node.operands[0]];
  if (inner.kind != Kind::Extract) return kNoTerm;
  return graph.extract(inner.operands[0], lowBitOf(inner) + lowBitOf(node), node.width);
}

Term extractFromExtension(Graph& graph, const Node& node) {
  const Node inner = graph[node.operands[0]];
  if (inner.kind != Kind::ZExt && inner.kind != Kind::SExt) return kNoTerm;
  const unsigned width = graph.width(inner.operands[0]);
  if (lowBitOf(node) >= width) return kNoTerm;
  const unsigned kept = std::min<unsigned>(node.width, width - lowBitOf(node));
  return graph.resize(graph.extract(inner.operands[0], lowBitOf(node), kept), node.width,
                      inner.kind);
}

Term extractFromConcat(Graph& graph, const Node& node) {
  const Node inner = graph[node.operands[0]];
  if (inner.kind != Kind::Concat) return kNoTerm;
  const auto [lowPart, highPart, unused] = inner.operands;
  const unsigned low = lowBitOf(node);
  const unsigned split = graph.width(lowPart);
  if (low + node.width <= split) return graph.extract(lowPart, low, node.width);
  if (low >= split) return graph.extract(highPart, low - split, node.width);
  const Term first = graph.extract(lowPart, low, split - low);
  return graph.concat(first, graph.extract(highPart, 0, low + node.width - split));
}

Term extractFromShift(Graph& graph, const Node& node) {
  const Node inner = graph[node.operands[0]];
  if (inner.kind != Kind::Mul) return kNoTerm;
  const auto count = exponentOf(graph, inner.operands[1]);
  if (!count || *count > lowBitOf(node)) return kNoTerm;
  return graph.extract(inner.operands[0], lowBitOf(node) - *count, node.width);
}

/// From a bitwise operation, one of whose operands changes nothing in these bits.
Term extractFromOneSide(Graph& graph, const Node& node) {
  const Node inner = graph[node.operands[0]];
  if (inner.kind != Kind::And && inner.kind != Kind::Or && inner.kind != Kind::Xor) return kNoTerm;
  const std::uint64_t field = ir::lowMask(node.width) << node.payload;
  for (const auto& [kept, other] : {std::pair(0U, 1U), std::pair(1U, 0U)}) {
    const Term term = inner.operands.at(other);
    const std::uint64_t changed =
        inner.kind == Kind::And ? ~graph.valueOf(term).value_or(0) : graph.facts(term).ones;
    if ((changed & field) == 0) {
      return graph.extract(inner.operands.at(kept), lowBitOf(node), node.width);
    }
  }
  return kNoTerm;
}

/// One bit of a bitwise operation, or the lowest of a sum, where one operand is a constant or a
/// choice of constants. As an atom of its own, it would hide how it depends on the other's bit.
Term extractBitBesideConstants(Graph& graph, const Node& node) {
  const Node inner = graph[node.operands[0]];
  const Kind kind = inner.kind == Kind::Add && node.payload == 0 ? Kind::Xor : inner.kind;
  if (node.width != 1 || (kind != Kind::And && kind != Kind::Or && kind != Kind::Xor))
    return kNoTerm;
  const auto [left, right, unused] = inner.operands;
  const std::uint32_t constants = bitOf(Kind::Const);
  if (!hasOnlyLeaves(graph, left, constants) && !hasOnlyLeaves(graph, right, constants)) {
    return kNoTerm;
  }
  const Term first = graph.extract(left, lowBitOf(node), 1);
  return graph.binary(kind, first, graph.extract(right, lowBitOf(node), 1));
}

/// A choice between packed words. Small fields are left, as each would bring new atoms.
Term extractFromPackedChoice(Graph& graph, const Node& node) {
  const bool packed = !hasOnlyLeaves(graph, node.operands[0], ~bitOf(Kind::Concat));
  return packed && node.width >= 8 ? pushIntoBranches(graph, node) : kNoTerm;
}

Term concatWithZeros(Graph& graph, const Node& node) {
  return graph.isZero(node.operands[1]) ? graph.resize(node.operands[0], node.width) : kNoTerm;
}

Term concatNeighbours(Graph& graph, const Node& node) {
  const Node low = graph[node.operands[0]];
  const Node high = graph[node.operands[1]];
  if (low.kind != Kind::Extract || high.kind != Kind::Extract ||
      low.operands[0] != high.operands[0] || low.payload + low.width != high.payload) {
    return kNoTerm;
  }
  return graph.extract(low.operands[0], lowBitOf(low), node.width);
}

Term concatChoicesOfHalves(Graph& graph, const Node& node) {
  const auto [low, high, unused] = node.operands;
  const std::uint32_t halves = bitOf(Kind::Const) | bitOf(Kind::Extract);
  if (graph.facts(low).support != graph.facts(high).support || !hasOnlyLeaves(graph, low, halves) ||
      !hasOnlyLeaves(graph, high, halves)) {
    return kNoTerm;
  }
  return pushIntoBranches(graph, node);
}

Term compareNonNegative(Graph& graph, const Node& node) {
  const auto [left, right, unused] = node.operands;
  const std::uint64_t sign = ir::signBit(graph.width(left));
  if (graph.facts(left).upper >= sign || graph.facts(right).upper >= sign) return kNoTerm;
  return graph.binary(Kind::ULt, left, right);
}

Term compareOutsideRange(Graph& graph, const Node& node) {
  const Facts facts = graph.facts(node.operands[0]);
  const auto limit = graph.valueOf(node.operands[1]);
  if (!limit) return kNoTerm;
  if (node.kind == Kind::ULt) return facts.upper < *limit ? kTrue : kNoTerm;
  return facts.upper < *limit || (*limit & ~facts.ones) != 0 ? kFalse : kNoTerm;
}

/// The comparison, given that the bits outside `open` are those of `known`.
Term compareBitByBit(Graph& graph, const Node& node, std::uint64_t open, std::uint64_t known) {
  if (open == 0) {
    const Shape shape{1, graph.width(node.operands[0]), 0};
    return compute(node.kind, shape, known, graph[node.operands[1]].payload, 0) != 0 ? kTrue
                                                                                     : kFalse;
  }
  const auto position = static_cast<unsigned>(std::countr_zero(open));
  const std::uint64_t bit = std::uint64_t{1} << position;
  const Term atom = graph.extract(node.operands[0], position, 1);
  const Term ifSet = compareBitByBit(graph, node, open ^ bit, known | bit);
  return graph.choose(atom, ifSet, compareBitByBit(graph, node, open ^ bit, known));
}

/// With its bits as the atoms, diagrams know that a masked index has one value at a time.
Term compareFewBits(Graph& graph, const Node& node) {
  const std::uint64_t ones = graph.facts(node.operands[0]).ones;
  if (!graph.is(node.operands[1], Kind::Const) || std::popcount(ones) > 4) return kNoTerm;
  return compareBitByBit(graph, node, ones, 0);
}

constexpr std::uint32_t kExtensions = bitOf(Kind::ZExt) | bitOf(Kind::SExt);
constexpr std::uint32_t kUnsignedTests = bitOf(Kind::Eq) | bitOf(Kind::ULt);

constexpr auto kShapeRules = std::to_array<ShapeRule>({
    {"extend a condition", kExtensions, extendCondition},
    {"fold a choice of constants", ~std::uint32_t{0}, foldConstantChoice},
    {"shift right by a constant", bitOf(Kind::LShr) | bitOf(Kind::AShr), shiftRightByConstant},
    {"divide by a power of two", bitOf(Kind::UDiv), divideByPowerOfTwo},
    {"divide signed by a power of two", bitOf(Kind::SDiv) | bitOf(Kind::SRem),
     divideSignedByPowerOfTwo},
    {"remainder of a small value", bitOf(Kind::URem), remainderOfSmallValue},
    {"mask by a constant", bitOf(Kind::And), maskByConstant},
    {"join halves", bitOf(Kind::Or), joinHalves},
    {"extend twice", kExtensions, extendTwice},
    {"extend what was truncated", bitOf(Kind::ZExt), extendTruncated},
    {"extract zeros", bitOf(Kind::Extract), extractZeros},
    {"extract from an extract", bitOf(Kind::Extract), extractFromExtract},
    {"extract from an extension", bitOf(Kind::Extract), extractFromExtension},
    {"extract from a concat", bitOf(Kind::Extract), extractFromConcat},
    {"extract from a shift", bitOf(Kind::Extract), extractFromShift},
    {"extract from one side", bitOf(Kind::Extract), extractFromOneSide},
    {"extract a bit beside constants", bitOf(Kind::Extract), extractBitBesideConstants},
    {"extract from a packed choice", bitOf(Kind::Extract), extractFromPackedChoice},
    {"concat with zeros", bitOf(Kind::Concat), concatWithZeros},
    {"concat neighbours", bitOf(Kind::Concat), concatNeighbours},
    {"concat choices of halves", bitOf(Kind::Concat), concatChoicesOfHalves},
    {"compare non-negative values", bitOf(Kind::SLt), compareNonNegative},
    {"compare outside the range", kUnsignedTests, compareOutsideRange},
    {"compare few bits", kUnsignedTests, compareFewBits},
});

} // namespace

std::span<const ShapeRule> shapeRules() {
  return kShapeRules;
}

} // namespace passproof::oracle::prover
