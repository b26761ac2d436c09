#pragma once

#include <cstdint>
#include <map>
#include <span>
#include <vector>

#include "passproof/ir/watch.h"
#include "passproof/oracle/interpreter/observation.h"
#include "passproof/oracle/interpreter/textures.h"
#include "passproof/oracle/interpreter/translator.h"

namespace passproof::oracle {

/// Runs `Code`. The buffers are the observation's regions, which must be filled in.
class Machine {
public:
  Machine(Code& code, Translator& translator, Statics& statics)
      : code_(code), translator_(translator), statics_(statics) {}

  /// What the other invocations do.
  struct Others {
    const Input* input = nullptr;
    /// Unless 0, they write to workgroup memory and to what atomics act on.
    std::uint32_t seed = 0;
    bool writeBuffers = false;
    /// Whether none is in this one's subgroup.
    bool isAlone = true;
  };

  void run(const RunSettings& settings, const Others& others, Observation& observation);

private:
  static constexpr std::uint64_t kStepsBetweenPolls = 1U << 14U;

  struct Frame {
    /// The step after the call.
    std::uint32_t resume = 0;
    std::uint32_t routine = 0;

    bool operator==(const Frame&) const = default;
  };
  /// The state at one loop header, to tell whether it comes round again.
  struct Checkpoint {
    std::uint32_t step = 0;
    std::uint32_t meetings = 0;
    std::vector<Frame> stack;
    std::vector<Cell> cells;
    std::vector<std::vector<Cell>> buffers;
    std::map<std::uint64_t, Cell> memory;
    /// A cell that differed last time, and so probably does again.
    std::size_t hint = 0;
  };

  // These return whether the run goes on.
  bool perform(const Step& step, Cell* cells);
  bool evaluateLane(const Step& step);
  bool stop(Observation::Status status, const char* cause);
  bool trap(const char* cause) { return stop(Observation::Status::UndefinedBehaviour, cause); }
  bool trap(TrapCause cause);
  bool steerBy(Cell value, const char* cause);
  bool goTo(Cell condition, std::uint32_t target);
  bool switchOn(const Step& step);
  bool iterate(const Step& step);
  bool hasFuel();
  /// Counts the work of a step that moves many cells, and polls if that is due.
  void countSteps(std::uint64_t steps);
  void pollIfDue();
  bool call(Step step);
  bool finishCall(const Step& step);
  bool dispatch(Step step);
  bool index(const Step& step);
  bool accessLocal(const Step& step);
  bool accessBuffer(const Step& step);
  bool wrap(const Step& step);
  bool unwrap(const Step& step);

  [[noreturn]] void refuse(const Step& step);
  void copyCells(std::uint32_t to, const Cell* from, std::uint32_t count);
  void undefine(const Step& step);
  void choose(const Step& step);
  [[nodiscard]] Cell hasValue(Cell existential) const;
  [[nodiscard]] Cell idOfTable(Cell table) const;
  Cell tableWithId(const Step& step);
  /// The box of an existential: its table, its type and leaf count, then its leaves. Null if none.
  [[nodiscard]] const Cell* boxOf(Cell existential) const;
  const Static* staticOf(const Type& type, std::uint64_t key);

  // machine_outside.cpp
  bool performNamed(const Step& step);
  bool accessByAddress(const NamedStep& named);
  void effect(const NamedStep& named);
  void evaluateNamed(const NamedStep& named);
  void barrier(const NamedStep& named);
  void shareWorkgroup();
  void shareBuffers();
  void atomic(const NamedStep& named, const Step& step);
  void recordVolatile(const Step& step, const Region& buffer, std::uint64_t offset);
  void recordValue(const TypedCells& value);
  /// The operands from `first` on.
  void recordArguments(const NamedStep& named, std::size_t first);
  void recordPlace(const TypedCells& pointer);

  bool repeatsCheckpoint();
  void takeCheckpoint();

  Code& code_;
  Translator& translator_;
  Statics& statics_;
  RunSettings settings_;
  Observation* observation_ = nullptr;
  /// The step after the one being performed.
  std::uint32_t next_ = 0;
  /// The count of steps at which to poll the watches next.
  std::uint64_t pollAt_ = 0;
  std::vector<Frame> stack_;
  std::vector<Cell> heap_;
  Checkpoint checkpoint_;
  Others others_;
  /// The barriers and atomics so far.
  std::uint32_t meetings_ = 0;
  Textures textures_;
};

inline void Machine::pollIfDue() {
  if (observation_->steps < pollAt_) return;
  pollAt_ = observation_->steps + kStepsBetweenPolls;
  ir::Watch::poll();
}

inline void Machine::countSteps(std::uint64_t steps) {
  observation_->steps += steps;
  pollIfDue();
}

} // namespace passproof::oracle
