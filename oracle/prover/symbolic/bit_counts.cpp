#include "passproof/oracle/prover/symbolic/bit_counts.h"

#include <utility>

namespace passproof::oracle::prover {
namespace {

using ir::Op;

/// Groups of `size` set bits and `size` clear ones in turn, from the bottom.
constexpr std::uint64_t stripes(unsigned size) {
  return ~std::uint64_t{0} / ((std::uint64_t{1} << size) + 1);
}

/// Adds or swaps neighbouring groups of bits, from single ones to halves.
Term combineGroups(Graph& graph, Term word, bool swaps) {
  for (unsigned size = 1; size < 32; size *= 2) {
    const Term low = graph.binaryWith(Kind::And, word, stripes(size));
    const Term high =
        graph.binaryWith(Kind::And, graph.binaryWith(Kind::LShr, word, size), stripes(size));
    word = swaps ? graph.binary(Kind::Or, graph.binaryWith(Kind::Shl, low, size), high)
                 : graph.binary(Kind::Add, low, high);
  }
  return word;
}

Term withoutSignBits(Graph& graph, Term value) {
  return graph.binary(Kind::Xor, value,
                      graph.binaryWith(Kind::AShr, value, graph.width(value) - 1));
}

Term countInWord(Graph& graph, Op op, Term word) {
  if (op == Op::PopCount || op == Op::BitReverse)
    return combineGroups(graph, word, op == Op::BitReverse);
  if (op == Op::FindLsb) word = graph.binary(Kind::And, word, graph.negate(word));
  if (op == Op::FindSMsb) word = withoutSignBits(graph, word);
  for (unsigned size = 1; size < 32; size *= 2) {
    word = graph.binary(Kind::Or, word, graph.binaryWith(Kind::LShr, word, size));
  }
  return graph.binaryWith(Kind::Add, combineGroups(graph, word, false), ~std::uint64_t{0});
}

Term countInTwoWords(Graph& graph, Op op, Term value) {
  if (op == Op::FindSMsb)
    return countInTwoWords(graph, Op::FindUMsb, withoutSignBits(graph, value));
  const Term low = countInWord(graph, op, graph.extract(value, 0, 32));
  const Term high = countInWord(graph, op, graph.extract(value, 32, 32));
  if (op == Op::PopCount) return graph.resize(graph.binary(Kind::Add, low, high), 64);
  if (op == Op::BitReverse) return graph.concat(high, low);
  // "No such bit" is all ones, which stays so, and loses both comparisons.
  const bool lowest = op == Op::FindLsb;
  const Term found = extremeOf(graph, lowest ? Kind::ULt : Kind::SLt, lowest, low,
                               graph.binaryWith(Kind::Or, high, 32));
  return graph.resize(found, 64, Kind::SExt);
}

} // namespace

Term extremeOf(Graph& graph, Kind less, bool least, Term a, Term b) {
  const auto rank = [&](Term term) { return std::pair(graph.is(term, Kind::Const), term); };
  if (rank(b) < rank(a)) std::swap(a, b);
  return graph.choose(graph.binary(less, a, b), least ? a : b, least ? b : a);
}

Term countBits(Graph& graph, Op op, Term value) {
  const unsigned width = graph.width(value);
  if (width == 64) return countInTwoWords(graph, op, value);
  const Term word = graph.resize(value, 32, op == Op::FindSMsb ? Kind::SExt : Kind::ZExt);
  return graph.extract(countInWord(graph, op, word), op == Op::BitReverse ? 32 - width : 0, width);
}

} // namespace passproof::oracle::prover
