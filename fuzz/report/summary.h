#pragma once

#include <optional>
#include <vector>

#include "passproof/fuzz/findings/findings.h"
#include "passproof/fuzz/languages/walk.h"
#include "passproof/fuzz/report/tally.h"

namespace passproof::fuzz {

/// What a run over many programs came to.
struct Summary {
  Tally tally;
  std::vector<Finding> findings;
  double seconds = 0;
  /// The part of those that went on rerunning, reducing and saving faults.
  double secondsReducing = 0;
  /// For a campaign.
  std::optional<std::uint64_t> seed;
  std::optional<CompilerInfo> compiler;
  /// For a `check` of several files.
  std::optional<PassedOver> passedOver;
};

// Each gives one object on one line, with its line end.
std::string toJson(const Summary& summary);
/// For a known finding that no longer shows its fault.
std::string goneToJson(const StoredFinding& finding);

} // namespace passproof::fuzz
