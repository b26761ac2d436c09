#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "passproof/fuzz/languages/program.h"

namespace passproof::fuzz {

/// How many files were left out, by what they are.
using PassedOver = std::map<std::string, std::uint64_t>;

/// Something in a folder that has to be checked or reported.
struct FolderEntry {
  /// From the folder that was walked; empty for that folder itself.
  std::string relativePath;
  /// Unset if it is broken or cannot be read.
  std::optional<Format> format;
  /// For a folder that could not be listed, the cause.
  std::string problem;
};

struct Walk {
  /// In order of path.
  std::vector<FolderEntry> entries;
  PassedOver passedOver;

  /// Whether a compiler that takes `taken` should get an entry of this format. Source often lies
  /// beside what was compiled from it, and is then not what the user means. Without `taken`, each
  /// entry goes to its usual compiler.
  [[nodiscard]] bool isWanted(Format format, std::optional<Format> taken) const;
  bool hasOnlySource = false;
};

/// Finds the modules under `folder` by their content. A file that cannot be read, or is named as a
/// module and is none, is listed too, so that checking it says what is wrong. Links are followed,
/// and no folder is entered twice. Hidden folders are left out, and so is `excluded` unless empty.
Walk walkModules(const std::string& folder, const std::string& excluded = {});

} // namespace passproof::fuzz
