#pragma once

#include <cstdint>
#include <span>
#include <string>

#include "passproof/oracle/interpreter/interpreter.h"
#include "passproof/oracle/verdict.h"

namespace passproof::oracle {

enum class Outcome : std::uint8_t {
  Agrees,
  Mismatch,
  NewUb,
  /// `before` has undefined behaviour, so anything is right.
  Freed,
  OutOfFuel,
  /// `before` ends, but Vulkan's floats leave open what it or `after` does.
  Undecided,
};

constexpr bool isFault(Outcome outcome) {
  return outcome == Outcome::Mismatch || outcome == Outcome::NewUb;
}

/// Runs two programs on one input after another, and tells whether `after` refines `before` there.
class Trial {
public:
  Trial(const ir::Inst& before, const ir::Inst& after) : before_(before), after_(after) {}

  [[nodiscard]] Interpreter& before() { return before_; }
  [[nodiscard]] Interpreter& after() { return after_; }

  /// Makes an input valid for both programs: each buffer holds its sized part, and the built-in
  /// inputs agree with each other and with the workgroup size. The other invocations write only to
  /// memory that both programs see alike.
  void fit(Input& input);

  /// `fuel` is the steps that `before` may take.
  const Observation& runBefore(const Input& input, std::uint64_t fuel);
  /// Goes on from `runBefore`, with the same input.
  Outcome runAfter(const Input& input);
  Outcome run(const Input& input, std::uint64_t fuel) {
    runBefore(input, fuel);
    return runAfter(input);
  }

  // These are about the latest input.
  [[nodiscard]] const Observation& seenBefore() const { return seenBefore_; }
  [[nodiscard]] bool needsNegativeRemainder() const {
    return seenBefore_.metNegativeRemainder || seenAfter_.metNegativeRemainder;
  }
  /// The verdict, detail and counterexample of a fault.
  [[nodiscard]] Judgement describeFault(const Input& input, Outcome outcome) const;

  /// Of all runs so far.
  [[nodiscard]] std::uint64_t stepsTaken() const { return stepsTaken_; }

private:
  struct Difference {
    std::string key;
    std::size_t word = 0;
    /// The key in `after`, if that is another.
    std::string otherKey;
  };

  Outcome runChoice(const Input& input, Choice choice);
  Outcome tryOtherChoices(const Input& input);
  void fitOthers(Input& input);
  bool differs(const Input& input);
  bool differs(const Input& input, const Region& region);
  bool stageOutputDiffers(const Region& before, const Region* after);
  bool addressedMemoryDiffers();
  bool barriersSawDifferently(const Input& input);
  bool differs(const std::string& key, std::span<const Cell> before, std::span<const Cell> after);
  bool differs(Cell before, Cell after);
  [[nodiscard]] std::string describeDifference(const Counterexample& example) const;

  Interpreter before_;
  Interpreter after_;
  Observation seenBefore_;
  Observation seenAfter_;
  Difference difference_;
  /// Whether an output that `before` defines has undefined bits in `after`.
  bool outputDependsOnChoice_ = false;
  std::uint64_t stepsTaken_ = 0;
};

} // namespace passproof::oracle
