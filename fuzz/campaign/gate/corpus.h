#pragma once

#include <string>
#include <vector>

#include "passproof/fuzz/campaign/campaign.h"

namespace passproof::fuzz {

struct Corpus {
  std::vector<std::string> cases;
  /// Sources that the compiler could take, but that lie among modules.
  std::size_t sourcesPassedOver = 0;
};

/// The findings and the modules at or under `path`, in order of name. A module called `after` that
/// has a `before` beside it is some compiler's output, and is left out. So is what
/// `compiler` does not take. Throws `UsageError` if there is no such path, or if
/// it has files and all are left out.
Corpus corpusAt(const std::string& path, const std::string& compiler);

/// One of those, with the chosen passes. Without any, it uses a finding's own, those that the file
/// names, or the compiler's default ones, and ends them as a campaign would. Throws `ir::Error` if
/// it cannot be read.
Trial corpusTrial(Checker& checker, const std::string& path);
/// Checks that. A file that cannot be read is an `error`.
Result checkCorpusCase(Checker& checker, const std::string& path);

} // namespace passproof::fuzz
