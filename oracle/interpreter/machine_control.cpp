// The machine's steps that steer: branches, loops, calls and dispatch.

#include "passproof/oracle/interpreter/machine.h"

#include <bit>

namespace passproof::oracle {
namespace {

using Status = Observation::Status;

constexpr std::size_t kMaxCallDepth = 256;
constexpr std::size_t kMaxDecisions = 4096;
/// For the existentials, intervals and effects of one run, together.
constexpr std::size_t kMaxRecords = 1U << 22U;
/// Short loops are not worth copying the state for.
constexpr std::uint64_t kFirstCheckpoint = 1024;

} // namespace

bool Machine::stop(Status status, const char* cause) {
  observation_->status = status;
  observation_->cause = cause;
  observation_->place = code_.origins[next_ - 1];
  return false;
}

bool Machine::trap(TrapCause cause) {
  switch (cause) {
  case TrapCause::Unreachable: return trap("reaching `unreachable`");
  case TrapCause::MissingValue: return trap("use of a table, type or function that does not exist");
  case TrapCause::WrongType: return trap("a value without the type that is assumed of it");
  case TrapCause::SmallPayload: return trap("a payload too small for its value");
  }
  return false;
}

void Machine::refuse(const Step& step) {
  observation_->cause = code_.refusals[step.a].what();
  observation_->place = code_.origins[next_ - 1];
  throw ir::Unsupported(observation_->explain(), observation_->place->position());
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
  pollIfDue();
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
  checkpoint_.meetings = meetings_;
  checkpoint_.stack = stack_;
  checkpoint_.memory = observation_->memory.written();
  checkpoint_.cells = code_.cells;
  checkpoint_.hint = 0;
  // The last region is the list of effects, which nothing reads.
  checkpoint_.buffers.resize(observation_->regions.size() - 1);
  for (std::size_t index = 0; index < checkpoint_.buffers.size(); ++index) {
    checkpoint_.buffers[index] = observation_->regions[index].words;
  }
}

bool Machine::repeatsCheckpoint() {
  const std::vector<Cell>& cells = code_.cells;
  Checkpoint& old = checkpoint_;
  if (old.step != next_ || old.meetings != meetings_ || old.cells.size() != cells.size())
    return false;
  if (old.cells[old.hint] != cells[old.hint]) return false;
  const auto differing = std::mismatch(cells.begin(), cells.end(), old.cells.begin()).first;
  if (differing != cells.end()) {
    old.hint = static_cast<std::size_t>(differing - cells.begin());
    return false;
  }
  for (std::size_t index = 0; index < old.buffers.size(); ++index) {
    if (old.buffers[index] != observation_->regions[index].words) return false;
  }
  return old.stack == stack_ && old.memory == observation_->memory.written();
}

bool Machine::call(Step step) {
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

bool Machine::dispatch(Step step) {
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
  if (found == nullptr) return trap(TrapCause::MissingValue);
  next_ = translator_.translateSite(step.b, *found);
  code_.sites[step.b].targets.emplace(key, next_);
  return true;
}

} // namespace passproof::oracle
