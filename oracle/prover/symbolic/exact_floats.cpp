#include "passproof/oracle/prover/symbolic/exact_floats.h"

#include <cmath>

#include "passproof/oracle/interpreter/lanes.h"

namespace passproof::oracle::prover {
namespace {

using ir::Op;

/// The operand of `term`, if that is this strict operation; else `kNoTerm`.
Term operandOfStrict(const Graph& graph, Op op, Term term) {
  const Node& node = graph[term];
  return node == Function{.op = op}.node(node.width, node.operands) ? node.operands[0] : kNoTerm;
}

/// Only a power of two has one. It must be normal, as some devices flush what is not.
Term exactReciprocal(Graph& graph, Term divisor) {
  constexpr int kMaxHalfExponent = 14;
  const unsigned width = graph.width(divisor);
  const double value = ir::floatFromBits(graph.valueOf(divisor).value_or(0), width);
  int exponent = 0;
  if (std::abs(std::frexp(value, &exponent)) != 0.5 || std::abs(exponent - 1) > kMaxHalfExponent) {
    return kNoTerm;
  }
  return graph.constant(width, ir::floatToBits(1 / value, width));
}

} // namespace

std::optional<StrictOperation> respelled(Graph& graph, const StrictOperation& operation) {
  const auto [x, y, z] = operation.operands;
  const unsigned width = graph.width(x);
  const auto number = [&](double value) {
    return graph.constant(width, ir::floatToBits(value, width));
  };
  const auto negated = [&](Term term) { return operandOfStrict(graph, Op::FNeg, term); };
  const auto as = [](Op op, Term first, Term second = kNoTerm) {
    return StrictOperation{op, {first, second, kNoTerm}};
  };
  switch (operation.op) {
  case Op::FAdd:
    if (x == y) return as(Op::FMul, x, number(2));
    if (negated(y) != kNoTerm) return as(Op::FSub, x, negated(y));
    if (negated(x) != kNoTerm) return as(Op::FSub, y, negated(x));
    break;
  case Op::FSub:
    if (x == number(-0.0)) return as(Op::FNeg, y);
    if (negated(y) != kNoTerm) return as(Op::FAdd, x, negated(y));
    if (const auto bits = graph.valueOf(y)) {
      return as(Op::FAdd, x, graph.constant(width, *bits ^ ir::signBit(width)));
    }
    break;
  case Op::FMul:
    if (x == number(-1) || y == number(-1)) return as(Op::FNeg, x == number(-1) ? y : x);
    break;
  case Op::FDiv:
    if (const Term factor = exactReciprocal(graph, y)) return as(Op::FMul, x, factor);
    break;
  case Op::Fma:
    if (z == number(-0.0)) return as(Op::FMul, x, y);
    if (x == number(1) || y == number(1)) return as(Op::FAdd, x == number(1) ? y : x, z);
    break;
  case Op::FAbs:
    for (const Op inner : {Op::FNeg, Op::FAbs}) {
      if (const Term source = operandOfStrict(graph, inner, x)) return as(Op::FAbs, source);
    }
    break;
  case Op::Floor:
  case Op::Ceil:
  case Op::Trunc:
  case Op::RoundEven:
    for (const Op inner : {Op::Floor, Op::Ceil, Op::Trunc, Op::RoundEven}) {
      if (const Term source = operandOfStrict(graph, inner, x)) return as(inner, source);
    }
    break;
  default: break;
  }
  return std::nullopt;
}

bool foldsExactly(const Graph& graph, const Function& function, unsigned width,
                  const std::array<Term, 3>& operands) {
  const oracle::Step step{.action = actionOf(function.op),
                          .width = static_cast<std::uint8_t>(graph.width(operands[0])),
                          .resultWidth = static_cast<std::uint8_t>(width),
                          .flags = static_cast<ir::Flags>(function.flags & ~ir::Reassociate),
                          .a = 0,
                          .b = 1,
                          .c = 2,
                          .d = function.detail};
  const auto [x, y, z] = operands;
  const std::array cells = {Cell{graph[x].payload}, Cell{graph[y].payload}, Cell{graph[z].payload}};
  const RunSettings settings;
  Observation seen;
  const Cell result = Lane(step, cells.data(), 0, settings, seen).evaluate();
  return result.hasInterval() ? seen.intervals[result.interval()].isPoint() : !result.isLoose();
}

} // namespace passproof::oracle::prover
