#pragma once

#include <string>

#include "passproof/fuzz/cause/rewrite.h"
#include "passproof/fuzz/check/result.h"

// What is special about a finding in slangc. Each function takes a fault with an `original`.

namespace passproof::fuzz {

inline constexpr const char* kSlangCaseName = "case.slang";

bool isSlangFault(const Result& fault);

/// The program as a test for Slang's own runner, which fails for as long as the fault is there.
std::string slangCaseOf(const Result& fault);

/// The commands that show the fault with no passproof, as words.
std::vector<std::vector<std::string>> slangCommandsFor(const Result& fault);

/// What stands for the rewrite: the features of the language that the source uses. Every pass of
/// Slang's rewrites much of the core library too, so its snapshots differ in too much.
Rewrite slangFeaturesOf(const Result& fault);

} // namespace passproof::fuzz
