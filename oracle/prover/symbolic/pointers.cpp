#include "passproof/oracle/prover/symbolic/pointers.h"

#include <span>
#include <utility>

namespace passproof::oracle::prover {

Value pointerTo(Boxes& boxes, std::vector<Target> targets, Term outside) {
  return {{kFalse, outside, kFalse, boxes.add({.targets = std::move(targets)})}};
}

Value pointerToPort(Graph& graph, Boxes& boxes, std::uint32_t port) {
  const Term zero = graph.zero(32);
  const Location start{.inBuffer = true, .object = port, .word = zero, .byte = zero};
  return pointerTo(boxes, {{kTrue, start}}, kFalse);
}

const Location& locationOf(const Boxes& boxes, const Value& pointer) {
  return boxes[pointer[0]].targets[0].location;
}

Location advance(Graph& graph, Location location, Term index, std::uint32_t stride) {
  // Whole words are kept apart, so that an aligned access needs no division.
  Term& part = stride % 4 == 0 ? location.word : location.byte;
  const std::uint32_t step = stride % 4 == 0 ? stride / 4 : stride;
  part = graph.binary(Kind::Add, part, graph.binaryWith(Kind::Mul, index, step));
  return location;
}

Location advance(Graph& graph, const Location& location, std::uint32_t bytes) {
  return advance(graph, location, graph.constant(32, 1), bytes);
}

Value gather(Boxes& boxes, const std::vector<Target>& targets,
             const std::function<Value(const Target&)>& read) {
  Value result = read(targets[0]);
  for (const Target& target : std::span(targets).subspan(1)) {
    result = boxes.choose(target.guard, read(target), result);
  }
  return result;
}

void scatter(Graph& graph, Boxes& boxes, Value& leaves, std::uint32_t first, Term guard,
             const Value& value) {
  graph.spend(value.size() / 8);
  for (const Scalar& leaf : value) {
    Scalar& cell = leaves.at(first++);
    cell = boxes.choose(guard, leaf, cell);
  }
}

} // namespace passproof::oracle::prover
