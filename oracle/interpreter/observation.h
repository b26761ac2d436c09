#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "passproof/oracle/interpreter/addressed.h"
#include "passproof/oracle/interpreter/cell.h"
#include "passproof/oracle/interpreter/float_record.h"
#include "passproof/oracle/interpreter/interval.h"
#include "passproof/oracle/interpreter/texels.h"
#include "passproof/oracle/words.h"

// How to run a program, and what the run showed.

namespace passproof::ir {
class Inst;
}

namespace passproof::oracle {

/// Refinement treats its two sides differently.
enum class Role : std::uint8_t {
  /// Whatever could be undefined behaviour for some choice of the undefined bits is that.
  Before,
  /// Undefined bits take the chosen values, and only what really happens with those counts. An
  /// address out of range is harmless until it is used.
  After,
};

/// The values that undefined bits take in one run. They depend on nothing but their source, so two
/// uses of one undefined value agree, and a run that repeats a state never ends.
struct Choice {
  std::uint64_t bits = 0;
  /// Gives each source different bits, with `bits` as the seed.
  bool isScattered = false;
  /// In `Role::After`, floats are concrete, and this says how they are worked out.
  FloatEvaluation floats = {};

  [[nodiscard]] constexpr std::uint64_t valueFor(std::uint64_t source) const {
    return isScattered ? scramble(bits + scramble(source)) : bits;
  }

  /// SplitMix64's finaliser.
  static constexpr std::uint64_t scramble(std::uint64_t value) {
    value = (value ^ value >> 30U) * 0xBF58476D1CE4E5B9ULL;
    value = (value ^ value >> 27U) * 0x94D049BB133111EBULL;
    return value ^ value >> 31U;
  }
};

struct Observation;

/// How invocations take turns.
enum class Schedule : std::uint8_t {
  Forward,
  /// From the last to the first.
  Reversed,
  /// Each gives way after every atomic.
  Lockstep,
};

struct RunSettings {
  Role role = Role::Before;
  Choice choice;
  /// Round every float to nearest, whatever its flags allow, so that nothing is loose.
  bool nearestFloats = false;
  /// The fuel of each invocation. A step is about one operation on one scalar.
  std::uint64_t maxSteps = 0;
  std::uint64_t maxIterations = UINT64_MAX;
  /// Whether this is one side of a comparison. Then an address near null is not valid, and in
  /// `Role::Before` what depends on the order of invocations is unknown.
  bool isCompared = false;
  /// In `Role::After`, the run of `before`, whose images have the same formats.
  const Observation* before = nullptr;
  Schedule schedule = Schedule::Forward;
  /// Each sample gives a blend of its operands, which no device would; see `blendOperands`.
  bool blendsSamples = false;
  /// One of the interpreter's probes, which makes its value wrong, and in which of a few ways.
  std::optional<std::uint32_t> spoiled;
  unsigned spoilage = 0;
  bool tracesProbes = false;
};

/// A branch whose condition had undefined bits, and where it went.
struct Decision {
  const ir::Inst* branch = nullptr;
  std::uint32_t target = 0;
};

struct ProbedValue {
  std::uint32_t probe = 0;
  std::uint64_t hash = 0;
};

/// An output, or a buffer that could have been one.
struct Region {
  enum class Kind : std::uint8_t { Buffer, Stage, Other };

  std::string key;
  std::vector<Cell> words;
  Kind kind = Kind::Other;
  bool isOutput = false;
  /// Of a buffer: the words up to the end of the last element that was addressed, or that an
  /// address tried to reach.
  std::uint64_t wordsWanted = 0;
  /// Those up to the end of the last access.
  std::uint64_t wordsUsed = 0;
};

/// The first word of each entry in the list of effects. docs/verdicts.md says what follows it.
enum class EffectKind : std::uint8_t { Load, Store, Other = 4 };

/// The last place that a run used in an array of descriptors.
struct DescriptorUse {
  std::uint32_t index = 0;
  const ir::Inst* place = nullptr;
};

struct Observation {
  enum class Status : std::uint8_t {
    Finished,
    UndefinedBehaviour,
    OutOfFuel,
    Repeats,
    NeverLeaves
  };

  Status status = Status::Finished;
  /// Unless it finished: why, and where.
  const char* cause = "";
  const ir::Inst* place = nullptr;

  /// Each buffer in order of key, the stage outputs of each invocation likewise, the result, and
  /// the effects.
  std::vector<Region> regions;
  std::size_t bufferCount = 0;
  AddressedMemory memory;
  WrittenTexels texels;
  /// By binding: SPIR-V's format of each image that was used with one.
  std::map<std::uint32_t, std::uint64_t> formats;
  /// By binding, for arrays whose length the shader does not state.
  std::map<std::uint32_t, DescriptorUse> descriptors;
  /// For each of the interpreter's probes: 0 unless it ran, with bit 0 set if its value was ever
  /// zero, and bit 1 if it was ever not.
  std::vector<std::uint8_t> reached;
  /// For each probe, a hash of all the values that it had, in any order.
  std::vector<std::uint64_t> probed;
  /// With `tracesProbes`, the first million values in order.
  std::vector<ProbedValue> trace;
  /// The first data race, or overlap of memory that was promised to be distinct. That is undefined
  /// behaviour, but the run goes on.
  std::string conflict;
  /// What `Cell::interval` refers to.
  std::vector<Interval> intervals;
  FloatRecord floats;
  /// The first of them, in `Role::After`.
  std::vector<Decision> decisions;

  /// Of all invocations together, and of the one that took most.
  std::uint64_t steps = 0;
  std::uint64_t mostSteps = 0;
  /// How often one invocation entered a loop header: in all, and at most in one run of one loop.
  std::uint64_t iterations = 0;
  std::uint64_t longestLoop = 0;

  /// A bit for each invocation that ran `discard` or `demote`, and so has no stage outputs.
  std::uint32_t discarded = 0;
  /// Invocations met at an atomic in an order that another schedule could change.
  bool dependsOnSchedule = false;
  /// Whether it read a texel, a level or a sample that its image lacks.
  bool leftImage = false;
  /// A loose value steered it, so another permitted evaluation could do anything else.
  bool undecided = false;
  /// Undefined bits steered it, so another `Choice` may end differently.
  bool dependsOnChoice = false;
  /// `srem` or `smod` met a negative operand, which Vulkan defines only with `maintenance8`.
  bool metNegativeRemainder = false;
  /// It wrote something defined to a buffer or an image.
  bool storedDefinedBits = false;

  [[nodiscard]] bool finished() const { return status == Status::Finished; }
  [[nodiscard]] Output output() const;
  /// The cause and its place, for people.
  [[nodiscard]] std::string explain() const;
};

inline constexpr const char* kResultKey = "result";
inline constexpr const char* kEffectsKey = "effects";
inline constexpr const char* kDiscardedKey = "discarded";
inline constexpr const char* kMemoryKey = "memory";
inline constexpr const char* kTexelsKey = "texels";

Word wordOf(Cell cell);

} // namespace passproof::oracle
