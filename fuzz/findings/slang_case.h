#pragma once

#include <set>
#include <string>

#include "passproof/fuzz/check/result.h"

// What is special about a finding in slangc. Each function takes a fault with an `original`.

namespace passproof::fuzz {

inline constexpr const char* kSlangCaseName = "case.slang";

bool isSlangFault(const Result& fault);

/// The program as a test for Slang's own runner, which fails for as long as the fault is there.
std::string slangCaseOf(const Result& fault);

/// The commands that show the fault with no passproof, as words.
std::vector<std::vector<std::string>> slangCommandsFor(const Result& fault);

/// The language's features that the program uses, in the manner of `Signature::shape`.
std::set<std::string> slangShapeOf(const Result& fault);

} // namespace passproof::fuzz
