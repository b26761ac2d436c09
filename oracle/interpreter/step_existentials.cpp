#include "passproof/oracle/interpreter/step_existentials.h"

#include "passproof/ir/constants.h"
#include "passproof/oracle/interpreter/faults.h"
#include "passproof/oracle/interpreter/step_cells.h"

namespace passproof::oracle {
namespace {

constexpr std::uint32_t kBoxHeader = 2;

} // namespace

bool wrapExistential(InvocationState& state, const Step& step) {
  if (!hasFuel(state)) return false;
  const Cell* cells = state.cells.data();
  if (state.settings().role == Role::Before &&
      (cells[step.b].bits == 0 || cells[step.b].undefinedBits(32) != 0))
    return trap(state, "an existential made without a table");
  const Cell existential = {state.heap.size() + 1};
  state.heap.push_back(cells[step.b]);
  state.heap.push_back({joinHalves(step.d, step.c)});
  state.heap.insert(state.heap.end(), cells + step.a, cells + step.a + step.c);
  state.cells[step.to] = existential;
  return true;
}

bool unwrapExistential(InvocationState& state, const Step& step) {
  const Cell existential = state.cells[step.a];
  if (!steerBy(state, existential, "use of an undefined existential")) return false;
  const Cell* box = boxOf(state, existential);
  if (box == nullptr) return trap(state, "use of an empty or undefined existential");
  if (highHalf(box[1].bits) != step.c) {
    refuseWrongType();
  }
  copyCells(state, state.cells.data() + step.to, box + kBoxHeader, step.c);
  return true;
}

const Cell* boxOf(const InvocationState& state, Cell existential) {
  const bool exists = existential.bits != 0 && existential.bits < state.heap.size();
  return exists ? &state.heap[existential.bits - 1] : nullptr;
}

Cell hasValue(const InvocationState& state, Cell existential) {
  if (existential.bits == kArbitraryExistential) {
    return {state.settings().choice.valueFor(0) & 1U, existential.doubt};
  }
  return {existential.bits != 0 ? 1U : 0U, existential.doubt};
}

Cell idOfTable(const InvocationState& state, Cell table) {
  const Static* value = state.program.statics().byIndex(lowHalf(table.bits));
  if (value == nullptr) {
    return {table.doubt != 0 ? lowHalf(state.settings().choice.valueFor(0)) : 0, table.doubt};
  }
  const bool isTopLevel = value->is(ir::Op::Table) && value->environment == nullptr;
  const ir::Inst* id = isTopLevel ? value->definition->decoration(ir::Op::SequentialId) : nullptr;
  if (id == nullptr) throw ir::Unsupported("packing a table that has no `seq_id`");
  return {ir::knownBits(*id->operand(0)), table.doubt};
}

Cell tableWithId(const InvocationState& state, const Step& step) {
  const Cell id = state.cells[step.a];
  Statics& statics = state.program.statics();
  const Static* table = statics.tableWithId(*statics.byIndex(step.d), id.bits);
  const std::uint64_t index = table != nullptr ? table->index : 0;
  if (id.doubt == 0) return {index};
  return id.isLoose() ? Cell::unknown(index) : Cell::undefined(index);
}

} // namespace passproof::oracle
