#include "passproof/oracle/prover/terms/functions.h"

#include <bit>

#include "passproof/oracle/interpreter/lanes.h"

namespace passproof::oracle::prover {

Function Function::fromPayload(std::uint64_t payload) {
  return std::bit_cast<Function>(payload);
}

Node Function::node(unsigned width, std::array<Term, 3> operands) const {
  return {Kind::Apply, static_cast<std::uint8_t>(width), operands,
          std::bit_cast<std::uint64_t>(*this)};
}

std::uint64_t Function::evaluate(Shape shape, std::uint64_t a, std::uint64_t b,
                                 std::uint64_t c) const {
  if (role == Role::Relaxed || role == Role::Volatile || role == Role::Collective) return a;
  if (role == Role::Record || role == Role::Unknown) {
    const std::uint64_t hash = mix(mix(mix(mix(mix(0, a), port), b), c), 0);
    if (role == Role::Record) return hash;
    // Like a colour, so that the arithmetic that follows tells one from another.
    if (op == ir::Op::FloatType) {
      return ir::floatToBits(static_cast<double>(hash % 1024) / 1024, shape.width);
    }
    return (hash % 2 == 0 ? hash >> 61U : hash >> 1U) & ir::lowMask(shape.width);
  }
  const unsigned resultWidth = role == Role::Float   ? shape.width
                               : role == Role::Traps ? detail
                                                     : shape.operandWidth;
  const oracle::Step step{.action = actionOf(op),
                          .width = static_cast<std::uint8_t>(shape.operandWidth),
                          .resultWidth = static_cast<std::uint8_t>(resultWidth),
                          .a = 0,
                          .b = 1,
                          .c = 2,
                          .d = detail};
  const std::array<Cell, 3> cells = {Cell{a}, Cell{b}, Cell{c}};
  const RunSettings settings{.nearestFloats = true};
  Observation unused;
  Lane lane(step, cells.data(), 0, settings, unused);
  const Cell result = lane.evaluate();
  if (role == Role::Traps) return lane.trap() != nullptr ? 1 : 0;
  if (role == Role::Undefined) return result.doubt != 0 && !result.isAnyNan() ? 1 : 0;
  if (result.isAnyNan()) return ir::lowMask(resultWidth - 1);
  return result.doubt == 0 ? result.bits : 0;
}

} // namespace passproof::oracle::prover
