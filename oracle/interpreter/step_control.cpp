#include "passproof/oracle/interpreter/step_control.h"

#include <algorithm>
#include <bit>

#include "passproof/oracle/causes.h"
#include "passproof/oracle/interpreter/checkpoint.h"
#include "passproof/oracle/interpreter/faults.h"
#include "passproof/oracle/interpreter/step_cells.h"
#include "passproof/oracle/interpreter/step_existentials.h"

namespace passproof::oracle {
namespace {

using Status = Observation::Status;

constexpr std::size_t kMaxCallDepth = 256;
constexpr std::size_t kMaxDecisions = 4096;
/// Short loops are not worth copying the state for.
constexpr std::uint64_t kFirstCheckpoint = 1024;

/// The routine or a twin of it, translated, whose cells this invocation is not using.
std::uint32_t idleRoutine(InvocationState& state, std::uint32_t routine) {
  while (state.isActive[routine] != 0) {
    routine = state.program.twinOf(routine);
    if (routine >= state.isActive.size()) state.catchUp();
  }
  if (state.code.routines[routine].entry == 0) {
    state.program.translateRoutine(routine);
    state.catchUp();
  }
  return routine;
}

void passArguments(InvocationState& state, const Step& call, const Routine& routine) {
  // A routine that could not be translated has no cells for its parameters.
  if (state.code.steps[routine.entry].action == Action::Refuse) return;
  Cell* cells = state.cells.data();
  Cell* to = cells + routine.parameters;
  for (const CellRange argument : std::span(state.code.arguments).subspan(call.b, call.c)) {
    copyCells(state, to, cells + argument.at, argument.count);
    to += argument.count;
  }
}

const Static* staticOf(Statics& statics, const Type& type, std::uint64_t key) {
  if (type.isScalar()) return statics.scalar(type, key);
  if (type.is(ir::Op::IdType)) return statics.tableWithId(*type.identity->operands[0], key);
  const Static* value = statics.byIndex(lowHalf(key));
  if (value == nullptr || !type.is(ir::Op::AnyType)) return value;
  return statics.opened(*statics.byIndex(highHalf(key)), *value);
}

} // namespace

bool goTo(InvocationState& state, Cell condition, std::uint32_t target) {
  if (!steerBy(state, condition, kUndefinedBranch)) return false;
  if (condition.doubt != 0 && state.observation().decisions.size() < kMaxDecisions) {
    state.observation().decisions.push_back({state.place(), target});
  }
  state.next = target;
  return true;
}

bool switchOn(InvocationState& state, const Step& step) {
  const Cell value = state.cells[step.a];
  const Step* jump = &state.code.steps[state.next];
  const Step* fallback = jump + step.b;
  while (jump != fallback && joinHalves(jump->a, jump->b) != value.bits) ++jump;
  return goTo(state, value, jump->to);
}

/// Brent's cycle detection: each checkpoint is kept for twice as long as the one before.
bool iterate(InvocationState& state, const Step& step) {
  state.fuel.longestLoop = std::max(state.fuel.longestLoop, ++state.trips[step.a]);
  const std::uint64_t iterations = ++state.fuel.iterations;
  if (state.watchedLoop)
    return hasFuel(state) && (state.watchedLoop != step.a || pauseAt(state, Pause::Yields));
  if (iterations > state.settings().maxIterations) return stop(state, Status::OutOfFuel, kLoopsOn);
  if (iterations >= kFirstCheckpoint) {
    if (repeatsCheckpoint(state))
      return stop(state, Status::Repeats, "a loop that repeats a state");
    if (std::has_single_bit(iterations)) takeCheckpoint(state);
  }
  return hasFuel(state);
}

bool enterCall(InvocationState& state, Step step) {
  if (state.stack.size() == kMaxCallDepth) {
    return stop(state, Status::OutOfFuel, "calls nested too deeply");
  }
  if (!hasFuel(state)) return false;
  const std::uint32_t callee = idleRoutine(state, step.a);
  const Routine& routine = state.code.routines[callee];
  passArguments(state, step, routine);
  state.stack.push_back({state.next, callee});
  state.isActive[callee] = 1;
  state.next = routine.entry;
  return true;
}

void finishCall(InvocationState& state, const Step& step) {
  const Frame frame = state.stack.back();
  state.stack.pop_back();
  state.isActive[frame.routine] = 0;
  const Step& caller = state.code.steps[frame.resume - 1];
  Cell* cells = state.cells.data();
  copyCells(state, cells + caller.to, cells + step.a, std::min(step.c, caller.d));
  state.next = frame.resume;
}

bool dispatch(InvocationState& state, Step step) {
  constexpr const char* kUndefined = "use of an undefined existential, id or table";
  const Type& type = *state.code.sites[step.b].type;
  const Cell value = state.cells[step.a];
  if (!steerBy(state, value, kUndefined)) return false;
  std::uint64_t key = value.bits;
  if (type.is(ir::Op::AnyType)) {
    const Cell* box = boxOf(state, value);
    if (box == nullptr)
      return trap(state, value.bits == 0 ? "use of an empty existential" : kUndefined);
    if (!steerBy(state, box[0], kUndefined)) return false;
    key = joinHalves(box[0].bits, lowHalf(box[1].bits));
  }
  const auto& targets = state.code.sites[step.b].targets;
  if (const auto known = targets.find(key); known != targets.end()) {
    state.next = known->second;
    return true;
  }
  const Static* found = staticOf(state.program.statics(), type, key);
  if (found == nullptr) return trap(state, TrapCause::MissingValue);
  state.next = state.program.translateSite(step.b, key, *found);
  state.catchUp();
  return true;
}

} // namespace passproof::oracle
