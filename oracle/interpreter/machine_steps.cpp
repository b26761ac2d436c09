// The machine's inner loop.

#include "passproof/oracle/interpreter/lanes.h"
#include "passproof/oracle/interpreter/machine.h"
#include "passproof/oracle/statics/integers.h"

namespace passproof::oracle {
namespace {

using ir::Op;

constexpr unsigned caseOf(Action action) {
  return static_cast<unsigned>(action);
}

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

} // namespace

[[gnu::always_inline]] inline bool Machine::perform(const Step& step, Cell* cells) {
  switch (caseOf(step.action)) {
#define OP(name, text, min, max, typing, traits)                                                   \
  case caseOf(actionOf(Op::name)): return tryLane<Op::name>(step, cells) || evaluateLane(step);
#include "passproof/ir/opcodes.def"
#undef OP
  case caseOf(Action::Move): cells[step.to] = cells[step.a]; return true;
  case caseOf(Action::MoveTwo):
    cells[step.to] = cells[step.a];
    cells[step.b] = cells[step.c];
    return true;
  case caseOf(Action::Copy): copyCells(step.to, cells + step.a, step.c); return true;
  case caseOf(Action::Repeat):
    for (std::uint32_t index = 0; index < step.d; ++index) {
      copyCells(step.to + index * step.c, cells + step.a, step.c);
    }
    return true;
  case caseOf(Action::Undefine): undefine(step); return true;
  case caseOf(Action::Choose):
    if (cells[step.a].doubt != 0 || step.d != 1) {
      choose(step);
    } else {
      cells[step.to] = cells[cells[step.a].bits != 0 ? step.b : step.c];
    }
    return true;
  case caseOf(Action::RelaxInteger):
  case caseOf(Action::RelaxFloat): return evaluateLane(step);
  case caseOf(Action::Fetch):
    cells[step.to] = fetchScalar(cells + step.a, step.b, step.width);
    return true;
  case caseOf(Action::Deposit):
    depositScalar(cells + step.to, step.b, step.width, cells[step.a], observation_->intervals);
    return true;
  case caseOf(Action::Offset):
    cells[step.to] = {cells[step.a].bits + step.b, cells[step.a].doubt};
    return true;
  case caseOf(Action::Index):
  case caseOf(Action::IndexUnsized):
  case caseOf(Action::IndexBuffer): return index(step);
  case caseOf(Action::Length): cells[step.to] = {highHalf(cells[step.a].bits)}; return true;
  case caseOf(Action::BufferLength):
  case caseOf(Action::Read):
  case caseOf(Action::Write): return accessBuffer(step);
  case caseOf(Action::Load):
  case caseOf(Action::Store):
  case caseOf(Action::Unbox): return accessLocal(step);
  case caseOf(Action::Wrap): return wrap(step);
  case caseOf(Action::Unwrap): return unwrap(step);
  case caseOf(Action::HasValue): cells[step.to] = hasValue(cells[step.a]); return true;
  case caseOf(Action::IdOfTable): cells[step.to] = idOfTable(cells[step.a]); return true;
  case caseOf(Action::TableWithId): cells[step.to] = tableWithId(step); return true;
  case caseOf(Action::Named): return performNamed(step);
  case caseOf(Action::Discard): observation_->discarded = true; return step.a != 0;
  case caseOf(Action::Jump): next_ = step.to; return true;
  case caseOf(Action::Branch): {
    const std::uint32_t target = cells[step.a].bits != 0 ? step.to : step.b;
    if (cells[step.a].doubt != 0) return goTo(cells[step.a], target);
    next_ = target;
    return true;
  }
  case caseOf(Action::Switch): return switchOn(step);
  case caseOf(Action::EnterLoop): code_.trips[step.a] = 0; return true;
  case caseOf(Action::Iterate): return iterate(step);
  case caseOf(Action::Dispatch): return dispatch(step);
  case caseOf(Action::Call): return call(step);
  case caseOf(Action::Return): return finishCall(step);
  case caseOf(Action::Trap): return trap(static_cast<TrapCause>(step.a));
  case caseOf(Action::Refuse): refuse(step);
  case caseOf(Action::Halt): return false;
  default: ir::assertionFailed("an action has a meaning", __FILE__, __LINE__);
  }
}

bool Machine::evaluateLane(const Step& step) {
  Lane lane(step, code_.cells.data(), step.to, settings_, *observation_);
  code_.cells[step.to] = lane.evaluate();
  return lane.trap() == nullptr || trap(lane.trap());
}

void Machine::run(const RunSettings& settings, const Others& others, Observation& observation) {
  settings_ = settings;
  others_ = others;
  meetings_ = 0;
  textures_.reset();
  observation_ = &observation;
  for (const Frame frame : stack_) code_.routines[frame.routine].isActive = false;
  stack_.clear();
  heap_.clear();
  checkpoint_.step = 0;
  next_ = 0;
  pollAt_ = kStepsBetweenPolls;
  // Translating more code moves the steps and the cells, so they are found afresh each time.
  do {
    ++observation.steps;
  } while (perform(code_.steps[next_++], code_.cells.data()));
}

} // namespace passproof::oracle
