#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "passproof/oracle/reason.h"
#include "passproof/oracle/words.h"

namespace passproof::oracle {

/// From strongest to weakest.
enum class Verdict : std::uint8_t {
  Unchanged,
  Proved,
  Bounded,
  Tested,
  Undecided,
  Vacuous,
  Unsupported,
  Rejected,
  Mismatch,
  NewUb,
  Invalid,
  Crash,
  Hang,
  Error,
};

/// As in reports: `proved`, `new-ub`.
std::string_view nameOf(Verdict verdict);
std::optional<Verdict> findVerdict(std::string_view name);

constexpr bool isFault(Verdict verdict) {
  return verdict >= Verdict::Mismatch && verdict <= Verdict::Hang;
}

/// One scalar of an input or an output, in the program's own words.
struct NamedValue {
  /// That of the words which hold it.
  std::string key;
  std::string name;
  std::string type;
  std::string value;
};

/// A counterexample for people. It is empty for a program that is no shader.
struct Explanation {
  /// The first instruction at which the two runs part.
  std::string where;
  /// The keys whose words have names. Of those, the inputs that are not zero, and the outputs that
  /// differ.
  std::vector<std::string> keys;
  std::vector<NamedValue> input;
  std::vector<NamedValue> before;
  std::vector<NamedValue> after;
};

/// An input on which the interpreter saw two programs differ.
struct Counterexample {
  Input input;
  Output before;
  Output after;
  /// For `new-ub`, in place of `after`: the cause and its place.
  std::string afterUb;
  Explanation explanation;
};

/// A verdict with its evidence.
struct Judgement {
  Verdict verdict = Verdict::Unchanged;
  /// Mostly for a verdict short of a proof.
  Reason reason = Reason::None;
  /// A sentence for people.
  std::string detail;
  /// The entry point or exported function that the verdict is about.
  std::string entry;
  std::optional<Counterexample> counterexample;
  std::optional<std::uint32_t> bound;
  std::uint32_t inputsTried = 0;
  /// The most output words that `before` left undefined on one input.
  std::uint32_t undefinedOutputs = 0;

  [[nodiscard]] bool ranOutOfTime() const { return reason == Reason::MaxTime; }
};

/// With the reason's own sentence as its detail.
Judgement because(Verdict verdict, Reason reason);

/// `undecided`, because time ran out before `event`, as in "the tests had finished".
Judgement outOfTimeBefore(std::string_view event);

} // namespace passproof::oracle
