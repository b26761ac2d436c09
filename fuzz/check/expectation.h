#pragma once

#include <optional>
#include <string>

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
};

/// `tested` if the module gives the words, and `mismatch` if no permitted run of it does. It is
/// `vacuous` if it leaves them undefined, and `unsupported` if that cannot be told.
///
/// What the module leaves open, a later one is free to settle, so that is struck from `expected`.
oracle::Judgement holdTo(Expectation& expected, Side side);

/// The same for a module that no pass has touched. Unless it gives the words, no pass can be blamed
/// for others, and this says why.
std::optional<oracle::Judgement> holdInputTo(Expectation& expected, const Reading& input);

} // namespace passproof::fuzz
