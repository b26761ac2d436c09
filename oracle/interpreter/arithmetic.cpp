#include "passproof/oracle/interpreter/arithmetic.h"

#include "passproof/ir/scalar.h"
#include "passproof/oracle/interpreter/lanes.h"
#include "passproof/oracle/statics/integers.h"

namespace passproof::oracle {

Cell computeScalar(InvocationState& state, ir::Op op, const Type& type, Cell left, Cell right) {
  const auto width = static_cast<std::uint8_t>(type.width);
  const bool compares = op == ir::Op::Eq || op == ir::Op::FEq;
  const Step step = {.action = actionOf(op),
                     .width = width,
                     .resultWidth = compares ? std::uint8_t{1} : width,
                     .flags = isIntegerOp(op) ? ir::Flags{0} : ir::kVulkanFloat,
                     .a = 0,
                     .b = 1};
  const std::array cells = {left, right};
  return Lane(step, cells.data(), state.next, state.settings(), state.observation()).evaluate();
}

Interval intervalOf(const Observation& observation, Cell cell, unsigned width) {
  if (cell.isUnknown()) return {};
  return cell.hasInterval() ? observation.intervals[cell.interval()]
                            : Interval::point(ir::floatFromBits(cell.bits, width));
}

Cell floatWithin(InvocationState& state, std::uint64_t bits, Interval range) {
  if (state.settings().nearestFloats || range.isPoint()) return {bits};
  if (!range.isBounded()) return Cell::unknown(bits);
  std::vector<Interval>& intervals = state.observation().intervals;
  intervals.push_back(range);
  return Cell::within(bits, lowHalf(intervals.size() - 1));
}

Cell arbitraryScalar(const InvocationState& state, unsigned width) {
  return Cell::undefined(state.settings().choice.valueFor(joinHalves(state.next, state.number)) &
                         ir::lowMask(width));
}

} // namespace passproof::oracle
