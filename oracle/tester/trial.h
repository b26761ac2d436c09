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
  /// `before` ends, but `after` neither does so in time nor is seen to go on for ever.
  TooSlow,
  /// `before` ends, but the schedule or Vulkan's floats leave open what it or `after` does.
  Undecided,
};

constexpr bool isFault(Outcome outcome) {
  return outcome == Outcome::Mismatch || outcome == Outcome::NewUb;
}

/// Runs two programs on one input after another, and tells whether `after` refines `before` there.
class Trial {
public:
  /// Each side may have probes; see `Interpreter`.
  Trial(const ir::Inst& before, const ir::Inst& after,
        std::vector<const ir::Inst*> probesOfBefore = {},
        std::vector<const ir::Inst*> probesOfAfter = {})
      : before_(before, std::move(probesOfBefore)), after_(after, std::move(probesOfAfter)) {}

  [[nodiscard]] Interpreter& before() { return before_; }
  [[nodiscard]] Interpreter& after() { return after_; }

  /// Makes an input valid for both programs: each buffer holds its sized part, and the built-in
  /// inputs agree with each other and with the workgroup size.
  void fit(Input& input, bool keepsShortBuffers = false);

  /// `fuel` is the steps that `before` may take.
  const Observation& runBefore(const Input& input, std::uint64_t fuel);
  /// Goes on from `runBefore`, with the same input.
  Outcome runAfter(const Input& input);
  Outcome run(const Input& input, std::uint64_t fuel) {
    runBefore(input, fuel);
    return runAfter(input);
  }

  /// Goes on from an `Undecided` run. Whether there is a fault if each side's open branches go as
  /// they happen to.
  bool seemsFaulty(const Input& input);

  /// From now on, a difference is no fault; see `RunSettings::blendsSamples`.
  void blendSamples() { blendsSamples_ = true; }
  void traceProbes() { tracesProbes_ = true; }

  /// Goes on from `runBefore`. Whether it would be seen if one of the probes of `after` gave a
  /// wrong value.
  bool showsSpoiled(const Input& input, std::uint32_t probe, unsigned way);

  // These are about the latest input.
  [[nodiscard]] const Observation& seenAfter() const { return seenAfter_; }
  /// Whether too little was known of some output to compare it.
  [[nodiscard]] bool isBlurred() const { return isBlurred_; }
  [[nodiscard]] const Observation& seenBefore() const { return seenBefore_; }
  [[nodiscard]] bool needsNegativeRemainder() const {
    return seenBefore_.metNegativeRemainder || seenAfter_.metNegativeRemainder;
  }
  /// The verdict, detail and counterexample of a fault.
  [[nodiscard]] Judgement describeFault(const Input& input, Outcome outcome) const;

  /// Of all runs so far.
  [[nodiscard]] std::uint64_t stepsTaken() const { return stepsTaken_; }

private:
  Outcome runChoice(const Input& input, Choice choice, Schedule schedule = Schedule::Forward);
  Outcome judge(const Input& input);
  Outcome tryOtherChoices(const Input& input);

  Interpreter before_;
  Interpreter after_;
  Observation seenBefore_;
  Observation seenAfter_;
  std::optional<std::uint32_t> spoiled_;
  unsigned spoilage_ = 0;
  bool blendsSamples_ = false;
  bool tracesProbes_ = false;
  bool isBlurred_ = false;
  /// Whether an output that `before` defines has undefined bits in `after`.
  bool outputDependsOnChoice_ = false;
  std::uint64_t stepsTaken_ = 0;
};

} // namespace passproof::oracle
