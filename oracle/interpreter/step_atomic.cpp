#include "passproof/oracle/interpreter/step_atomic.h"

#include <optional>

#include "passproof/oracle/interpreter/effects.h"
#include "passproof/oracle/interpreter/lanes.h"
#include "passproof/oracle/statics/integers.h"

namespace passproof::oracle {
namespace {

using ir::Op;

std::optional<Op> updateNamed(std::string_view word) {
  for (const Op op : {Op::Add, Op::Sub, Op::SMin, Op::UMin, Op::SMax, Op::UMax, Op::And, Op::Or,
                      Op::Xor, Op::FAdd, Op::FMin, Op::FMax}) {
    if (ir::info(op).text == word) return op;
  }
  return std::nullopt;
}

/// `op` of the old value and an argument.
Cell combine(InvocationState& state, const NamedStep& named, Op op, const TypedCells& argument,
             std::uint32_t source) {
  const auto width = static_cast<std::uint8_t>(named.result.type->width);
  const Step update = {.action = actionOf(op),
                       .width = width,
                       .resultWidth = op == Op::Eq ? std::uint8_t{1} : width,
                       .flags = isIntegerOp(op) ? ir::Flags{0} : ir::kVulkanFloat,
                       .a = named.result.at,
                       .b = argument.at};
  return Lane(update, state.cells.data(), source, state.settings(), state.observation()).evaluate();
}

/// Nothing if the atomic is not one that a replay knows.
std::optional<Cell> valueToStore(InvocationState& state, const NamedStep& named, std::uint32_t to) {
  const std::span<const TypedCells> arguments = std::span(named.operands).subspan(1);
  const std::optional<Op> op = updateNamed(named.word);
  if (arguments.size() == 1 && op && isIntegerOp(*op) == named.result.type->is(Op::IntType)) {
    return combine(state, named, *op, arguments[0], to);
  }
  if (arguments.size() == 1 && (named.word == "store" || named.word == "exchange")) {
    return state.cells[arguments[0].at];
  }
  if (arguments.size() != 2 || named.word != "compare") return std::nullopt;
  const Cell isEqual = combine(state, named, Op::Eq, arguments[1], to);
  const Cell chosen = state.cells[isEqual.bits != 0 ? arguments[0].at : named.result.at];
  return isEqual.doubt != 0 ? Cell::unknown(chosen.bits) : chosen;
}

} // namespace

void performAtomic(InvocationState& state, const NamedStep& named, std::uint32_t to) {
  Cell& old = state.cells[named.result.at];
  Cell& fresh = state.cells[to];
  const Type& type = *named.result.type;
  if (state.isDiscarded) {
    fresh = old;
    old = Cell::undefined(state.settings().choice.valueFor(named.result.at) &
                          ir::lowMask(type.width));
    return;
  }
  // A compiler may delete an unused load, so one cannot be a fault by itself.
  if (named.word == "load") return;
  recordAtomic(state, named);
  ++state.meetings;
  const Others& others = state.shared.others;
  if (others.seed != 0) old = leftByOthers(type, others.hashAt(state.meetings));
  if (const std::optional<Cell> value = valueToStore(state, named, to)) {
    fresh = *value;
  } else {
    fresh = old = Cell::unknown(old.bits);
  }
  if (state.settings().nearestFloats && fresh.isLoose()) fresh.doubt = 0;
}

} // namespace passproof::oracle
