#pragma once

#include <map>
#include <memory>
#include <vector>

#include "passproof/oracle/interpreter/crowd/progress.h"
#include "passproof/oracle/interpreter/crowd/tangle.h"
#include "passproof/oracle/interpreter/invocation.h"

namespace passproof::oracle {

/// Runs all the invocations of a launch, a workgroup at a time.
///
/// Each runs until it must wait. Once all of a subgroup do, those that are furthest behind carry
/// out their instruction together, so invocations that part at a branch meet again at its merge
/// block.
class Scheduler {
public:
  Scheduler(Program& program, SharedState& shared) : program_(program), shared_(shared) {}

  /// Call it after `SharedState::start`. It completes the observation.
  void run(const Input& input);

private:
  struct Member {
    enum class Stage : std::uint8_t { Ready, Waiting, Done };
    Stage stage = Stage::Ready;
    /// Null until it starts, and once it is done.
    Invocation* invocation = nullptr;
    Progress progress;
  };

  // These return whether the run goes on.
  bool runGroup(const Input& input);
  bool runSubgroup(const Input& input, std::uint32_t first, bool& hasMoved);
  bool resume(const Input& input, std::uint32_t place);
  bool carryOut(Tangle tangle, const NamedStep& named);
  bool passWorkgroupBarrier();
  bool fail(Observation::Status status, const char* cause, const ir::Inst* place);

  Invocation& spareInvocation();
  void finish(InvocationState& state);

  Program& program_;
  SharedState& shared_;
  ProgressMeter meter_;
  /// Each run reuses the memory of the one before.
  std::vector<std::unique_ptr<Invocation>> all_;
  std::vector<Invocation*> spare_;
  std::vector<Member> members_;
  /// The number of the first member.
  std::uint32_t base_ = 0;
  /// By invocation, for those that have any.
  std::map<std::uint32_t, std::vector<Cell>> effects_;
};

} // namespace passproof::oracle
