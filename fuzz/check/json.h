#pragma once

#include <string>
#include <string_view>

#include "passproof/fuzz/compilers/result.h"
#include "passproof/oracle/run.h"

namespace passproof::fuzz {

// Each gives one object on one line, with its line end.
std::string toJson(const Result& result);
std::string toJson(const oracle::RunResult& run, const std::string& file, const std::string& entry);

struct Replay {
  oracle::Input input;
  /// Empty if the text names none.
  std::string entry;
  /// It is the input of a whole counterexample, and so may have keys of a second program.
  bool isCounterexample = false;
};

/// Reads a counterexample's input, a counterexample, or a result. Of several lines of JSON it takes
/// the first that has a counterexample. Throws `ir::Error`.
Replay parseReplay(const std::string& text);

} // namespace passproof::fuzz
