// The interpreter's inner loop.

#include "passproof/oracle/interpreter/steps.h"

#include "passproof/oracle/interpreter/faults.h"
#include "passproof/oracle/interpreter/lanes.h"
#include "passproof/oracle/interpreter/step_cells.h"
#include "passproof/oracle/interpreter/step_control.h"
#include "passproof/oracle/interpreter/step_existentials.h"
#include "passproof/oracle/interpreter/step_memory.h"
#include "passproof/oracle/interpreter/step_outside.h"
#include "passproof/oracle/statics/integers.h"

// An action without a case stops the build, whatever it does with other warnings.
#pragma GCC diagnostic error "-Wswitch"

namespace passproof::oracle {
namespace {

using ir::Op;

/// Takes the common case, an integer operation without doubt or trap, and leaves the rest to
/// `Lane`.
template <Op op> [[gnu::always_inline]] inline bool tryLane(const Step& step, Cell* cells) {
  if constexpr (isIntegerOp(op)) {
    constexpr unsigned kArity = ir::info(op).minOperands;
    const Cell a = cells[step.a];
    const Cell b = kArity > 1 ? cells[step.b] : Cell{};
    const Cell c = kArity > 2 ? cells[step.c] : Cell{};
    const Cell d = kArity > 3 ? cells[step.d] : Cell{};
    const IntegerOperands in = {step.width, a.bits, b.bits, c.bits, d.bits};
    const ir::Flags flags = ir::has(op, ir::MayWrap) ? step.flags : 0;
    if ((a.doubt | b.doubt | c.doubt | d.doubt) != 0) return false;
    if (integerTrap(op, flags, in) != nullptr || givesUndefined(op, in)) return false;
    if ((op == Op::SRem || op == Op::SMod) && (in.signedA() | in.signedB()) < 0) return false;
    cells[step.to] = {integerResult(op, in) & ~std::uint64_t{0} >> (64U - step.resultWidth)};
    return true;
  }
  return false;
}

bool evaluateLane(InvocationState& state, const Step& step) {
  Lane lane(step, state.cells.data(), step.to, state.settings(), state.observation());
  state.cells[step.to] = lane.evaluate();
  return lane.trap() == nullptr || trap(state, lane.trap());
}

/// The steps and the cells, kept at hand. Translating more code moves both.
struct Lists {
  explicit Lists(InvocationState& state)
      : steps(state.code.steps.data()), cells(state.cells.data()) {}

  const Step* steps;
  Cell* cells;
};

/// Returns whether the invocation goes on.
[[gnu::always_inline]] inline bool perform(InvocationState& state, Lists& lists) {
  const Step& step = lists.steps[state.next++];
  Cell* cells = lists.cells;
  switch (step.action) {
#define OP(name, text, min, max, typing, traits)                                                   \
  case actionOf(Op::name): return tryLane<Op::name>(step, cells) || evaluateLane(state, step);
#include "passproof/ir/opcodes.def"
#undef OP
  case Action::Move: cells[step.to] = cells[step.a]; return true;
  case Action::MoveTwo:
    cells[step.to] = cells[step.a];
    cells[step.b] = cells[step.c];
    return true;
  case Action::Copy: copyCells(state, cells + step.to, cells + step.a, step.c); return true;
  case Action::Repeat: repeatCells(state, step); return true;
  case Action::Undefine: undefineCells(state, step); return true;
  case Action::Choose:
    if (cells[step.a].doubt != 0 || step.d != 1) {
      chooseCells(state, step);
    } else {
      cells[step.to] = cells[cells[step.a].bits != 0 ? step.b : step.c];
    }
    return true;
  case Action::RelaxInteger:
  case Action::RelaxFloat: return evaluateLane(state, step);
  case Action::Fetch: cells[step.to] = fetchScalar(cells + step.a, step.b, step.width); return true;
  case Action::Deposit:
    depositScalar(cells + step.to, step.b, step.width, cells[step.a],
                  state.observation().intervals);
    return true;
  case Action::Offset:
    cells[step.to] = {cells[step.a].bits + step.b, cells[step.a].doubt};
    return true;
  case Action::Index:
  case Action::IndexUnsized:
  case Action::IndexBuffer: return indexPointer(state, step);
  case Action::Length: cells[step.to] = {highHalf(cells[step.a].bits)}; return true;
  case Action::BufferLength:
  case Action::Read:
  case Action::Write: return accessBuffer(state, step);
  case Action::Load:
  case Action::Store:
  case Action::Unbox: return accessLocal(state, step);
  case Action::LoadShared:
  case Action::StoreShared:
  case Action::FillShared: return accessWorkgroup(state, step);
  case Action::Probe: probeCells(state, step); return true;
  case Action::Wrap: return wrapExistential(state, step);
  case Action::Unwrap: return unwrapExistential(state, step);
  case Action::HasValue: cells[step.to] = hasValue(state, cells[step.a]); return true;
  case Action::IdOfTable: cells[step.to] = idOfTable(state, cells[step.a]); return true;
  case Action::TableWithId: cells[step.to] = tableWithId(state, step); return true;
  case Action::Named: return performNamed(state, step);
  case Action::Discard:
    state.isDiscarded = true;
    return step.a != 0 || pauseAt(state, Pause::Finished);
  case Action::Jump: state.next = step.to; return true;
  case Action::Branch: {
    const std::uint32_t target = cells[step.a].bits != 0 ? step.to : step.b;
    if (cells[step.a].doubt != 0) return goTo(state, cells[step.a], target);
    state.next = target;
    return true;
  }
  case Action::Switch: return switchOn(state, step);
  case Action::EnterLoop: state.trips[step.a] = 0; return true;
  case Action::Iterate: return iterate(state, step);
  case Action::Dispatch:
  case Action::Call: {
    const bool goesOn =
        step.action == Action::Call ? enterCall(state, step) : dispatch(state, step);
    lists = Lists(state);
    return goesOn;
  }
  case Action::Return: finishCall(state, step); return true;
  case Action::Trap: return trap(state, static_cast<TrapCause>(step.a));
  case Action::Refuse: refuse(state, step);
  case Action::Halt: return pauseAt(state, Pause::Finished);
  }
  __builtin_unreachable();
}

} // namespace

void runSteps(InvocationState& state) {
  Lists lists(state);
  do {
    ++state.fuel.steps;
  } while (perform(state, lists));
}

} // namespace passproof::oracle
