#include "passproof/oracle/interpreter/step_cells.h"

namespace passproof::oracle {

void repeatCells(InvocationState& state, const Step& step) {
  Cell* cells = state.cells.data();
  for (std::size_t index = 0; index < step.d; ++index) {
    copyCells(state, cells + step.to + index * step.c, cells + step.a, step.c);
  }
}

void undefineCells(InvocationState& state, const Step& step) {
  const std::uint64_t mask = ir::lowMask(step.width);
  for (std::uint32_t index = 0; index < step.c; ++index) {
    const std::uint64_t bits =
        state.settings().choice.valueFor(joinHalves(step.d, step.b + index)) & mask;
    state.cells[step.to + index] = Cell::undefined(step.a != 0 ? kArbitraryExistential : bits);
  }
  state.fuel.spend(step.c / 4);
}

void probeCells(InvocationState& state, const Step& step) {
  state.observation().reached[step.a] |= step.d != 0 && state.cells[step.to].bits != 0 ? 2U : 1U;
  std::uint64_t hash = 0;
  for (const Cell cell : std::span(state.cells).subspan(step.to, step.c))
    hash = Choice::scramble(hash + cell.bits + 1);
  state.observation().probed[step.a] += hash;
  constexpr std::size_t kLongestTrace = 1U << 20U;
  std::vector<ProbedValue>& trace = state.observation().trace;
  if (state.settings().tracesProbes && trace.size() < kLongestTrace)
    trace.push_back({step.a, hash});
  if (state.settings().spoiled != step.a || step.d == 0) return;
  Statics& statics = state.program.statics();
  const unsigned way = state.settings().spoilage;
  Cell* cell = &state.cells[step.to];
  for (const Leaf& leaf : naturalLeaves(statics.shapeOf(*statics.byIndex(step.d)))) {
    const unsigned width = leaf.type->width;
    if (leaf.type->is(ir::Op::FloatType)) {
      const double value = ir::floatFromBits(cell->bits, width);
      *cell = {ir::floatToBits(way == 0 ? 1.5 * value + 0.25 : -2 * value - 8, width)};
    } else {
      *cell = {(way == 0 ? cell->bits + 1 : ~cell->bits) & ir::lowMask(width)};
    }
    ++cell;
  }
}

void chooseCells(InvocationState& state, const Step& step) {
  const Cell condition = state.cells[step.a];
  copyCells(state, state.cells.data() + step.to,
            &state.cells[condition.bits != 0 ? step.b : step.c], step.d);
  if (condition.doubt == 0) return;
  for (std::uint32_t index = 0; index < step.d; ++index) {
    Cell& result = state.cells[step.to + index];
    if (condition.isLoose()) {
      const bool isMoot = state.cells[step.b + index] == state.cells[step.c + index];
      if (!isMoot) result = Cell::unknown(result.bits);
    } else if (result.isLoose() && state.settings().role == Role::After) {
      state.observation().dependsOnChoice = true;
    } else {
      result = Cell::undefined(result.bits);
    }
  }
}

} // namespace passproof::oracle
