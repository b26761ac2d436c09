#include "passproof/oracle/prover/terms/graph.h"

#include <algorithm>
#include <bit>
#include <utility>

#include "passproof/ir/error.h"
#include "passproof/ir/watch.h"
#include "passproof/oracle/prover/terms/give_up.h"
#include "passproof/oracle/prover/terms/rules.h"

namespace passproof::oracle::prover {
namespace {

Node nodeOf(Kind kind, unsigned width, std::array<Term, 3> operands, std::uint64_t payload = 0) {
  return {kind, static_cast<std::uint8_t>(width), operands, payload};
}

std::uint64_t fillBelow(std::uint64_t value) {
  return ir::lowMask(static_cast<unsigned>(std::bit_width(value)));
}

/// The bits that a node can set, given those of its operands.
std::uint64_t possibleOnes(const Graph& graph, const Node& node) {
  const auto [first, second, third] = node.operands;
  const std::uint64_t a = graph.facts(first).ones;
  const std::uint64_t b = graph.facts(second).ones;
  const auto zerosBelow = [](int count) { return ~ir::lowMask(static_cast<unsigned>(count)); };
  switch (node.kind) {
  case Kind::Const: return node.payload;
  case Kind::Add: return (a & b) == 0 ? a | b : zerosBelow(std::countr_zero(a | b));
  case Kind::Mul:
    return std::has_single_bit(b) ? a * b : zerosBelow(std::countr_zero(a) + std::countr_zero(b));
  case Kind::And: return a & b;
  case Kind::Or:
  case Kind::Xor: return a | b;
  case Kind::Extract: return a >> node.payload;
  case Kind::ZExt: return a;
  case Kind::Concat: return a | b << graph.width(first);
  case Kind::Branch:
  case Kind::Select: return b | graph.facts(third).ones;
  default: return ~std::uint64_t{0};
  }
}

/// Above the node's mask if it may wrap.
__uint128_t greatestValue(const Graph& graph, const Node& node) {
  const auto [first, second, third] = node.operands;
  const __uint128_t a = graph.facts(first).upper;
  const __uint128_t b = graph.facts(second).upper;
  const bool byConstant = graph.is(second, Kind::Const) && b != 0;
  switch (node.kind) {
  case Kind::Add: return a + b;
  case Kind::Mul: return a * b;
  case Kind::UMulHigh: return a * b >> node.width;
  case Kind::And: return std::min(a, b);
  case Kind::UDiv: return byConstant ? a / b : UINT64_MAX;
  case Kind::URem: return byConstant ? std::min(a, b - 1) : a;
  case Kind::LShr:
  case Kind::ZExt: return a;
  case Kind::Extract: return a >> node.payload;
  case Kind::Branch:
  case Kind::Select: {
    // The lesser of a value and a limit.
    const Node& test = graph[first];
    const bool isCapped = test.kind == Kind::ULt && test.operands[0] == second;
    const __uint128_t cap = isCapped ? graph.facts(test.operands[1]).upper : b;
    return std::max<__uint128_t>(std::min(b, cap), graph.facts(third).upper);
  }
  default: return UINT64_MAX;
  }
}

} // namespace

Graph::Graph(Style style) : style_(style), nodes_{Node{.kind = Kind::Variable}}, facts_(1) {
  PASSPROOF_ASSERT(constant(1, 0) == kFalse);
  PASSPROOF_ASSERT(constant(1, 1) == kTrue);
  // The two markers of diagrams.cpp.
  verbatim({.kind = Kind::Variable});
  verbatim({.kind = Kind::Variable});
}

void Graph::spend(std::uint64_t steps) {
  ir::Watch::count(steps);
  work_ += steps;
  if (work_ > workLimit_) {
    throw GiveUp(Reason::WorkLimit, "symbolic evaluation passed its limit on work");
  }
}

Facts Graph::deduce(const Node& node) {
  Facts facts;
  facts.ones = possibleOnes(*this, node) & ir::lowMask(node.width);
  facts.upper =
      static_cast<std::uint64_t>(std::min<__uint128_t>(greatestValue(*this, node), facts.ones));
  facts.ones &= fillBelow(facts.upper);
  facts.leafKinds = bitOf(node.kind);
  if (node.kind == Kind::Branch) {
    const auto [atom, ifTrue, ifFalse] = node.operands;
    facts.support = facts_[atom].support | facts_[ifTrue].support | facts_[ifFalse].support;
    facts.leafKinds = facts_[ifTrue].leafKinds | facts_[ifFalse].leafKinds;
  } else if (node.width == 1 && node.kind != Kind::Const && style_ != Style::Plain) {
    facts.support = std::uint64_t{1} << (atomCount_++ % 64);
    facts.leafKinds = bitOf(Kind::Const);
  }
  return facts;
}

Term Graph::verbatim(const Node& node) {
  spend(1);
  facts_.push_back(deduce(node));
  nodes_.push_back(node);
  return size() - 1;
}

Term Graph::intern(const Node& node) {
  Term term = made_.find(node);
  if (term == kNoTerm) {
    term = verbatim(node);
    made_.set(node, term);
  }
  return term;
}

Term Graph::make(Node node) {
  ir::Watch::count();
  auto& [first, second, third] = node.operands;
  if (node.kind <= Kind::Apply) return intern(node);
  if (node.kind == Kind::Branch) return choose(first, second, third);
  const auto rank = [&](Term term) { return std::pair(is(term, Kind::Const), term); };
  if (isCommutative(node.kind) && rank(second) < rank(first)) std::swap(first, second);
  if (node.kind == Kind::Select && (is(first, Kind::Const) || second == third)) {
    return first == kFalse ? third : second;
  }
  if (std::ranges::all_of(node.operands, [&](Term t) { return !t || is(t, Kind::Const); })) {
    const Shape shape{node.width, width(first), static_cast<unsigned>(node.payload)};
    return constant(node.width, compute(node.kind, shape, nodes_[first].payload,
                                        nodes_[second].payload, nodes_[third].payload));
  }
  if (const Term known = made_.find(node)) return known;
  const Term result = simplify(node);
  made_.set(node, result);
  return result;
}

Term Graph::simplify(const Node& node) {
  if (node.kind == Kind::Select || style_ == Style::Plain) return verbatim(node);
  if (width(node.operands[0]) == 1) {
    if (const Term result = logic(node)) return result;
  }
  if (const Term result = rewrite(*this, node)) return result;
  const Term result = verbatim(node);
  if (isZero(result)) return zero(node.width);
  const bool isSum =
      style_ == Style::Polynomial && (node.kind == Kind::Add || node.kind == Kind::Mul);
  return isSum ? sums_.firstEqual(*this, result) : result;
}

/// An operation on conditions, as a choice.
Term Graph::logic(const Node& node) {
  const Term left = node.operands[0];
  const Term right = node.operands[1];
  switch (node.kind) {
  case Kind::And: return both(left, right);
  case Kind::Or: return either(left, right);
  case Kind::Xor: return choose(left, invert(right), right);
  case Kind::Eq: return choose(left, right, invert(right));
  default: return kNoTerm;
  }
}

Term Graph::constant(unsigned width, std::uint64_t value) {
  return intern(nodeOf(Kind::Const, width, {}, value & ir::lowMask(width)));
}

Term Graph::variable(unsigned width, std::uint64_t number) {
  return intern(nodeOf(Kind::Variable, width, {}, number));
}

Term Graph::read(std::uint64_t array, Term index) {
  return intern(nodeOf(Kind::Read, 32, {index}, array));
}

Term Graph::binary(Kind kind, Term left, Term right) {
  PASSPROOF_ASSERT(width(left) == width(right));
  return make(nodeOf(kind, isComparison(kind) ? 1 : width(left), {left, right}));
}

Term Graph::binaryWith(Kind kind, Term left, std::uint64_t right) {
  return binary(kind, left, constant(width(left), right));
}

Term Graph::invert(Term value) {
  if (width(value) == 1) return choose(value, kFalse, kTrue);
  return binaryWith(Kind::Xor, value, ~std::uint64_t{0});
}

Term Graph::extract(Term value, unsigned low, unsigned width) {
  PASSPROOF_ASSERT(width > 0 && low + width <= this->width(value));
  return width == this->width(value) ? value : make(nodeOf(Kind::Extract, width, {value}, low));
}

Term Graph::resize(Term value, unsigned width, Kind extension) {
  if (width <= this->width(value)) return extract(value, 0, width);
  return make(nodeOf(extension, width, {value}));
}

Term Graph::concat(Term low, Term high) {
  PASSPROOF_ASSERT(width(low) + width(high) <= 64);
  return make(nodeOf(Kind::Concat, width(low) + width(high), {low, high}));
}

std::vector<Term> Graph::cone(std::span<const Term> roots) const {
  std::vector<bool> seen(size());
  seen[kNoTerm] = true;
  std::vector<Term> terms;
  const auto visit = [&](Term term) {
    if (!seen[term]) terms.push_back(term);
    seen[term] = true;
  };
  for (const Term root : roots) visit(root);
  // NOLINTNEXTLINE(modernize-loop-convert): the list grows.
  for (std::size_t index = 0; index < terms.size(); ++index) {
    for (const Term operand : nodes_[terms[index]].operands) visit(operand);
  }
  ir::Watch::count(terms.size());
  std::ranges::sort(terms);
  return terms;
}

} // namespace passproof::oracle::prover
