#pragma once

#include <string>

#include "passproof/fuzz/campaign/campaign.h"

// Reports for people. Text from programs and compilers comes out with no control characters.

namespace passproof::fuzz {

/// As in `mismatch: loop-unroll changed the result (step 19 of 44)`.
std::string headline(const Result& result);

/// The headline and the evidence, each line ended.
std::string describe(const Result& result);
/// The same and, for a fault, a command that shows it again under these settings.
std::string describe(const Result& result, const CheckSettings& settings);

std::string describe(const Summary& summary);

/// As in `12 unchanged, 30 proved`.
std::string describe(const VerdictCounts& counts);

/// As in `buffer 0.1` or `result`.
std::string labelOf(const std::string& key);

} // namespace passproof::fuzz
