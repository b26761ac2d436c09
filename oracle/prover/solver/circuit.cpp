#include "passproof/oracle/prover/solver/circuit.h"

#include <algorithm>
#include <bit>
#include <optional>
#include <unordered_map>
#include <unordered_set>

namespace passproof::oracle::prover {
namespace {

double rowsOfProduct(std::optional<std::uint64_t> factor, unsigned width) {
  if (!factor) return width / 2.0;
  const bool isNegatedShift = std::has_single_bit((0 - *factor) & ir::lowMask(width));
  return isNegatedShift ? 1 : std::popcount(*factor) / 2.0;
}

/// The size of one operation, for each bit of its operands.
double rowsOf(const Graph& graph, const Node& node, bool abstract) {
  const auto constant = graph.valueOf(node.operands[1]);
  const double width = node.width;
  switch (node.kind) {
  case Kind::Mul: return abstract ? 1 : rowsOfProduct(constant, node.width);
  case Kind::UMulHigh:
  case Kind::SMulHigh: return abstract ? 1 : 2 * width;
  case Kind::UDiv:
  case Kind::SDiv:
  case Kind::URem:
  case Kind::SRem: return abstract ? 1 : width;
  case Kind::Shl:
  case Kind::LShr:
  case Kind::AShr: return abstract || constant ? 1 : 2;
  case Kind::Extract:
  case Kind::ZExt:
  case Kind::SExt:
  case Kind::Concat: return 0;
  default: return 1;
  }
}

bool isAssociative(Kind kind, bool abstract) {
  return kind == Kind::Add || kind == Kind::And || kind == Kind::Or || kind == Kind::Xor ||
         (kind == Kind::Mul && !abstract);
}

} // namespace

// Z3 flattens a chain of one associative operation, and builds it anew for each link that something
// else uses. So a running sum costs the square of its length, and repeated squaring doubles.
double circuitSize(const Graph& graph, std::span<const Term> terms, bool abstract) {
  std::unordered_map<Term, double> rowsOfChain;
  std::unordered_set<Term> built;
  std::unordered_set<Term> folded = {kNoTerm};
  double size = 0;
  double earlierTerms = 0;
  for (const Term term : terms) {
    const Node& node = graph[term];
    const auto isFolded = [&](Term operand) { return folded.contains(operand); };
    if (node.kind == Kind::Const ||
        (!abstract && node.kind > Kind::Apply && std::ranges::all_of(node.operands, isFolded))) {
      folded.insert(term);
      continue;
    }
    double rows = rowsOf(graph, node, abstract);
    for (const Term operand : node.operands) {
      const auto chain = rowsOfChain.find(operand);
      if (chain == rowsOfChain.end()) continue;
      if (graph.is(operand, node.kind)) {
        rows += chain->second;
      } else if (built.insert(operand).second) {
        size += chain->second * graph.width(operand);
      }
    }
    ++earlierTerms;
    if (isAssociative(node.kind, abstract)) {
      // Except in a product, an operand that repeats is merged.
      rowsOfChain[term] = node.kind == Kind::Mul ? rows : std::min(rows, earlierTerms);
    } else {
      size += rows * std::max<unsigned>(node.width, graph.width(node.operands[0]));
    }
  }
  return size;
}

} // namespace passproof::oracle::prover
