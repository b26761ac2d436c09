#pragma once

#include <string>
#include <vector>

#include "passproof/fuzz/check/checker.h"

namespace passproof::fuzz {

/// The findings and the modules at or under `path`, in order of name. A module called `after` is
/// some compiler's output, and is left out. Slang is for slangc alone, and the rest for the others.
/// Throws `UsageError` if there is no such path.
std::vector<std::string> corpusCases(const std::string& path, const std::string& compiler);

/// Checks one of those with the chosen passes. Without any, it uses a finding's own, those on an IR
/// file's `; passes:` line, or the compiler's default ones. Built-in ones end with `lower` and
/// `emit`.
Result replayCase(Checker& checker, const std::string& path);

} // namespace passproof::fuzz
