#include "passproof/oracle/interpreter/machine.h"

#include <bit>

#include "passproof/oracle/interpreter/lanes.h"

namespace passproof::oracle {
namespace {

using Status = Observation::Status;

constexpr std::size_t kMaxCallDepth = 256;
constexpr std::size_t kMaxDecisions = 4096;
/// For the existentials, intervals and volatile accesses of one run, together.
constexpr std::size_t kMaxRecords = 1U << 22U;
/// Short loops are not worth copying the state for.
constexpr std::uint64_t kFirstCheckpoint = 1024;

const char* describe(TrapCause cause) {
  switch (cause) {
  case TrapCause::Unreachable: return "reaching `unreachable`";
  case TrapCause::MissingValue: return "use of a table, type or function that does not exist";
  case TrapCause::WrongType: return "a value without the type that is assumed of it";
  case TrapCause::SmallPayload: return "a payload too small for its value";
  }
  return "";
}

} // namespace

void Machine::run(const RunSettings& settings, Observation& observation) {
  settings_ = settings;
  observation_ = &observation;
  for (const Frame frame : stack_) code_.routines[frame.routine].isActive = false;
  stack_.clear();
  heap_.clear();
  checkpoint_.step = 0;
  next_ = 0;
  for (bool goesOn = true; goesOn;) {
    runQuickSteps();
    // A copy, since translating more code moves the steps.
    const Step step = code_.steps[next_++];
    ++observation.steps;
    goesOn = perform(step);
  }
}

bool Machine::perform(const Step& step) {
  Cell* cells = code_.cells.data();
  switch (step.action) {
  case Action::Move: cells[step.to] = cells[step.a]; return true;
  case Action::Copy: copyCells(step.to, cells + step.a, step.c); return true;
  case Action::Repeat:
    for (std::uint32_t index = 0; index < step.d; ++index) {
      copyCells(step.to + index * step.c, cells + step.a, step.c);
    }
    return true;
  case Action::Undefine: undefine(step); return true;
  case Action::Choose: choose(step); return true;
  case Action::Fetch: cells[step.to] = fetchScalar(cells + step.a, step.b, step.width); return true;
  case Action::Deposit:
    depositScalar(cells + step.to, step.b, step.width, cells[step.a]);
    return true;
  case Action::Offset:
    cells[step.to] = {cells[step.a].bits + step.b, cells[step.a].doubt};
    return true;
  case Action::Index:
  case Action::IndexUnsized:
  case Action::IndexBuffer: return index(step);
  case Action::Length: cells[step.to] = {highHalf(cells[step.a].bits)}; return true;
  case Action::BufferLength:
  case Action::Read:
  case Action::Write: return accessBuffer(step);
  case Action::Load:
  case Action::Store:
  case Action::Unbox: return accessLocal(step);
  case Action::Wrap: return wrap(step);
  case Action::Unwrap: return unwrap(step);
  case Action::HasValue: cells[step.to] = hasValue(cells[step.a]); return true;
  case Action::IdOfTable: cells[step.to] = idOfTable(cells[step.a]); return true;
  case Action::TableWithId: cells[step.to] = tableWithId(step); return true;
  case Action::Jump: next_ = step.to; return true;
  case Action::Branch: return goTo(cells[step.a], cells[step.a].bits != 0 ? step.to : step.b);
  case Action::Switch: return switchOn(step);
  case Action::EnterLoop: code_.trips[step.a] = 0; return true;
  case Action::Iterate: return iterate(step);
  case Action::Dispatch: return dispatch(step);
  case Action::Call: return call(step);
  case Action::Return: return finishCall(step);
  case Action::Trap: return trap(describe(static_cast<TrapCause>(step.a)));
  case Action::Refuse: {
    const ir::Unsupported& refusal = code_.refusals[step.a];
    observation_->cause = refusal.what();
    observation_->place = code_.origins[next_ - 1];
    throw ir::Unsupported(observation_->explain(), observation_->place->position());
  }
  case Action::Halt: return false;
  case Action::RelaxInteger:
  case Action::RelaxFloat: break;
  }
  Lane lane(step, cells, step.to, settings_, *observation_);
  cells[step.to] = lane.evaluate();
  return lane.trap() == nullptr || trap(lane.trap());
}

bool Machine::stop(Status status, const char* cause) {
  observation_->status = status;
  observation_->cause = cause;
  observation_->place = code_.origins[next_ - 1];
  return false;
}

/// The run is about to depend on `value`, and goes by its bits.
bool Machine::steerBy(Cell value, const char* cause) {
  if (value.doubt == 0) return true;
  if (value.isLoose()) {
    observation_->undecided = true;
    return true;
  }
  observation_->dependsOnChoice = true;
  return settings_.role == Role::After || trap(cause);
}

bool Machine::goTo(Cell condition, std::uint32_t target) {
  if (!steerBy(condition, "a branch on an undefined value")) return false;
  if (condition.doubt != 0 && observation_->decisions.size() < kMaxDecisions) {
    observation_->decisions.push_back({code_.origins[next_ - 1], target});
  }
  next_ = target;
  return true;
}

bool Machine::switchOn(const Step& step) {
  const Cell value = code_.cells[step.a];
  const Step* jump = &code_.steps[next_];
  const Step* fallback = jump + step.b;
  while (jump != fallback && joinHalves(jump->a, jump->b) != value.bits) ++jump;
  return goTo(value, jump->to);
}

bool Machine::hasFuel() {
  const Observation& seen = *observation_;
  if (seen.steps > settings_.maxSteps || seen.iterations > settings_.maxIterations) {
    return stop(Status::OutOfFuel, "running out of fuel");
  }
  if (heap_.size() + seen.intervals.size() + seen.regions.back().words.size() > kMaxRecords) {
    return stop(Status::OutOfFuel, "running out of memory");
  }
  return true;
}

/// Brent's cycle detection: each checkpoint is kept for twice as long as the one before.
bool Machine::iterate(const Step& step) {
  observation_->longestLoop = std::max(observation_->longestLoop, ++code_.trips[step.a]);
  const std::uint64_t iterations = ++observation_->iterations;
  if (iterations >= kFirstCheckpoint) {
    if (repeatsCheckpoint()) return stop(Status::Repeats, "a loop that repeats a state");
    if (std::has_single_bit(iterations)) takeCheckpoint();
  }
  return hasFuel();
}

void Machine::takeCheckpoint() {
  checkpoint_.step = next_;
  checkpoint_.stack = stack_;
  checkpoint_.cells = code_.cells;
  checkpoint_.hint = 0;
  // The last region is the list of volatile accesses, which nothing reads.
  checkpoint_.buffers.resize(observation_->regions.size() - 1);
  for (std::size_t index = 0; index < checkpoint_.buffers.size(); ++index) {
    checkpoint_.buffers[index] = observation_->regions[index].words;
  }
}

bool Machine::repeatsCheckpoint() {
  const std::vector<Cell>& cells = code_.cells;
  Checkpoint& old = checkpoint_;
  if (old.step != next_ || old.cells.size() != cells.size()) return false;
  if (old.cells[old.hint] != cells[old.hint]) return false;
  const auto differing = std::mismatch(cells.begin(), cells.end(), old.cells.begin()).first;
  if (differing != cells.end()) {
    old.hint = static_cast<std::size_t>(differing - cells.begin());
    return false;
  }
  for (std::size_t index = 0; index < old.buffers.size(); ++index) {
    if (old.buffers[index] != observation_->regions[index].words) return false;
  }
  return old.stack == stack_;
}

bool Machine::call(const Step& step) {
  if (stack_.size() == kMaxCallDepth) return stop(Status::OutOfFuel, "calls nested too deeply");
  if (!hasFuel()) return false;
  std::uint32_t callee = step.a;
  while (code_.routines[callee].isActive) {
    if (code_.routines[callee].twin == 0) {
      const std::uint32_t twin = translator_.makeTwin(callee);
      code_.routines[callee].twin = twin;
    }
    callee = code_.routines[callee].twin;
  }
  if (code_.routines[callee].entry == 0) translator_.translateRoutine(callee);
  Routine& routine = code_.routines[callee];
  // A routine that could not be translated has no cells for its parameters.
  if (code_.steps[routine.entry].action != Action::Refuse) {
    std::uint32_t to = routine.parameters;
    for (const CellRange argument : std::span(code_.arguments).subspan(step.b, step.c)) {
      copyCells(to, &code_.cells[argument.at], argument.count);
      to += argument.count;
    }
  }
  routine.isActive = true;
  stack_.push_back({next_, callee});
  next_ = routine.entry;
  return true;
}

bool Machine::finishCall(const Step& step) {
  const Frame frame = stack_.back();
  stack_.pop_back();
  code_.routines[frame.routine].isActive = false;
  const Step& caller = code_.steps[frame.resume - 1];
  copyCells(caller.to, code_.cells.data() + step.a, std::min(step.c, caller.d));
  next_ = frame.resume;
  return true;
}

const Static* Machine::staticOf(const Type& type, std::uint64_t key) {
  if (type.isScalar()) return statics_.scalar(type, key);
  if (type.is(ir::Op::IdType)) return statics_.tableWithId(*type.identity->operands[0], key);
  const Static* value = statics_.byIndex(lowHalf(key));
  if (value == nullptr || !type.is(ir::Op::AnyType)) return value;
  return statics_.opened(*statics_.byIndex(highHalf(key)), *value);
}

bool Machine::dispatch(const Step& step) {
  constexpr const char* kUndefined = "use of an undefined existential, id or table";
  const Type& type = *code_.sites[step.b].type;
  const Cell value = code_.cells[step.a];
  if (!steerBy(value, kUndefined)) return false;
  std::uint64_t key = value.bits;
  if (type.is(ir::Op::AnyType)) {
    const Cell* box = boxOf(value);
    if (box == nullptr) return trap(value.bits == 0 ? "use of an empty existential" : kUndefined);
    if (!steerBy(box[0], kUndefined)) return false;
    key = joinHalves(box[0].bits, lowHalf(box[1].bits));
  }
  const auto& targets = code_.sites[step.b].targets;
  if (const auto known = targets.find(key); known != targets.end()) {
    next_ = known->second;
    return true;
  }
  const Static* found = staticOf(type, key);
  if (found == nullptr) return trap(describe(TrapCause::MissingValue));
  next_ = translator_.translateSite(step.b, *found);
  code_.sites[step.b].targets.emplace(key, next_);
  return true;
}

} // namespace passproof::oracle
