#include "passproof/oracle/prover/symbolic/relaxed.h"

#include "passproof/oracle/prover/terms/functions.h"

namespace passproof::oracle::prover {
namespace {

Function copyOf(Number number) {
  return {.role = Function::Role::Relaxed,
          .op = number == Number::Float ? ir::Op::FloatType : ir::Op::IntType};
}

bool isReduced(const Node& node, Number number) {
  if (node.kind == Kind::Const) {
    if (number == Number::Integer) return node.payload <= INT16_MAX;
    const double value = ir::floatFromBits(node.payload, node.width);
    const std::uint64_t half = ir::floatToBits(value, 16);
    const std::uint64_t exponent = half >> 10U & 31U;
    return node.payload == 0 ||
           (exponent != 0 && exponent != 31 && ir::floatFromBits(half, 16) == value);
  }
  if (node.kind != Kind::Apply) return false;
  const Function function = Function::fromPayload(node.payload);
  if (function.role == Function::Role::Relaxed) {
    return (function.op == ir::Op::FloatType) == (number == Number::Float);
  }
  return number == Number::Float && function.role == Function::Role::Float &&
         (function.flags & ir::Relaxed) != 0 &&
         ir::info(function.op).typing != ir::Typing::FloatToInt;
}

} // namespace

Term relaxedCopy(Graph& graph, Number number, Term value) {
  return graph.mapLeaves(value, [&](Term leaf) {
    const bool isKept = graph.width(leaf) <= 16 || isReduced(graph[leaf], number);
    return isKept ? leaf : copyOf(number).apply(graph, graph.width(leaf), {leaf});
  });
}

Term beforeRelaxedCopy(Graph& graph, Number number, Term operand) {
  if (operand == kNoTerm || (graph.facts(operand).leafKinds & bitOf(Kind::Apply)) == 0)
    return operand;
  return graph.mapLeaves(operand, [&](Term leaf) {
    const Node& node = graph[leaf];
    return node == copyOf(number).node(node.width, node.operands) ? node.operands[0] : leaf;
  });
}

Value movedBy(Graph& graph, Term path, const ir::Inst& inst, const Type& type, Value value) {
  if (!inst.has(ir::Relaxed)) return value;
  std::size_t index = 0;
  for (const Leaf& leaf : naturalLeaves(type)) {
    Scalar& scalar = value[index++];
    if (leaf.type->width <= 16) continue;
    scalar = narrowed(graph, path, scalar);
    const Number number = leaf.type->is(ir::Op::FloatType) ? Number::Float : Number::Integer;
    scalar.bits = relaxedCopy(graph, number, scalar.bits);
  }
  return value;
}

} // namespace passproof::oracle::prover
