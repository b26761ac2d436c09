#pragma once

#include <string>

#include "passproof/fuzz/report/summary.h"

// Reports for people. Text from programs and compilers comes out with no control characters.

namespace passproof::fuzz {

/// As in `mismatch: loop-unroll changed the result (step 19 of 44)`.
std::string headline(const Result& result);

/// The headline and the evidence, each line ended.
std::string describe(const Result& result);
/// The same and, for a fault, the command that shrinks it under these settings.
std::string describe(const Result& result, const CheckSettings& settings);
/// The same for the fault of a finding, with the commands that take its folder.
std::string describe(const Result& result, const CheckSettings& settings, const Finding& finding);

/// One line, for a file among many: its verdict, its name, and what it lacks for a proof.
std::string describeBriefly(const Result& result);

/// A `check` or `reduce` of a fault's file, to paste into a shell.
std::string commandFor(const std::string& command, const Result& result,
                       const CheckSettings& settings);

/// The `repro` or `reduce` of a saved finding, with what the finding does not supply.
std::string commandFor(const std::string& command, const Finding& finding,
                       const CheckSettings& settings);

std::string describe(const Summary& summary);

/// Its name, version and path.
std::string describe(const CompilerInfo& compiler);

/// As in `12 unchanged, 30 proved`.
std::string describe(const VerdictCounts& counts);

/// As in `buffer 0.1` or `result`.
std::string labelOf(const std::string& key);

} // namespace passproof::fuzz
