#pragma once

#include <cstdint>
#include <map>
#include <vector>

#include "passproof/oracle/interpreter/fuel.h"
#include "passproof/oracle/interpreter/program.h"
#include "passproof/oracle/interpreter/shared_state.h"

namespace passproof::oracle {

/// Why an invocation is not running.
enum class Pause : std::uint8_t {
  /// It returned, or ran `discard`.
  Finished,
  /// It has undefined behaviour, ran out of fuel or will never end.
  Faulted,
  /// It has reached a control barrier, or something that needs the values of other invocations.
  Waits,
  /// It could go on, but may be spinning until another has had a turn.
  Yields,
};

/// How an invocation ended. Unless it finished: why, and where.
struct Ending {
  Observation::Status status = Observation::Status::Finished;
  const char* cause = "";
  const ir::Inst* place = nullptr;
};

struct Frame {
  /// The step after the call.
  std::uint32_t resume = 0;
  std::uint32_t routine = 0;

  bool operator==(const Frame&) const = default;
};

/// The state at one loop header, to tell whether it comes round again.
struct Checkpoint {
  static constexpr std::size_t kNoHint = SIZE_MAX;

  std::uint32_t step = 0;
  std::uint32_t meetings = 0;
  std::vector<Frame> stack;
  std::vector<Cell> cells;
  std::vector<Cell> workgroup;
  std::vector<std::vector<Cell>> buffers;
  std::map<std::uint64_t, Cell> memory;
  WrittenTexels texels;
  /// A cell that differed last time, and so probably does again.
  std::size_t hint = kNoHint;
};

/// All that an `Invocation` has to itself, as its steps see it.
struct InvocationState {
  InvocationState(Program& toRun, SharedState& sharedState)
      : program(toRun), code(toRun.code()), shared(sharedState) {}

  [[nodiscard]] const RunSettings& settings() const { return shared.settings; }
  [[nodiscard]] Observation& observation() const { return *shared.observation; }
  /// The instruction of the step being performed.
  [[nodiscard]] const ir::Inst* place() const { return code.origins[next - 1]; }

  /// Makes room for the code that has been translated since, for this invocation or another.
  void catchUp() {
    addNewCells(code, cells);
    isActive.resize(code.routines.size());
    trips.resize(code.loops.size());
  }

  Program& program;
  const Code& code;
  SharedState& shared;

  /// See `Launch`.
  std::uint32_t number = 0;
  /// The step after the one being performed.
  std::uint32_t next = 0;
  /// Its registers, and its function, private and stage variables.
  std::vector<Cell> cells;
  /// The boxes of its existentials.
  std::vector<Cell> heap;
  std::vector<Frame> stack;
  /// For each routine, whether it is on the stack.
  std::vector<std::uint8_t> isActive;
  /// For each loop, how often its header was entered since the loop was.
  std::vector<std::uint64_t> trips;
  Fuel fuel;
  Checkpoint checkpoint;
  /// The barriers and atomics so far.
  std::uint32_t meetings = 0;
  /// It is a helper, from the start or since it ran `discard` or `demote`.
  bool isDiscarded = false;
  /// Its volatile accesses and other effects, in order.
  std::vector<Cell> effects;
  /// What its latest atomic on an image or an address found there.
  Cell oldValue;
  /// The loop at whose header it yields, if any.
  std::optional<std::uint32_t> watchedLoop;

  Pause pause = Pause::Finished;
  Ending ending;
  /// In `Code::named`.
  std::uint32_t waitsAt = 0;
};

} // namespace passproof::oracle
