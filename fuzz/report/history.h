#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "passproof/fuzz/report/summary.h"

// What campaigns leave in their output folder for `report`: one small hidden file each.

namespace passproof::fuzz {

/// A campaign's totals at one moment.
struct Milestone {
  double seconds = 0;
  std::uint64_t programs = 0;
  std::uint64_t findings = 0;
  std::uint64_t hits = 0;
};

struct PastCampaign {
  /// In UTC, as `2026-01-31T12:00:00Z`.
  std::string started;
  /// Its name and version.
  std::string compiler;
  std::optional<std::uint64_t> seed;
  std::map<std::string, VerdictCounts> passes;
  std::vector<Milestone> progress;
};

/// Keeps a running campaign's file up to date. A campaign goes on without it if the disk is full.
class CampaignHistory {
public:
  /// With an empty `folder` it does nothing.
  explicit CampaignHistory(std::string folder);

  /// Updates thin out as a campaign goes on, so that the file stays small.
  [[nodiscard]] bool isDue(double seconds) const { return !folder_.empty() && seconds >= due_; }
  void update(const Summary& summary);

private:
  std::string folder_;
  std::string started_;
  std::string path_;
  std::vector<Milestone> progress_;
  double due_ = 1;
};

/// Oldest first. A file that cannot be read is named in `problems`.
std::vector<PastCampaign> campaignsIn(const std::string& folder,
                                      std::vector<std::string>& problems);

} // namespace passproof::fuzz
