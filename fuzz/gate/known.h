#pragma once

#include <string>
#include <vector>

#include "passproof/fuzz/findings/replay.h"

namespace passproof::fuzz {

/// A finding that `--known` names.
struct KnownFault {
  /// With today's signature, if it is present.
  StoredFinding finding;
  /// `Unknown` too for a finding about another compiler.
  Presence presence = Presence::Unknown;
};

/// Loads and replays the findings that `path` names. That is a list, a finding, or a folder of
/// findings. Throws `UsageError` and `ir::Error`.
std::vector<KnownFault> replayKnown(Checker& checker, const std::string& path);

/// Rewrites a list, or starts one. Lines whose findings are all gone are dropped. Each finding of
/// `added` is copied into a folder beside the list, and gets a line.
void updateKnown(const std::string& list, const std::vector<KnownFault>& known,
                 const std::vector<std::string>& added, const CheckSettings& settings);

} // namespace passproof::fuzz
