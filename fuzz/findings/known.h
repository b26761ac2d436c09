#pragma once

#include <string>
#include <vector>

#include "passproof/fuzz/findings/replay.h"

namespace passproof::fuzz {

/// A finding that `--known` names.
struct KnownFault {
  StoredFinding finding;
  /// Of the finding or any of its variants. `Unknown` too for a finding about another compiler.
  Presence presence = Presence::Unknown;
  /// The finding and its variants, but for those that are gone, as today's hits may show them.
  std::vector<StoredFinding> examples;
};

/// Loads and replays the findings that `path` names. That is a list, a finding, or a folder of
/// findings. Throws `UsageError` and `ir::Error`.
std::vector<KnownFault> replayKnown(Checker& checker, const std::string& path);

/// Rewrites a list, or starts one. Lines whose findings are all gone are dropped. Each of `added`
/// is a finding and its variants, which are saved in a folder beside the list, and get a line.
void updateKnown(const std::string& list, const std::vector<KnownFault>& known,
                 const std::vector<std::vector<StoredFinding>>& added, const Scribe& scribe);

} // namespace passproof::fuzz
