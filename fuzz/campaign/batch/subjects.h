#pragma once

#include <optional>
#include <string>
#include <vector>

#include "passproof/fuzz/check/checker.h"
#include "passproof/fuzz/languages/walk.h"

namespace passproof::fuzz {

/// A file to run passes on, or a pair to compare.
struct Subject {
  std::string path;
  /// Empty unless it is a pair.
  std::string afterPath;
  /// Set if listing it has shown that it cannot be checked.
  std::optional<oracle::Judgement> verdict;
};

struct Batch {
  std::vector<Subject> subjects;
  PassedOver passedOver;
  /// How many of those are shaders in a language that could have been checked.
  std::uint64_t sourcesPassedOver = 0;
};

/// Each file as it is named, and the modules under each folder. `compiler` may be empty. A folder's
/// sources are taken for their own compiler, or where it holds nothing else. `excluded` is not
/// entered.
Batch batchOfPaths(const std::vector<std::string>& paths, const std::string& compiler,
                   const std::string& excluded);

/// Pairs the modules of two folders by relative path. One with no partner is `unsupported`.
Batch batchOfPairs(const std::string& beforeFolder, const std::string& afterFolder,
                   const std::string& excluded);

Result checkSubject(Checker& checker, const Subject& subject);

} // namespace passproof::fuzz
