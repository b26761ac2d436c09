#include "passproof/oracle/interpreter/step_workgroup.h"

#include <algorithm>

#include "passproof/oracle/interpreter/faults.h"
#include "passproof/oracle/interpreter/step_cells.h"

namespace passproof::oracle {
namespace {

Cell* workgroupCells(InvocationState& state, CellRange range) {
  if (!state.shared.workgroup.holds(range)) refuseWrongType();
  return state.shared.workgroup.at(range.at);
}

void transfer(InvocationState& state, const Step& step, Cell* to, const Cell* from) {
  state.fuel.steps -= 1 + step.d;
  if (step.c == 1) {
    *to = *from;
  } else {
    std::copy_n(from, step.c, to);
  }
}

} // namespace

bool accessWorkgroup(InvocationState& state, const Step& step) {
  Cell* cells = state.cells.data();
  const Cell pointer = cells[step.a];
  if (pointer.doubt != 0) return trap(state, kBadAccess);
  Cell* shared = workgroupCells(state, {lowHalf(pointer.bits), step.c});
  if (step.action == Action::StoreShared) {
    copyCells(state, shared, cells + step.b, step.c);
  } else {
    copyCells(state, cells + step.to, shared, step.c);
  }
  return true;
}

void refreshCells(InvocationState& state, const Step& step) {
  transfer(state, step, state.cells.data() + step.to, workgroupCells(state, {step.to, step.c}));
}

void publishCells(InvocationState& state, const Step& step) {
  transfer(state, step, workgroupCells(state, {step.to, step.c}), state.cells.data() + step.to);
}

void fillWorkgroup(InvocationState& state) {
  --state.fuel.steps;
  state.shared.workgroup.fillOnce(state.code.workgroup, state.cells.data());
}

} // namespace passproof::oracle
