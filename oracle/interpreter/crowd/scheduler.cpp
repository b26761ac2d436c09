#include "passproof/oracle/interpreter/crowd/scheduler.h"

#include <algorithm>
#include <numeric>
#include <utility>

#include <spirv/unified1/spirv.hpp11>

#include "passproof/oracle/interpreter/checkpoint.h"
#include "passproof/oracle/interpreter/faults.h"
#include "passproof/oracle/interpreter/ports.h"
#include "passproof/oracle/interpreter/program.h"

namespace passproof::oracle {
namespace {

using Status = Observation::Status;

/// However many invocations there are, they share the fuel of this many.
constexpr std::uint64_t kMostTanks = 256;
constexpr std::uint64_t kMostStepsTogether = 1U << 25U;
/// For the invocations that are under way at once.
constexpr std::uint64_t kMostCells = 1U << 25U;

/// Which of `count` has this turn.
std::uint32_t inTurn(const SharedState& shared, std::uint32_t turn, std::uint32_t count) {
  return shared.settings.schedule == Schedule::Reversed ? count - 1 - turn : turn;
}

bool waitsForWorkgroup(const NamedStep& named) {
  const auto* barrier = std::get_if<ir::outside::Barrier>(&named.operation);
  return barrier != nullptr &&
         barrier->waitsFor != static_cast<std::uint64_t>(spv::Scope::Subgroup) &&
         barrier->waitsFor != static_cast<std::uint64_t>(spv::Scope::Invocation);
}

/// Whether the operands are the same throughout. Where they are not settled, the run decides
/// nothing.
bool areUniform(Tangle tangle, const NamedStep& named) {
  for (const TypedCells& operand : named.operands) {
    for (std::uint32_t at = operand.at; at < operand.at + operand.type->leafCount; ++at) {
      for (InvocationState* state : tangle.subspan(1)) {
        if (state->cells[at].isLoose()) state->observation().undecided = true;
        if (state->cells[at].bits != tangle.front()->cells[at].bits) return false;
      }
    }
  }
  return true;
}

} // namespace

Invocation& Scheduler::spareInvocation() {
  if (spare_.empty()) {
    if (all_.size() * program_.code().firstBits.size() > kMostCells) {
      throw ir::Unsupported("a workgroup whose values take over 32 million scalars");
    }
    spare_.push_back(all_.emplace_back(std::make_unique<Invocation>(program_, shared_)).get());
  }
  Invocation& invocation = *spare_.back();
  spare_.pop_back();
  return invocation;
}

bool Scheduler::fail(Status status, const char* cause, const ir::Inst* place) {
  Observation& seen = *shared_.observation;
  seen.status = status;
  seen.cause = cause;
  seen.place = place;
  return false;
}

void Scheduler::finish(InvocationState& state) {
  if (!state.effects.empty()) effects_[state.number] = state.effects;
  if (state.number >= shared_.launch.shown()) return;
  if (!state.isDiscarded) {
    storeResults(program_, state.number, state.cells.data(), *shared_.observation);
  } else if (!shared_.launch.isHelper(state.number)) {
    shared_.observation->discarded |= 1U << state.number;
  }
}

bool Scheduler::resume(const Input& input, std::uint32_t place) {
  Member& member = members_[place];
  if (member.invocation == nullptr) {
    member.invocation = &spareInvocation();
    member.invocation->start(input, base_ + place);
  }
  InvocationState& state = member.invocation->state();
  const std::uint64_t earlier = state.fuel.steps;
  const Pause pause = member.invocation->resume();
  shared_.workgroup.isFilled = true;
  Observation& seen = *shared_.observation;
  seen.steps += state.fuel.steps - earlier;
  seen.mostSteps = std::max(seen.mostSteps, state.fuel.steps);
  seen.iterations = std::max(seen.iterations, state.fuel.iterations);
  seen.longestLoop = std::max(seen.longestLoop, state.fuel.longestLoop);

  switch (pause) {
  case Pause::Faulted: {
    const Ending ending = state.ending;
    if (ending.cause == std::string_view(kLoopsOn) && neverLeavesLoop(state)) {
      return fail(Status::NeverLeaves, "a loop that nothing leads out of", state.place());
    }
    return fail(ending.status, ending.cause, ending.place);
  }
  case Pause::Finished:
    finish(state);
    spare_.push_back(std::exchange(member.invocation, nullptr));
    member.stage = Member::Stage::Done;
    break;
  case Pause::Waits:
    member.stage = Member::Stage::Waiting;
    if (shared_.hasRivals) meter_.measure(state, member.progress);
    break;
  case Pause::Yields: break;
  }
  if (!shared_.hasRivals) return true;
  ir::Watch::count();
  const std::uint64_t tank = shared_.settings.maxSteps;
  const std::uint64_t most = std::max(tank, std::min(tank * kMostTanks, kMostStepsTogether));
  return seen.steps + shared_.races.work() <= most ||
         fail(Status::OutOfFuel, "running out of fuel", state.place());
}

bool Scheduler::carryOut(Tangle tangle, const NamedStep& named) {
  if (named.meaning == Meaning::Subgroup) {
    performSubgroupOperation(tangle, named);
  } else if (named.meaning == Meaning::Promise) {
    if (!areUniform(tangle, named)) {
      return fail(
          Status::UndefinedBehaviour,
          "a descriptor without NonUniform, or a Uniform value, that differs within a subgroup",
          tangle.front()->place());
    }
  } else if (named.meaning == Meaning::Barrier) {
    std::vector<std::uint32_t> numbers;
    for (const InvocationState* state : tangle) numbers.push_back(state->number);
    shared_.races.controlBarrier(numbers, named.fence);
  } else {
    performQuadOperation(tangle, named);
  }
  return true;
}

/// Gives each member a turn, and then, if none can go on alone, lets one tangle do so.
bool Scheduler::runSubgroup(const Input& input, std::uint32_t first, bool& hasMoved) {
  const std::uint32_t count =
      std::min(shared_.launch.subgroupSize(), lowHalf(members_.size()) - first);
  const std::span<Member> subgroup = std::span(members_).subspan(first, count);
  const Member* last = nullptr;
  bool hasYielded = false;
  for (std::uint32_t turn = 0; turn < count; ++turn) {
    const std::uint32_t place = first + inTurn(shared_, turn, count);
    const Member& member = members_[place];
    if (member.stage == Member::Stage::Ready) {
      hasMoved = true;
      if (!resume(input, place)) return false;
    }
    hasYielded = hasYielded || member.stage == Member::Stage::Ready;
    if (member.stage == Member::Stage::Waiting &&
        (last == nullptr || member.progress < last->progress))
      last = &member;
  }
  if (hasYielded || last == nullptr || waitsForWorkgroup(last->invocation->waitsAt())) return true;

  std::vector<InvocationState*> tangle;
  for (Member& member : subgroup) {
    if (member.stage != Member::Stage::Waiting || member.progress != last->progress) continue;
    tangle.push_back(&member.invocation->state());
    member.stage = Member::Stage::Ready;
  }
  hasMoved = true;
  return carryOut(tangle, last->invocation->waitsAt());
}

bool Scheduler::passWorkgroupBarrier() {
  const auto waiting =
      std::ranges::min_element(members_, [](const Member& one, const Member& other) {
        return one.stage == Member::Stage::Waiting &&
               (other.stage != Member::Stage::Waiting || one.progress < other.progress);
      });
  for (Member& member : members_) {
    if (member.stage != Member::Stage::Waiting || member.progress != waiting->progress) {
      return fail(Status::UndefinedBehaviour, "a barrier that only part of the workgroup reaches",
                  waiting->invocation->state().place());
    }
    member.stage = Member::Stage::Ready;
  }
  std::vector<std::uint32_t> numbers(members_.size());
  std::iota(numbers.begin(), numbers.end(), base_);
  shared_.races.controlBarrier(numbers, waiting->invocation->waitsAt().fence);
  return true;
}

bool Scheduler::runGroup(const Input& input) {
  const std::uint32_t size = shared_.launch.subgroupSize();
  members_.resize(shared_.launch.groupSize());
  for (Member& member : members_) {
    member.stage = Member::Stage::Ready;
    member.invocation = nullptr;
  }
  shared_.workgroup.start(program_.code().workgroup, shared_.settings.choice);
  shared_.observation->steps += shared_.workgroup.cells.size() / 4;
  if (shared_.hasRivals) shared_.races.startGroup();
  const std::uint32_t subgroups = (shared_.launch.groupSize() + size - 1) / size;
  while (std::ranges::any_of(
      members_, [](const Member& member) { return member.stage != Member::Stage::Done; })) {
    bool hasMoved = false;
    for (std::uint32_t turn = 0; turn < subgroups; ++turn) {
      if (!runSubgroup(input, size * inTurn(shared_, turn, subgroups), hasMoved)) return false;
    }
    if (!hasMoved && !passWorkgroupBarrier()) return false;
  }
  return true;
}

void Scheduler::run(const Input& input) {
  spare_.clear();
  for (const std::unique_ptr<Invocation>& invocation : all_) spare_.push_back(invocation.get());
  effects_.clear();
  const std::uint32_t groups = shared_.launch.groupCount();
  for (std::uint32_t turn = 0; turn < groups; ++turn) {
    base_ = shared_.launch.groupSize() * inTurn(shared_, turn, groups);
    if (!runGroup(input)) break;
  }
  Region& list = shared_.observation->regions.back();
  for (const auto& [number, effects] : effects_)
    list.words.insert(list.words.end(), effects.begin(), effects.end());
  list.isOutput = !list.words.empty();
  shared_.finish();
}

} // namespace passproof::oracle
