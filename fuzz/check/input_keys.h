#pragma once

#include <string>
#include <vector>

#include "passproof/fuzz/languages/reader.h"
#include "passproof/oracle/words.h"

namespace passproof::fuzz {

/// Throws `ir::Error` for a key of `input` that is malformed or that the program does not have,
/// and names the keys that there are. `entry` is in the module of `reading`.
///
/// A counterexample has the keys of two programs, and one may lack some. Those are given back, but
/// only if each of this program's buffers has its words, so that none can be a slip. A bare input
/// may have only `0.0` and `0.1` to spare, on the same condition.
std::vector<std::string> requireKnownKeys(const oracle::Input& input, bool isCounterexample,
                                          const Reading& reading, const ir::Inst& entry);

/// Throws `ir::Error` unless the program has each of these constants, and names those that it has.
void requireKnownSpecs(const std::vector<oracle::SpecSetting>& specs, const Reading& reading);

/// The `error` for a program that the user's inputs or specialisation constants do not fit.
std::optional<oracle::Judgement> misfitOfGiven(const Reading& reading,
                                               const oracle::OracleOptions& options,
                                               bool needsEachSpec, const std::string& name);

} // namespace passproof::fuzz
