#pragma once

#include <string>
#include <vector>

#include "passproof/fuzz/findings/folder.h"

// What becomes of a finding's files when another is saved in its folder. Only those that passproof
// wrote, and that nobody has edited, are dropped. Each function throws `ir::Error`.

namespace passproof::fuzz {

class ScratchFolder;

struct Replacement {
  /// The new report's name, which is not report.md if that has been edited.
  std::string report = "report.md";
  /// Files that stay as they are.
  std::vector<std::string> staying;
  /// Files whose names the new finding needs, and the sub-folder that they move to.
  std::vector<std::string> moving;
  std::string shelf;
};

/// The files of passproof's in a finding that have been edited. If it is from before checksums, any
/// of them may have been, so that is all of them.
std::vector<std::string> editedFilesIn(const std::string& folder);

/// Whether the finding in `folder` came from the same program as `finding`, and shows a fault of
/// the same kind in the same pass.
bool holdsSameFault(const std::string& folder, const StoredFinding& finding);

/// For saving `finding` at its path, whether or not one is there.
Replacement planReplacement(const StoredFinding& finding);

/// Puts all that is kept of `folder` into the draft of its successor.
void carryOver(const std::string& folder, const Replacement& plan, const ScratchFolder& draft);

} // namespace passproof::fuzz
