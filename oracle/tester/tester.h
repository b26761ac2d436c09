#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "passproof/oracle/tester/crowds.h"
#include "passproof/oracle/tester/inputs.h"

namespace passproof::oracle {

/// What the inputs tried so far have shown, faults aside.
struct Evidence {
  /// How many inputs had each outcome.
  std::uint32_t agreed = 0;
  std::uint32_t freed = 0;
  std::uint32_t outOfFuel = 0;
  std::uint32_t undecided = 0;
  std::uint32_t tooSlow = 0;
  /// Those on which a lone invocation showed a fault, which no whole run confirmed or explained.
  std::uint32_t unconfirmed = 0;
  /// Those that agreed with no read outside an image, which a larger one would have held.
  std::uint32_t agreedWithinImages = 0;
  /// The inputs on which `before` ended, and those on which it also defined an output.
  std::uint32_t ended = 0;
  std::uint32_t defined = 0;
  /// The most output words that `before` left undefined on one input.
  std::uint32_t undefinedOutputs = 0;
  /// Over the inputs where `before` ended, the least number of rounds of its longest loop.
  std::uint64_t fewestRounds = UINT64_MAX;
  /// The most, over those on which the two agreed.
  std::uint64_t mostRounds = 0;
};

/// Differential testing of one pair of entry points. Anything may throw `ir::Unsupported`.
class Tester {
public:
  Tester(const ir::Inst& before, const ir::Inst& after) : trial_(before, after) {}
  Tester(const Tester&) = delete;
  Tester& operator=(const Tester&) = delete;

  [[nodiscard]] Trial& trial() { return trial_; }
  [[nodiscard]] const Evidence& evidence() const { return evidence_; }

  /// Tries to find `count` inputs on which `before` is defined, within a fixed amount of work.
  void test(std::uint32_t count);
  /// The same with whole dispatches and draws, aliased bindings and the like, if they could show
  /// more.
  void testVaried(std::uint32_t count);
  /// Tries the inputs that have agreed again, with other images and samplers.
  void testOtherPictures();
  /// Puts words that the prover wants from outside an invocation where a run would find them.
  void testOutsideWords(const std::vector<Input>& suspects, std::span<const std::uint32_t> words);
  /// Tries one input with plenty of fuel, and lets its buffers grow far.
  Outcome testLong(Input& input);
  /// True only the first time.
  bool startAiming() { return !std::exchange(hasAimed_, true); }
  /// From now on, remembers the inputs on which the two agree.
  void keepAgreeing() { keepsAgreeing_ = true; }
  [[nodiscard]] const std::vector<Input>& agreeing() const { return agreeing_; }
  /// The first few on which what `before` does depends on the schedule.
  [[nodiscard]] const std::vector<Input>& leftToSchedule() const { return leftToSchedule_; }
  InputSource& source();
  Crowds& crowds();
  /// Tries inputs from elsewhere, with plenty of fuel. One that cannot be run is passed over.
  void replay(const std::vector<Input>& inputs);

  /// The same for inputs that leave keys out. Each is filled in several ways.
  void complete(const std::vector<Input>& inputs);

  [[nodiscard]] bool hasFault() const { return worst_.has_value(); }
  /// The most telling fault found, with `shrinks` shrunk and replayed once more.
  Judgement fault(bool shrinks = true);
  /// Why `before` did not end on the first input where it did not; else empty.
  [[nodiscard]] std::string firstFailure() const;
  /// The first data race or the like that `before` had; else empty.
  [[nodiscard]] const std::string& firstConflict() const { return firstConflict_; }

private:
  struct Fault {
    Judgement judgement;
    /// A mismatch ranks above new-ub, and either above one that needs a negative remainder.
    unsigned rank = 0;
    std::uint64_t fuel = 0;
  };

  /// What whole runs make of a fault.
  struct Confirmation {
    /// The input to report, if the fault is real.
    std::optional<Input> shown;
    /// Whether other invocations were seen to make up for it.
    bool isMadeUpFor = false;
  };

  void search(std::uint32_t count, bool isVaried);
  void runUntilLongEnough(Input& input, std::uint64_t fuel,
                          std::uint64_t mostWords = kLongestBuffer);
  Outcome attempt(Input& input, std::uint64_t fuel, bool isTight);
  bool tighten(Input& input);
  Outcome conclude(const Input& input, std::uint64_t fuel);
  void countOutputs(const Observation& before);

  // confirmation.cpp
  Outcome runWhole(Input& input, std::uint64_t fuel);
  Confirmation confirm(const Input& input, std::uint64_t fuel);
  Confirmation confirmAsItIs(const Input& input, std::uint64_t fuel);
  Confirmation confirmInWholeDispatch(const Input& input, std::uint64_t fuel);
  bool needsLaterStart(const Input& crowd, std::uint64_t fuel);

  Trial trial_;
  // These two are made when first needed.
  std::optional<InputSource> source_;
  std::optional<Crowds> crowds_;
  Evidence evidence_;
  bool keepsAgreeing_ = false;
  bool hasAimed_ = false;
  std::vector<Input> agreeing_;
  std::vector<Input> leftToSchedule_;
  std::optional<Fault> worst_;
  std::optional<Observation> firstFailure_;
  std::string firstConflict_;
};

} // namespace passproof::oracle
