#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "passproof/oracle/interpreter/addressed.h"
#include "passproof/oracle/interpreter/cell.h"
#include "passproof/oracle/interpreter/float_record.h"
#include "passproof/oracle/interpreter/interval.h"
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

struct RunSettings {
  Role role = Role::Before;
  Choice choice;
  /// Round every float to nearest, whatever its flags allow, so that nothing is loose.
  bool nearestFloats = false;
  /// The fuel. A step is about one operation on one scalar.
  std::uint64_t maxSteps = 0;
  std::uint64_t maxIterations = UINT64_MAX;
  /// In `Role::After`, the effects that `before` had. To order more memory is no fault, so a
  /// barrier does no more than its partner there, and a memory barrier with none does nothing.
  std::span<const Cell> effectsBefore;
};

/// A branch whose condition had undefined bits, and where it went.
struct Decision {
  const ir::Inst* branch = nullptr;
  std::uint32_t target = 0;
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
};

/// The first word of each entry in the list of effects. docs/verdicts.md says what follows it.
enum class EffectKind : std::uint8_t { Load, Store, Barrier, Atomic, Other };

struct Observation {
  enum class Status : std::uint8_t { Finished, UndefinedBehaviour, OutOfFuel, Repeats };

  Status status = Status::Finished;
  /// Unless it finished: why, and where.
  const char* cause = "";
  const ir::Inst* place = nullptr;

  /// Each buffer in order of key, each stage output likewise, the result, and the effects.
  std::vector<Region> regions;
  /// What the barriers saw, one after another: of each of `Interface::shared`, and of each buffer.
  std::vector<Region> sharedSeen;
  std::vector<Region> buffersSeen;
  AddressedMemory memory;
  /// What `Cell::interval` refers to.
  std::vector<Interval> intervals;
  FloatRecord floats;
  /// The first of them, in `Role::After`.
  std::vector<Decision> decisions;

  std::uint64_t steps = 0;
  /// How often a loop header was entered: in all, and at most in one run of one loop.
  std::uint64_t iterations = 0;
  std::uint64_t longestLoop = 0;

  /// It ran `discard` or `demote`, so its stage outputs are empty.
  bool discarded = false;
  /// A loose value steered it, so another permitted evaluation could do anything else.
  bool undecided = false;
  /// Undefined bits steered it, so another `Choice` may end differently.
  bool dependsOnChoice = false;
  /// `srem` or `smod` met a negative operand, which Vulkan defines only with `maintenance8`.
  bool metNegativeRemainder = false;
  /// It wrote something defined to a buffer or an image.
  bool storedDefinedBits = false;

  [[nodiscard]] bool finished() const { return status == Status::Finished; }
  /// Includes what the barriers saw only if `input` speaks of the other invocations.
  [[nodiscard]] Output output(const Input& input) const;
  /// The cause and its place, for people.
  [[nodiscard]] std::string explain() const;
};

inline constexpr const char* kResultKey = "result";
inline constexpr const char* kEffectsKey = "effects";
inline constexpr const char* kDiscardedKey = "discarded";
inline constexpr const char* kMemoryKey = "memory";
inline constexpr const char* kOthersKey = "others";

Word wordOf(Cell cell);

} // namespace passproof::oracle
