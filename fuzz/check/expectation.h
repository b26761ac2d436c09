#pragma once

#include <map>
#include <optional>
#include <string>
#include <utility>

#include "passproof/oracle/interpreter/interval.h"
#include "passproof/oracle/verdict.h"

namespace passproof::fuzz {

struct Reading;
struct Side;

/// What a program should give on one input, on somebody's word.
struct Expectation {
  oracle::Input input;
  /// Undefined bits may be anything.
  oracle::Output output;
  /// If empty: the only entry point, or else `main`.
  std::string entry;

  /// A word that some module left open, so that a later one cannot be blamed for it.
  struct Struck {
    oracle::Word asked;
    /// The floats that Vulkan let that module give, if the word was among them.
    std::optional<oracle::Interval> leeway;
  };
  /// By key and index.
  std::map<std::pair<std::string, std::size_t>, Struck> struck;
  /// No module has been held to it yet.
  bool isFresh = true;
};

/// `tested` if the module gives the words, and `mismatch` if no permitted run of it does. It is
/// `vacuous` if it leaves them undefined, `undecided` if floats leave one too free to compare, and
/// `unsupported` if it has no place for them.
///
/// What the module leaves open, a later one is free to settle, so that is struck from `expected`.
/// A later module that gives something else there is no `mismatch`, but is not `tested` either.
oracle::Judgement holdTo(Expectation& expected, Side side);

/// The same for a module that no pass has touched. Unless it gives the words, no pass can be blamed
/// for others, and this says why.
std::optional<oracle::Judgement> holdInputTo(Expectation& expected, const Reading& input);

/// The verdict of a step that is no fault, given how its outcome was `held` to the words.
oracle::Judgement withExpectedWords(oracle::Judgement step, const oracle::Judgement& held);

} // namespace passproof::fuzz
