#pragma once

#include <string>
#include <vector>

#include "passproof/fuzz/campaign/campaign.h"

namespace passproof::fuzz {

/// The findings and the modules at or under `path`, in order of name. A module called `after` that
/// has a `before` beside it is some compiler's output, and is left out. Slang is for slangc alone,
/// and the rest for the others. Throws `UsageError` if there is no such path, or if
/// it has files and all are left out.
std::vector<std::string> corpusCases(const std::string& path, const std::string& compiler);

/// One of those, with the chosen passes. Without any, it uses a finding's own, those on an IR
/// file's `; passes:` line, or the compiler's default ones. Built-in ones end with `lower` and
/// `emit`. Throws `ir::Error` if it cannot be read.
Trial corpusTrial(Checker& checker, const std::string& path);
/// Checks that. A file that cannot be read is an `error`.
Result checkCorpusCase(Checker& checker, const std::string& path);

} // namespace passproof::fuzz
